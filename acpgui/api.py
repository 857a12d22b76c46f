"""The Python door: the same reading and analysis as the window's."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from acpgui import methods
from acpgui.analysis.axis_names import oriented
from acpgui.analysis.result import Result, as_frame
from acpgui.analysis.views.commentary import commentary as write_commentary
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Text, language, quoted
from acpgui.base.options import Option, settle
from acpgui.data.dataset import Dataset
from acpgui.data.preparing import prepared_like
from acpgui.data.rows import RowNames, Rows
from acpgui.data.source import READING_OPTIONS, Reading
from acpgui.data.vocabulary import Kind
from acpgui.figures.style import Style
from acpgui.project import edits, storage, studies
from acpgui.project.by_name import ROLE_OPTIONS, settings_by_id, with_named_roles, with_typed_steps
from acpgui.project.project import Project
from acpgui.project.replay import on_other_data, read_like
from acpgui.project.saved import Saved
from acpgui.reading.matrices import plain_matrix
from acpgui.reading.reader import read_table
from acpgui.stats.arrays import Floats, Mask
from acpgui.writing.atomic import is_project_name

if TYPE_CHECKING:
    import pandas as pd

__all__ = ["InputError", "analyse", "commentary", "language", "read", "replay", "save"]

FLIP = Option(
    "flip", Message("Flip an axis"), Message("The axes to mirror."), int, None, bounds=(1, 1000), several=True
)
AnyPath = str | os.PathLike[str]


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Outcome(Result):
    """A result as a program gets it: with its whole project, and able to place new rows."""

    saved: Saved

    def transform(self, new_rows: "Dataset | pd.DataFrame") -> "pd.DataFrame":
        """The coordinates of new rows. Their columns are matched by name, and go through the table's steps."""
        return self._for_rows(new_rows, self.project, self.axis_names)

    def reconstruct(self, new_rows: "Dataset | pd.DataFrame") -> "pd.DataFrame":
        """New rows rebuilt from their coordinates, in the variables' own units: the rows less their noise."""
        if self.rebuild is None:
            raise InputError(Message("This method does not rebuild rows."))
        titles = [self.dataset.columns[position].title for position in self.sample.active_columns]
        return self._for_rows(new_rows, self.rebuild, titles)

    def _for_rows(self, data: object, compute: Callable[[Rows], Floats], columns: Sequence[Text]) -> "pd.DataFrame":
        given = _as_dataset(data)
        row_names = RowNames.of(given, given.suggested_label)
        return as_frame(compute(Rows(prepared_like(self.dataset, given), row_names.rows)), row_names, columns)


def read(path: AnyPath, sheet: str | None = None, *, steps: Sequence[str] | None = None, **options: Any) -> Dataset:
    """The table in a spreadsheet or a text file. The options overrule what is worked out from the content.

    They are `range`, `header_row`, `separator`, `decimal`, `encoding`, `transpose`, `keep_totals` and `below_limit`.
    `steps` then prepare it, such as "transform --columns Weight --function log".
    """
    if is_project_name(Path(path)):
        raise InputError(
            Message("{name} is a project, not a table. Use replay to run it.", name=quoted(Path(path).name))
        )
    reading = Reading(**settle(READING_OPTIONS, {"sheet": sheet, **options}))
    return with_typed_steps(read_table(Path(path).absolute(), reading), steps)


def analyse(data: "Dataset | pd.DataFrame", method: str = "pca", **options: Any) -> Outcome:
    """Runs a method on a dataset or a DataFrame. The options are named as the command line's flags.

    Every method takes `steps`; the roles `label`, `active`, `supplementary`, `ignored`, `weights`, `column_weights`,
    `supplementary_rows` and `excluded_rows`; `flip` and `describe`. `acpgui METHOD --help` lists its own options.
    """
    described = options.pop("describe", None)
    return run(new_project(data, method, **options), described)


def replay(
    path: AnyPath, data: AnyPath | None = None, analysis: str | None = None, sheet: str | None = None
) -> Outcome:
    """A saved analysis again, on its own table or on a newer file. By default, the one that the project was left on."""
    return run(open_project(path, data, analysis, sheet))


def save(result: Outcome, path: AnyPath) -> None:
    """A project file that the window and `replay` can open. A replayed result keeps the rest of its project."""
    storage.save(Path(path), replace(result.saved, learned=result.learned))


def new_project(data: "Dataset | pd.DataFrame", method: str, **options: Any) -> Saved:
    dataset = with_typed_steps(_as_dataset(data), options.pop("steps", None))
    column_weights = dict(options.pop("column_weights", None) or {})
    flips = FLIP.checked(options.pop("flip", None)) or ()
    roles = {name: options.pop(name) for name in ROLE_OPTIONS if name in options}
    settings = settings_by_id(dataset, methods.find_method(method).options, options)
    project = Project.of(dataset).with_method(method, settings)
    for name, weight in column_weights.items():
        project = edits.set_weight(project, [dataset.id_named(name)], weight)
    return Saved(with_named_roles(project, roles).restyled(flipped=frozenset(axis - 1 for axis in flips)))


def open_project(path: AnyPath, data: AnyPath | None, analysis: str | None, sheet: str | None) -> Saved:
    saved = storage.load(Path(path))
    project = saved.project if analysis is None else studies.find(saved.project, analysis)
    if data is not None:
        project = on_other_data(project, read_like(project, Path(data).absolute(), sheet))
    elif sheet is not None:
        raise InputError(Message("A project holds its own table. The option sheet goes with the option data."))
    return Saved(project, saved.learned, saved.panels)


def run(saved: Saved, described: Sequence[object] | None = None) -> Outcome:
    project = saved.project
    result = oriented(methods.run(project.dataset, project.analysis, learned=dict(saved.learned)), project.style)
    if described is not None:
        selection = _selection(result, described)
        outputs = {**result.outputs, "selection_profile": result.profile(selection)}
        result = replace(result, outputs=outputs, described=selection)
    return Outcome(**{each.name: getattr(result, each.name) for each in fields(result)}, saved=saved)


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
        # pandas guards a frame's cells against later changes, but nothing guards an array's: it is copied.
        return plain_matrix(from_frame(data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)))
    raise InputError(Message("The data must be a DataFrame, or what acpgui.read returns."))
