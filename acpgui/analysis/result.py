"""What an analysis found: named tables, each built when it is first asked for."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from acpgui.analysis.analysis import Analysis
from acpgui.base.lazy import lazy
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message, Text, language, number, tr
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice
from acpgui.data.rows import Names, RowNames, Rows
from acpgui.stats.arrays import Floats, Integers, Mask

if TYPE_CHECKING:
    import pandas as pd


# Gives a table's values once the axes have been multiplied by these signs.
Mirror = Callable[[Floats, Floats], Floats]


FLAG = "flag"  # the format of a column whose 1 means yes
GENERAL = ".5g"  # the format of a column in the user's own units
_WORKING_COPIES = 3


def mirror_columns(values: Floats, signs: Floats) -> Floats:
    return values * signs


def axis_name(axis: int) -> Message:
    return Message("Dim {number}", number=axis + 1)


@dataclass(frozen=True, eq=False)
class Table:
    title: Message
    explanation: Message
    index_title: Message
    index: Names
    columns: Sequence[Text]
    compute: Callable[[], Floats]
    mirror: Mirror | None = None  # None when flipping an axis changes nothing in it
    withheld: Text | None = None  # why it does not go out with the others; empty when that needs no saying
    decimals: int = 3  # shown; every digit is kept
    formats: Sequence[str] = ()  # for each column, in place of `decimals`
    faint: Sequence[float] = ()  # for each column, the size under which a value is dimmed
    lists_axes: bool = False  # its lines are the kept axes
    full_title: Message | None = None  # for reports, when `title` is shortened to name a sheet

    @property
    def exported(self) -> bool:
        return self.withheld is None

    @lazy
    def values(self) -> Floats:
        require_memory(_WORKING_COPIES * len(self.index) * len(self.columns))
        return self.compute()

    @lazy
    def _largest(self) -> float:
        return float(np.fmax.reduce(np.abs(self.values), axis=None, initial=0))

    @lazy
    def _column_formats(self) -> Sequence[str]:
        """Values of like size get the same decimals, so that they line up."""
        if GENERAL not in self.formats:
            return self.formats
        sizes = np.abs(np.nan_to_num(self.values[:200], posinf=0, neginf=0))
        largest, least = np.fmax.reduce(sizes, initial=0), np.fmin.reduce(sizes, where=sizes > 0, initial=np.inf)
        alike = (largest >= 1e-3) & (largest < 1e9) & (largest < 300 * least)
        decimals = np.maximum(0, 4 - np.floor(np.log10(np.where(alike, largest, 1))))
        if len(sizes) == len(self.values):
            decimals[~(sizes % 1 > 0).any(axis=0)] = 0
        return [
            f".{count:.0f}f" if spec == GENERAL and is_alike else spec
            for spec, count, is_alike in zip(self.formats, decimals.tolist(), alike.tolist(), strict=True)
        ]

    def computed(self) -> "Table":
        """Does now all the work that showing it needs."""
        _ = self._largest, self._column_formats
        return self

    def number_format(self, column: int) -> str:
        """Fixed decimals, unless they would show nothing of the table, or too much."""
        if self.formats:
            return self._column_formats[column]
        largest = self._largest
        return f".{self.decimals}f" if not largest or 10 ** (1 - self.decimals) <= largest < 1e12 else ".3e"

    def text(self, line: int, column: int) -> str:
        value, spec = float(self.values[line, column]), self.number_format(column)
        if spec == FLAG:
            return tr("yes") if value == 1 else ""
        return "" if math.isnan(value) else number(value, spec)

    @property
    def rows(self) -> Integers | None:
        """The dataset's rows that its lines stand for, when they stand for rows."""
        return self.index.rows if isinstance(self.index, RowNames) else None

    @lazy
    def _own_frame(self) -> "pd.DataFrame":
        return as_frame(self.values, self.index, self.columns)

    def frame(self) -> "pd.DataFrame":
        """While the table keeps a frame of its own, pandas copies the values only if the caller changes them."""
        return self._own_frame.copy(deep=False)


class _Frames(Mapping[str, "pd.DataFrame"]):
    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        self._built: dict[str, pd.DataFrame] = {}

    def __getitem__(self, key: str) -> "pd.DataFrame":
        if key not in self._built:
            self._built[key] = self._tables[key].frame()
        return self._built[key]

    def __contains__(self, key: object) -> bool:
        return key in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"<tables: {', '.join(self)}>"


