"""Rotations of loadings by gradient projection (Jennrich, 2001 and 2002), from several starts at once."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import orientation

OBLIQUE = ("promax", "promax-spss", "oblimin")
_STARTS = 12
_MOST_STEPS = 5000
_PROMAX_POWER = 4


@dataclass(frozen=True, eq=False)
class Factors:
    pattern: Floats  # (p, k)
    correlations: Floats  # (k, k) between the factors
    turn: Floats  # (k, k) gives the pattern from the unrotated loadings
    converged: bool = True

    @property
    def structure(self) -> Floats:
        return self.pattern @ self.correlations

    @property
    def variances(self) -> Floats:
        """They sum to the common variance, even when the factors are correlated."""
        return (self.pattern * self.structure).sum(axis=0)

    @property
    def communalities(self) -> Floats:
        return (self.pattern * self.structure).sum(axis=1)


def rotate(loadings: Floats, method: str, normalise: bool = True, seed: int = 0, tick: Tick = no_tick) -> Factors:
    """The factors come by decreasing variance, each with loadings that sum to a positive number."""
    count, converged = loadings.shape[1], True
    turn: Floats = np.eye(count)
    if method != "none" and count > 1:
        lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
        rows = loadings / (np.where(lengths > 1e-10 * lengths.max(), lengths, np.inf) if normalise else lengths.max())
        starts = np.linalg.qr(np.random.default_rng(seed).standard_normal((_STARTS, count, count)))[0]
        starts[0] = turn
        criterion = "varimax" if method.startswith("promax") else method
        bases, values, _ = _descend(rows, starts, criterion, 1e-3, tick)
        best = int(np.argmax(values <= values.min() + 1e-5))
        bases, _, slopes = _descend(rows, bases[best : best + 1], criterion, 1e-8, tick)
        turn, converged = np.linalg.inv(bases[0]).T, bool(slopes[0] < 1e-5)
        if method == "promax":
            turn = _promax(rows @ turn, rows @ turn, turn)
        elif method == "promax-spss":
            turn = _promax(loadings @ turn, loadings @ turn / np.where(lengths > 0, lengths, 1), turn)
    found = Factors(loadings @ turn, np.linalg.inv(turn.T @ turn), turn)
    turn = (turn * orientation(found.pattern))[:, np.argsort(-found.variances, kind="stable")]
    return Factors(
        loadings @ turn, np.linalg.inv(turn.T @ turn) if method in OBLIQUE else np.eye(count), turn, converged
    )


def _promax(fitted: Floats, model: Floats, turn: Floats) -> Floats:
    """Regresses a power of the `model` loadings on the `fitted` ones. Both come from varimax's `turn`."""
    turn = turn @ np.linalg.lstsq(fitted, model * np.abs(model) ** (_PROMAX_POWER - 1))[0]
    return turn * np.sqrt(np.diag(np.linalg.inv(turn.T @ turn)))


def _evaluate(rows: Floats, bases: Floats, criterion: str) -> tuple[Floats, Floats]:
    """For (s, k, k) bases: the criterion, and its gradient along the bases that are allowed."""
    if criterion == "oblimin":
        inverses = np.linalg.inv(bases).mT
        pattern = rows @ inverses
        squares = pattern**2
        others = squares.sum(axis=2, keepdims=True) - squares
        gradient = -inverses @ (pattern * others).mT @ pattern
        return (squares * others).sum(axis=(1, 2)) / 4, gradient - bases * (bases * gradient).sum(axis=1, keepdims=True)
    pattern = rows @ bases
    squares = pattern**2
    if criterion == "varimax":
        squares -= squares.mean(axis=1, keepdims=True)
    within = -pattern.mT @ (pattern * squares)
    return -(squares**2).sum(axis=(1, 2)) / 4, bases @ (within - within.mT) / 2


def _descend(
    rows: Floats, bases: Floats, criterion: str, tolerance: float, tick: Tick
) -> tuple[Floats, Floats, Floats]:
    """The bases where the descent ends, with their criteria and the sizes of their gradients."""
    bases, steps = bases.copy(), np.full(len(bases), 1 / len(rows))
    values, gradients = _evaluate(rows, bases, criterion)
    for _ in range(_MOST_STEPS):
        tick(0)
        slopes = np.sqrt((gradients**2).sum(axis=(1, 2)))
        going = np.flatnonzero((slopes > tolerance) & (steps > 1e-14))
        if not going.size:
            break
        tried = bases[going] - steps[going, None, None] * gradients[going]
        if criterion == "oblimin":
            tried /= np.linalg.norm(tried, axis=1, keepdims=True)
        else:
            left, _, right = np.linalg.svd(tried)
            tried = left @ right
        new_values, new_gradients = _evaluate(rows, tried, criterion)
        better = new_values < values[going] - 1e-4 * steps[going] * slopes[going] ** 2
        # Barzilai and Borwein's step, from how the gradient changed over the last one.
        moves = tried - bases[going]
        bends = np.abs((moves * (new_gradients - gradients[going])).sum(axis=(1, 2)))
        guesses = (moves**2).sum(axis=(1, 2)) / np.maximum(bends, 1e-300)
        steps[going] = np.where(better, np.minimum(guesses, 100), steps[going] / 4)
        kept = going[better]
        bases[kept], values[kept], gradients[kept] = tried[better], new_values[better], new_gradients[better]
    return bases, values, slopes / np.maximum(1, np.abs(values))
