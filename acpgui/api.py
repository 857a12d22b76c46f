"""The Python door: the same reading and analysis as the window's."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from acpgui import methods
from acpgui.files.reading import read_table
from acpgui.files.reading.frames import from_frame
from acpgui.model.analysis import Analysis
from acpgui.model.dataset import Dataset, Names, require_numeric
from acpgui.model.errors import InputError
from acpgui.model.messages import Message
from acpgui.model.options import settle
from acpgui.model.result import ColumnLookup, Result
from acpgui.model.source import READING_OPTIONS, Reading
from acpgui.stats.arrays import Floats

__all__ = ["InputError", "analyse", "read"]

ROLE_OPTIONS = ("label", "active", "supplementary", "supplementary_rows", "weights")


def read(path: str | os.PathLike[str], sheet: str | None = None, **options: Any) -> Dataset:
    """The table in a spreadsheet or a text file. The options overrule what is worked out from the content.

    They are `range`, `header_row`, `separator`, `decimal`, `encoding`, `transpose` and `keep_totals`.
    """
    return read_table(Path(path).absolute(), Reading(**settle(READING_OPTIONS, {"sheet": sheet, **options})))


def analyse(data: Dataset | pd.DataFrame, method: str = "pca", **options: Any) -> Result:
    """Runs a method on a dataset or a DataFrame. The options are named as the command line's flags."""
    dataset = _as_dataset(data)
    roles = {name: options.pop(name) for name in ROLE_OPTIONS if name in options}
    analysis = Analysis.suggested(dataset).with_named_roles(dataset, **roles)
    result = methods.run(dataset, replace(analysis, method=method, settings=options))
    return replace(result, read_rows=_read_rows)


def _as_dataset(data: object) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, pd.DataFrame) or (isinstance(data, np.ndarray) and data.ndim == 2):
        return from_frame(pd.DataFrame(data, copy=False))
    raise InputError(Message("The data must be a DataFrame, or what acpgui.read returns."))


def _read_rows(data: object) -> tuple[Names, ColumnLookup]:
    dataset = _as_dataset(data)

    def lookup(name: str) -> Floats:
        column = dataset.columns[dataset.find(name)]
        require_numeric(column)
        return column.numbers

    return Analysis.suggested(dataset).row_names(dataset), lookup
