"""Finds the variables that are parts of a whole."""

from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Floats, Integers

_CLOSED = 0.1  # the deviation of the rows' sums, over what unrelated parts would give
_FEWEST_PARTS, _FEWEST_ROWS = 3, 6
_MOST_SEARCHED = 100  # variables
_ROUND = 0.005  # in decimal logarithms, about 1 %


@dataclass(frozen=True, eq=False)
class Closure:
    ranks: Integers
    total: float  # 0 if the parts are centred, as log-ratios are


def _total(parts: Floats) -> float | None:
    sums = parts.sum(axis=0)
    if len(parts) < _FEWEST_PARTS or not sums.std() < _CLOSED * np.sqrt(parts.var(axis=1).sum()):
        return None
    if parts.min() >= 0:
        return float(np.median(sums))
    return 0.0 if abs(sums.mean()) < 1e-6 * np.abs(parts).max() else None


def _steadiest_sum(lines: Floats) -> Integers:
    """The variables whose weights are alike in the steadiest of the combinations that have a mean of 1."""
    units = np.sqrt((lines**2).mean(axis=1))
    weights = np.linalg.lstsq((lines / units[:, None]).T, np.ones(lines.shape[1]))[0] / units
    leading = weights[np.argmax(weights * lines.mean(axis=1))]
    alike = np.abs(weights - leading) < leading / 2
    # The weight of a trace is too uncertain to tell, but it steadies the sum of the others.
    sums = lines[alike].sum(axis=0)
    return np.flatnonzero(alike | ((lines + sums).var(axis=1) < sums.var()))


def closure(lines: Floats) -> Closure | None:
    """Of all the lines of a (p, n) table, or else of some that add up to 1, 100 or another power of ten."""
    if len(lines) < _FEWEST_PARTS or lines.shape[1] < _FEWEST_ROWS:
        return None
    whole = None if (total := _total(lines)) is None else Closure(np.arange(len(lines)), total)
    if len(lines) > min(_MOST_SEARCHED, lines.shape[1] / 2):
        return whole
    amounts = np.flatnonzero((lines.min(axis=1) >= 0) & (np.ptp(lines, axis=1) > 0))
    if len(amounts) < _FEWEST_PARTS or (total and _is_round(total)):
        return whole
    ranks = amounts[_steadiest_sum(lines[amounts])]
    are_indicators = np.isin(lines[ranks], (0, 1)).all()
    if not are_indicators and (total := _total(lines[ranks])) and _is_round(total):
        return Closure(ranks, total)
    return whole


def _is_round(total: float) -> bool:
    return bool(abs(np.log10(total) - np.rint(np.log10(total))) < _ROUND)
