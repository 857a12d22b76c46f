"""A dataset from a pandas DataFrame. Its float columns are shared with it until either is changed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.text import are_tidy, tidy
from acpgui.data.cells.decimals import settle_decimals
from acpgui.data.cells.kinds import typed_column
from acpgui.data.cells.sorting import Cells, sort_cells
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE
from acpgui.data.source import Reading, Source
from acpgui.data.vocabulary import Kind, Role
from acpgui.reading.assembly import build_dataset
from acpgui.reading.header import distinct_names
from acpgui.reading.meanings import Meanings
from acpgui.reading.sheet_cells import plain_cell
from acpgui.stats.arrays import Floats


def from_frame(frame: pd.DataFrame) -> Dataset:
    """An index other than the default one becomes the label column."""
    if frame.empty:
        raise InputError(Message("The table is empty."))
    frame = frame.copy(deep=False)
    headings = _headings(frame.columns)
    labelled = not frame.index.equals(pd.RangeIndex(len(frame)))
    if labelled:
        headings.insert(0, tidy(str(frame.index.name or "(index)")))
    titles, _ = distinct_names(headings, range(1, len(headings) + 1))
    built, block = _number_columns(frame, titles[labelled:])
    series = {at + labelled: frame.iloc[:, at] for at, column in enumerate(built) if column is None}
    kinds = {titles[at]: Kind.CATEGORICAL for at, each in series.items() if isinstance(each.dtype, pd.CategoricalDtype)}
    cells = {at: _cells(each) for at, each in series.items()}
    if labelled:
        built.insert(0, None)
        cells = {0: _cells(frame.index.to_flat_index().to_series()), **cells}
        if cells[0].codes is not None:
            kinds[titles[0]] = Kind.TEXT
    meanings = Meanings({at: (titles[at], each) for at, each in cells.items() if titles[at] not in kinds}, Reading())
    _, doubts = settle_decimals([(titles[at], each) for at, each in cells.items() if each.spellings], None, Reading())
    index = frame.index if labelled else range(len(frame))
    source = Source("DataFrame", asked=Reading(kinds=kinds), index=index, frame=frame)
    columns = [column or typed_column(titles[at], cells[at], kinds) for at, column in enumerate(built)]
    dataset = build_dataset(columns, cells, [False] * len(columns), source)
    roles, label = dataset.suggested_roles, Role.LABEL
    if labelled:
        roles = (label, *(Role.IGNORED if role is label else role for role in roles[1:]))
    if labelled and columns[0].kind is Kind.NUMERIC:
        block = None  # it lacks the index
    notices = (*doubts, *meanings.notices({at: columns[at] for at in cells}), *dataset.notices)
    return replace(dataset, suggested_roles=roles, notices=notices, block=block)


def _headings(names: "pd.Index[Any]") -> list[str]:
    texts = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names.tolist()]
    return texts if are_tidy(texts) else list(map(tidy, texts))


def _number_columns(frame: pd.DataFrame, titles: Sequence[str]) -> tuple[list[Column | None], Floats | None]:
    """The columns that can be taken as one array, without pandas's cost for each; None for the others.

    Also that array, if it is the whole frame and has no gap.
    """
    columns: list[Column | None] = [None] * len(titles)
    dtypes = frame.dtypes.tolist()
    distinct = set(dtypes)
    if all(dtype == np.float64 for dtype in distinct):
        positions: Sequence[int] = range(len(dtypes))
    elif len(dtypes) > len(frame):  # short columns are cheaper to copy than to take one by one
        plain = {dtype for dtype in distinct if isinstance(dtype, np.dtype) and dtype.kind in "fiu"}
        positions = [at for at, dtype in enumerate(dtypes) if dtype in plain]
        frame = frame.iloc[:, positions]
    else:
        return columns, None
    table, numeric = frame.to_numpy(float).T, Kind.NUMERIC
    with np.errstate(over="ignore", invalid="ignore"):
        finite = complete = np.isfinite(np.einsum("ij->i", table))
    if not complete.all():
        finite = ~(np.isinf(np.fmax.reduce(table, axis=1)) | np.isinf(np.fmin.reduce(table, axis=1)))
    for at, line, is_finite in zip(positions, table, finite.tolist(), strict=True):
        if is_finite:
            columns[at] = Column(FROM_SOURCE + titles[at], titles[at], numeric, line)
    return columns, table if len(table) == len(columns) and complete.all() else None


def _cells(series: "pd.Series[Any]") -> Cells:
    if series.dtype.kind in "fiu":
        return sort_cells([series.to_numpy(dtype=float, na_value=np.nan)])
    cells = np.where(series.notna(), series.astype(object), np.array(None))
    if not set(map(type, cells)) <= {str, float, type(None)}:
        cells = np.array([plain_cell(cell) for cell in cells], dtype=object)
    return sort_cells([cells])
