"""The Python door: the same reading and analysis as the window's."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from acpgui import methods
from acpgui.analysis.axis_names import oriented
from acpgui.analysis.result import Result
from acpgui.analysis.views.commentary import commentary as write_commentary
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, language, quoted
from acpgui.base.options import Option, settle
from acpgui.data.dataset import Dataset
from acpgui.data.source import READING_OPTIONS, Reading
from acpgui.data.vocabulary import Kind
from acpgui.figures.style import Style
from acpgui.project import edits, storage, studies
from acpgui.project.project import Project
from acpgui.project.replay import on_other_data, read_like
from acpgui.reading.matrices import plain_matrix
from acpgui.reading.reader import read_table
from acpgui.stats.arrays import Mask

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["InputError", "analyse", "commentary", "language", "read", "replay", "save"]
ROLE_OPTIONS = ("label", "active", "supplementary", "ignored", "supplementary_rows", "excluded_rows", "weights")
FLIP = Option("flip", Message("Flip an axis"), Message("The axes to mirror."), tuple, None, bounds=(1, 1000))
AnyPath = str | os.PathLike[str]


def read(path: AnyPath, sheet: str | None = None, **options: Any) -> Dataset:
    """The table in a spreadsheet or a text file. The options overrule what is worked out from the content.

    They are `range`, `header_row`, `separator`, `decimal`, `encoding`, `transpose` and `keep_totals`.
    """
    if storage.is_project(Path(path)):
        raise InputError(
            Message("{name} is a project, not a table. Use replay to run it.", name=quoted(Path(path).name))
        )
    return read_table(Path(path).absolute(), Reading(**settle(READING_OPTIONS, {"sheet": sheet, **options})))


def analyse(data: "Dataset | pd.DataFrame", method: str = "pca", **options: Any) -> Result:
    """Runs a method on a dataset or a DataFrame. The options are named as the command line's flags."""
    described = options.pop("describe", None)
    return run(new_project(data, method, **options), described)


def replay(path: AnyPath, data: AnyPath | None = None, analysis: str | None = None, sheet: str | None = None) -> Result:
    """A saved analysis again, on its own table or on a newer file. By default, the one that the project was left on."""
    return run(open_project(path, data, analysis, sheet))


def save(result: Result, path: AnyPath) -> None:
    """A project file that the window and `replay` can open."""
    project = Project(result.dataset, result.analysis, Style(flipped=result.flips))
    storage.save(Path(path), storage.Saved(project, result.learned))


def new_project(data: "Dataset | pd.DataFrame", method: str, **options: Any) -> storage.Saved:
    project = Project.of(_as_dataset(data)).with_method(method)
    for name, weight in dict(options.pop("column_weights", None) or {}).items():
        project = edits.set_weight(project, [project.dataset.find(name)], weight)
    flips = FLIP.checked(options.pop("flip", None)) or ()
    roles = {name: options.pop(name) for name in ROLE_OPTIONS if name in options}
    analysis = replace(project.analysis.with_named_roles(project.dataset, **roles), settings=options)
    return storage.Saved(project.analysed(analysis).restyled(flipped=frozenset(axis - 1 for axis in flips)))


def open_project(path: AnyPath, data: AnyPath | None, analysis: str | None, sheet: str | None) -> storage.Saved:
    saved = storage.load(Path(path))
    project = saved.project if analysis is None else studies.find(saved.project, analysis)
    if data is not None:
        project = on_other_data(project, read_like(project, Path(data).absolute(), sheet))
    elif sheet is not None:
        raise InputError(Message("A project holds its own table. The option sheet goes with the option data."))
    return replace(saved, project=project)


def run(saved: storage.Saved, described: Sequence[object] | None = None) -> Result:
    project = saved.project
    result = methods.run(project.dataset, project.analysis, learned=dict(saved.learned))
    result = replace(oriented(result, project.style), read_rows=_as_dataset)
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
    import pandas as pd  # the command line answers sooner without it

    from acpgui.reading.frames import from_frame

    if isinstance(data, pd.DataFrame) or (isinstance(data, np.ndarray) and data.ndim == 2):
        return plain_matrix(from_frame(pd.DataFrame(data, copy=False)))
    raise InputError(Message("The data must be a DataFrame, or what acpgui.read returns."))
