"""Which column of another table is which of ours."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace

from acpgui.base.errors import InputError
from acpgui.base.messages import LANGUAGES, language
from acpgui.data.cells.kinds import as_kind
from acpgui.data.cells.ratings import numbered_like
from acpgui.data.cells.ticks import as_tick_box, is_tick_box
from acpgui.data.column import AS_READ, Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId, first_name
from acpgui.data.matching.keys import cell_keys
from acpgui.data.notices import Notice, Reassign, Remedy, Retype
from acpgui.data.source import column_letters, unnamed_column
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers

Matches = dict[int, ColumnId]  # by position in the other table


def match_by_name(dataset: Dataset, other: Dataset, labels: bool = False) -> Matches:
    """A column answers to its name in the source, then to the one it was given here, then to any it once had.

    With `labels`, the columns that name the rows of each table go together whatever they are called.
    """
    source = dataset.as_read
    made_here = [column for column in dataset.columns if column.id not in source.by_id]
    namings = (
        {column.id: column.name for column in source.columns},
        {column.id: column.name for column in dataset.columns},
        source.departed.columns,
        {column.id: first_name(column.id) for column in (*source.columns, *made_here)},
        *_names_of_unnamed(source),
        {column.id: column.label for column in source.columns if column.label},
    )
    matches: Matches = {}
    for spelling in (str, str.casefold):
        for naming in namings:
            if len(matches) < len(other.columns):
                matches |= _unmistakable(naming, other, matches, spelling)
    # A heading that is shortened in one table may be whole in the other.
    if len(matches) < len(other.columns) and any(column.label for column in other.columns):
        worded = replace(other, columns=tuple(replace(each, name=each.label or each.name) for each in other.columns))
        matches |= _unmistakable(namings[0], worded, matches, str)
    ours, theirs = source.suggested_label, other.suggested_label
    if labels and ours and theirs and ours.id not in matches.values():
        matches.setdefault(other.by_id[theirs.id], ours.id)
    return matches


def _unmistakable(
    naming: Mapping[ColumnId, str], other: Dataset, matches: Matches, spelling: Callable[[str], str]
) -> Matches:
    """The pairs, among the columns still free on both sides, that alone bear a name."""
    taken = set(matches.values())
    ours, theirs = defaultdict(list), defaultdict(list)
    for column_id, name in naming.items():
        if column_id not in taken:
            ours[spelling(name)].append(column_id)
    for position, column in enumerate(other.columns):
        if position not in matches:
            theirs[spelling(column.name)].append(position)
    return {found[0]: ours[name][0] for name, found in theirs.items() if len(found) == len(ours.get(name, ())) == 1}


def _stand_in_names(column: Column) -> list[str]:
    """A column without a heading is named after its place, in the language of whoever read it."""
    stand_ins = []
    for code in LANGUAGES:
        with language(code):
            stand_ins.append(str(unnamed_column(column.source_number)))
    return stand_ins


def is_unnamed(column: Column) -> bool:
    return column.name.endswith(" " + column_letters(column.source_number)) and column.name in _stand_in_names(column)


def _names_of_unnamed(source: Dataset) -> list[dict[ColumnId, str]]:
    """In each language."""
    stand_ins = {column.id: _stand_in_names(column) for column in filter(is_unnamed, source.columns)}
    return [{column_id: each[rank] for column_id, each in stand_ins.items()} for rank in range(len(LANGUAGES))]


def match_by_values(source: Dataset, other: Dataset, matches: Matches, rows: tuple[Integers, Integers]) -> Matches:
    """Columns that were renamed in the file: the free ones whose cells are the same on these pairs of rows."""
    taken = set(matches.values())
    ours, theirs = defaultdict(list), defaultdict(list)
    for column in source.columns:
        if column.id not in taken:
            ours[_digest(column, rows[0])].append(column.id)
    for position, column in enumerate(other.columns):
        if position not in matches:
            theirs[_digest(column, rows[1])].append(position)
    ours.pop(None, None)
    return {found[0]: ours[cells][0] for cells, found in theirs.items() if len(found) == len(ours.get(cells, ())) == 1}


def _digest(column: Column, rows: Integers) -> int | None:
    """None for cells that are all alike, which prove nothing."""
    keys = cell_keys(column)[rows]
    return hash(keys.tobytes()) if (keys != keys[:1]).any() else None


def conformed(column: Column, dataset: Dataset, column_id: ColumnId) -> Column:
    """A column read as its earlier self was, since a reader guesses a type from whatever rows it is given."""
    source = dataset.as_read
    known = source.column(column_id) if column_id in source.by_id else dataset.column(column_id)
    if known.kind is Kind.NUMERIC and known.value_labels:
        column = numbered_like(column, known.value_labels)
    if is_tick_box(known):
        column = as_tick_box(column, known)
    if column.kind is Kind.NUMERIC:
        if not column.value_labels and column.recoding == AS_READ:
            # An SPSS file declares labels and missing codes, which a spreadsheet of the same survey lacks.
            column = replace(column, value_labels=known.value_labels, recoding=known.recoding)
        if dataset.column(column_id).kind is Kind.NUMERIC or _was_spoilt_by_words(source, column_id):
            return column
    try:
        retyped = as_kind(column, known.kind)
    except InputError:  # too many categories
        return column
    has_no_number = retyped.kind is Kind.NUMERIC and retyped.unread and retyped.missing == len(retyped.values)
    return column if has_no_number else retyped


def _was_spoilt_by_words(source: Dataset, column_id: ColumnId) -> bool:
    """Whether the reader doubted that it was text, so that the user may well have mended its cells."""
    changes = (notice.remedy.change for notice in source.notices if notice.warning and notice.remedy)
    return any(isinstance(change, Retype) and column_id in change.columns for change in changes)


def with_ids_of(dataset: Dataset, other: Dataset, matches: Matches) -> Dataset:
    """The other table, whose matched columns take the ids of ours and are read alike."""
    source = dataset.as_read
    taken = {*source.column_ids, *source.departed.columns, *matches.values()}
    columns = []
    for position, column in enumerate(other.columns):
        column_id = matches.get(position, column.id)
        while position not in matches and column_id in taken:
            column_id += "*"
        taken.add(column_id)
        if column_id in source.by_id and column.name not in other.source.asked.kinds:
            column = conformed(column, dataset, column_id)
        if column_id in source.by_id and _differ_in_language_only(column, source.column(column_id)):
            column = replace(column, name=source.column(column_id).name)
        columns.append(column if column.id == column_id else replace(column, id=column_id))
    new_ids = {old.id: new.id for old, new in zip(other.columns, columns, strict=True)}
    notices = tuple(_with_new_ids(notice, new_ids) for notice in other.notices)
    return replace(other, columns=tuple(columns), notices=notices, block=None)


def _differ_in_language_only(column: Column, known: Column) -> bool:
    return column.name != known.name and {column.name, known.name} <= set(_stand_in_names(column))


def _with_new_ids(notice: Notice, new_ids: Mapping[ColumnId, ColumnId]) -> Notice:
    if notice.remedy is None or not isinstance(change := notice.remedy.change, Retype | Reassign):
        return notice
    columns = tuple(new_ids.get(each, each) for each in change.columns)
    return replace(notice, remedy=Remedy(notice.remedy.title, replace(change, columns=columns)))
