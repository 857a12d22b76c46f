"""The eigenvalues of tables that have the same margins, and no association."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Chance
from acpgui.analysis.chance import draws_for, permutation_cost
from acpgui.base.lazy import lazy
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.permutations import padded, profile_spectrum, simulated
from acpgui.stats.retention import LEVEL, NoiseLaw, leading_run
from acpgui.stats.significance import chi2_p

_WORTH_READING = 0.05  # of the inertia. With large counts every axis beats chance, however little it holds
_DRAWING_COST = 2  # times that of shuffling
_SLACK = 0.5  # of the largest eigenvalue that the formula gives, under which a simulation cannot fall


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
    def spectra(self) -> Floats:
        """(draws, m). There is no draw when the table is too large."""
        cells = np.asarray(self.table.columns).T * self.table.sample.weights[:, None]
        totals = np.maximum(np.rint(self.total * self.table.sample.weights), 1).astype(np.int64)

        def spectrum(random: np.random.Generator) -> Floats:
            if self.are_counts:  # each row keeps its total, and deals it at random among the columns
                return profile_spectrum(random.multinomial(totals, self.masses / self.masses.sum()).astype(float))
            return profile_spectrum(
                random.permuted(np.asarray(self.table.columns).T, axis=0) * cells.sum(axis=1)[:, None]
            )

        draws = draws_for(_DRAWING_COST * permutation_cost(*cells.shape), self.settings)
        if not draws or self.total > 1e15:
            return np.empty((0, 0))
        return simulated(spectrum, draws, self.settings["seed"], checkpoint)

    def chance(self, eigenvalues: Floats) -> Chance:
        edges = self._edges(len(eigenvalues))
        if not self.are_counts:
            limits = NoiseLaw(min(self._sides), max(self._sides) + 1).highest(eigenvalues)
            if len(self.spectra):
                limits = padded(np.quantile(self.spectra, LEVEL, axis=0), len(eigenvalues))
        elif len(self.spectra):
            limits = np.quantile(self.spectra[:, 0], LEVEL) * edges / edges[0]
        else:
            noise = np.full(min(self._sides), max(self._sides) / self.total)
            limits = NoiseLaw(min(self._sides), max(self._sides) + 1).highest(noise)[0] * edges / edges[0]
        advised = np.maximum(limits, self._floors(eigenvalues))
        return Chance(
            simulated=limits, limits=advised, count=leading_run(eigenvalues, advised), variables=min(self._sides)
        )

    def simulated_p(self, inertia: float) -> float:
        """From the multiple of a χ² that has the mean and the variance of the simulated inertias."""
        inertias = self.spectra.sum(axis=1)
        if not len(inertias) or not inertias.var() > 0:
            return np.nan
        scale = inertias.var() / (2 * inertias.mean())
        return float(chi2_p(inertia / scale, inertias.mean() / scale))
