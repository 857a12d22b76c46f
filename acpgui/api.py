"""The Python door: the same reading and analysis as the window's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from acpgui import methods
from acpgui.files.reading import read_table
from acpgui.files.reading.frames import from_frame
from acpgui.model.dataset import Dataset
from acpgui.model.errors import InputError
from acpgui.model.messages import Message
from acpgui.model.options import settle
from acpgui.model.result import Result
from acpgui.model.source import READING_OPTIONS, Reading
from acpgui.model.style import Style
from acpgui.model.vocabulary import Kind
from acpgui.project import edits
from acpgui.project.project import Project
from acpgui.stats.arrays import Mask
from acpgui.views.commentary import commentary as write_commentary

__all__ = ["InputError", "analyse", "commentary", "read"]

ROLE_OPTIONS = ("label", "active", "supplementary", "supplementary_rows", "weights")


def read(path: str | os.PathLike[str], sheet: str | None = None, **options: Any) -> Dataset:
    """The table in a spreadsheet or a text file. The options overrule what is worked out from the content.

    They are `range`, `header_row`, `separator`, `decimal`, `encoding`, `transpose` and `keep_totals`.
    """
    return read_table(Path(path).absolute(), Reading(**settle(READING_OPTIONS, {"sheet": sheet, **options})))


def analyse(data: Dataset | pd.DataFrame, method: str = "pca", **options: Any) -> Result:
    """Runs a method on a dataset or a DataFrame. The options are named as the command line's flags."""
    project = Project.of(_as_dataset(data)).with_method(method)
    for name, weight in dict(options.pop("column_weights", None) or {}).items():
        project = edits.set_weight(project, [project.dataset.find(name)], weight)
    described, dataset = options.pop("describe", None), project.dataset
    analysis = project.analysis.with_named_roles(
        dataset, **{name: options.pop(name) for name in ROLE_OPTIONS if name in options}
    )
    result = replace(methods.run(dataset, replace(analysis, settings=options)), read_rows=_as_dataset)
    if described is None:
        return result
    selection = _selection(result, described)
    return replace(
        result, outputs={**result.outputs, "selection_profile": result.profile(selection)}, described=selection
    )


def commentary(result: Result, describe: Sequence[object] | None = None, x_axis: int = 1, y_axis: int = 2) -> str:
    """The result in plain sentences, for one plane. `describe` names rows, or a category as column=level."""
    selection = None if describe is None else _selection(result, describe)
    sections = write_commentary(result, Style(x_axis=x_axis, y_axis=y_axis), selection)
    return "\n\n".join("\n".join(map(str, [section.title, *section.sentences])) for section in sections)


def _selection(result: Result, wanted: Sequence[object]) -> Mask:
    dataset, selection = result.dataset, np.zeros(len(result.dataset), dtype=bool)
    categories = [column for column in (*dataset.columns, *result.derived.values()) if column.kind is Kind.CATEGORICAL]
    levels = {
        f"{column.name}={level}": (column, code) for column in categories for code, level in enumerate(column.levels)
    }
    wanted = [wanted] if isinstance(wanted, str) else wanted
    for column, code in (levels[name] for name in wanted if isinstance(name, str) and name in levels):
        selection |= column.values == code
    selection[result.analysis.row_names(dataset).find([name for name in wanted if name not in levels])] = True
    return selection


def _as_dataset(data: object) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if isinstance(data, pd.DataFrame) or (isinstance(data, np.ndarray) and data.ndim == 2):
        return from_frame(pd.DataFrame(data, copy=False))
    raise InputError(Message("The data must be a DataFrame, or what acpgui.read returns."))
