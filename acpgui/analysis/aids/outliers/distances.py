"""The T² and the Q of rows, their limits, and the part of each variable in them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.outliers.reference import LEVEL, Reference, Refit, Subspace, far_rows, linear_refit
from acpgui.base.lazy import lazy
from acpgui.data.rows import Rows
from acpgui.stats.arrays import Columns, Floats, Integers, Mask, ratio
from acpgui.stats.permutations import evenly_drawn
from acpgui.stats.significance import limit_multiples, new_row_hotelling_limit
from acpgui.stats.twins import MOST_DISCRETE, Twin, is_discrete

_MOST_FOLDS, _FEWEST_FOLDS = 40, 10
_SIMULATED_ROWS = 4000
_FOLD_WORK = 2e8  # multiplications, for all the folds
_ROWS_WITHOUT_OVERFIT = 500  # from which a row's own part in the axes is small, and a formula allows for it


@dataclass(frozen=True, eq=False)
class Distances:
    """They are measured on the result's own axes, unless far rows or long tails would distort those."""

    basis: Basis
    curved_refit: Refit | None = None  # for a method whose axes are not linear

    @property
    def _is_robust(self) -> bool:
        return self.basis.settings.get("outliers") != "classical"

    @lazy
    def _wanted_axes(self) -> int:
        """Those that were asked for, or else those that beat chance. The last is left to Q if it would have none."""
        basis, eigenvalues = self.basis, self.basis.spectrum.eigenvalues
        count = basis.kept
        if basis.settings["axes"] is None and basis.axes.chance is not None:
            count = min(basis.axes.chance().count, count)
        complete = eigenvalues[:count].sum() > basis.spectrum.inertia * (1 - 1e-9)
        return max(1, count - int(complete))

    @lazy
    def straightened(self) -> list[int]:
        """The ranks of the variables that are judged on a logarithmic scale."""
        return self.basis.artefacts.skewed if self._is_robust else []

    @lazy
    def _pivots(self) -> dict[int, tuple[float, float]]:
        """For each of those, its median and what is added before the logarithm so that zero has one."""
        pivots = {}
        for rank in self.straightened:
            values = self.basis.table.observed(rank)
            pivots[rank] = float(np.nanmedian(values)), float(values[values > 0].min() * (values == 0).any())
        return pivots

    def _straighten(self, columns: Columns) -> Columns:
        """The slope is 1 at the median, so a variable keeps about its unit."""
        if not self._pivots:
            return columns
        lines = list(columns)
        for rank, (median, shift) in self._pivots.items():
            floor = np.nanmin(self.basis.table.observed(rank)) / 10  # for a new or predicted value that is not positive
            lines[rank] = (median + shift) * np.log((np.maximum(lines[rank], floor) + shift) / (median + shift))
        return np.array(lines) if isinstance(columns, np.ndarray) else lines

    @lazy
    def _columns(self) -> Columns:
        return self._straighten(self.basis.table.columns)

    @lazy
    def _observed(self) -> Floats | float:
        table = self.basis.table
        if not table.gaps:
            return 1.0
        return 1 - np.bincount(np.concatenate(list(table.gaps.values())), minlength=len(table.sample.weights)) / len(
            table.titles
        )

    @lazy
    def _linear_refit(self) -> Refit:
        standardise = not self.basis.settings.get("covariance", False)
        return partial(linear_refit, standardise=standardise, column_weights=self.basis.table.column_weights)

    @lazy
    def _discrete(self) -> Mask | None:
        """Which variables have few values, if most do: their steps give ordinary rows long tails."""
        table, width = self.basis.table, self.basis.width
        if not self._is_robust or width > MOST_DISCRETE:
            return None
        found = np.array([is_discrete(table.observed(rank)) for rank in range(width)])
        return found if found.mean() >= 0.5 else None

    def _typical(self, weights: Floats) -> Callable[[], Columns] | None:
        if (discrete := self._discrete) is None:
            return None

        def draw() -> Floats:
            random, members = np.random.default_rng(self.basis.settings["seed"]), np.flatnonzero(weights)
            some = evenly_drawn(members, weights[members], min(len(members), _SIMULATED_ROWS))
            return Twin.of(np.array([line[some] for line in self._columns]), discrete).draw(random, _SIMULATED_ROWS)

        return draw

    def _without(self, refit: Refit, axes: int, far: Mask) -> Reference:
        table = self.basis.table
        weights = np.where(far, 0, table.sample.weights)
        size, weights = table.size * weights.sum(), weights / weights.sum()
        subspace = refit(self._columns, weights, axes)
        placed = subspace.project(self._columns)
        return Reference(
            subspace=subspace,
            placed=placed,
            weights=weights,
            size=max(size, 2),
            most_axes=axes,
            typical=self._typical(weights),
            observed=self._observed,
        )

    @lazy
    def _own(self) -> Reference:
        axes, table = self.basis.axes, self.basis.table
        return Reference(
            subspace=Subspace(axes.project, axes.linear),
            placed=(axes.coordinates, axes.distances),
            weights=table.sample.weights,
            size=table.size,
            most_axes=self._wanted_axes,
            typical=self._typical(table.sample.weights),
            observed=self._observed,
        )

    @lazy
    def set_aside(self) -> Mask:
        """The active rows that are left out of the reference. A curved method has them found on straight axes."""
        nobody = np.zeros(len(self.basis.table.sample.weights), dtype=bool)
        if not self._is_robust or self.basis.width < 2:
            return nobody
        without = partial(self._without, self._linear_refit, min(self._wanted_axes, self.basis.width - 1))
        is_own = self.basis.axes.linear is not None and not self.straightened
        return far_rows(self._own if is_own else without(nobody), without)

    @lazy
    def reference(self) -> Reference:
        if np.isnan(self._own.values).any() or not (self.straightened or self.set_aside.any()):
            return self._own
        return self._without(self.curved_refit or self._linear_refit, self._wanted_axes, self.set_aside)

    @property
    def values(self) -> Floats:
        """(n, 2): T² and Q."""
        return self.reference.values

    @lazy
    def limits(self) -> Floats:
        return self.reference.limits()

    @lazy
    def excess(self) -> Floats:
        return limit_multiples(self.values, self.limits)

    @lazy
    def outliers(self) -> Integers:
        """The positions of the outliers among the active rows, the farthest first."""
        beyond = np.flatnonzero(self.excess > 1)
        return beyond[np.argsort(-self.excess[beyond], kind="stable")]

    @lazy
    def supplementary(self) -> Floats:
        table, rows = self.basis.table, Rows(self.basis.dataset, self.basis.table.sample.supplementary_rows)
        placed = self.basis.supplementary
        if self.reference is not self._own:
            placed = self.reference.subspace.project(self._straighten(table.complete(rows)))
        observed = np.maximum((~np.isnan(table.transformed(rows))).sum(axis=0), 1) / len(table.titles)
        return self.reference.measure(placed, observed)

    @lazy
    def supplementary_on_map(self) -> Floats:
        """Their T² on the result's own axes, as a multiple of its limit."""
        own = self._own
        return own.measure(self.basis.supplementary)[:, 0] / new_row_hotelling_limit(own.size, own.axes, LEVEL)

    @lazy
    def new_row_limits(self) -> Floats:
        """They are wider: the axes were drawn to pass near the active rows, and not near new ones."""
        return self.reference.new_row_limits(self._held_out_residuals())

    def _held_out_residuals(self) -> Floats:
        reference, refit = self.reference, self.curved_refit or self._linear_refit
        members, residuals = np.flatnonzero(reference.weights), reference.press.copy()
        if not reference.axes + 3 < len(members) < _ROWS_WITHOUT_OVERFIT or np.isnan(residuals).any():
            return residuals
        side = len(members) if self.curved_refit else min(len(members), self.basis.width)
        work = len(members) * self.basis.width * side + 10 * side**3
        folds = min(len(members), int(np.clip(_FOLD_WORK / work, _FEWEST_FOLDS, _MOST_FOLDS)))
        # Dealt by size of residual, so that the order of the rows does not matter.
        members, columns = members[np.argsort(residuals[members], kind="stable")], np.asarray(self._columns)
        for held in (members[fold::folds] for fold in range(folds)):
            weights = reference.weights.copy()
            weights[held] = 0
            coordinates, distances = refit(columns, weights / weights.sum(), reference.axes).project(columns[:, held])
            assert distances is not None
            observed = np.broadcast_to(self._observed, len(weights))[held]
            residuals[held] = np.maximum(distances - (coordinates**2).sum(axis=1), 0) / observed
        return residuals

    def residuals(self, rows: Integers) -> tuple[Floats, Floats]:
        """Splits m of the dataset's rows into two (m, p) parts, in which filled cells give 0.

        The first lies within the axes, each scaled to variance 1; the second lies outside them.
        """
        table, linear, axes = self.basis.table, self.reference.subspace.linear, self.reference.axes
        assert linear is not None
        chosen, vectors = Rows(self.basis.dataset, rows), linear.vectors[:, :axes]
        observed = ~np.isnan(table.transformed(chosen).T)
        scaled = (np.asarray(self._straighten(table.complete(chosen))).T - linear.means) * linear.multipliers
        scores = scaled @ vectors
        whitened = scores / np.sqrt(np.maximum(linear.eigenvalues[:axes], 1e-300)) @ vectors.T
        return observed * whitened, observed * (scaled - scores @ vectors.T)

    def shares(self, rows: Integers) -> tuple[Floats, Floats]:
        """(m, p) each variable's part in the T² and in the Q of those rows."""
        within, outside = self.residuals(rows)
        return within**2, outside**2


def percents(parts: Floats) -> Floats:
    return 100 * ratio(parts, parts.sum(axis=-1, keepdims=True))
