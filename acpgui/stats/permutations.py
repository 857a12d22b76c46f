"""The eigenvalues of tables whose variables have been made unrelated, each keeping its own values."""

from collections.abc import Callable, Sequence

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.eigen import all_eigenvalues
from acpgui.stats.threads import in_threads

_SHARES = 4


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

    Each amount's variance follows from those of the centred log-ratios (Friedman and Alm, 2012).
    """
    ratios, width = logs - logs.mean(axis=0), len(logs)
    means, variances = ratios.mean(axis=1, keepdims=True), ratios.var(axis=1)
    own = (variances - variances.sum() / (width * (width - 1))) / (1 - 2 / width)
    return means + (ratios - means) * np.sqrt(np.maximum(own, 0) / np.maximum(variances, 1e-300))[:, None]
