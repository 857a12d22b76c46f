"""The shares of inertia that unrelated columns give, however widely their cells vary."""

from collections.abc import Callable, Iterator

import numpy as np

from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.permutations import opened, profile_spectrum, simulated
from acpgui.stats.retention import LEVEL

_Shuffle = Callable[[np.random.Generator], Floats]


def _shuffles(cells: Floats) -> Iterator[_Shuffle]:
    """A row's total may be a mere sum, a sample size or a fixed whole, and the table does not say which."""
    totals = cells.sum(axis=1, keepdims=True)
    profiles = cells / totals
    amounts = opened(np.log(np.maximum(profiles, profiles[profiles > 0].min() / 2)).T).T

    def closed(parts: Floats) -> Floats:
        return parts / np.maximum(parts.sum(axis=1, keepdims=True), 1e-300) * totals

    yield lambda random: random.permuted(cells, axis=0)
    yield lambda random: closed(random.permuted(profiles, axis=0))
    if np.mean(profiles == 0) < 0.25:  # with more zeros, the logarithms would be mostly invented
        yield lambda random: closed(np.exp(random.permuted(amounts, axis=0)))


def shuffled_shares(cells: Floats, draws: int, seed: int) -> Floats:
    """For (n, p) cells, with p > 2: the share that each axis stays under 19 times in 20, in every kind of shuffle."""

    def limits(shuffle: _Shuffle) -> Floats:
        spectra = simulated(lambda random: profile_spectrum(shuffle(random)), draws, seed, checkpoint)
        return np.quantile(spectra / np.maximum(spectra.sum(axis=1, keepdims=True), 1e-300), LEVEL, axis=0)

    return np.max([limits(shuffle) for shuffle in _shuffles(cells)], axis=0)
