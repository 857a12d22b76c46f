"""Brings another reading into a project: extra rows, or a newer state of its own source."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from acpgui.analysis.analysis import Analysis
from acpgui.base.errors import InputError
from acpgui.base.messages import LANGUAGES, Message, Plural, language, names, quoted
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.source import unnamed_column
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.project.edits import add_column, as_kind
from acpgui.project.project import Project, for_every_study
from acpgui.stats.arrays import Integers


def counterparts(dataset: Dataset, other: Dataset) -> dict[int, int]:
    """For each column, the position of the other table's column of the same name."""
    folded = {column.name.casefold(): position for position, column in enumerate(other.columns)}
    found = {}
    for position, column in enumerate(dataset.columns):
        for name in _spellings(column):
            if (match := other.positions.get(name, folded.get(name.casefold()))) is not None:
                found[position] = match
                break
    return found


def _spellings(column: Column) -> Iterator[str]:
    """A column without a heading is named in the language of whoever read it."""
    yield from (own := list(filter(None, (column.source_name, column.name))))
    given = []
    for code in LANGUAGES if column.source_number else ():
        with language(code):
            given.append(str(unnamed_column(column.source_number)))
    if own[0] in given:
        yield from given


@for_every_study
def append_supplementary_rows(project: Project, other: Dataset) -> Project:
    dataset, analysis = project.dataset, project.analysis
    matches = counterparts(dataset, other)
    if Role.LABEL in analysis.roles and Role.LABEL in other.suggested_roles:
        matches.setdefault(analysis.roles.index(Role.LABEL), other.suggested_roles.index(Role.LABEL))
    active = analysis.columns(Role.ACTIVE)
    absent = [dataset.columns[position].name for position in active if position not in matches]
    if len(absent) > len(active) / 2:
        raise InputError(
            Message(
                "{name} lacks most of the active variables: {columns}.",
                name=quoted(other.source.name),
                columns=names(absent),
            )
        )
    columns = tuple(
        _extended(column, other.columns[matches[position]] if position in matches else None, len(other))
        for position, column in enumerate(dataset.columns)
    )
    added = Plural(
        "{count:,} supplementary row was added from {name}.",
        "{count:,} supplementary rows were added from {name}.",
        len(other),
        name=quoted(other.source.name),
    )
    notices = [Notice(added), *(Notice(each.message, warning=True) for each in other.notices if each.warning)]
    if absent:
        notices.append(Notice(Message("The added rows have no {columns}.", columns=names(absent)), warning=True))
    dataset = replace(
        dataset,
        columns=columns,
        source_rows=np.append(dataset.source_rows, np.zeros(len(other), dtype=np.int32)),
        source=replace(dataset.source, appended=(*dataset.source.appended, *other.source.files)),
        notices=(*dataset.notices, *notices),
        altered=True,
    )
    row_roles = np.full(len(other), RowRole.SUPPLEMENTARY, dtype=np.int8)
    row_roles[list(other.suspect_rows)] = RowRole.EXCLUDED
    return replace(
        project, dataset=dataset, analysis=replace(analysis, row_roles=np.append(analysis.row_roles, row_roles))
    )


def _extended(column: Column, more: Column | None, count: int) -> Column:
    if more is None:
        gaps = np.full(count, np.nan if column.kind is Kind.NUMERIC else -1, dtype=column.values.dtype)
        return replace(column, values=np.append(column.values, gaps))
    if column.kind is Kind.NUMERIC:
        more = more if more.kind is Kind.NUMERIC else as_kind(more, Kind.NUMERIC)
        unread = {**column.unread, **{row + len(column.values): text for row, text in more.unread.items()}}
        return replace(column, values=np.append(column.values, more.values), unread=unread)
    more = as_kind(more, Kind.TEXT)
    codes = {level: code for code, level in enumerate(column.levels)}
    new = [level for level in dict.fromkeys(more.levels) if level not in codes]
    codes |= {level: code for code, level in enumerate(new, len(column.levels))}
    recoded = np.array([*(codes[level] for level in more.levels), -1], dtype=np.int32)
    levels = np.append(column.levels, np.array(new, dtype=object))
    return replace(column, values=np.append(column.values, recoded[more.values]), levels=levels)


