"""Completes a table without overstating its structure.

A predicted cell lacks the scatter that the true one had, so a table of predictions is more correlated than the truth.
Each cell here keeps the variance that its prediction leaves out, and the analysis counts that variance.
"""

from dataclasses import dataclass

import numpy as np

from acpgui.base.lazy import lazy
from acpgui.base.progress import Tick, checkpoint, no_tick, stage
from acpgui.stats.adequacy import pair_counts, pairwise_correlations
from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.decomposition import checked_deviations
from acpgui.stats.factors import nearest_correlations
from acpgui.stats.imputation import Imputation
from acpgui.stats.latent import LatentModel, closed_forms, maximise
from acpgui.stats.normal import NormalModel, fit_normal, runs_of

_WIDEST_FREE = 150  # variables: beyond, inverting a block for each row takes too long
_ROWS_PER_VARIABLE = 2.5  # that each pair needs, for every covariance to be estimated freely
_START_FLOOR = 0.02  # of the eigenvalues that EM starts from: it lowers them faster than it raises them


@dataclass(frozen=True, eq=False, kw_only=True)
class Completion:
    """A model of p standardised variables, and the n rows that it was fitted to."""

    model: NormalModel | LatentModel
    means: Floats
    units: Floats
    rows: Floats  # (n, p) standardised, with their gaps
    weights: Floats

    @property
    def is_free(self) -> bool:
        """Whether every covariance was estimated, and not only a few axes."""
        return isinstance(self.model, NormalModel)

    @lazy
    def gaps(self) -> Mask:
        return np.isnan(self.rows)

    def fill(self, table: Floats) -> None:
        """Puts predictions in the gaps of (p, m) rows."""
        incomplete = np.flatnonzero(np.isnan(table).any(axis=0))
        for run in runs_of(table.T[: len(incomplete)]):
            checkpoint(0)
            cells = table[:, incomplete[run]].T
            predicted = self.means + self.units * self.model.expect((cells - self.means) / self.units).rows
            table[:, incomplete[run]] = np.where(np.isnan(cells), predicted, cells).T

    @lazy
    def cell_variances(self) -> Floats:
        """(n, p) what each prediction leaves out, in the variables' own units."""
        return np.vstack([self.model.expect(self.rows[run]).variances for run in runs_of(self.rows)]) * self.units**2

    @lazy
    def hidden_covariances(self) -> Floats:
        """(p, p) what the covariances of the predicted table lack."""
        hidden = np.zeros((len(self.means), len(self.means)))
        for run in runs_of(self.rows):
            checkpoint(0)
            self.model.expect(self.rows[run], self.weights[run], hidden)
        return hidden * np.outer(self.units, self.units)

    @lazy
    def hidden_variances(self) -> Floats:
        """(p,) the diagonal of the same."""
        return np.diag(self.hidden_covariances) if self.is_free else self.weights @ self.cell_variances

    def scatter(self, seed: int) -> Floats:
        """(p, n) random departures of the missing cells from their predictions; 0 for the others."""
        departures = self.model.simulate(len(self.rows), seed)
        for run in runs_of(departures):
            checkpoint(0)
            departures[run] -= self.model.expect(np.where(self.gaps[run], np.nan, departures[run])).rows
        return (departures * self.gaps * self.units).T


def complete(table: Floats, weights: Floats, size: float, tick: Tick = no_tick) -> Completion:
    """For a (p, n) table with NaN in its gaps, whose rows stand for `size` individuals."""
    means, units = _observed_moments(table, weights)
    rows = np.ascontiguousarray(((table - means[:, None]) / units[:, None]).T)
    width, gaps = len(table), np.isnan(rows)
    individuals = min(size / len(rows), 1)  # for each row
    model: NormalModel | LatentModel
    if width <= _WIDEST_FREE and individuals * pair_counts(gaps.T).min() >= _ROWS_PER_VARIABLE * width:
        start = nearest_correlations(np.nan_to_num(pairwise_correlations(rows.T, weights)), _START_FLOOR)
        is_anchored = individuals * np.count_nonzero(~gaps.any(axis=1)) >= _ROWS_PER_VARIABLE * width
        model = fit_normal(rows, weights, start, prior=0 if is_anchored else 1 / size, tick=tick)
    else:
        model = _few_axes(rows, weights, size, tick)
    return Completion(model=model, means=means, units=units, rows=rows, weights=weights)


@np.errstate(over="ignore", invalid="ignore")  # refused by name once the variances are known
def _observed_moments(table: Floats, weights: Floats) -> tuple[Floats, Floats]:
    gaps = np.isnan(table)
    shares = ~gaps @ weights
    means = np.where(gaps, 0, table) @ weights / shares
    return means, checked_deviations(np.where(gaps, 0, table - means[:, None]) ** 2 @ weights / shares)


def _few_axes(rows: Floats, weights: Floats, size: float, tick: Tick) -> LatentModel:
    """Probabilistic PCA, with as many axes as predict the observed cells best."""
    cells = np.nan_to_num(rows.T)
    axes = Imputation(weights, size, False, stage(tick, 0, 0.5)).choose_axes(cells, np.isnan(rows.T))
    if not axes or not (starts := closed_forms(cells, None, weights, axes)[0]):
        return LatentModel(np.zeros(len(cells)), np.zeros((len(cells), 0)), 1.0)
    return maximise(starts[-1], rows, weights, 1e-6, stage(tick, 0.5, 1))[0]
