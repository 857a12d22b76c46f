"""What every aid is given: the data, and the axes that were found in it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.artefacts import Artefacts
from acpgui.analysis.axes import Axes, Placed, Spectrum
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.analysis.sample import Level
from acpgui.analysis.table import Cells, Table, TableKind
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.data.rows import Names, RowNames, Rows
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats, Integers

SLOW = Message("they are long to compute or to write; the option “Export slow tables too” adds them")
TOO_WIDE = Message("there are over 1,000 variables")


@dataclass(frozen=True, eq=False, kw_only=True)
class Basis:
    dataset: Dataset
    analysis: Analysis
    table: ActiveTable
    axes: Axes
    settings: Settings

    @property
    def kept(self) -> int:
        return self.axes.count

    @lazy
    def axis_names(self) -> list[Message]:
        return [self.axes.nature.name(axis) for axis in range(self.kept)]

    def axis_table(self, kind: TableKind, index: Names, compute: Callable[[], Cells]) -> Table:
        """A table with one column for each axis."""
        return kind.table(index, compute, across=self.axis_names)

    @property
    def spectrum(self) -> Spectrum:
        assert self.axes.spectrum is not None
        return self.axes.spectrum

    @lazy
    def supplementary(self) -> Placed:
        rows = self.table.sample.supplementary_rows
        if not rows.size:
            return self.axes.coordinates[:0], None
        return self.axes.project(self.table.complete(Rows(self.dataset, rows)))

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

    def supplementary_names(self) -> RowNames:
        return self.analysis.row_names(self.dataset, self.table.sample.supplementary_rows)

    def observed(self) -> list[tuple[str, Floats]]:
        """The active, then the supplementary variables, on the active rows and with their gaps."""
        sample = self.table.sample
        others = (
            (self.dataset.columns[at].title, supplementary_numbers(self.dataset, at, sample.active_rows))
            for at in (*sample.supplementary_variables, *sample.supplementary_counts)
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
        ids = self.dataset.ids_of([*sample.active_categories, *sample.supplementary_categories])

        def rows_with(codes: Integers, code: int) -> Integers:
            return sample.active_rows[codes == code]

        return [
            Level(column=column, variable=name, title=titles[code], rows=partial(rows_with, codes, code))
            for column, (name, titles, codes) in zip(ids, self.categories(), strict=True)
            for code in np.flatnonzero(np.bincount(codes + 1)[1:]).tolist()
        ]

    @lazy
    def evidence(self) -> tuple[Floats, float]:
        """The correlations of the active variables, and the number of individuals behind them."""
        return self.table.correlations()

    @lazy
    def artefacts(self) -> Artefacts:
        return Artefacts(self.table, self.axes)

    @lazy
    def advised(self) -> int:
        """The axes that beat chance, or only the first if the others merely bend it. This may take a simulation."""
        assert self.axes.chance is not None
        count = self.axes.chance().count
        is_all_one_curve = count > 1 and self.artefacts.arch >= min(count, max(self.kept, 3))
        return 1 if is_all_one_curve else count

    @property
    def is_all_chance(self) -> bool:
        """No axis beats chance, so nothing that is measured on the axes deserves a verdict."""
        return self.axes.chance is not None and not self.advised

    def unless_slow(self, slow: bool) -> Message | None:
        """Why a table stays out of the exports, if it does."""
        return SLOW if slow and not self.settings["thorough"] else None

    def unless_wide(self, slow: bool = False) -> Message | None:
        """The same, for a table with one column for each variable."""
        return TOO_WIDE if self.width > MOST_VARIABLES else self.unless_slow(slow)
