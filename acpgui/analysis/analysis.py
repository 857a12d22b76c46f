"""What to compute on a dataset."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Settings
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.rows import RowNames
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.stats.arrays import Integers, Mask

NUMBERS, CATEGORIES = frozenset({Kind.NUMERIC}), frozenset({Kind.CATEGORICAL})
_HELD_BY_ONE_COLUMN = (Role.LABEL, Role.WEIGHT)


@dataclass(frozen=True)
class Filter:
    """A level whose rows were given a role. Rows that come later, from a newer file, get it too."""

    column: str
    level: str  # "" for a gap
    role: RowRole

    def members(self, dataset: Dataset) -> Mask:
        column = dataset.columns[dataset.positions[self.column]] if self.column in dataset.positions else None
        if column is None or column.kind is Kind.NUMERIC:
            return np.zeros(len(dataset), dtype=bool)
        return (np.append(column.levels, "") == self.level)[column.values]


@dataclass(frozen=True, eq=False)
class Analysis:
    roles: tuple[Role, ...]  # one for each column
    row_roles: Integers  # a RowRole for each row
    method: str = "pca"
    settings: Settings = field(default_factory=dict)
    takes: frozenset[Kind] = NUMBERS  # the kinds of column that the method analyses
    waiting: frozenset[int] = frozenset()  # supplementary columns that turn active under a method that takes them
    filters: tuple[Filter, ...] = ()

    @classmethod
    def suggested(cls, dataset: Dataset) -> "Analysis":
        row_roles = np.zeros(len(dataset), dtype=np.int8)
        row_roles[list(dataset.suspect_rows)] = RowRole.EXCLUDED
        roles = dataset.suggested_roles
        waiting = frozenset(position for position, role in enumerate(roles) if role is Role.SUPPLEMENTARY)
        return cls(roles, row_roles, waiting=waiting)

    def possible_roles(self, column: Column) -> tuple[Role, ...]:
        if column.kind is Kind.NUMERIC:
            return tuple(Role)
        return (*[Role.ACTIVE] * (column.kind in self.takes), Role.SUPPLEMENTARY, Role.LABEL, Role.IGNORED)

    def taking(self, dataset: Dataset, kinds: frozenset[Kind]) -> "Analysis":
        """The roles for a method that analyses these kinds. Going back restores them."""
        if kinds == self.takes:
            return self
        wanted = {*self.columns(Role.ACTIVE), *self.waiting}
        active = {position for position in wanted if dataset.columns[position].kind in kinds}
        if kinds == CATEGORIES:
            active |= {position for position in wanted if _is_labelled(dataset.columns[position])}
        if kinds == CATEGORIES and len(active) < 2:  # a questionnaire whose answers are typed as codes
            active |= {position for position in wanted if dataset.columns[position].holds_codes}
        roles = tuple(
            Role.ACTIVE if position in active else Role.SUPPLEMENTARY if position in wanted else role
            for position, role in enumerate(self.roles)
        )
        return replace(self, roles=roles, takes=kinds, waiting=frozenset(wanted - active))

    def with_natural_roles(self, dataset: Dataset, columns: Iterable[int]) -> "Analysis":
        """For columns whose type has just changed."""
        roles, waiting = list(self.roles), set(self.waiting)
        for position in (position for position in columns if roles[position] is not Role.LABEL):
            kind = dataset.columns[position].kind
            waiting.discard(position)
            roles[position] = Role.ACTIVE if kind in self.takes else Role.IGNORED
            if kind in (NUMBERS | CATEGORIES) - self.takes:
                roles[position] = Role.SUPPLEMENTARY
                waiting.add(position)
        return replace(self, roles=tuple(roles), waiting=frozenset(waiting))

    def columns(self, role: Role) -> list[int]:
        return [position for position, held in enumerate(self.roles) if held is role]

    def row_names(self, dataset: Dataset, rows: Integers | None = None) -> RowNames:
        label = dataset.columns[self.roles.index(Role.LABEL)] if Role.LABEL in self.roles else None
        index = dataset.source.index
        names_rows = label is None if isinstance(index, range) else label is dataset.columns[0]
        return RowNames(label, np.arange(len(dataset)) if rows is None else rows, index if names_rows else None)

    def with_role(self, dataset: Dataset, columns: Iterable[int], role: Role) -> "Analysis":
        """Gives columns a role. The label and the weight pass from their former holder."""
        roles, columns = list(self.roles), list(columns)
        for position in columns:
            column = dataset.columns[position]
            if role not in self.possible_roles(column):
                raise InputError(_refusal(column, role))
            if role in _HELD_BY_ONE_COLUMN and role in roles:
                roles[roles.index(role)] = Role.IGNORED
            roles[position] = role
        return replace(self, roles=tuple(roles), waiting=self.waiting.difference(columns))

    def with_row_role(self, rows: Integers | Mask, role: RowRole) -> "Analysis":
        row_roles = self.row_roles.copy()
        row_roles[rows] = role
        return replace(self, row_roles=row_roles)

    def with_named_roles(
        self,
        dataset: Dataset,
        *,
        label: object = None,
        active: Sequence[object] | None = None,
        supplementary: Sequence[object] | None = None,
        supplementary_rows: Sequence[object] | None = None,
        weights: object = None,
        ignored: Sequence[object] | None = None,
        excluded_rows: Sequence[object] | None = None,
    ) -> "Analysis":
        """Applies the role options of the command line and the API. With `active`, other measurements are ignored."""
        analysis = self
        if active is not None:
            analysis = analysis.with_role(dataset, analysis.columns(Role.ACTIVE), Role.IGNORED)
        taken: set[int] = set()
        asked = {Role.ACTIVE: active, Role.SUPPLEMENTARY: supplementary, Role.LABEL: label, Role.WEIGHT: weights}
        for role, wanted in {**asked, Role.IGNORED: ignored}.items():
            positions = [dataset.find(name) for name in _several(wanted)]
            for position in taken.intersection(positions):
                name = quoted(dataset.columns[position].name)
                raise InputError(Message("The column {name} is given two roles.", name=name))
            taken.update(positions)
            analysis = analysis.with_role(dataset, positions, role)
        for row_role, rows in ((RowRole.SUPPLEMENTARY, supplementary_rows), (RowRole.EXCLUDED, excluded_rows)):
            if wanted_rows := _several(rows):
                analysis = analysis.with_row_role(analysis.row_names(dataset).find(wanted_rows), row_role)
        return analysis


def _is_labelled(column: Column) -> bool:
    return len(column.value_labels) > 1 and column.holds_codes


def _several(names: object) -> list[object]:
    if names is None:
        return []
    return list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]


def _refusal(column: Column, role: Role) -> Message:
    if role is Role.WEIGHT:
        return Message(
            "The column {name} does not hold numbers, so it cannot weight the rows.", name=quoted(column.name)
        )
    return Message("The column {name} does not hold numbers, so it cannot be active.", name=quoted(column.name))
