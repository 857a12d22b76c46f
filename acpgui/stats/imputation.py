"""Regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import Decomposition, decompose

_MOST_AXES = 10
_MOST_PASSES = 1000
_ROWS_TO_CHOOSE_ON = 10_000


@dataclass(frozen=True, eq=False)
class Imputer:
    """The axes that imputation settled on, each with the share of it that is kept."""

    axes: Decomposition
    shrinkage: Floats  # (S,)
    converged: bool = True

    def fill(self, table: Floats) -> None:
        """Fills the gaps of (p, m) other rows in place, with the values on which the same passes would settle."""
        gaps, vectors = np.isnan(table), self.axes.vectors[:, : len(self.shrinkage)]
        ridge = np.diag(1 / np.maximum(self.shrinkage, 1e-12) - 1 + 1e-12)
        products = (vectors[:, :, None] * vectors[:, None, :]).reshape(len(vectors), -1)
        rows = np.flatnonzero(gaps.any(axis=0))
        for run in np.array_split(rows, len(rows) // 10_000 + 1):
            known = np.nan_to_num((table[:, run].T - self.axes.means) * self.axes.multipliers)
            normal = (~gaps[:, run].T @ products).reshape(len(run), *ridge.shape) + ridge
            scores = np.linalg.solve(normal, (known @ vectors)[:, :, None])[:, :, 0]
            fitted = self.axes.means + scores @ vectors.T / self.axes.multipliers
            table[:, run] = np.where(gaps[:, run], fitted.T, table[:, run])


@dataclass(frozen=True, eq=False)
class Imputation:
    """The terms on which a (p, n) table is imputed. `size` is the number of individuals that its rows stand for."""

    weights: Floats | None
    size: float
    standardise: bool
    tick: Tick = no_tick

    def most_axes(self, table: Floats) -> int:
        return max(0, min(len(table) - 1, table.shape[1] - 2, int(self.size) - 2))

    def run(self, table: Floats, gaps: tuple[np.ndarray, ...], axes: int, tolerance: float = 1e-6) -> Imputer:
        """Improves in place the values at `gaps`, from those they hold."""
        width, size = len(table), self.size
        columns, rows = gaps
        for done in range(_MOST_PASSES):
            self.tick(1 - 0.95**done)
            found = decompose(table, max(axes, 1), standardise=self.standardise, row_weights=self.weights)
            kept = min(axes, len(found.eigenvalues))
            discarded = found.eigenvalues[kept:]
            noise = size * width / min(width, size - 1) * discarded.sum() / ((size - 1 - kept) * (width - kept))
            shrinkage = 1 - min(noise, discarded[0] if discarded.size else 0) / found.eigenvalues[:kept]
            coefficients = found.vectors[:, :kept] * found.multipliers[:, None]
            scores = found.project(table)[0][:, :kept] if kept else np.empty((table.shape[1], 0))
            loadings = coefficients * shrinkage / found.multipliers[:, None] ** 2
            fitted = found.means[columns] + sum(
                scores[:, axis].take(rows) * loadings[:, axis].take(columns) for axis in range(kept)
            )
            change = np.abs((fitted - table[gaps]) / found.deviations[columns]).max(initial=0)
            table[gaps] = fitted
            if change < tolerance:
                break
        return Imputer(found, shrinkage, bool(change < max(tolerance, 1e-3)))

    def choose_axes(self, table: Floats, missing: np.ndarray) -> int:
        """The first minimum of the generalised cross-validation error (Josse and Husson, 2012). `missing` is a mask."""
        stride = -(-table.shape[1] // _ROWS_TO_CHOOSE_ON)
        terms, trial = self, table[:, ::stride].copy()
        if stride > 1 and np.ptp(trial, axis=1).all():
            weights = None if self.weights is None else self.weights[::stride] / self.weights[::stride].sum()
            terms, missing = Imputation(weights, self.size / stride, self.standardise, self.tick), missing[:, ::stride]
        else:
            trial = table.copy()
        gaps, width, size = np.nonzero(missing), len(trial), terms.size
        absent = size * (missing.mean(axis=1) if terms.weights is None else missing @ terms.weights).sum()
        best, most = np.inf, min(terms.most_axes(trial), _MOST_AXES)
        for axes in range(most + 1):
            freedom = (size - 1) * width - absent - axes * (size + width - axes - 1)
            if freedom <= 0:
                return max(axes - 1, 0)
            imputer = terms.run(trial, gaps, axes, tolerance=1e-2)
            eigenvalues, kept = imputer.axes.eigenvalues, len(imputer.shrinkage)
            # Imputed cells have no residual, so the table's whole residual is that of the observed cells.
            error = (eigenvalues[:kept] @ (1 - imputer.shrinkage) ** 2 + eigenvalues[kept:].sum()) / freedom**2
            if error >= best:
                return axes - 1
            best = error
        return most
