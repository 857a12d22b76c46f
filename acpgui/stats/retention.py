"""Rules for how many axes to keep."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.eigen import stoppable
from acpgui.stats.threads import in_threads

LEVEL = 0.95
_RUN_CELLS = 200_000
_GRID = 400
_ONE_IN_TWENTY = 3.8  # from the law's first quantile, at −2.8, to the largest eigenvalue's 95th percentile, at +1.0
_PLAINLY = 1.5  # times chance: what real axes leave is less even than noise, so merely beating it is too little
_LEAST_OF_THE_MEAN, _LEAST_SHARE = 0.4, 0.03  # for such an axis to be worth reading

Alteration = Callable[[Floats], Floats]


def leading_run(eigenvalues: Floats, thresholds: Floats | float) -> int:
    """How many axes exceed their threshold before the first that does not."""
    above = eigenvalues > np.asarray(thresholds) * (1 + 1e-10)
    return len(above) if above.all() else int(above.argmin())


def broken_stick(pieces: int) -> Floats:
    """The expected shares of a stick broken at random, longest first (Frontier)."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def elbow(eigenvalues: Floats) -> int:
    """The number of axes before the point that lies furthest under the line from the first to the last."""
    sag = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues)) - eigenvalues
    return max(1, int(sag.argmax()))


@dataclass(frozen=True)
class NoiseLaw:
    """The eigenvalues of `width` unrelated variables on `size` rows, without simulation (Marchenko and Pastur)."""

    width: int
    size: float
    damping: float = 1.0  # under 1 when some columns are uncorrelated by construction, as a variable's levels are

    def _quantiles(self, count: int, margin: float) -> Floats:
        """As multiples of the mean eigenvalue. `margin` is in deviations of the largest (Tracy and Widom)."""
        small, large = sorted((self.width, max(self.size - 1, 1)))
        angles = (np.arange(_GRID) + 0.5) * np.pi / _GRID
        values = 1 + small / large + 2 * np.sqrt(small / large) * np.cos(angles)
        masses = np.cumsum(np.sin(angles) ** 2 / values)
        quantiles = np.interp(np.arange(1, count + 1) / small, masses / masses[-1], values)
        deviation = (small**0.5 + large**0.5) * (small**-0.5 + large**-0.5) ** (1 / 3) / large
        return (1 + self.damping * (quantiles + margin * deviation - 1)) * self.width / small

    def lowest(self, eigenvalues: Floats) -> Floats:
        """A little under what chance usually gives."""
        return self._quantiles(len(eigenvalues), 0) * eigenvalues.sum() / self.width

    def highest(self, eigenvalues: Floats) -> Floats:
        """About what it gives one time in twenty."""
        return self._quantiles(len(eigenvalues), _ONE_IN_TWENTY) * eigenvalues.sum() / self.width

    def plain_limits(self, eigenvalues: Floats, first_limit: float, unshared: Floats | float = 0) -> Floats:
        """Above these, an axis plainly stands out from what the earlier ones leave of the variables that make it.

        A dominant first axis leaves the others too little to pass parallel analysis, however real they are.
        `first_limit` is what chance gives the first eigenvalue, and `unshared` comes from `unshared_variances`.
        """
        rank = min(self.width, max(self.size - 1, len(eigenvalues)))
        mean = eigenvalues.sum() / rank
        left = np.cumsum(eigenvalues[::-1])[::-1] / np.maximum(rank - np.arange(len(eigenvalues)), 1)
        first_limit = float(np.clip(first_limit, self.lowest(eigenvalues)[0], self.highest(eigenvalues)[0]))
        by_chance = first_limit / mean * np.maximum(left, unshared * self.width / rank)
        smallest = max(_LEAST_OF_THE_MEAN * mean, _LEAST_SHARE * eigenvalues.sum())
        return np.append(np.inf, np.maximum(smallest, _PLAINLY * by_chance)[1:])

    def floored(self, eigenvalues: Floats, simulated: Floats) -> Floats:
        return np.maximum(np.nan_to_num(simulated, nan=np.inf), self.lowest(eigenvalues))

    def most_parallel(self, eigenvalues: Floats) -> int:
        """As `most_advised`, for a method that goes by parallel analysis alone."""
        return leading_run(eigenvalues, self.lowest(eigenvalues))

    def most_advised(self, eigenvalues: Floats) -> int:
        """Whatever a simulation then gives. The map need not wait for one to keep enough axes."""
        return leading_run(eigenvalues, np.minimum(self.lowest(eigenvalues), self.plain_limits(eigenvalues, 0)))


def unshared_variances(eigenvalues: Floats, vectors: Floats, variances: Floats) -> Floats:
    """What each of k axes would hold if the earlier ones had left its variables uncorrelated."""
    taken = vectors**2 * eigenvalues[: vectors.shape[1]]
    left = variances[:, None] - (np.cumsum(taken, axis=1) - taken)
    return (vectors**2 * left).sum(axis=0)


def chance_eigenvalues(
    spreads: Floats, size: int, draws: int, seed: int, tick: Tick = no_tick, *, alter: Alteration | None = None
) -> Floats:
    """The 95th percentile of each eigenvalue for independent normal variables with these deviations (Horn).

    `alter` changes a stack of their covariance matrices first.
    """
    width, freedom = len(spreads), size - 1
    rank = min(width, freedom)
    run = int(np.clip(_RUN_CELLS // (width * rank), 1, draws // 4))
    below = np.tril_indices(width if freedom >= width else 0, -1)

    def spectra(first: int) -> Floats:
        tick(first / draws)
        random, count = np.random.default_rng([seed, first]), min(run, draws - first)
        if freedom >= width:  # Bartlett's factor of a Wishart matrix: its cost does not grow with the rows
            factors, places = np.zeros((count, width, width)), np.arange(width)
            factors[:, below[0], below[1]] = random.standard_normal((count, len(below[0])))
            factors[:, places, places] = np.sqrt(random.chisquare(freedom - places, (count, width)))
        else:
            factors = random.standard_normal((count, width, rank))
        factors *= (spreads / np.sqrt(np.einsum("ijk,ijk->ij", factors, factors)))[:, :, None]
        if alter is not None:
            return np.linalg.eigvalsh(alter(factors @ factors.mT))[:, ::-1]
        return stoppable(_squared_singular_values, factors, tick, effort=0.7 + 0.5 * width / rank)

    return np.quantile(np.vstack(in_threads(spectra, range(0, draws, run))), LEVEL, axis=0)


def _squared_singular_values(matrices: Floats) -> Floats:
    return np.linalg.eigvalsh(matrices.mT @ matrices)[:, ::-1]


def reduced(correlations: Floats) -> Floats:
    """With each variable's squared multiple correlation on the diagonal. It takes one matrix, or a stack of them."""
    own = 1 / np.diagonal(np.linalg.inv(correlations), axis1=-2, axis2=-1)
    return correlations - own[..., None] * np.eye(correlations.shape[-1])


def average_partials(correlations: Floats, most: int) -> Floats:
    """Velicer's mean squared partial correlation, once 0 to `most` components are removed. The least gives a count."""
    values, vectors = np.linalg.eigh(correlations)
    left, means, pairs = correlations.copy(), np.full(most + 1, np.nan), np.triu_indices(len(correlations), 1)
    for removed in range(most + 1):
        if np.diag(left).min() < 1e-9:
            break
        deviations = np.sqrt(np.diag(left))
        means[removed] = np.mean((left / np.outer(deviations, deviations))[pairs] ** 2)
        left -= values[-removed - 1] * np.outer(vectors[:, -removed - 1], vectors[:, -removed - 1])
    return means
