"""Adds the rows of another table, which start as supplementary. The step holds them, so their file may go."""

from dataclasses import replace

import numpy as np

from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Option, Refers, Settings
from acpgui.data.cells.entry import unambiguous
from acpgui.data.cells.kinds import as_kind
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import RowOrigin, new_row_ids
from acpgui.data.matching.columns import match_by_name, with_ids_of
from acpgui.data.notices import Notice
from acpgui.data.steps.kind import StepKind, StepRun
from acpgui.data.vocabulary import Kind, Role


def _complete(dataset: Dataset, settings: Settings) -> Settings:
    """Gives the other table's columns the ids of their counterparts, and its rows ids of their own."""
    other = settings["file"]
    other = with_ids_of(dataset, other, match_by_name(dataset, other, labels=True))
    return {"file": replace(other, row_ids=new_row_ids(len(other)))}


def _apply(run: StepRun, settings: Settings) -> Dataset:
    dataset, other = run.dataset, settings["file"]
    columns = tuple(
        _extended(column, other.column(column.id) if column.id in other.by_id else _gaps(column, len(other)))
        for column in dataset.columns
    )
    added = Plural(
        "{count:,} supplementary row was added from {name}.",
        "{count:,} supplementary rows were added from {name}.",
        len(other),
        name=quoted(other.source.name),
    )
    notices = [Notice(added)]
    notices += [Notice(notice.message, warning=True) for notice in other.notices if notice.warning]
    measured = (
        column for column, role in zip(dataset.columns, dataset.suggested_roles, strict=True) if role is Role.ACTIVE
    )
    if absent := [column.name for column in measured if column.id not in other.by_id]:
        notices.append(Notice(Message("The added rows have no {columns}.", columns=names(absent)), warning=True))
    return replace(
        dataset.with_notices(notices),
        columns=columns,
        row_ids=np.append(dataset.row_ids, other.row_ids),
        row_origins=np.append(dataset.row_origins, np.full(len(other), RowOrigin.ADDED, dtype=np.int8)),
        source_rows=np.append(dataset.source_rows, np.zeros(len(other), dtype=np.int32)),
        suspect_rows=(*dataset.suspect_rows, *(len(dataset) + row for row in other.suspect_rows)),
        source=replace(dataset.source, appended=(*dataset.source.appended, *other.source.files), index=None),
        block=None,
    )


def _gaps(like: Column, count: int) -> Column:
    values = np.full(count, np.nan) if like.kind is Kind.NUMERIC else np.full(count, -1, dtype=np.int32)
    return Column(like.id, like.name, like.kind, values)


def _extended(column: Column, more: Column) -> Column:
    if column.kind is Kind.NUMERIC:
        more = as_kind(more, Kind.NUMERIC)
        unread = {**column.unread, **{row + len(column.values): text for row, text in more.unread.items()}}
        # The other file may have missing codes of its own.
        values = more.values if more.recoding.missing_codes == column.recoding.missing_codes else more.numbers
        return replace(column, values=np.append(column.values, values), unread=unread)
    if more.kind is Kind.NUMERIC:
        more = replace(more, value_labels=more.value_labels or column.value_labels).as_categories()
        # A later step may read these words as numbers.
        more = replace(more, levels=np.array(list(map(unambiguous, more.levels)), dtype=object))
    codes = {level: code for code, level in enumerate(column.levels)}
    new = [level for level in dict.fromkeys(more.levels) if level not in codes]
    codes |= {level: code for code, level in enumerate(new, len(column.levels))}
    recoded = np.array([*(codes[level] for level in more.levels), -1], dtype=np.int32)
    levels = np.append(column.levels, np.array(new, dtype=object))
    return replace(column, values=np.append(column.values, recoded[more.values]), levels=levels)


def _sentence(_dataset: Dataset, settings: Settings) -> Message:
    other = settings["file"]
    return Plural(
        "Added from {name}: {count:,} supplementary row.",
        "Added from {name}: {count:,} supplementary rows.",
        len(other),
        name=quoted(other.source.name),
    )


STEP = StepKind(
    "append",
    Message("Add supplementary rows"),
    (Option("file", Message("File"), Message("The table that holds the rows."), str, None, refers_to=Refers.TABLE),),
    _apply,
    _sentence,
    complete=_complete,
    has_form=False,
)
