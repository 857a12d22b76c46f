"""Selects the variables, and fits the target on them by least squares."""

from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.scaling import Scaling
from acpgui.base.progress import Tick
from acpgui.methods.stepwise.checks import require_enough_rows
from acpgui.stats.arrays import Columns, Floats, Integers
from acpgui.stats.decomposition import checked_deviations
from acpgui.stats.regression import Rules, Selection, covariances_of

_FOLDS = 10
_RUN = 2048


@dataclass(frozen=True, eq=False, kw_only=True)
class Regression:
    selection: Selection
    rules: Rules
    folds: Floats  # the cross-products of standardised rows
    means: Floats  # of the chosen variables, then of the target
    deviations: Floats
    slopes: Floats  # in the variables' own units

    def predict(self, columns: Columns) -> Floats:
        fitted = np.full(len(columns[0]), self.means[-1])
        for variable, mean, slope in zip(self.selection.chosen, self.means, self.slopes, strict=False):
            fitted += (columns[variable] - mean) * slope
        return fitted

    def inverse_correlations(self) -> Floats:
        """Of the chosen variables. The diagonal holds their variance inflation factors."""
        chosen = self.selection.chosen
        return np.linalg.inv(self.selection.covariances[np.ix_(chosen, chosen)])

    def estimates(self) -> Floats:
        """The intercept, then the slopes."""
        return np.append(self.means[-1] - self.means[:-1] @ self.slopes, self.slopes)

    def standard_errors(self, residual_error: float, size: float) -> Floats:
        """Of the estimates."""
        inverse, centre = self.inverse_correlations(), self.means[:-1] / self.deviations[:-1]
        variances = np.append(1 + centre @ inverse @ centre, np.diag(inverse) / self.deviations[:-1] ** 2)
        return residual_error * np.sqrt(variances / size)


def adjusted_r2(r2: float, variables: int, size: float) -> float:
    return 1 - (1 - r2) * (size - 1) / (size - variables - 1)


def regress(table: ActiveTable, rules: Rules, *, seed: int, tick: Tick) -> Regression:
    assert table.target is not None
    (_, target), weights = table.target, table.sample.weights
    columns = [*table.columns, target]
    scaling = Scaling.of(replace(table, columns=columns, column_weights=None, gaps={}))
    folds = _fold_moments(columns, scaling, weights, seed=seed, tick=tick)
    require_enough_rows(table, rules)
    selection = Selection(covariances_of(folds.sum(axis=0))[1], table.size).run(rules, tick)
    kept = [*selection.chosen, -1]
    means, deviations = scaling.means[kept], checked_deviations(scaling.deviations[kept] ** 2)
    found = Regression(
        selection=selection,
        rules=rules,
        folds=folds,
        means=means,
        deviations=deviations,
        slopes=selection.slopes * deviations[-1] / deviations[:-1],
    )
    # One correction from the true residuals wins back the digits that a cross-product loses.
    residuals = (target - found.predict(columns)) * weights
    left = np.array([(columns[at] - mean) @ residuals for at, mean in zip(kept[:-1], means, strict=False)])
    within = selection.covariances[np.ix_(selection.chosen, selection.chosen)]
    return replace(found, slopes=found.slopes + np.linalg.solve(within, left / deviations[:-1]) / deviations[:-1])


def _fold_moments(columns: Columns, scaling: Scaling, weights: Floats, *, seed: int, tick: Tick) -> Floats:
    """One pass over the table serves the selection and its cross-validation."""
    count, width = len(weights), len(columns) + 1
    fold_of = np.random.default_rng(seed).permutation(count) % _FOLDS
    moments = np.zeros((min(_FOLDS, count), width, width))
    for start in range(0, count, 4 * _RUN):
        tick(start / count)
        run = slice(start, start + 4 * _RUN)
        order: Integers = np.argsort(fold_of[run], kind="stable")
        block = np.ones((width, len(order)))
        for column, line in zip(columns, block[1:], strict=True):
            np.take(column[run], order, out=line)
        block[1:] -= scaling.means[:, None]
        block[1:] /= scaling.deviations[:, None]
        block *= np.sqrt(weights[run][order])
        for fold, part in enumerate(np.split(block, np.bincount(fold_of[run]).cumsum()[:-1], axis=1)):
            moments[fold] += part @ part.T
    return moments
