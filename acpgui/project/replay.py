"""Runs a table's steps and analyses again: on a newer state of its source, or on another file of the same kind."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Refers
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId, RowOrigin
from acpgui.data.matching.readings import recognise
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.preparing import with_steps
from acpgui.data.source import Reading, Source
from acpgui.data.step import Step
from acpgui.data.steps import STEP_KINDS, edit
from acpgui.data.vocabulary import Kind, Role
from acpgui.figures.figure import Subject
from acpgui.figures.style import Style
from acpgui.project.choices import Choices
from acpgui.project.project import Project, Study
from acpgui.stats.arrays import Integers


def reading_again(source: Source) -> Reading:
    """The way that a source was read, held to the same sheet even if that was moved or renamed."""
    from acpgui.reading.reader import sheet_names  # it loads off the UI thread

    sheets = sheet_names(source.origin) if isinstance(source.origin, Path) and source.sheets else ()
    if not sheets or sheets == source.sheets:
        return source.asked
    if source.found.sheet in sheets:
        return replace(source.asked, sheet=source.found.sheet)
    unknown = [name for name in sheets if name not in source.sheets]
    return replace(source.asked, sheet=unknown[0] if len(unknown) == 1 else source.found.sheet)


def read_like(project: Project, path: Path, sheet: str | None = None, tick: Tick = no_tick) -> Dataset:
    """With the choices that were made in reading the project's own source. Its sheet is used if this file has it."""
    from acpgui.reading.reader import read_table, sheet_names

    asked = project.dataset.source.asked
    if sheet is None and asked.sheet is not None and asked.sheet in sheet_names(path):
        sheet = asked.sheet
    dataset = read_table(path, replace(asked, sheet=sheet), tick)
    if asked.range is None:
        return dataset
    message = Message("Only the cells {range} were read, as in the saved analysis.", range=asked.range)
    return replace(dataset, notices=(Notice(message, warning=True), *dataset.notices))


def reloaded(project: Project, fresh: Dataset) -> Project:
    """The same file again, or read another way. New columns take the role that the reader suggests."""
    before, source = project.dataset, fresh.source
    # Another sheet of the workbook holds other individuals. One that has only been renamed does not.
    is_another_sheet = before.source.found.sheet in source.sheets and before.source.found.sheet != source.found.sheet
    as_read, steps = _recognised(project, fresh, same_source=not is_another_sheet)
    if before.as_read.by_id.keys().isdisjoint(as_read.by_id):
        return _started_afresh(project, fresh)
    if new := _new_columns(before, as_read):
        message = Message("New columns: {columns}.", columns=names(as_read.column(each).name for each in new))
        as_read = as_read.with_notices([Notice(message)])
    dataset = with_steps(as_read, steps)
    retyped = _retyped_on_purpose(before, dataset)
    for study in project.sharing_the_table:
        choices = _with_suggested_roles(study.choices, dataset, new)
        if study is project.study:
            choices = choices.with_natural_roles(dataset, retyped)
        project = project.with_study(replace(study, choices=choices))
    return project.with_dataset(dataset)


def on_other_data(project: Project, fresh: Dataset) -> Project:
    """Unlike a reload, it holds each analysis to its variables, and refuses a file that the current one cannot use."""
    before, notices = project.dataset.as_read, []
    as_read, steps = _recognised(project, fresh, same_source=False)

    def lacking(study: Study) -> list[str]:
        needed = (each for each in study.choices.needed_columns() if each in before.by_id)
        return [project.dataset.column(each).name for each in needed if each not in as_read.by_id]

    file = quoted(fresh.source.name)
    if absent := lacking(project.study):
        raise InputError(
            Message("{name} lacks columns that the analysis needs: {columns}.", name=file, columns=names(absent))
        )
    for study in project.sharing_the_table[1:]:
        if absent := lacking(study):
            message = Message(
                "{name} lacks columns that the analysis {analysis} needs: {columns}.",
                name=file,
                analysis=quoted(study.name),
                columns=names(absent),
            )
            notices.append(Notice(message, warning=True))
    if new := _new_columns(before, as_read):
        columns = [as_read.column(each) for each in new]
        message = Message(
            "New columns, left out of the analysis: {columns}.", columns=names(each.name for each in columns)
        )
        numeric = tuple(column.id for column in columns if column.kind is Kind.NUMERIC)
        remedy = Remedy(Message("Make active"), Reassign(numeric, Role.ACTIVE)) if numeric else None
        notices.append(Notice(message, remedy))
    dataset = with_steps(as_read.with_notices(notices), steps)
    return replace(project.with_dataset(dataset), edition=secrets.token_hex(8))


