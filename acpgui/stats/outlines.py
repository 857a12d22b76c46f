"""Closed curves around a group of points in a plane."""

import numpy as np

from acpgui.stats.arrays import Floats

_TURN = np.linspace(0, 2 * np.pi, 181)
UNIT_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def ellipse(points: Floats, weights: Floats, *, of_mean: bool, level: float = 0.95) -> Floats | None:
    """Hotelling's region for one more member of a normal population, or for its mean.

    None when the (n, 2) points are fewer than 3, or lie on a line.
    """
    count = weights.sum() ** 2 / (weights @ weights)  # Kish's effective size
    if count < 3 - 1e-9:
        return None
    variances, directions = np.linalg.eigh(np.cov(points.T, aweights=weights))
    if variances[0] <= 1e-12 * variances[1]:
        return None
    # With two dimensions, the F quantile has a closed form.
    radius2 = (count - 1) / count * ((1 - level) ** (-2 / (count - 2)) - 1) * (1 if of_mean else count + 1)
    return np.asarray(weights @ points / weights.sum() + (UNIT_CIRCLE * np.sqrt(radius2 * variances)) @ directions.T)


def convex_hull(points: Floats) -> Floats | None:
    """The smallest convex polygon around (n, 2) points; None when they lie on a line."""
    from scipy.spatial import ConvexHull, QhullError

    try:
        corners = ConvexHull(points).vertices
    except QhullError:
        return None
    return np.asarray(points[np.append(corners, corners[0])])
