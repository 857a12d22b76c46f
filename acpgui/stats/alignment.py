"""Compares maps of the same rows."""

import numpy as np

from acpgui.stats.arrays import Floats, Integers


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
