"""Finds the rows that stand far from the bulk, even when they are many enough to hide one another."""

import numpy as np

from acpgui.stats.arrays import Floats, Mask

MOST_SET_ASIDE = 0.25  # of the rows: more are a group, not outliers
_FITTED_ROWS = 5000
_STEPS = 4
_FAR, _FAR_DEVIATIONS = 0.999, 3.1
_MAD_TO_DEVIATION = 1.4826


def standardised(values: Floats, model: Floats) -> Floats:
    """By the model's median and its median deviation or, where most values are alike, its standard deviation."""
    centre = np.median(model, axis=0)
    spread, plain = _MAD_TO_DEVIATION * np.median(np.abs(model - centre), axis=0), model.std(axis=0)
    return (values - centre) / np.maximum(np.where(spread > 1e-9 * plain, spread, plain), 1e-300)


def suspects(scores: Floats, residuals: Floats) -> Mask:
    """From (n, k) coordinates and (n,) squared residuals: the rows far from the most compact three quarters.

    Those are found by concentration steps (Rousseeuw and Van Driessen, 1999), from the rows nearest the medians.
    """
    from scipy.special import chdtri

    some = slice(None, None, -(-len(scores) // _FITTED_ROWS))
    roots = np.cbrt(residuals)  # nearly normal (Wilson and Hilferty)
    off_axes, points = standardised(roots, roots[some]), standardised(scores, scores[some])
    fitted, axes = points[some], scores.shape[1]
    core_size = int(np.ceil((1 - MOST_SET_ASIDE) * len(fitted)))
    distances = (fitted**2).sum(axis=1) + np.maximum(off_axes[some], 0) ** 2
    for _ in range(_STEPS):
        core = fitted[np.argpartition(distances, core_size - 1)[:core_size]]
        centre, precision = core.mean(axis=0), np.linalg.inv(np.cov(core.T).reshape(axes, axes) + 1e-6 * np.eye(axes))
        distances = ((fitted - centre) @ precision * (fitted - centre)).sum(axis=1)
    limit = np.median(distances) * chdtri(axes, 1 - _FAR) / chdtri(axes, 0.5)
    points -= centre
    excess = np.maximum((points @ precision * points).sum(axis=1) / max(limit, 1e-300), off_axes / _FAR_DEVIATIONS)
    far = excess > 1
    return far if far.mean() <= MOST_SET_ASIDE else excess > np.quantile(excess, 1 - MOST_SET_ASIDE)


def skewed(lines: Floats) -> Mask:
    """Which lines of a (p, n) table have a long upper tail that a logarithm or a root would shorten.

    Quantiles are used, so that an outlier or two make no tail.
    """
    count = lines.shape[1]
    low, middle, high = np.quantile(lines, [0.05, 0.5, 0.95], axis=1)
    lower_half, upper_half = np.quantile(lines, [0.25, 0.8], axis=1)
    least_ratio = 1.6 * np.exp(4.5 / np.sqrt(count))  # a small sample looks lopsided by chance
    has_tail = (high - middle > least_ratio * (middle - low)) & (upper_half - middle > 1.4 * (middle - lower_half))
    return has_tail & (lines.min(axis=1) >= 0) & (middle > 0) & (low < 0.6 * middle)
