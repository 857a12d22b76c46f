"""What every aid is given, and what it gives back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.method import Fit, Placed, Spectrum
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.analysis.result import Findings, Level, Mirror, Table
from acpgui.base.lazy import LazyNames, lazy
from acpgui.base.messages import Message, Text
from acpgui.base.options import Settings
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice
from acpgui.data.rows import RowNames, Rows
from acpgui.stats.arrays import Floats, Integers

WHOLE, P_VALUE = ".0f", ".2e"
ROW, VARIABLE, AXIS = Message("Individual"), Message("Variable"), Message("Axis")
SLOW = Message("they are long to compute or to write; the option “Export slow tables too” adds them")
TOO_WIDE = Message("there are over 1,000 variables")

# For some of the dataset's rows, each variable's (m, p) part in their T² and in their Q.
Shares = Callable[[Integers], tuple[Floats, Floats]]
Lines = tuple[Sequence[object], Sequence[Sequence[float]] | Floats]


@dataclass(frozen=True, eq=False)
class Basis:
    dataset: Dataset
    analysis: Analysis
    table: ActiveTable
    fit: Fit
    settings: Settings

    @property
    def kept(self) -> int:
        return self.fit.coordinates.shape[1]

    @lazy
    def axis_names(self) -> list[Message]:
        return [self.fit.axis_name(axis) for axis in range(self.kept)]

    @property
    def spectrum(self) -> Spectrum:
        assert self.fit.spectrum is not None
        return self.fit.spectrum

    @lazy
    def supplementary(self) -> Placed:
        rows = self.table.sample.supplementary_rows
        if not rows.size:
            return self.fit.coordinates[:0], None
        return self.fit.project(self.table.complete(Rows(self.dataset, rows)))

    @property
    def width(self) -> int:
        return len(self.table.titles)

    @lazy
    def counts(self) -> Floats:
        """How many individuals each active row stands for."""
        return np.ones(len(self.table.sample.weights)) if self.table.counts is None else self.table.counts

    def row_names(self, among: Integers | None = None) -> RowNames:
        rows = self.table.sample.active_rows
        return self.analysis.row_names(self.dataset, rows if among is None else rows[among])

    def observed(self) -> list[tuple[str, Floats]]:
        """The active, then the supplementary variables, on the active rows and with their gaps."""
        sample = self.table.sample
        others = (
            (self.dataset.columns[at].title, supplementary_numbers(self.dataset, at, sample.active_rows))
            for at in sample.supplementary_variables
        )
        return [*((title, self.table.observed(rank)) for rank, title in enumerate(self.table.titles)), *others]

    def categories(self) -> list[tuple[str, Sequence[str], Integers]]:
        """The active, then the supplementary ones: a name, its levels, and each active row's, with −1 for a gap."""
        sample = self.table.sample
        others = (self.dataset.columns[position] for position in sample.supplementary_categories)
        return [
            *((levels.name, levels.titles, levels.codes) for levels in self.table.categories),
            *((column.name, list(column.levels), column.values[sample.active_rows]) for column in others),
        ]

    @lazy
    def levels(self) -> list[Level]:
        """Those that some active row has, in the order of the tables of categories."""
        sample = self.table.sample
        rows, ids = (
            sample.active_rows,
            self.dataset.ids_of([*sample.active_categories, *sample.supplementary_categories]),
        )
        return [
            Level(column, name, titles[code], partial(lambda codes, code: rows[codes == code], codes, code))
            for column, (name, titles, codes) in zip(ids, self.categories(), strict=True)
            for code in np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
        ]

    @lazy
    def evidence(self) -> tuple[Floats, float]:
        return self.table.correlations()

    def unless_slow(self, slow: bool) -> Message | None:
        """Why a table stays out of the exports, if it does."""
        return SLOW if slow and not self.settings["thorough"] else None


@dataclass(frozen=True, eq=False)
class Aid:
    tables: Mapping[str, Table] = field(default_factory=dict)
    findings: Callable[[], Findings] = Findings
    notices: Sequence[Notice] = ()
    derived: Mapping[ColumnId, Column] = field(default_factory=dict)
    leading: Mapping[str, Table] = field(default_factory=dict)  # the method's own results, which are listed first
    shares: Shares | None = None


def listed_table(
    title: Message,
    explanation: Message,
    index_title: Message,
    columns: Sequence[tuple[Text, str]],
    build: Callable[[], Lines],
    mirror: Mirror | None = None,
    withheld: Text | None = None,
) -> Table:
    """A table whose lines are known only once it is built. Each column comes with its number format."""
    lines = cache(build)
    return Table(
        title,
        explanation,
        index_title,
        LazyNames(lambda: lines()[0]),
        [name for name, _ in columns],
        lambda: np.array(lines()[1], dtype=float).reshape(-1, len(columns)),
        mirror,
        withheld,
        formats=[spec for _, spec in columns],
    )
