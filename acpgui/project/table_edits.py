"""Changes to the current table. Each is a step, which all the analyses of that table follow."""

from collections.abc import Sequence
from dataclasses import replace

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, quoted, tr
from acpgui.base.options import Settings
from acpgui.base.text import tidy
from acpgui.data.cells.entry import exact_text, pasted_numbers
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE, FROM_STEP, ColumnId
from acpgui.data.preparing import new_step, with_step, with_step_at, with_steps
from acpgui.data.step import Step
from acpgui.data.transforms import transformer
from acpgui.data.vocabulary import Kind, Role, RowRole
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


def switch_labels(project: Project) -> Project:
    """From the columns' short names to their long labels, or back."""
    if step := next((step for step in project.dataset.steps if step.key == "labels"), None):
        return remove_step(project, step) if step.enabled else switch_step(project, step, enabled=True)
    if not any(column.label for column in project.dataset.columns):
        raise InputError(Message("These columns have no long labels, such as the questions of a survey."))
    return add_step(project, "labels", {})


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
    project: Project,
    rows: Sequence[int],
    columns: Sequence[ColumnId],
    lines: Sequence[Sequence[str]],
    decimal: str = ".",
) -> Project:
    """Writes a block over the first of those rows and columns. It is all written, or none of it."""
    width = max(map(len, lines), default=0)
    if len(lines) > len(rows) or width > len(columns):
        raise InputError(
            Message("The block does not fit from this cell. To open it instead, use Edit > Paste as a new table.")
        )
    _require_few(len(lines) * width)
    texts = [[line[rank] for line in lines if rank < len(line)] for rank in range(width)]
    targets = [project.dataset.column(each) for each in columns[:width]]
    numeric = [rank for rank, column in enumerate(targets) if column.kind is Kind.NUMERIC]
    for rank in numeric:  # an answer's words stand for the number that they have in this column
        numbers = {words: exact_text(number) for number, words in targets[rank].value_labels.items()}
        texts[rank] = [numbers.get(tidy(text), text) for text in texts[rank]]
    for rank, numbers_read in zip(numeric, pasted_numbers([texts[rank] for rank in numeric], decimal), strict=True):
        texts[rank] = numbers_read
    settings: dict[str, list[object]] = {"rows": [], "columns": [], "values": []}
    for rank, values in enumerate(texts):
        settings["rows"] += [int(row) for row, line in zip(rows, lines, strict=False) if rank < len(line)]
        settings["columns"] += [columns[rank]] * len(values)
        settings["values"] += values
    return add_step(project, "edit", settings) if settings["values"] else project


def empty_cells(project: Project, blocks: Sequence[tuple[Sequence[int], Sequence[ColumnId]]]) -> Project:
    """Each block is some rows and some columns."""
    _require_few(sum(len(rows) * len(columns) for rows, columns in blocks))
    for rows, columns in blocks:
        project = paste_cells(project, rows, columns, [[""] * len(columns)] * len(rows))
    return project


def _require_few(cells: int) -> None:
    if cells > _MOST_PASTED_CELLS:
        raise InputError(Message("At most {limit:,} cells can be changed at once.", limit=_MOST_PASTED_CELLS))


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
