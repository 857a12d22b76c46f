"""Lays an analysis's choices over its table as that now stands, and says which of them find nothing to hold on to."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from weakref import WeakKeyDictionary

import numpy as np

from acpgui.analysis.analysis import Analysis, possible_roles
from acpgui.base.messages import Message, Plural, listing, names, quoted
from acpgui.base.options import Refers, Settings
from acpgui.base.text import natural_key
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE, ColumnId
from acpgui.data.notices import Notice, not_found_again
from acpgui.data.vocabulary import Role, RowRole, natural_role
from acpgui.methods import find_method
from acpgui.project.choices import Choices, Filter
from acpgui.stats.arrays import Integers

# The same choices on the same table give the very same analysis, by which the window knows that a result still holds.
_resolved: WeakKeyDictionary[Choices, WeakKeyDictionary[Dataset, Analysis]] = WeakKeyDictionary()


def resolve(choices: Choices, dataset: Dataset) -> Analysis:
    known = _resolved.setdefault(choices, WeakKeyDictionary())
    return known.get(dataset) or known.setdefault(dataset, _analysis(choices, dataset))


def _analysis(choices: Choices, dataset: Dataset) -> Analysis:
    by_id = dataset.by_id
    roles, unusable = _roles(choices, dataset)
    filters = [each for each in choices.filters if each.column in by_id]
    row_roles = filtered_roles(dataset, filters)
    by_hand = dataset.locate_rows(choices.rows.ids)
    row_roles[by_hand[by_hand >= 0]] = choices.rows.roles[by_hand >= 0]
    notices = [
        *_lost_columns(choices, dataset),
        *_unusable_columns(dataset, [each for each in unusable if choices.roles[each] is Role.ACTIVE]),
        *_lost_rows(dataset, choices.rows.ids[by_hand < 0]),
        *(notice for each in filters for notice in _changed_levels(dataset, each)),
    ]
    return Analysis(
        roles=roles,
        row_roles=row_roles,
        method=choices.method,
        settings=_settings_by_name(choices, dataset),
        takes=choices.takes,
        waiting=frozenset(by_id[each] for each in choices.waiting if each in by_id),
        column_weights={by_id[each]: weight for each, weight in choices.column_weights.items() if each in by_id},
        filters=[_in_words(dataset, each) for each in filters],
        notices=notices,
        obstacles=list(_obstacles(choices, dataset, unusable)),
    )


def _roles(choices: Choices, dataset: Dataset) -> tuple[tuple[Role, ...], list[ColumnId]]:
    """With the columns whose type rules out the role that was chosen. That role comes back if the type does."""
    roles = list(map(choices.roles.get, dataset.column_ids, repeat(Role.IGNORED)))
    unusable, takes = [], choices.takes
    for position in dataset.worded:
        column = dataset.columns[position]
        if roles[position] not in possible_roles(column, takes):
            roles[position] = natural_role(column.kind)
            unusable.append(column.id)
    return tuple(roles), unusable


def _settings_by_name(choices: Choices, dataset: Dataset) -> Settings:
    settings = dict(choices.settings)
    for option in find_method(choices.method).options:
        if option.refers_to is Refers.COLUMN and option.name in settings:
            is_there = all(each in dataset.by_id for each in option.items(settings[option.name]))
            value = settings[option.name] if is_there else None
            settings[option.name] = option.converted(value, lambda each: dataset.column(each).name)
    return settings


def filtered_roles(dataset: Dataset, filters: Iterable[Filter]) -> Integers:
    """Each row's role before any is set by hand. Filters bear on the rows that would be active."""
    roles = dataset.suggested_row_roles()
    active = roles == RowRole.ACTIVE
    for each in filters:
        levels, codes = dataset.column(each.column).level_codes()
        rejected = active & ~np.array([level in each.kept for level in levels])[codes]
        roles[rejected] = np.maximum(roles[rejected], each.others)
    return roles


def levels_met(column: Column) -> set[str]:
    levels, codes = column.level_codes()
    return {levels[code] for code in np.flatnonzero(np.bincount(codes)).tolist()}


def _level_names(levels: Collection[str]) -> Message:
    texts = (quoted(level) if level else Message("(missing)") for level in sorted(levels, key=natural_key))
    return listing(texts, len(levels), most=20)