def _recognised(project: Project, fresh: Dataset, same_source: bool) -> tuple[Dataset, Sequence[Step]]:
    """The fresh source under the project's ids, and the steps to run on it."""
    before = project.dataset
    found = recognise(
        before, fresh, label=_label(project), wanted_rows=_rows_referred_to(project), same_source=same_source
    )
    if same_source:
        return found.dataset, before.steps
    added_rows = before.row_ids[before.row_origins == RowOrigin.ADDED]
    steps, notices = _without_stale_edits(before.steps, np.append(found.unchanged_rows, added_rows))
    return found.dataset.with_notices(notices), steps


def _label(project: Project) -> ColumnId | None:
    """The source's column that names the rows, for one of the analyses or else for the reader."""
    source = project.dataset.as_read
    chosen = (each for study in project.sharing_the_table for each in study.choices.columns(Role.LABEL))
    suggested = source.suggested_label
    return next((each for each in chosen if each in source.by_id), suggested.id if suggested else None)


def _rows_referred_to(project: Project) -> Integers:
    ids: list[Any] = []
    for step in project.dataset.steps:
        ids += [step.settings[each.name] for each in STEP_KINDS[step.key].options if each.refers_to is Refers.ROW]
    for study in project.sharing_the_table:
        anchors = (anchor for moves in study.style.moves.values() for anchor in moves)
        ids += [study.choices.rows.ids, [anchor.id for anchor in anchors if anchor.subject is Subject.ROW]]
    return np.unique(np.concatenate([np.asarray(each, dtype=np.int64) for each in ids]))


def _without_stale_edits(steps: Sequence[Step], unchanged_rows: Integers) -> tuple[list[Step], list[Notice]]:
    """A value typed for last month's measurement is no value for this month's. Such cells are kept, switched off."""
    kept, stale_cells = [], 0
    for step in steps:
        if step.key != edit.STEP.key or not step.enabled:
            kept.append(step)
            continue
        holds = np.isin(step.settings["rows"], unchanged_rows)
        if holds.any():
            kept.append(replace(step, settings=edit.only_cells(step.settings, holds)))
        if not holds.all():
            kept.append(Step(step.key, edit.only_cells(step.settings, ~holds), enabled=False))
            stale_cells += int(np.count_nonzero(~holds))
    message = Plural(
        "{count:,} cell edited by hand was not carried over, since its row is not the same in this file. "
        "Its step is switched off.",
        "{count:,} cells edited by hand were not carried over, since their rows are not the same in this file. "
        "Their step is switched off.",
        stale_cells,
    )
    return kept, [Notice(message, warning=True)] if stale_cells else []


def _new_columns(before: Dataset, fresh: Dataset) -> list[ColumnId]:
    known = before.as_read.by_id.keys() | before.departed.columns.keys()
    return [each for each in fresh.column_ids if each not in known]


def _retyped_on_purpose(before: Dataset, dataset: Dataset) -> list[ColumnId]:
    """In the reading dialog, or by mending the cells that kept a column from being read as numbers."""
    asked = dataset.source.asked.kinds
    return [
        column.id
        for column in dataset.columns
        if column.id in before.by_id and column.kind is not before.column(column.id).kind
        if column.kind is Kind.NUMERIC or column.name in asked
    ]


def _with_suggested_roles(choices: Choices, dataset: Dataset, new: Sequence[ColumnId]) -> Choices:
    if not new:
        return choices
    suggested = Choices.suggested(dataset).with_method(dataset, choices.method, {})
    roles = {each: suggested.roles[each] for each in new}
    if choices.columns(Role.LABEL):
        roles = {each: Role.IGNORED if role is Role.LABEL else role for each, role in roles.items()}
    return replace(
        choices, roles={**choices.roles, **roles}, waiting=choices.waiting | suggested.waiting.intersection(new)
    )


def _started_afresh(project: Project, fresh: Dataset) -> Project:
    """Nothing can be carried over to a table that has none of the columns."""
    first = Project.of(project.dataset.as_read).study
    was_worked_on = project.dataset.history or any(
        study.choices.roles != first.choices.roles or study.choices.rows.ids.size or study.choices.filters
        for study in project.sharing_the_table
    )
    if was_worked_on:
        message = Message(
            "None of the columns is the same, so the steps and the roles start afresh. Undo brings them back."
        )
        fresh = fresh.with_notices([Notice(message, warning=True)])
    for study in project.sharing_the_table:
        project = project.with_study(replace(study, choices=Choices.suggested(fresh), style=Style()))
    return project.with_dataset(fresh)
