"""Recognises one gradient that is bent over several axes: Guttman's effect, or the horseshoe."""

import numpy as np

from acpgui.stats.arrays import Floats
from acpgui.stats.association import group_means
from acpgui.stats.clustering import k_means

_FEWEST_ROWS, _MOST_ROWS = 12, 2000
_BENT, _FOLLOWS, _PARABOLA = 0.25, 0.55, 0.9  # values of R²
# What a curve leaves of the plane, over what three clumps leave. A parabola's ends are themselves compressed.
_OFF_HORSESHOE, _OFF_PARABOLA = 0.3, 1.5


def _explained(values: Floats, places: Floats, degree: int) -> Floats:
    """The adjusted R² of each standardised column on a polynomial of the places."""
    terms = np.polynomial.chebyshev.chebvander(places, degree)
    residuals = values - terms @ np.linalg.lstsq(terms, values)[0]
    return 1 - (residuals**2).sum(axis=0) / (len(places) - degree - 1)


def _ranks(values: Floats) -> Floats:
    """From −1 to 1."""
    return np.linspace(-1, 1, len(values))[values.argsort(kind="stable").argsort()]


def arch_length(coordinates: Floats) -> int:
    """How many of the first axes show one and the same gradient; 0 if the second is no parabola of the first."""
    if len(coordinates) < _FEWEST_ROWS or coordinates.shape[1] < 2:
        return 0
    points = coordinates[:: -(-len(coordinates) // _MOST_ROWS)]
    points = (points - points.mean(axis=0)) / np.maximum(points.std(axis=0), 1e-300)
    across, up = points[:, 0], points[:, 1]
    if (parabolic := _explained(up, across, 2)) < _BENT:
        return 0
    # A horseshoe's ends turn inwards, so the place along it is the angle seen from its opening.
    opening = np.sign(up @ across**2)
    along = _ranks(np.arctan2(across, 0.5 - opening * up))
    off_curve = (1 - _explained(points[:, :2], along, 5)).sum()
    # Any three clumps lie on a parabola too, but they are round, and a curve describes them hardly better.
    ones, thirds = np.ones(len(points)), np.digitize(along, [-1 / 3, 1 / 3])
    labels, centres = k_means(points[:, :2], ones, group_means(thirds, points[:, :2].T, ones)[2])
    most = _OFF_PARABOLA if parabolic > _PARABOLA else _OFF_HORSESHOE
    if off_curve > most * ((points[:, :2] - centres[labels]) ** 2).sum(axis=1).mean():
        return 0
    bent = 2
    while bent < points.shape[1] and _explained(points[:, bent], along, min(bent + 5, len(points) // 3)) >= _FOLLOWS:
        bent += 1
    return bent
