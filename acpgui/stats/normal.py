"""The means and covariances of a table with gaps, by EM under a normal law (Dempster, Laird and Rubin, 1977)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acpgui.base.lazy import lazy
from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers

_MOST_PASSES = 300
_RIDGE = 1e-9  # of a standardised variance: an exact linear relation must not stop the inversion
_SETTLED = 0.02  # of a covariance's standard error
_RUN_CELLS = 500_000


@dataclass(frozen=True, eq=False)
class Expectation:
    """What a model makes of the gaps of m rows."""

    rows: Floats  # (m, p) with each gap at its conditional mean
    variances: Floats  # (m, p) of each cell about that mean; 0 where it is observed


@dataclass(frozen=True, eq=False)
class NormalModel:
    mean: Floats  # (p,)
    covariance: Floats  # (p, p)

    @lazy
    def precision(self) -> Floats:
        return np.linalg.inv(self.covariance)

    def _conditionals(self, gaps: np.ndarray) -> Iterator[tuple[Integers, Integers, Floats]]:
        """For m rows that each have c gaps: those rows, their (m, c) columns, and the (m, c, c) covariances there."""
        counts = gaps.sum(axis=1)
        for count in np.flatnonzero(np.bincount(counts)[1:]) + 1:
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, 1 + len(alike) * count**2 // _RUN_CELLS):
                columns = np.nonzero(gaps[rows])[1].reshape(len(rows), count)
                block = self.precision[columns[:, :, None], columns[:, None, :]]
                yield rows, columns, 1 / block if count == 1 else np.linalg.inv(block)

    def expect(self, rows: Floats, weights: Floats | None = None, hidden: Floats | None = None) -> Expectation:
        """For (m, p) rows with NaN in their gaps. Their weighted conditional covariances are added to `hidden`."""
        gaps, width = np.isnan(rows), rows.shape[1]
        centred, variances = np.where(gaps, 0, rows - self.mean), np.zeros(rows.shape)
        pulls = centred @ self.precision
        for some, columns, covariances in self._conditionals(gaps):
            cells = some[:, None], columns
            centred[cells] = -np.einsum("ijk,ik->ij", covariances, pulls[cells])
            variances[cells] = np.einsum("ijj->ij", covariances)
            if hidden is not None and weights is not None:
                slots = (columns[:, :, None] * width + columns[:, None, :]).ravel()
                weighted = (covariances * weights[some, None, None]).ravel()
                hidden += np.bincount(slots, weighted, width**2).reshape(width, width)
        return Expectation(centred + self.mean, variances)

    def simulate(self, count: int, seed: int) -> Floats:
        draws = np.random.default_rng(seed).standard_normal((count, len(self.mean)))
        return self.mean + draws @ np.linalg.cholesky(self.covariance).T


def runs_of(rows: Floats) -> list[slice]:
    size = max(1, _RUN_CELLS // rows.shape[1])
    return [slice(start, start + size) for start in range(0, len(rows), size)]


def fit_normal(rows: Floats, weights: Floats, start: Floats, *, prior: float = 0, tick: Tick = no_tick) -> NormalModel:
    """For (n, p) standardised rows, from a first guess at their correlations.

    `prior` is the weight given to unrelated variables. It keeps a table with few complete rows from being overfitted.
    """
    width, incomplete = rows.shape[1], np.isnan(rows).any(axis=1)
    whole = rows[~incomplete] * np.sqrt(weights[~incomplete, None])
    known_sums, known_products = np.sqrt(weights[~incomplete]) @ whole, whole.T @ whole
    tolerance = _SETTLED * np.sqrt(weights @ weights)
    rows, weights, model = rows[incomplete], weights[incomplete], NormalModel(np.zeros(width), start)
    for done in range(_MOST_PASSES):
        mean, products = known_sums.copy(), known_products.copy()
        for run in runs_of(rows):
            tick(1 - 0.85**done)
            filled = model.expect(rows[run], weights[run], products).rows
            mean += weights[run] @ filled
            filled *= np.sqrt(weights[run, None])
            products += filled.T @ filled
        covariance = (1 - prior) * (products - np.outer(mean, mean)) + (prior + _RIDGE) * np.eye(width)
        # Measured against the model itself, so that the weakest axes settle too.
        change = model.precision @ (covariance - model.covariance)
        model = NormalModel(mean, (covariance + covariance.T) / 2)
        if np.sqrt(abs(np.sum(change * change.T))) / width < tolerance:
            break
    return model
