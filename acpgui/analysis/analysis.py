"""What to compute on one dataset, by position. A project keeps its choices by id, and derives this from them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.rows import RowNames
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.stats.arrays import Integers, Mask

NUMBERS, CATEGORIES = frozenset({Kind.NUMERIC}), frozenset({Kind.CATEGORICAL})


def possible_roles(column: Column, takes: frozenset[Kind]) -> tuple[Role, ...]:
    """Under a method that analyses those kinds of column."""
    if column.kind is Kind.NUMERIC:
        return tuple(Role)
    passive = (Role.SUPPLEMENTARY, Role.LABEL, Role.IGNORED)
    return (Role.ACTIVE, *passive) if column.kind in takes else passive


@dataclass(frozen=True, eq=False)
class Analysis:
    roles: tuple[Role, ...]  # one for each column
    row_roles: Integers  # a RowRole for each row
    method: str = "pca"
    settings: Settings = field(default_factory=dict)  # columns are given by name
    takes: frozenset[Kind] = NUMBERS  # the kinds of column that the method analyses
    waiting: frozenset[int] = frozenset()  # supplementary columns that turn active under a method that takes them
    column_weights: Mapping[int, float] = field(default_factory=dict)  # those that are not 1
    filters: Sequence[Message] = ()  # in words; `row_roles` already follows them
    notices: Sequence[Notice] = ()  # of the choices that this dataset cannot honour
    obstacles: Sequence[Notice] = ()  # the same, when a result without them would mislead

    def columns(self, role: Role) -> list[int]:
        return [position for position, held in enumerate(self.roles) if held is role]

    def row_names(self, dataset: Dataset, rows: Integers | None = None) -> RowNames:
        label = dataset.columns[self.roles.index(Role.LABEL)] if Role.LABEL in self.roles else None
        return RowNames.of(dataset, label, rows)

    def without_column(self, position: int) -> "Analysis":
        roles = (*self.roles[:position], Role.IGNORED, *self.roles[position + 1 :])
        return replace(self, roles=roles, waiting=self.waiting - {position})

    def with_row_role(self, rows: Integers | Mask, role: RowRole) -> "Analysis":
        row_roles = self.row_roles.copy()
        row_roles[rows] = role
        return replace(self, row_roles=row_roles)
