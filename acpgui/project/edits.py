"""Changes to the current analysis, which no other analysis feels.

Each gives a new project, or raises InputError and changes nothing. Columns and rows are given by id, so a change that
waits behind a reload still lands where it was aimed.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Refers, Settings
from acpgui.data.column import require_numeric
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.preparing import with_step
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.figures.figure import Figure, Offset
from acpgui.figures.style import Anchor
from acpgui.methods import find_method
from acpgui.project.choices import Choices, Filter, RowChoices
from acpgui.project.project import Project
from acpgui.project.resolving import filtered_roles, levels_met
from acpgui.stats.arrays import Integers

WEIGHT_BOUNDS = (1e-9, 1e9)


def set_role(project: Project, columns: Iterable[ColumnId], role: Role) -> Project:
    dataset, columns = project.dataset, list(columns)
    texts = [each for each in columns if dataset.column(each).kind in (Kind.TEXT, Kind.DATE)]
    if role is Role.SUPPLEMENTARY and texts:  # they take part as categories
        dataset = with_step(dataset, "type", {"columns": texts, "type": Kind.CATEGORICAL})
    return project.with_dataset(dataset).with_choices(project.choices.with_role(dataset, columns, role))


def set_method(project: Project, key: str, settings: Settings) -> Project:
    """A method that needs one column named starts with the last active one."""
    project = project.with_method(key, settings)
    last_active = project.dataset.ids_of(project.analysis.columns(Role.ACTIVE)[-1:])
    naming = [each.name for each in find_method(key).options if each.refers_to is Refers.COLUMN and not each.several]
    first_choices = {name: column for name in naming for column in last_active}
    return project.with_choices(replace(project.choices, settings={**first_choices, **project.choices.settings}))


def set_option(project: Project, name: str, value: Any) -> Project:
    return project.with_choices(replace(project.choices, settings={**project.choices.settings, name: value}))


def set_weight(project: Project, columns: Iterable[ColumnId], weight: float) -> Project:
    if not (isinstance(weight, Real) and WEIGHT_BOUNDS[0] <= weight <= WEIGHT_BOUNDS[1]):
        raise InputError(
            Message("A variable's weight must be a positive number, not {value}.", value=quoted(str(weight)))
        )
    weights = dict(project.choices.column_weights)
    for column in map(project.dataset.column, columns):
        require_numeric(column)
        weights[column.id] = float(weight)
    unequal = {column: weight for column, weight in weights.items() if weight != 1}
    return project.with_choices(replace(project.choices, column_weights=unequal))


def set_row_role(project: Project, rows: Integers, role: RowRole) -> Project:
    """A row that is made active again is like any other."""
    dataset, choices = project.dataset, project.choices
    positions = dataset.locate_rows(rows)
    if (positions < 0).any():
        raise InputError(Message("Some of these rows are no longer in the table."))
    # An exclusion is kept even under a filter that says the same, since the filter may be lifted.
    usual = _roles_before_hand(dataset, choices.filters)[positions] == RowRole.ACTIVE
    by_hand = rows[~usual] if role is RowRole.ACTIVE else rows
    return project.with_choices(replace(choices, rows=choices.rows.without(rows).with_roles(by_hand, role)))


def _roles_before_hand(dataset: Dataset, filters: Iterable[Filter]) -> Integers:
    return filtered_roles(dataset, [each for each in filters if each.column in dataset.by_id])


def activate_all_rows(project: Project) -> Project:
    project = project.with_choices(replace(project.choices, filters=(), rows=RowChoices()))
    return set_row_role(project, project.dataset.row_ids, RowRole.ACTIVE)


def filter_rows(project: Project, column: ColumnId, kept: Collection[str], others: RowRole) -> Project:
    """The rows of the other levels get the role `others`. A kept level that had no active row comes back whole."""
    dataset, choices = project.dataset, project.choices
    rejected = levels_met(dataset.column(column)).difference(kept)
    filters = [each for each in choices.filters if each.column != column]
    if rejected:
        filters.append(Filter(column, frozenset(kept), frozenset(rejected), others))

    levels, codes = dataset.column(column).level_codes()
    is_kept = np.array([level in kept for level in levels])[codes]
    is_active = project.analysis.row_roles == RowRole.ACTIVE
    was_filtered_out = np.isin(codes, [code for code, level in enumerate(levels) if _rejects(choices, column, level)])
    # A level that was set aside row by row. Under a filter, a row excluded for a reason of its own stays so.
    was_set_aside = ~np.isin(codes, codes[is_active]) & ~was_filtered_out
    overruled = (is_kept & was_set_aside) | (~is_kept & is_active)
    rows = choices.rows.without(dataset.row_ids[overruled])
    return project.with_choices(replace(choices, filters=tuple(filters), rows=rows))


def _rejects(choices: Choices, column: ColumnId, level: str) -> bool:
    return any(each.column == column and level not in each.kept for each in choices.filters)


def move_label(project: Project, figure: Figure, anchor: Anchor, offset: Offset) -> Project:
    moves, slot = project.style.moves, (figure.key, figure.plane)
    return project.restyled(moves={**moves, slot: {**moves.get(slot, {}), anchor: offset}})


def put_labels_back(project: Project, figure: Figure) -> Project:
    return project.restyled(
        moves={slot: each for slot, each in project.style.moves.items() if slot != (figure.key, figure.plane)}
    )