@dataclass(frozen=True, eq=False)
class Findings:
    """The statistics and doubts that take a moment to establish, and so come after the maps."""

    values: Mapping[str, float] = field(default_factory=dict)
    notices: Sequence[Notice] = ()
    remarks: Sequence[Message] = ()  # for the commentary
    axis_remarks: Mapping[int, Message] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Filled:
    """The missing cells of one active column."""

    rows: Integers  # in the dataset, increasing
    values: Floats
    outside: Mask  # of the range observed in the column


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class Level:
    column: ColumnId
    variable: str
    title: str
    rows: Callable[[], Integers]  # the active rows of the dataset that have it

    @property
    def label(self) -> str:
        return f"{self.variable}={self.title}"


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    dataset: Dataset
    analysis: Analysis
    sample: Sample
    title: Message
    description: Sequence[tuple[Message, Text]]  # exactly what was computed, line by line
    axis_names: Sequence[Message]
    shares: Floats | None  # the percent of inertia on each kept axis; None when the axes are not variances
    levels: Sequence[Level]  # the lines of the tables of active categories, then of supplementary ones
    outputs: Mapping[str, Table]
    chosen: Mapping[str, float]  # the options that were settled from the data
    notices: Sequence[Notice]
    find: Callable[[], Findings]
    project: Callable[[Rows], Floats]
    profile: Callable[[Mask], Table]  # what sets some of the dataset's rows apart
    rebuild: Callable[[Rows], Floats] | None  # rows as the kept axes give them back
    derived: Mapping[ColumnId, Column] = field(default_factory=dict)  # found by the analysis, such as clusters
    learned: Mapping[str, Mapping[str, Floats]] = field(default_factory=dict)  # trained models, by fingerprint
    flips: frozenset[int] = frozenset()
    described: Mask | None = None  # the rows that a script asked to have described

    def __repr__(self) -> str:
        return f"<Result: {self.title}, {len(self.sample.active_rows)} rows, {self.axes} axes>"

    @property
    def method(self) -> str:
        return self.analysis.method

    @property
    def axes(self) -> int:
        """How many axes are kept."""
        return len(self.axis_names)

    @property
    def has_factors(self) -> bool:
        """Whether its axes are read by their loadings, as rotated components and common factors are."""
        return "sorted_loadings" in self.outputs

    def repeats(self, key: str) -> bool:
        """Whether a table would show a reader nothing new: the structure of uncorrelated factors is their pattern."""
        return key == "column_correlations" and self.has_factors and "factor_correlations" not in self.outputs

    @property
    def signed(self) -> bool:
        """Whether its axes can be flipped."""
        return any(table.mirror for table in self.outputs.values())

    @lazy
    def tables(self) -> Mapping[str, "pd.DataFrame"]:
        return _Frames(self.outputs)

    @lazy
    def findings(self) -> Findings:
        return self.find()

    @property
    def values(self) -> dict[str, float]:
        return {**self.chosen, **self.findings.values}

    @property
    def all_notices(self) -> list[Notice]:
        return [*self.notices, *self.findings.notices]

    @property
    def notes(self) -> list[str]:
        return [str(notice.message) for notice in self.all_notices]

    def column(self, wanted: ColumnId | None) -> Column | None:
        """One of the dataset's columns, or one that the analysis found."""
        if wanted in self.dataset.by_id:
            return self.dataset.column(wanted)
        return self.derived.get(wanted or "")

    def flipped(self, axes: frozenset[int]) -> "Result":
        """The same result with some axes mirrored, in every table alike."""
        mirrored = sorted(axis for axis in axes if axis < self.axes)
        if not (mirrored and self.signed):
            return self
        signs = np.ones(self.axes)
        signs[mirrored] = -1

        def mirror(table: Table) -> Table:
            turn = table.mirror
            return table if turn is None else replace(table, compute=lambda: turn(table.values, signs))

        line = Message("Axes flipped by hand"), ", ".join(str(axis + 1) for axis in mirrored)
        return replace(
            self,
            outputs={key: mirror(table) for key, table in self.outputs.items()},
            project=lambda rows: self.project(rows) * signs,
            find=lambda: self.findings,
            flips=self.flips ^ frozenset(mirrored),
            description=[*self.description, line],
        )


def as_frame(values: Floats, names: Names, columns: Sequence[Text]) -> "pd.DataFrame":
    import pandas as pd

    with language("en"):  # programs rely on these headings
        index = names.for_pandas() if isinstance(names, RowNames) else list(names)
        return pd.DataFrame(values, index=index, columns=[str(column) for column in columns], copy=False)
