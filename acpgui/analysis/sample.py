"""The rows, columns and levels that an analysis used."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from acpgui.data.ids import ColumnId
from acpgui.stats.arrays import Floats, Integers, Mask


@dataclass(frozen=True, eq=False)
class Filled:
    """The missing cells of one active column."""

    rows: Integers  # in the dataset, increasing
    values: Floats
    outside: Mask  # of the range observed in the column


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """The rows and columns that an analysis really used, as positions in the dataset."""

    active_rows: Integers
    supplementary_rows: Integers
    active_columns: Sequence[int]
    supplementary_variables: Sequence[int]
    supplementary_categories: Sequence[int]
    weights: Floats  # of the active rows, summing to 1
    filled: Mapping[int, Filled] = field(default_factory=dict)  # by column
    active_categories: Sequence[int] = ()
    supplementary_counts: Sequence[int] = ()  # in a CA, the columns that are placed and not correlated

    @property
    def variable_count(self) -> int:
        return len(self.active_columns) + len(self.active_categories)

    def described(self, selection: Mask) -> Integers:
        """The selected active rows or, if there are none, the selected supplementary ones."""
        active = self.active_rows[selection[self.active_rows]]
        return active if active.size else self.supplementary_rows[selection[self.supplementary_rows]]

    def rows_left_out(self, count: int) -> Integers:
        """Those of a dataset's `count` rows that are neither active nor supplementary."""
        if count == len(self.active_rows):
            return self.active_rows[:0]
        left_out = np.full(count, len(self.active_rows) > 0)  # the lines of a correlation matrix are not rows
        left_out[self.active_rows] = left_out[self.supplementary_rows] = False
        return np.flatnonzero(left_out)


@dataclass(frozen=True, eq=False, kw_only=True)
class Level:
    """One category of one variable."""

    column: ColumnId
    variable: str
    title: str
    rows: Callable[[], Integers]  # the active rows of the dataset that have it

    @property
    def label(self) -> str:
        return f"{self.variable}={self.title}"
