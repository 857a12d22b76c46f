"""The way back from curved axes to rows, learned by kernel ridge regression (Bakır, Weston and Schölkopf, 2004)."""

from collections.abc import Callable

import numpy as np

from acpgui.stats.arrays import Floats
from acpgui.stats.kernels import Kernel, default_gamma

_CENTRES = 200
_RIDGES = np.logspace(-8, 2, 21)
_RUN = 5000


def learn_preimages(coordinates: Floats, rows: Floats, weights: Floats) -> Callable[[Floats], Floats]:
    """A straight regression of (n, p) rows on their (n, k) coordinates, plus a smooth one of what it leaves.

    Generalised cross-validation sets the smoothing, so noise is not learned.
    """
    unit = np.abs(coordinates).max()
    points, roots = coordinates / unit, np.sqrt(weights / weights.mean())[:, None]
    kernel = Kernel("rbf", 2 * default_gamma("rbf", points))
    # Taken along the first axis, so that the order of the rows does not matter.
    centres = kernel.factors(points[np.argsort(points[:, 0], kind="stable")[:: -(-len(points) // _CENTRES)]])[1]

    def features(points: Floats) -> tuple[Floats, Floats]:
        bumps = kernel.fill(kernel.factors(points)[0], centres, np.empty((len(points), len(centres))))
        return np.column_stack([np.ones(len(points)), points]), bumps

    straight, bumps = (each * roots for each in features(points))
    targets, solver = rows * roots, np.linalg.pinv(straight)
    curved, left = bumps - straight @ (solver @ bumps), targets - straight @ (solver @ targets)
    strengths, directions = np.linalg.eigh(curved.T @ curved)
    strengths, projections = np.maximum(strengths, 0), directions.T @ (curved.T @ left)
    ridges = _RIDGES[:, None] * max(strengths[-1], 1e-6)
    gains = (strengths + 2 * ridges) / (strengths + ridges) ** 2 @ (projections**2).sum(axis=1)
    freedom = len(rows) - straight.shape[1] - (strengths / (strengths + ridges)).sum(axis=1)
    scores = np.where(freedom > len(rows) / 4, ((left**2).sum() - gains) / np.maximum(freedom, 1e-9) ** 2, np.inf)
    ridge = ridges[len(scores) - 1 - int(scores[::-1].argmin())]
    heights = directions @ (projections / (strengths + ridge)[:, None])
    slopes = solver @ (targets - bumps @ heights)

    def rebuild(coordinates: Floats) -> Floats:
        runs = (features(run / unit) for run in np.split(coordinates, range(_RUN, len(coordinates), _RUN)))
        return np.vstack([straight @ slopes + bumps @ heights for straight, bumps in runs])

    return rebuild
