"""Changes to the current table. Each is a step, which all the analyses of that table follow."""

from collections.abc import Sequence
from dataclasses import replace

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, quoted, tr
from acpgui.base.options import Settings
from acpgui.base.text import tidy
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE, FROM_STEP, ColumnId
from acpgui.data.preparing import new_step, with_step, with_step_at, with_steps
from acpgui.data.step import Step
from acpgui.data.transforms import transformer
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project.project import Project
from acpgui.stats.arrays import Integers

_MOST_PASTED_CELLS = 2000


def add_step(project: Project, key: str, settings: Settings) -> Project:
    return _with_table(project, with_step(project.dataset, key, settings))


def change_step(project: Project, step: Step, settings: Settings) -> Project:
    dataset, rank = project.dataset, _rank(project, step)
    changed = new_step(dataset.history[rank].before, step.key, settings)
    return _with_table(project, with_step_at(dataset, rank, changed, replacing=True))


def switch_step(project: Project, step: Step, enabled: bool) -> Project:
    steps = list(project.dataset.steps)
    steps[_rank(project, step)] = replace(step, enabled=enabled)
    return _with_table(project, with_steps(project.dataset, steps))


def remove_step(project: Project, step: Step) -> Project:
    steps = list(project.dataset.steps)
    del steps[_rank(project, step)]
    return _with_table(project, with_steps(project.dataset, steps))


def _rank(project: Project, step: Step) -> int:
    if step not in project.dataset.steps:
        raise InputError(Message("That step is no longer in the list."))
    return project.dataset.steps.index(step)


def _with_table(project: Project, dataset: Dataset) -> Project:
    """Columns that are new, or of another type, take a fitting role in the current analysis, and in no other."""
    before, choices = project.dataset, project.choices
    if dataset is before:
        return project
    retyped, made = [], {}
    for column, role in zip(dataset.columns, dataset.suggested_roles, strict=True):
        if column.id in before.by_id:
            if column.kind is not before.column(column.id).kind:
                retyped.append(column.id)
        elif column.id not in choices.roles:
            made[column.id] = role
    project = project.with_dataset(dataset)
    _refuse_impossible_transforms(project, before)
    if not (retyped or made):
        return project
    return project.with_choices(replace(choices, roles={**choices.roles, **made}).with_natural_roles(dataset, retyped))


def _refuse_impossible_transforms(project: Project, before: Dataset) -> None:
    """Now, rather than leaving the window without a result."""
    for column in (project.dataset.columns[position] for position in project.dataset.recoded):
        if (
            column.id not in before.by_id
            or column.recoding.transform is not before.column(column.id).recoding.transform
        ):
            used = column.numbers[project.analysis.row_roles != RowRole.EXCLUDED]
            transformer(column, used)(used)


def set_cell(project: Project, row: int, column: ColumnId, text: str) -> Project:
    return add_step(project, "edit", {"rows": [row], "columns": [column], "values": [text]})


def paste_cells(
    project: Project, rows: Sequence[int], columns: Sequence[ColumnId], lines: Sequence[Sequence[str]]
) -> Project:
    """Writes a block over the first of those rows and columns. It is all written, or none of it."""
    if len(lines) > len(rows) or max(map(len, lines)) > len(columns):
        raise InputError(
            Message("The block does not fit from this cell. To open it instead, use Edit > Paste as a new table.")
        )
    if sum(map(len, lines)) > _MOST_PASTED_CELLS:
        raise InputError(Message("At most {limit:,} cells can be pasted into the table.", limit=_MOST_PASTED_CELLS))
    settings: dict[str, list[object]] = {"rows": [], "columns": [], "values": []}
    for row, line in zip(rows, lines, strict=False):
        settings["rows"] += [row] * len(line)
        settings["columns"] += columns[: len(line)]
        settings["values"] += line
    return add_step(project, "edit", settings) if settings["values"] else project


def save_as_group(project: Project, rows: Integers, name: str) -> Project:
    """Names some rows in the user's own column of groups, and colours by it."""
    if not tidy(name):
        raise InputError(Message("A group needs a name."))
    earlier = next((step.settings for step in project.dataset.steps if step.key == "group"), None)
    into, others = (earlier["into"], earlier["others"]) if earlier else (tr("Group"), tr("Others"))
    project = add_step(project, "group", {"name": tidy(name), "rows": rows, "into": into, "others": others})
    return project.restyled(colour=FROM_STEP + into)


def append_rows(project: Project, other: Dataset) -> Project:
    """They join the table before the other steps, which thus prepare them as they do the rest."""
    dataset = project.dataset
    step = new_step(dataset, "append", {"file": other})
    active = [each for each in dataset.ids_of(project.analysis.columns(Role.ACTIVE)) if each.startswith(FROM_SOURCE)]
    absent = [dataset.column(each).name for each in active if each not in step.settings["file"].by_id]
    if len(absent) > len(active) / 2:
        raise InputError(
            Message(
                "{name} lacks most of the active variables: {columns}.",
                name=quoted(other.source.name),
                columns=names(absent),
            )
        )
    rank = next((rank for rank, each in enumerate(dataset.steps) if each.key != "append"), len(dataset.steps))
    return _with_table(project, with_step_at(dataset, rank, step))
