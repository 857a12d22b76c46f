"""The eigenvalues of tables whose variables have been made unrelated, each keeping its own values."""

from collections.abc import Callable, Sequence

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.eigen import all_eigenvalues
from acpgui.stats.threads import in_threads

_SHARES = 4
_MOST_PAIRED_PARTS = 200


def padded(values: Floats, count: int, filler: float = np.nan) -> Floats:
    """Cut to that length, or brought to it."""
    return np.append(values, np.full(count, filler))[:count]


def simulated(spectrum: Callable[[np.random.Generator], Floats], draws: int, seed: int, tick: Tick = no_tick) -> Floats:
    """(draws, m). Each draw has a generator of its own, so the first few are the same however many are asked for."""

    def share(numbers: Integers) -> list[Floats]:
        found = []
        for number in numbers.tolist():
            tick(0)
            found.append(spectrum(np.random.default_rng([seed, number])))
        return found

    return np.array([each for found in in_threads(share, np.array_split(np.arange(draws), _SHARES)) for each in found])


def evenly_drawn(values: np.ndarray, weights: Floats, count: int) -> np.ndarray:
    """`count` values that follow the weighted distribution. With equal weights and as many, they are the same ones."""
    order = np.argsort(values, kind="stable")
    reached = np.cumsum(weights[order])
    return values[order[np.searchsorted(reached, (np.arange(count) + 0.5) / count * reached[-1])]]


def spectrum_of(lines: Floats) -> Floats:
    """The eigenvalues of the covariances of a centred (p, m) table, from its smaller side."""
    product = lines @ lines.T if len(lines) <= lines.shape[1] else lines.T @ lines
    return all_eigenvalues(product / lines.shape[1], no_tick)


def mixed_spectrum(blocks: Sequence[Floats], shrinkage: float, random: np.random.Generator) -> Floats:
    """Each variable is a block of centred lines, which are shuffled together.

    `shrinkage` scales the covariances between blocks, for m rows that stand for more.
    """
    lines = np.vstack([block[:, random.permutation(block.shape[1])] for block in blocks])
    if shrinkage == 1:
        return spectrum_of(lines)
    covariances, start = lines @ lines.T * (shrinkage / lines.shape[1]), 0
    for block in blocks:
        own = slice(start, start := start + len(block))
        covariances[own, own] /= shrinkage
    return all_eigenvalues(covariances, no_tick)


def profile_spectrum(counts: Floats) -> Floats:
    """The eigenvalues of a correspondence analysis. Empty rows and columns add none."""
    shares = counts / counts.sum()
    expected = np.outer(shares.sum(axis=1), shares.sum(axis=0))
    residuals = (shares - expected) / np.sqrt(np.where(expected > 0, expected, 1))
    return spectrum_of(residuals) * residuals.shape[1]


def opened(logs: Floats) -> Floats:
    """From the (p, n) logarithms of parts, those of unrelated amounts whose ratios would vary as much.

    The steadiest amounts stand for the unknown total, so that a rare part's skew does not pass into the others.
    """
    means = logs.mean(axis=1, keepdims=True)
    own = np.maximum(_own_variances(logs - means), 0)
    weights = 1 / np.maximum(own, max(np.median(own) / 4, 1e-12))
    ratios = logs - means - weights @ (logs - means) / weights.sum()
    return means + ratios * np.sqrt(own / np.maximum(ratios.var(axis=1), 1e-300))[:, None]


def _own_variances(logs: Floats) -> Floats:
    """The variance of a log-ratio is the sum of those of its two amounts (Friedman and Alm, 2012)."""
    width = len(logs)
    if width > _MOST_PAIRED_PARTS:
        variances = (logs - logs.mean(axis=0)).var(axis=1)
        return (variances - variances.sum() / (width * (width - 1))) / (1 - 2 / width)
    covariances = np.cov(logs, bias=True)
    pairs = np.add.outer(np.diag(covariances), np.diag(covariances)) - 2 * covariances
    # Least squares, in which a pair counts by the precision of its variance.
    weights = (1 - np.eye(width)) / np.maximum(pairs, 1e-4 * pairs.mean() + 1e-30) ** 2
    return np.linalg.lstsq(weights + np.diag(weights.sum(axis=1)), (weights * pairs).sum(axis=1))[0]
