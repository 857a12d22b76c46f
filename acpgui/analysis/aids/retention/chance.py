"""Parallel analysis: the eigenvalues that unrelated variables would give."""

from collections.abc import Callable
from functools import cache

import numpy as np

from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.retention import chance_eigenvalues

_DRAWS, _FEWEST_DRAWS = 200, 40
# In the units of `_cost` below. Large tables need fewer draws, since their eigenvalues vary less.
_INSTANT, _QUICK = 6e7, 1.2e9
Chance = Callable[[], Floats]  # for each eigenvalue, the size that it must pass


def _cost(width: int, size: float) -> float:
    rank = min(width, size - 1)
    return width * rank * (rank + 200)


def is_slow_to_simulate(width: int, size: float) -> bool:
    return _cost(width, size) * _FEWEST_DRAWS > _QUICK


def padded(values: Floats, count: int) -> Floats:
    """Cut to that length, or brought to it with NaN."""
    return np.append(values, np.full(count, np.nan))[:count]


def chance_spectrum(eigenvalues: Floats, spreads: Floats, *, observed: Floats | None, size: float, seed: int) -> Chance:
    """For `size` individuals, and variables whose deviations are `spreads`.

    With filled cells or polychoric correlations, the eigenvalues are not those of the `observed` correlations. Each
    limit is then rescaled, so that an eigenvalue passes it exactly when the observed one beats chance.
    """

    @cache
    def simulate() -> Floats:
        draws = int(np.clip(_INSTANT // max(_cost(len(spreads), size), 1), _FEWEST_DRAWS, _DRAWS))
        limits = padded(chance_eigenvalues(spreads, max(round(size), 2), draws, seed, checkpoint), len(eigenvalues))
        if observed is None:
            return limits
        own = padded(np.linalg.eigvalsh(observed * np.outer(spreads, spreads))[::-1], len(eigenvalues))
        return limits * eigenvalues / np.where(own > 0, own, np.nan)

    return simulate
