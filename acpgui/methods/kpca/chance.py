"""The eigenvalues that a kernel gives once each variable is shuffled."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Chance
from acpgui.analysis.options import USUAL_AXES
from acpgui.analysis.scaling import Scaling
from acpgui.base.lazy import lazy
from acpgui.base.progress import checkpoint
from acpgui.stats.alignment import lies_on_a_curve
from acpgui.stats.arrays import Floats, Integers, Mask
from acpgui.stats.kernels import Kernel
from acpgui.stats.permutations import padded, simulated
from acpgui.stats.retention import LEVEL, leading_run

_ROWS = 250  # a larger table is sampled, and it is the sample's own eigenvalues that are tested
_DRAWS, _PILOT_DRAWS = 40, 2
_MOST_AXES = 30
_FEWEST_FOR_A_SHAPE = 30  # rows
_PLAINLY = 3.5  # deviations, since several axes are tried


@dataclass(frozen=True, eq=False)
class KernelChance:
    table: ActiveTable
    scaling: Scaling
    kernel: Kernel
    seed: int

    @lazy
    def _some(self) -> Integers:
        return self.table.some_rows(_ROWS, self.seed)

    @lazy
    def _sample(self) -> tuple[Floats, Floats]:
        weights = self.table.sample.weights[self._some]
        return self.scaling.rows([column[self._some] for column in self.table.columns]), weights / weights.sum()

    @lazy
    def _observed(self) -> dict[int, Mask]:
        return {rank: ~np.isin(self._some, rows) for rank, rows in self.table.gaps.items()}

    @lazy
    def _tested(self) -> Floats:
        """Gaps stand at the mean: a filled cell repeats the correlations that chance gave to the others."""
        rows = self._sample[0].copy()
        for rank, observed in self._observed.items():
            rows[~observed, rank] = 0
        return rows

    def _shuffle(self, random: np.random.Generator) -> Floats:
        """The gaps keep their places, since rows that share them resemble one another."""
        rows = random.permuted(self._tested, axis=0)
        for rank, observed in self._observed.items():
            rows[:, rank] = 0
            rows[observed, rank] = random.permutation(self._tested[observed, rank])
        return rows

    def _percents(self, rows: Floats) -> Floats:
        """Of the inertia, which shuffling changes too."""
        weights, matrix = self._sample[1], np.empty((len(rows), len(rows)))
        with np.errstate(all="ignore"):  # a kernel that overflows is refused by the fit
            self.kernel.fill(*self.kernel.factors(rows), matrix)
            means = matrix @ weights
            matrix += means @ weights - means - means[:, None]
            matrix *= np.sqrt(np.outer(weights, weights))
        values = np.linalg.eigvalsh(np.nan_to_num(matrix, posinf=0, neginf=0))[::-1]
        return 100 * values[:_MOST_AXES] / max(values[values > 0].sum(), 1e-300)

    @lazy
    def _own(self) -> Floats:
        return self._percents(self._tested)

    def _shuffled(self, draws: int) -> Floats:
        return simulated(lambda random: self._percents(self._shuffle(random)), draws, self.seed, checkpoint)

    @lazy
    def _floor(self) -> Floats:
        return np.maximum(self._shuffled(_PILOT_DRAWS).min(axis=0), 1e-8)

    @property
    def most_advised(self) -> int:
        """From the first draws alone, so that the map does not wait for the others."""
        return leading_run(self._own, self._floor)

    def of(self, eigenvalues: Floats) -> Chance:
        spectra = self._shuffled(_DRAWS)
        limits = np.maximum(np.quantile(spectra, LEVEL, axis=0), self._floor)
        # Rescaled, so that an eigenvalue exceeds its limit exactly when the sample's beats chance.
        scaled = eigenvalues * padded(limits / np.where(self._own > 0, self._own, np.nan), len(eigenvalues))
        # A ring's first axes are those of any round cloud: it is a later one that shows its shape.
        far_beyond = self._own > np.maximum(spectra.mean(axis=0) + _PLAINLY * spectra.std(axis=0), self._floor)
        latest = int(np.flatnonzero(far_beyond[:USUAL_AXES]).max(initial=-1)) + 1
        count = leading_run(self._own, limits) or latest
        is_unseen = (
            not count
            and len(self._sample[0]) > _FEWEST_FOR_A_SHAPE
            and lies_on_a_curve(self._sample[0], self.seed, checkpoint)
        )
        return Chance(simulated=scaled, limits=scaled, count=count, unseen_shape=is_unseen)
