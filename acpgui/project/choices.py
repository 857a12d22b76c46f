"""What the user has chosen for one analysis. Columns and rows are given by id, so the table may change under it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from acpgui.analysis.analysis import CATEGORIES, NUMBERS, possible_roles
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Refers, Settings
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.methods import find_method
from acpgui.stats.arrays import Integers

_NO_ROWS = np.arange(0, dtype=np.int64)


@dataclass(frozen=True)
class Filter:
    """Only the rows of some levels stay active, whatever other levels a newer file brings."""

    column: ColumnId
    kept: frozenset[str]  # "" stands for a gap
    rejected: frozenset[str]  # those that the user saw and left out, so that a new one can be pointed out
    others: RowRole


@dataclass(frozen=True, eq=False)
class RowChoices:
    """The rows that were given a role by hand, which overrules the filters."""

    ids: Integers = field(default_factory=lambda: _NO_ROWS)
    roles: Integers = field(default_factory=lambda: _NO_ROWS)

    def without(self, ids: Integers) -> "RowChoices":
        kept = ~np.isin(self.ids, ids)
        return RowChoices(self.ids[kept], self.roles[kept])

    def with_roles(self, ids: Integers, roles: Integers | RowRole) -> "RowChoices":
        others = self.without(ids)
        return RowChoices(np.append(others.ids, ids), np.append(others.roles, np.broadcast_to(roles, len(ids))))


@dataclass(frozen=True, eq=False)
class Choices:
    roles: Mapping[ColumnId, Role]  # a column that is not here is ignored
    waiting: frozenset[ColumnId] = frozenset()  # supplementary columns that turn active under a method that takes them
    method: str = "pca"
    settings: Settings = field(default_factory=dict)
    column_weights: Mapping[ColumnId, float] = field(default_factory=dict)
    rows: RowChoices = field(default_factory=RowChoices)
    filters: tuple[Filter, ...] = ()

    @classmethod
    def suggested(cls, dataset: Dataset) -> "Choices":
        roles = dict(zip(dataset.column_ids, dataset.suggested_roles, strict=True))
        categories = dataset.ids_of(dataset.worded)
        return cls(roles, frozenset(each for each in categories if roles[each] is Role.SUPPLEMENTARY))

    @property
    def takes(self) -> frozenset[Kind]:
        return find_method(self.method).takes

    def columns(self, role: Role) -> list[ColumnId]:
        return [column for column, held in self.roles.items() if held is role]

    def option_columns(self) -> list[ColumnId]:
        """Those that the method's options name."""
        naming = (option for option in find_method(self.method).options if option.refers_to is Refers.COLUMN)
        return [each for option in naming for each in option.items(self.settings.get(option.name))]

    def needed_columns(self) -> list[ColumnId]:
        """Those without which it would be another analysis."""
        filtering = [each.column for each in self.filters]
        return list(
            dict.fromkeys([*self.columns(Role.ACTIVE), *self.columns(Role.WEIGHT), *filtering, *self.option_columns()])
        )

    def with_role(self, dataset: Dataset, columns: Iterable[ColumnId], role: Role) -> "Choices":
        """The label and the weight pass from their former holder."""
        columns, roles, takes = list(columns), dict(self.roles), self.takes
        for column in map(dataset.column, columns):
            if role not in possible_roles(column, takes):
                raise InputError(_refusal(column, role))
            if role in (Role.LABEL, Role.WEIGHT):
                roles |= {other: Role.IGNORED for other, held in roles.items() if held is role}
            roles[column.id] = role
        return replace(self, roles=roles, waiting=self.waiting.difference(columns))

    def with_natural_roles(self, dataset: Dataset, columns: Iterable[ColumnId]) -> "Choices":
        """For columns whose type has just changed."""
        roles, waiting, takes = dict(self.roles), set(self.waiting), self.takes
        for column in map(dataset.column, columns):
            if roles.get(column.id) is Role.LABEL:
                continue
            waiting.discard(column.id)
            if column.kind in takes:
                roles[column.id] = Role.ACTIVE
            elif column.kind in NUMBERS | CATEGORIES:
                roles[column.id] = Role.SUPPLEMENTARY
                waiting.add(column.id)
            else:
                roles[column.id] = Role.IGNORED
        return replace(self, roles=roles, waiting=frozenset(waiting))

    def with_method(self, dataset: Dataset, key: str, settings: Settings) -> "Choices":
        """Keeps the settings that mean the same in both methods, and gives the columns roles that suit the new one."""
        method, before = find_method(key), find_method(self.method)
        shared = [option.name for option in method.options if option in before.options]
        kept = {name: self.settings[name] for name in shared if name in self.settings}
        changed = replace(self, method=key, settings=kept | dict(settings))
        return changed if method.takes == before.takes else changed._suiting_the_method(dataset)

    def _suiting_the_method(self, dataset: Dataset) -> "Choices":
        """Going back to the earlier method restores the roles."""
        wanted = [dataset.column(each) for each in {*self.columns(Role.ACTIVE), *self.waiting} if each in dataset.by_id]
        takes = self.takes
        active = {column.id for column in wanted if column.kind in takes}
        if takes == CATEGORIES:
            active |= {column.id for column in wanted if len(column.value_labels) > 1 and column.holds_codes}
        if takes == CATEGORIES and len(active) < 2:  # a questionnaire whose answers are typed as codes
            active |= {column.id for column in wanted if column.holds_codes}
        roles = {column.id: Role.ACTIVE if column.id in active else Role.SUPPLEMENTARY for column in wanted}
        return replace(self, roles={**self.roles, **roles}, waiting=frozenset(roles.keys() - active))


def _refusal(column: Column, role: Role) -> Message:
    name = quoted(column.name)
    if role is Role.WEIGHT:
        return Message("The column {name} does not hold numbers, so it cannot weight the rows.", name=name)
    return Message("The column {name} does not hold numbers, so it cannot be active.", name=name)
