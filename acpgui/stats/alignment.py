"""Compares maps of the same rows."""

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers

_ASKED, _NEAREST = 500, 5
_SHUFFLES = 19
_CLOSER = 0.98


def aligned(points: Floats, model: Floats) -> Floats:
    """(n, k) centred points, turned or mirrored to lie as near as they can to the model's (Procrustes)."""
    left, _, right = np.linalg.svd(points.T @ model)
    return points @ (left @ right)


def nearest_neighbours(points: Floats, asked: Integers, count: int) -> Integers:
    """For each asked point, the `count` others that are nearest, in no order."""
    distances = np.einsum("ij,ij->i", points, points) - 2 * points[asked] @ points.T
    distances[np.arange(len(asked)), asked] = np.inf
    return np.argpartition(distances, count - 1, axis=1)[:, :count]


def shared_neighbours(first: Integers, second: Integers) -> float:
    """The share of neighbours that two lists of them have in common."""
    return float((first[:, :, None] == second[:, None, :]).any(axis=2).mean())


def _spacing(points: Floats) -> float:
    """The mean distance from a point to its few nearest."""
    asked = np.arange(len(points))[:: -(-len(points) // _ASKED)]
    neighbours = nearest_neighbours(points, asked, _NEAREST)
    return float(np.linalg.norm(points[neighbours] - points[asked, None], axis=2).mean())


def lies_on_a_curve(points: Floats, seed: int, tick: Tick = no_tick) -> bool:
    """Whether (n, p) centred points lie closer together than their variables' shapes or their correlations explain.

    Shuffling the variables keeps the first, and shuffling the principal axes keeps the second.
    """
    random, own = np.random.default_rng(seed), _spacing(points)
    left, lengths, _ = np.linalg.svd(points, full_matrices=False)
    for draw in range(_SHUFFLES):
        tick(draw / _SHUFFLES)
        if any(own > _CLOSER * _spacing(random.permuted(each, axis=0)) for each in (points, left * lengths)):
            return False
    return True
