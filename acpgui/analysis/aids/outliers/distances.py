"""The T² and the Q of rows, their limits, and the part of each variable in them."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.axes import Placed
from acpgui.base.lazy import lazy
from acpgui.data.rows import Rows
from acpgui.stats.arrays import Floats, Integers, ratio
from acpgui.stats.significance import hotelling_limit, limit_multiples, scaled_chi2_limit

LEVEL = 0.99  # of the limits


@dataclass(frozen=True, eq=False)
class Distances:
    basis: Basis

    @property
    def axes(self) -> int:
        """How many axes T² is measured on. If all are kept, the last is left to Q, which would otherwise be 0."""
        eigenvalues = self.basis.spectrum.eigenvalues
        complete = eigenvalues[: self.basis.kept].sum() > self.basis.spectrum.inertia * (1 - 1e-9)
        return max(1, self.basis.kept - int(complete))

    @lazy
    def variances(self) -> Floats:
        size, kept = self.basis.table.size, self.basis.axes.coordinates[:, : self.axes]
        return np.einsum("i,ij,ij->j", self.basis.table.sample.weights, kept, kept) * size / (size - 1)

    @lazy
    def values(self) -> Floats:
        return self.of((self.basis.axes.coordinates, self.basis.axes.distances))

    @property
    def q(self) -> Floats:
        _, q = self.values.T
        return q

    def of(self, placed: Placed) -> Floats:
        """(n, 2): T² and Q."""
        coordinates, distances = placed
        assert distances is not None
        kept = coordinates[:, : self.axes]
        residuals = distances - np.einsum("ij,ij->i", kept, kept)
        residuals[residuals < 1e-12 * distances] = 0
        return np.column_stack([np.einsum("ij,ij,j->i", kept, kept, 1 / self.variances), residuals])

    @lazy
    def limits(self) -> Floats:
        return self.limits_at(LEVEL)

    def limits_at(self, level: float) -> Floats:
        weights, residuals = self.basis.table.sample.weights, self.q
        mean = float(weights @ residuals)
        if (linear := self.basis.axes.linear) is None:
            variance = float(weights @ (residuals - mean) ** 2)
        else:  # from the discarded eigenvalues, which an outlier inflates less
            discarded = linear.eigenvalues[self.axes :]
            variance = float(2 * mean**2 * (discarded @ discarded) / discarded.sum() ** 2) if discarded.size else 0.0
        return np.array(
            [hotelling_limit(self.basis.table.size, self.axes, level), scaled_chi2_limit(mean, variance, level)]
        )

    @lazy
    def outliers(self) -> Integers:
        """The positions of the outliers among the active rows, the farthest first."""
        excess = limit_multiples(self.values, self.limits)
        beyond = np.flatnonzero(excess > 1)
        return beyond[np.argsort(-excess[beyond], kind="stable")]

    def residuals(self, rows: Integers) -> tuple[Floats, Floats]:
        """Splits m of the dataset's rows into two (m, p) parts, in which filled cells give 0.

        The first lies within the kept axes, each scaled to variance 1; the second lies outside them.
        """
        table, linear = self.basis.table, self.basis.axes.linear
        assert linear is not None
        chosen, vectors = Rows(self.basis.dataset, rows), linear.vectors[:, : self.axes]
        observed = ~np.isnan(table.transformed(chosen).T)
        scaled = (table.complete(chosen).T - linear.means) * linear.multipliers
        scores = scaled @ vectors
        whitened = scores / np.sqrt(linear.eigenvalues[: self.axes]) @ vectors.T
        return observed * whitened, observed * (scaled - scores @ vectors.T)

    def shares(self, rows: Integers) -> tuple[Floats, Floats]:
        """(m, p) each variable's part in the T² and in the Q of those rows."""
        within, outside = self.residuals(rows)
        return within**2, outside**2


def percents(parts: Floats) -> Floats:
    return 100 * ratio(parts, parts.sum(axis=-1, keepdims=True))
