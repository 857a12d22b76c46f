"""The eigenvalues of tables that have the same margins, and no association."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Chance
from acpgui.analysis.chance import draws_for, limits_by_formula, permutation_cost
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint
from acpgui.methods.ca.shuffles import shuffled_shares
from acpgui.stats.arrays import Floats
from acpgui.stats.permutations import padded, profile_spectrum, simulated
from acpgui.stats.retention import LEVEL, NoiseLaw, leading_run
from acpgui.stats.significance import chi2_p

_WORTH_READING = 0.05  # of the inertia. With large counts every axis beats chance, however little it holds
_DRAWING_COST = 2  # times that of shuffling
_SLACK = 0.5  # of the largest eigenvalue that the formula gives, under which a simulation cannot fall
_SHORT_SIDE, _LONG_SIDE = 10, 20  # rows or columns, from which a shuffle has some power, and enough
_OVERDISPERSED = 0.01  # the p-value of what the first plane leaves


@dataclass(frozen=True, eq=False)
class Independence:
    table: ActiveTable
    masses: Floats  # of the columns
    settings: Settings

    @property
    def total(self) -> float:
        return self.table.chosen["total"]

    @lazy
    def are_counts(self) -> bool:
        """Other amounts have a unit, so their total says nothing of their precision."""
        return bool(self.table.chosen["whole_counts"])

    @property
    def _sides(self) -> tuple[int, int]:
        return len(self.table.sample.weights) - 1, len(self.masses) - 1

    def _edges(self, count: int) -> Floats:
        """About the largest eigenvalue of noise, once none, one, two… real axes are taken out of the table."""
        rows, columns = (np.maximum(side - np.arange(count), 1) for side in self._sides)
        return (np.sqrt(rows) + np.sqrt(columns)) ** 2 / self.total

    def _floors(self, eigenvalues: Floats) -> Floats:
        least = eigenvalues.sum() * min(_WORTH_READING, 0.999 / min(self._sides))
        floors = np.maximum(least, _SLACK * self._edges(len(eigenvalues)) * self.are_counts)
        return np.append(0, floors[1:])

    def most_advised(self, eigenvalues: Floats) -> int:
        return leading_run(eigenvalues, self._floors(eigenvalues))

    @lazy
    def _cells(self) -> Floats:
        return np.asarray(self.table.columns).T * self.table.sample.weights[:, None]

    @property
    def _draws(self) -> int:
        return draws_for(_DRAWING_COST * permutation_cost(*self._cells.shape), self.settings)

    @lazy
    def spectra(self) -> Floats:
        """(draws, m). There is no draw when the table is too large."""
        totals = np.maximum(np.rint(self.total * self.table.sample.weights), 1).astype(np.int64)

        def spectrum(random: np.random.Generator) -> Floats:
            if self.are_counts:  # each row keeps its total, and deals it at random among the columns
                return profile_spectrum(random.multinomial(totals, self.masses / self.masses.sum()).astype(float))
            return profile_spectrum(
                random.permuted(np.asarray(self.table.columns).T, axis=0) * self.table.sample.weights[:, None]
            )

        if not self._draws or self.total > 1e15:
            return np.empty((0, 0))
        return simulated(spectrum, self._draws, self.settings["seed"], checkpoint)

    @property
    def _law(self) -> NoiseLaw:
        return NoiseLaw(min(self._sides), max(self._sides) + 1)

    def dealt_limits(self, count: int) -> Floats:
        """For counts of individuals who fall in the cells independently of one another."""
        edges = self._edges(count)
        if len(self.spectra):
            return np.quantile(self.spectra[:, 0], LEVEL) * edges / edges[0]
        return self._law.highest(np.full(min(self._sides), max(self._sides) / self.total))[0] * edges / edges[0]

    def is_shuffled(self, eigenvalues: Floats) -> bool:
        """Abundances vary more than dealt counts. In a small table, that cannot be told from an association."""
        if min(self._sides) < 2:  # a single axis has all the inertia in any shuffle
            return False
        if not self.are_counts or max(self._sides) + 1 >= _LONG_SIDE:
            return True
        freedom = (self._sides[0] - 2) * (self._sides[1] - 2)
        is_testable = freedom > 0 and max(self._sides) + 1 >= _SHORT_SIDE
        return is_testable and bool(chi2_p(self.total * eigenvalues[2:].sum(), freedom) < _OVERDISPERSED)

    def _shuffled_limits(self, eigenvalues: Floats) -> Floats:
        count = len(eigenvalues)
        if self._draws:
            shares = shuffled_shares(self._cells, self._draws, self.settings["seed"])
            limits = padded(shares, count) * eigenvalues.sum()
        else:
            spreads = (np.asarray(self.table.columns) - self.masses[:, None]) ** 2 @ self.table.sample.weights
            law = NoiseLaw(len(self.masses), self.table.size)
            limits = limits_by_formula(eigenvalues, np.sqrt(spreads / self.masses), law)
        # A strong axis leaves the next too small a share, so each is also taken as the first of what is left.
        rows, columns = (np.maximum(side - np.arange(count), 1) for side in self._sides)
        left = np.cumsum(eigenvalues[::-1])[::-1] * self._edges(count) / (rows * columns)
        return np.minimum(limits, limits[0] * left / left[0])

    def chance(self, eigenvalues: Floats) -> Chance:
        limits = self.dealt_limits(len(eigenvalues)) if self.are_counts else np.zeros(len(eigenvalues))
        if self.is_shuffled(eigenvalues):
            limits = np.maximum(limits, self._shuffled_limits(eigenvalues))
        elif not self.are_counts:
            limits = self._law.highest(eigenvalues)
            if len(self.spectra):
                limits = padded(np.quantile(self.spectra, LEVEL, axis=0), len(eigenvalues))
        advised = np.maximum(limits, self._floors(eigenvalues))
        return Chance(
            simulated=limits, limits=advised, count=leading_run(eigenvalues, advised), variables=min(self._sides)
        )

    def rivals(self, eigenvalues: Floats) -> dict[Message, float]:
        if not (self.are_counts and self.is_shuffled(eigenvalues)):
            return {}
        return {Message("Counts dealt at random"): leading_run(eigenvalues, self.dealt_limits(len(eigenvalues)))}

    def simulated_p(self, inertia: float) -> float:
        """From the multiple of a χ² that has the mean and the variance of the simulated inertias."""
        inertias = self.spectra.sum(axis=1)
        if not len(inertias) or not inertias.var() > 0:
            return np.nan
        scale = inertias.var() / (2 * inertias.mean())
        return float(chi2_p(inertia / scale, inertias.mean() / scale))