@for_every_study
def reloaded(project: Project, fresh: Dataset, by_rank: bool = True) -> Project:
    """The fresh data under the project's choices: columns are matched by name, and rows by label.

    With `by_rank`, rows that have no label are matched by their rank.
    """
    old, before = project.dataset, project.analysis
    matches = counterparts(old, fresh)
    suggested = Analysis.suggested(fresh).taking(fresh, before.takes)
    columns, roles, waiting = list(fresh.columns), list(suggested.roles), set(suggested.waiting)
    if any(before.roles[position] is Role.LABEL for position in matches):
        roles = [Role.IGNORED if role is Role.LABEL else role for role in roles]
    for position, match in matches.items():
        was, column = old.columns[position], columns[match]
        if column.kind is not was.kind and column.name not in fresh.source.asked.kinds:
            with suppress(InputError):  # its cells no longer suit the type that was chosen
                column = as_kind(column, was.kind)
        if (was.source_name or was.name.casefold() != column.name.casefold()) and was.name not in fresh.positions:
            column = replace(column, name=was.name, source_name=column.name)
        columns[match] = replace(column, recoding=was.recoding) if column.kind is Kind.NUMERIC else column
        if before.roles[position] in before.possible_roles(column) and column.kind is was.kind:
            roles[match] = before.roles[position]
            (waiting.add if position in before.waiting else waiting.discard)(match)
    notices = list(fresh.notices)
    same_view = (old.source.found.sheet, old.source.found.transpose) == (
        fresh.source.found.sheet,
        fresh.source.found.transpose,
    )
    if (
        matches
        and same_view
        and (
            gone := [column.name for at, column in enumerate(old.columns) if at not in matches and column.source_number]
        )
    ):
        notices.append(
            Notice(Message("Columns that are no longer there: {columns}.", columns=names(gone)), warning=True)
        )
    if project.typed_in:
        notices.append(
            Notice(Message("Cells edited here were replaced by the file's. Undo brings them back."), warning=True)
        )
    dataset = replace(fresh, columns=tuple(columns), notices=tuple(notices), altered=old.altered)
    analysis = replace(before, roles=tuple(roles), row_roles=suggested.row_roles, waiting=frozenset(waiting))
    if not matches:
        return Project.of(fresh)
    # Moved labels go by row position, which may have changed.
    merged = Project(dataset, analysis, replace(project.style, moves={}))
    return _with_rows_of(project, merged, by_rank) if same_view or not by_rank else merged


def _numbered(labels: Iterable[str]) -> Iterator[tuple[str, int]]:
    seen: Counter[str] = Counter()
    for label in labels:
        seen[label] += 1
        yield label, seen[label]


def _filtered(old: Project, new: Project) -> Integers:
    """The new rows' roles, under those of the filters that still held."""

    roles = new.analysis.row_roles.copy()
    for rule in old.analysis.filters:
        if (old.analysis.row_roles[rule.members(old.dataset)] != RowRole.ACTIVE).all():
            roles[rule.members(new.dataset) & (roles != RowRole.EXCLUDED)] = rule.role
    return roles


def _with_rows_of(old: Project, new: Project, by_rank: bool) -> Project:
    """Carries over what was chosen for rows: their roles, their groups, and the rows added from elsewhere."""
    added = old.dataset.source_rows == 0
    own = [(at, column) for at, column in enumerate(old.dataset.columns) if not column.source_number]
    if own or old.analysis.row_roles[~added].any():
        known = {
            key: row for row, key in enumerate(_numbered(old.analysis.row_names(old.dataset, np.flatnonzero(~added))))
        }
        former = np.array([known.get(key, -1) for key in _numbered(new.analysis.row_names(new.dataset))])
        if not by_rank and Role.LABEL not in old.analysis.roles:
            former[:] = -1
        filtered = _filtered(old, new)
        afresh = np.isin(former, [-1, *old.dataset.suspect_rows]) | (filtered != new.analysis.row_roles)
        kept = np.where(afresh, filtered, old.analysis.row_roles[former])
        new = new.analysed(replace(new.analysis, row_roles=kept))
        for position, column in own:
            if column.name not in new.dataset.positions:
                values = np.where(former >= 0, column.values[former], np.nan if column.kind is Kind.NUMERIC else -1)
                new = add_column(new, replace(column, values=values), old.analysis.roles[position])
    if not added.any():
        return new
    start = int(added.argmax())
    columns = tuple(
        replace(
            column,
            values=column.values[start:],
            unread={row - start: text for row, text in column.unread.items() if row >= start},
        )
        for column in old.dataset.columns
    )
    source = replace(old.dataset.source, name=", ".join(path.name for path in old.dataset.source.appended), origin=None)
    merged = append_supplementary_rows(
        new, Dataset(columns, old.dataset.source_rows[start:], source, old.analysis.roles)
    )
    return merged.analysed(
        replace(merged.analysis, row_roles=np.append(new.analysis.row_roles, old.analysis.row_roles[start:]))
    )
