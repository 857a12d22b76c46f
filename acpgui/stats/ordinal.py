"""Correlations of ordered answers: ranks for Spearman's, and polychoric ones in two steps (Olsson, 1979)."""

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers

_FAR = 8.0  # stands for an infinite threshold
_LARGEST = 0.9999
_NODES = 24
_RUN_CELLS = 2_000_000


def mid_ranks(values: Floats, weights: Floats) -> Floats:
    """As if each row were repeated by its weight. Gaps stay gaps."""
    observed, ranks = ~np.isnan(values), np.full(len(values), np.nan)
    codes = np.unique(values[observed], return_inverse=True)[1]
    sizes = np.bincount(codes, weights[observed])
    ranks[observed] = (np.cumsum(sizes) - sizes / 2)[codes]
    return ranks


def polychoric(codes: Integers, counts: Floats, tick: Tick = no_tick) -> Floats:
    """For (p, n) codes that run from 0 in each variable, with −1 for a gap. Each pair uses the rows that have both."""
    from scipy.special import ndtri

    width, levels = len(codes), int(codes.max()) + 1
    margins = np.array([np.bincount(line + 1, counts, levels + 1)[1:] for line in codes])
    shares = margins.cumsum(axis=1)[:, :-1] / margins.sum(axis=1, keepdims=True)
    thresholds, sizes = np.clip(ndtri(np.minimum(shares, 1)), -_FAR, _FAR), np.count_nonzero(margins, axis=1)
    crossed, run = np.zeros((width * levels, width * levels)), max(256, _RUN_CELLS // (width * levels))
    for start in range(0, codes.shape[1], run):
        tick(0.5 * start / codes.shape[1])
        marks = codes[:, None, start : start + run] == np.arange(levels)[:, None]
        block = marks.reshape(width * levels, -1) * np.sqrt(counts[start : start + run])
        crossed += block @ block.T
    correlations, pairs = np.eye(width), np.array(np.triu_indices(width, 1))
    for first, second in np.array_split(pairs, 1 + pairs.shape[1] * levels**2 * _NODES // _RUN_CELLS, axis=1):
        tick(0.5 + 0.5 * first[0] / width)
        tables = crossed.reshape(width, levels, width, levels)[first, :, second, :]
        # An empty cell would send a 2 × 2 table's correlation to ±1, whatever the other three hold.
        corners = tables[:, :2, :2]
        corners[(corners == 0) & ((sizes[first] == 2) & (sizes[second] == 2))[:, None, None]] = 0.5
        found = _likeliest(tables, thresholds[first][:, :, None], thresholds[second][:, None, :], tick)
        correlations[first, second] = correlations[second, first] = found
    return correlations


def _likeliest(tables: Floats, across: Floats, down: Floats, tick: Tick) -> Floats:
    """Fisher's scoring on each of (m, l, l) tables, kept within a bracket that halves when a step leaves it."""
    from scipy.special import ndtr

    nodes, node_weights = np.polynomial.legendre.leggauss(_NODES)
    squares, products = (across**2 + down**2) / 2, across * down
    independent = np.diff(ndtr(across), axis=1, prepend=0, append=1) * np.diff(ndtr(down), axis=2, prepend=0, append=1)
    low, high, found = np.full(len(tables), -_LARGEST), np.full(len(tables), _LARGEST), np.zeros(len(tables))
    going = np.arange(len(tables))

    def cells(corners: Floats) -> Floats:
        return np.diff(np.diff(corners, axis=1, prepend=0, append=0), axis=2, prepend=0, append=0)

    def density(sines: Floats) -> Floats:
        sines = sines[:, None, None]
        return np.exp((sines * products[going] - squares[going]) / (1 - sines**2)) / (2 * np.pi)

    for _ in range(100):
        tick(0)
        now = found[going]
        # The normal law's mass under a corner is an integral over the arcsine of the correlation (Sheppard).
        halves = np.arcsin(now) / 2
        masses = sum(
            weight * density(np.sin(halves * (1 + node))) for node, weight in zip(nodes, node_weights, strict=True)
        )
        chances = np.maximum(independent[going] + cells(masses * halves[:, None, None]), 1e-15)
        slopes = cells(density(now) / np.sqrt(1 - now**2)[:, None, None])
        # Where the model leaves an observed cell no chance, its slope underflows, but it still pulls towards zero.
        pulls = np.where(chances > 1e-15, slopes / chances, -1e3 * now[:, None, None])
        scores = (tables[going] * pulls).sum(axis=(1, 2))
        information = tables[going].sum(axis=(1, 2)) * (slopes**2 / chances).sum(axis=(1, 2))
        low[going], high[going] = np.where(scores > 0, now, low[going]), np.where(scores < 0, now, high[going])
        moved = now + scores / np.maximum(information, 1e-300)
        found[going] = np.where((moved >= low[going]) & (moved <= high[going]), moved, (low[going] + high[going]) / 2)
        going = going[np.abs(found[going] - now) > 1e-8]
        if not going.size:
            break
    return found


def information_kept(shares: Floats) -> float:
    """The squared correlation between a normal trait and the best scores for its levels, which hold these shares."""
    from scipy.special import ndtri

    densities = np.exp(-(ndtri(np.clip(shares.cumsum()[:-1], 1e-12, 1 - 1e-12)) ** 2) / 2) / np.sqrt(2 * np.pi)
    return float((np.diff(densities, prepend=0, append=0) ** 2 / shares).sum())
