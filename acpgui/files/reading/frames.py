"""A dataset from a pandas DataFrame. Its float columns are used in place."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from acpgui.files.reading.assembly import build_dataset
from acpgui.files.reading.cells import Cells, sort_cells
from acpgui.files.reading.decimals import settle_decimals
from acpgui.files.reading.header import distinct_names
from acpgui.files.reading.workbook import plain_cell
from acpgui.model.dataset import Dataset, tidy
from acpgui.model.errors import InputError
from acpgui.model.messages import Message
from acpgui.model.source import Reading, Source
from acpgui.model.vocabulary import Kind, Role


def from_frame(frame: pd.DataFrame) -> Dataset:
    """An index other than the default one becomes the label column."""
    if frame.empty:
        raise InputError(Message("The table is empty."))
    headings = [tidy(" ".join(map(str, name)) if isinstance(name, tuple) else str(name)) for name in frame.columns]
    dtypes = list(frame.dtypes)
    if all(dtype == np.float64 for dtype in set(dtypes)):
        # One array, without pandas's cost for each column.
        table = frame.to_numpy().T
        with np.errstate(over="ignore", invalid="ignore"):
            complete = np.isfinite(np.einsum("ij->i", table)).tolist()
        columns = [
            Cells(line, complete=True) if whole else sort_cells([line])
            for line, whole in zip(table, complete, strict=True)
        ]
    else:
        columns = [_cells(series) for _, series in frame.items()]
    labelled = not frame.index.equals(pd.RangeIndex(len(frame)))
    if labelled:
        headings.insert(0, tidy(str(frame.index.name or "(index)")))
        columns.insert(0, _cells(frame.index.to_flat_index().to_series()))
        dtypes.insert(0, None)
    titles, _ = distinct_names(headings, range(1, len(headings) + 1))
    kinds = {
        title: Kind.CATEGORICAL
        for title, dtype in zip(titles, dtypes, strict=True)
        if isinstance(dtype, pd.CategoricalDtype)
    }
    if labelled and columns[0].codes is not None:
        kinds[titles[0]] = Kind.TEXT
    named = list(zip(titles, columns, strict=True))
    _, doubts = settle_decimals([(title, cells) for title, cells in named if cells.spellings], None, Reading())
    source = Source("DataFrame", asked=Reading(kinds=kinds), index=frame.index if labelled else range(len(frame)))
    dataset = build_dataset([(title, cells, 0) for title, cells in named], [False] * len(named), source)
    roles = dataset.suggested_roles
    if labelled:
        roles = (Role.LABEL, *(Role.IGNORED if role is Role.LABEL else role for role in roles[1:]))
    return replace(dataset, suggested_roles=roles, notices=(*doubts, *dataset.notices))


def _cells(series: "pd.Series[Any]") -> Cells:
    if series.dtype.kind in "fiu":
        return sort_cells([series.to_numpy(dtype=float, na_value=np.nan)])
    cells = np.where(series.notna(), series.astype(object), np.array(None))
    if not set(map(type, cells)) <= {str, float, type(None)}:
        cells = np.array([plain_cell(cell) for cell in cells], dtype=object)
    return sort_cells([cells])
