"""A new reading of a table's source, given the ids of the earlier one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from acpgui.base.messages import Message, Text, listing, names, quoted
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset, Departed, DepartedRow
from acpgui.data.ids import FROM_SOURCE, ColumnId, new_row_ids
from acpgui.data.matching.columns import Matches, is_unnamed, match_by_name, match_by_values, with_ids_of
from acpgui.data.matching.rows import RowMatches, match_rows
from acpgui.data.notices import Notice
from acpgui.data.rows import row_in_words
from acpgui.stats.arrays import Integers


@dataclass(frozen=True, eq=False)
class Recognised:
    dataset: Dataset  # as read, with notices of whatever was presumed
    unchanged_rows: Integers  # the ids of the rows that were found with all their values


def recognise(
    dataset: Dataset, fresh: Dataset, *, label: ColumnId | None, wanted_rows: Integers, same_source: bool
) -> Recognised:
    """`wanted_rows` are the ids that the project refers to: they are searched for harder, and missed by name."""
    old = dataset.as_read
    wanted = old.locate_rows(wanted_rows)
    wanted = wanted[wanted >= 0]
    # A column that a step makes is made again, whatever the file now holds under its name.
    by_name = {at: each for at, each in match_by_name(dataset, fresh).items() if each.startswith(FROM_SOURCE)}
    find_rows = partial(match_rows, old, label=label, wanted=wanted, same_source=same_source)
    renamed: Matches = {}
    new = with_ids_of(dataset, fresh, by_name)
    if len(by_name) < min(len(old.columns), len(fresh.columns)):
        renamed = _renamed_columns(old, fresh, by_name, find_rows(new) if same_source else None)
        new = with_ids_of(dataset, fresh, by_name | renamed)
    rows = find_rows(new) if wanted.size or same_source else RowMatches.none(len(old))

    row_ids = new_row_ids(len(new))
    found, successors = rows.pairs
    row_ids[successors] = old.row_ids[found]
    still_wanted = set(wanted_rows.tolist()) if old.departed.rows else set()
    departed_rows = {each: row for each, row in old.departed.rows.items() if each in still_wanted}
    if label in new.by_id:
        departed_rows = _without_returned(departed_rows, new.column(label), row_ids, successors)
    labels = old.column(label) if label in old.by_id else None
    for row in wanted[rows.successors[wanted] < 0].tolist():
        departed_rows[int(old.row_ids[row])] = DepartedRow(labels.text(row) if labels else "", row + 1)
    known_columns = {**old.departed.columns, **{column.id: column.name for column in old.columns}}
    departed_columns = {each: name for each, name in known_columns.items() if each not in new.by_id}

    notices = [*_renaming_notices(old, fresh, renamed), *_presumption_notices(old, new, label, wanted, rows)]
    if not rows.unchanged.any():  # one row found whole would bear the places out
        notices += _placed_by_rank(old, new, label)
    new = replace(new.with_notices(notices), row_ids=row_ids, departed=Departed(departed_rows, departed_columns))
    return Recognised(new, old.row_ids[rows.unchanged])


def _renamed_columns(old: Dataset, fresh: Dataset, by_name: Matches, rows: RowMatches | None) -> Matches:
    """By their cells, in the same source. In any file, the columns that name the rows go together."""
    renamed: Matches = {}
    if rows is not None:
        pairs = rows.pairs
        if not by_name and len(old) == len(fresh):  # every heading changed: the cells alone must bear the order out
            pairs = np.arange(len(old)), np.arange(len(old))
        renamed = match_by_values(old, fresh, by_name, pairs)
    ours, theirs = old.suggested_label, fresh.suggested_label
    if by_name and ours and theirs and ours.id not in (by_name | renamed).values():
        position = fresh.by_id[theirs.id]
        if position not in by_name:
            renamed.setdefault(position, ours.id)
    return renamed


def _without_returned(
    departed: Mapping[int, DepartedRow], labels: Column, row_ids: Integers, successors: Integers
) -> dict[int, DepartedRow]:
    """A new row that alone bears the label of a departed one gets its id, in `row_ids`."""
    missed = Counter(row.label for row in departed.values() if row.label)
    if not missed:
        return dict(departed)
    bearers = defaultdict(list)
    for position in range(len(row_ids)):
        if (text := labels.text(position)) in missed:
            bearers[text].append(position)
    is_known = np.zeros(len(row_ids), dtype=bool)
    is_known[successors] = True
    still_away = {}
    for row_id, row in departed.items():
        found = bearers.get(row.label, [])
        if len(found) == missed[row.label] == 1 and not is_known[found[0]]:
            row_ids[found[0]] = row_id
        else:
            still_away[row_id] = row
    return still_away


def _changes(pairs: Sequence[tuple[Text, Text]]) -> Message:
    return listing((Message("{old} is now {new}", old=old, new=new) for old, new in pairs), len(pairs))


def _renaming_notices(old: Dataset, fresh: Dataset, renamed: Matches) -> Iterator[Notice]:
    if pairs := [(quoted(old.column(each).name), quoted(fresh.columns[at].name)) for at, each in renamed.items()]:
        yield Notice(Message("Columns found under another name: {changes}.", changes=_changes(pairs)))


def _placed_by_rank(old: Dataset, new: Dataset, label: ColumnId | None) -> Iterator[Notice]:
    if unnamed := [each.name for each in new.columns if each.id in old.by_id and each.id != label and is_unnamed(each)]:
        message = Message(
            "Without a heading, these columns could be matched only by their place: {columns}.", columns=names(unnamed)
        )
        yield Notice(message, warning=len(new.columns) != len(old.columns))


def _presumption_notices(
    old: Dataset, new: Dataset, label: ColumnId | None, wanted: Integers, rows: RowMatches
) -> Iterator[Notice]:
    def name(dataset: Dataset, row: int) -> Message:
        return row_in_words(dataset.column(label) if label in dataset.by_id else None, row)

    presumed = wanted[rows.presumed[wanted]].tolist()
    if pairs := [(name(old, row), name(new, int(rows.successors[row]))) for row in presumed]:
        message = Message(
            "Rows that have changed were found again by their other cells: {changes}.", changes=_changes(pairs)
        )
        yield Notice(message, warning=True)
