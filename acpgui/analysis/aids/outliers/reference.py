"""The axes that ordinary rows follow, against which every row is then measured."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acpgui.analysis.axes import Placed
from acpgui.base.lazy import lazy
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Columns, Floats, Mask
from acpgui.stats.decomposition import Decomposition, decompose, weighted_means
from acpgui.stats.robust import MOST_SET_ASIDE, suspects
from acpgui.stats.significance import (
    allowing_for_estimation,
    hotelling_limit,
    limit_multiples,
    new_row_hotelling_limit,
    scaled_chi2_limit,
)

LEVEL = 0.99  # of the limits
_FEWEST_ROWS_TO_SPARE = 10
_ROWS_FOR_A_MAXIMUM = 30  # a new row exceeds the largest of n others once in n + 1
_DISTORTING = 0.1  # the share of an axis, or of the residuals, from which far rows loosen the limits for the others


@dataclass(frozen=True, eq=False)
class Subspace:
    project: Callable[[Columns], Placed]
    linear: Decomposition | None = None


# From the columns, the rows' weights (some of them 0) and a number of axes.
Refit = Callable[[Columns, Floats, int], Subspace]


def linear_refit(
    columns: Columns, weights: Floats, axes: int, *, standardise: bool, column_weights: Floats | None
) -> Subspace:
    units = np.ones(len(columns)) if column_weights is None else column_weights
    if standardise:
        own, overall = (_variances(columns, each) for each in (weights, np.full(len(weights), 1 / len(weights))))
        # A variable that varies only among the rows left out must still count against them.
        units = units / np.where(own > 1e-20 * overall, own, overall)
    found = decompose(
        columns, axes, standardise=False, row_weights=weights, column_weights=units, constants=True, tick=checkpoint
    )
    return Subspace(found.project, found)


def _variances(columns: Columns, weights: Floats) -> Floats:
    means = weighted_means(columns, weights)
    if isinstance(columns, np.ndarray):
        return np.square(columns - means[:, None]) @ weights
    return np.array([np.square(column - mean) @ weights for column, mean in zip(columns, means, strict=True)])


@dataclass(frozen=True, eq=False, kw_only=True)
class Reference:
    subspace: Subspace
    placed: Placed  # all the active rows
    weights: Floats  # summing to 1; 0 for the rows that were set aside
    size: float
    most_axes: int
    observed: Floats | float  # the share of each row's cells that are not filled
    typical: Callable[[], Columns] | None = None  # draws ordinary rows, when the normal law does not describe them

    @property
    def axes(self) -> int:
        return min(self.most_axes, self.placed[0].shape[1])

    @property
    def set_aside(self) -> Mask:
        return self.weights == 0

    @lazy
    def _variances(self) -> Floats:
        scores = self.placed[0][:, : self.axes]
        return np.maximum(np.einsum("i,ij,ij->j", self.weights, scores, scores) * self.size / (self.size - 1), 1e-300)

    def measure(self, placed: Placed, observed: Floats | float = 1) -> Floats:
        """(m, 2): T² and Q. A filled cell leaves no residual, so Q is scaled up to a whole row."""
        coordinates, distances = placed
        assert distances is not None
        scores = coordinates[:, : self.axes]
        residuals = distances - np.einsum("ij,ij->i", scores, scores)
        residuals[residuals < 1e-12 * distances] = 0
        with np.errstate(over="ignore"):
            return np.column_stack([np.einsum("ij,ij,j->i", scores, scores, 1 / self._variances), residuals / observed])

    @lazy
    def values(self) -> Floats:
        return self.measure(self.placed, self.observed)

    def limits(self, level: float = LEVEL) -> Floats:
        """For the rows that built the axes."""
        residuals = self.values[:, 1]
        mean, variance = _moments(residuals, self.weights)
        if (linear := self.subspace.linear) is not None:  # from the discarded eigenvalues, which outliers inflate less
            discarded = linear.eigenvalues[self.axes :]
            variance = float(2 * mean**2 * (discarded @ discarded) / discarded.sum() ** 2) if discarded.size else 0.0
        q_limit = self._within_reach(scaled_chi2_limit(mean, variance, level), residuals)
        return self._raised(np.array([hotelling_limit(self.size, self.axes, level), q_limit]), level)

    @lazy
    def _simulated(self) -> Floats | None:
        return None if self.typical is None else self.measure(self.subspace.project(self.typical()))

    def _raised(self, limits: Floats, level: float) -> Floats:
        """To those of the simulated rows. Too few of them lie beyond 99 %, so that tail is taken as exponential."""
        if (values := self._simulated) is None:
            return limits
        start = np.quantile(values, LEVEL, axis=0) * (1 + 1e-9)  # discrete rows can tie with it
        mean_excess = np.maximum(values - start, 0).mean(axis=0) / (1 - LEVEL)
        return np.maximum(limits, start + mean_excess * np.log((1 - LEVEL) / (1 - level)))

    def _within_reach(self, limit: float, residuals: Floats) -> float:
        """A kernel's Q has a ceiling, and χ² can set the limit above it, where no row could ever exceed it."""
        if self.subspace.linear is not None or self.size < _ROWS_FOR_A_MAXIMUM:
            return limit
        return float(np.minimum(limit, residuals[self.weights > 0].max()))

    @lazy
    def press(self) -> Floats:
        """About the Q that each row would have had, left out of the fit (Allen)."""
        t2, q = self.values.T
        leverages = 1 / self.size + t2 / (self.size - 1)
        return q / np.clip(1 - leverages, 0.1, 1) ** 2

    def new_row_limits(self, held_out: Floats, level: float = LEVEL) -> Floats:
        """`held_out` is each row's Q when it has no part in the axes."""
        q_limit = scaled_chi2_limit(*_moments(held_out, self.weights), allowing_for_estimation(level, self.size))
        if not self.values[:, 1] @ self.weights > 0:
            q_limit = np.nan
        t2_limit = new_row_hotelling_limit(self.size, self.axes, level)
        return self._raised(np.array([t2_limit, self._within_reach(q_limit, held_out)]), level)


def _moments(values: Floats, weights: Floats) -> tuple[float, float]:
    values, weights = values[weights > 0], weights[weights > 0]
    mean = float(weights @ values)
    return mean, float(weights @ (values - mean) ** 2)


def far_rows(whole: Reference, without: Callable[[Mask], Reference]) -> Mask:
    """The rows to set aside: far enough to distort the axes, and still far once the axes are found without them."""
    count = len(whole.weights)
    nobody = np.zeros(count, dtype=bool)
    if count < max(_FEWEST_ROWS_TO_SPARE, 2 * whole.axes + 4) or np.isnan(whole.values).any():
        return nobody
    scores, residuals = whole.placed[0][:, : whole.axes], whole.values[:, 1]
    far = suspects(scores, residuals)
    parts = np.column_stack([scores**2, residuals])
    distorts = (whole.weights[far] @ parts[far] > _DISTORTING * (whole.weights @ parts)).any()
    if not distorts or whole.weights[far].sum() > MOST_SET_ASIDE:
        return nobody
    # Without all the suspects the cloud is too tight, so those that it clears are put back before the last word.
    for _ in range(3):
        others = without(far)
        limits = others.new_row_limits(others.press, level=1 - (1 - LEVEL) / min(count, 100))
        still_far = far & (limit_multiples(others.values, limits) > 1)
        if not still_far.any() or np.array_equal(still_far, far):
            return still_far
        far = still_far
    return far