def _in_words(dataset: Dataset, rule: Filter) -> Message:
    fields = {"column": quoted(dataset.column(rule.column).name), "levels": _level_names(rule.kept)}
    if rule.others is RowRole.EXCLUDED:
        return Message("{column} is {levels}; the other rows are excluded.", **fields)
    return Message("{column} is {levels}; the other rows are supplementary.", **fields)


def _changed_levels(dataset: Dataset, rule: Filter) -> Iterator[Notice]:
    column = dataset.column(rule.column)
    met, name = levels_met(column), quoted(column.name)
    if lost := rule.kept - met:
        message = Message(
            "The filter on {column} keeps {levels}, which no row has any more.", column=name, levels=_level_names(lost)
        )
        yield not_found_again(message)
    if new := met - rule.kept - rule.rejected:
        message = Message(
            "The filter on {column} also leaves out what is new there: {levels}.", column=name, levels=_level_names(new)
        )
        yield not_found_again(message)


def _lost_columns(choices: Choices, dataset: Dataset) -> Iterator[Notice]:
    """A column that the user's own step no longer makes is missed only if it built the axes."""
    if choices.roles.keys() <= dataset.by_id.keys():
        return
    lost = {each: role for each, role in choices.roles.items() if each not in dataset.by_id}
    indispensable = _indispensable(choices)
    missed = [
        each
        for each, role in lost.items()
        if each not in indispensable and (role is Role.ACTIVE or each.startswith(FROM_SOURCE))
    ]
    if missed:
        notice = not_found_again(
            Message("Columns that are no longer there: {columns}.", columns=dataset.departed.column_names(missed))
        )
        were_ignored = all(lost[each] is Role.IGNORED for each in missed)
        yield replace(notice, warning=False) if were_ignored else notice


def _unusable_columns(dataset: Dataset, unusable: Sequence[ColumnId]) -> Iterator[Notice]:
    if unusable:
        message = Plural(
            "{columns} is active, but is now of a type that this method cannot use, so it builds no axis.",
            "{columns} are active, but are now of a type that this method cannot use, so they build no axis.",
            len(unusable),
            columns=names(dataset.column(each).name for each in unusable),
        )
        yield not_found_again(message)


def _lost_rows(dataset: Dataset, ids: Integers) -> Iterator[Notice]:
    if rows := dataset.departed.row_names(ids.tolist()):
        yield not_found_again(
            Message("These rows were given a role by hand, and cannot be found again: {rows}.", rows=rows)
        )


def _indispensable(choices: Choices) -> list[ColumnId]:
    """Without its filter or its weights, a result would look whole and be about other individuals."""
    return [*(each.column for each in choices.filters), *choices.columns(Role.WEIGHT), *choices.option_columns()]


def _obstacles(choices: Choices, dataset: Dataset, unusable: Sequence[ColumnId]) -> Iterator[Notice]:
    if lost := [each for each in dict.fromkeys(_indispensable(choices)) if each not in dataset.by_id]:
        message = Message(
            "This analysis is filtered, weighted or set by columns that are no longer there: {columns}.",
            columns=dataset.departed.column_names(lost),
        )
        yield not_found_again(message)
    for weights in (each for each in unusable if choices.roles[each] is Role.WEIGHT):
        name = quoted(dataset.column(weights).name)
        yield not_found_again(
            Message("The column {name} does not hold numbers, so it cannot weight the rows.", name=name)
        )


def without_lost_choices(choices: Choices, dataset: Dataset) -> Choices:
    """The choices that this table honours, and no other."""
    analysis, by_id = resolve(choices, dataset), dataset.by_id
    filters = []
    for rule in (each for each in choices.filters if each.column in by_id):
        met = levels_met(dataset.column(rule.column))
        if rule.kept & met:
            filters.append(replace(rule, kept=rule.kept & met, rejected=rule.rejected | (met - rule.kept)))
    lost_options = {name for name, value in analysis.settings.items() if value is None}
    return replace(
        choices,
        roles=dict(zip(dataset.column_ids, analysis.roles, strict=True)),
        waiting=choices.waiting.intersection(by_id),
        settings={name: value for name, value in choices.settings.items() if name not in lost_options},
        column_weights={each: weight for each, weight in choices.column_weights.items() if each in by_id},
        rows=choices.rows.without(choices.rows.ids[dataset.locate_rows(choices.rows.ids) < 0]),
        filters=tuple(filters),
    )
