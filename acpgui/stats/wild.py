"""Finds values that stand so far from all the others of their variable that they look like slips."""

import numpy as np

from acpgui.stats.arrays import Columns, Floats, Integers

_FEWEST_VALUES = 8
_MOST_WILD, _ROWS_FOR_ONE_MORE = 3, 20  # on each side of a variable
_GAP = 2.0  # times the range of the others
_LOG_GAP = 1.5  # times the way from their median to the largest of them
_SCREENED_ROWS = 500


def suspect_lines(columns: Columns) -> Integers:
    """The only ones that can hold a wild value. This reads a large table just twice."""
    step = -(-len(columns[0]) // _SCREENED_ROWS)
    if len(columns[0]) < _FEWEST_VALUES:
        return np.arange(0)
    if isinstance(columns, np.ndarray):
        some, lowest, highest = columns[:, ::step], columns.min(axis=1), columns.max(axis=1)
    else:
        some = np.array([line[::step] for line in columns])
        lowest, highest = np.transpose([(line.min(), line.max()) for line in columns])
    low, high = np.sort(some)[:, [_MOST_WILD, -1 - _MOST_WILD]].T
    return np.flatnonzero(np.maximum(highest - high, low - lowest) > _GAP * (high - low))


def wild_values(values: Floats, variables: int) -> Integers:
    """Their positions; NaN is a gap. Few values, or many `variables`, give wide gaps by chance."""
    known = values[~np.isnan(values)]
    if len(known) < _FEWEST_VALUES or known.min() == np.median(known):  # what is mostly absent comes in bursts
        return np.arange(0)
    most, last = min(_MOST_WILD, 1 + len(known) // _ROWS_FOR_ONE_MORE), len(known) - 1
    ordered = np.partition(known, [*range(most + 1), last // 2, *range(last - most, last + 1)])
    caution = (1 + 4 / len(known)) * max(1, np.log10(variables) / 1.5)
    low, middle, high = ordered[0], ordered[last // 2], ordered[last]
    for count in range(1, most + 1):
        under, over = ordered[last - count], ordered[last - count + 1]
        # A long tail has wide gaps too, but not between its logarithms.
        is_tail = ordered[0] >= 0 and np.log(over / middle) < (1 + caution * _LOG_GAP) * np.log(under / middle)
        if over - under > caution * _GAP * (under - ordered[count - 1]) > 0 and not is_tail:
            high = under
        under, over = ordered[count - 1], ordered[count]
        if over - under > caution * _GAP * (ordered[last - count + 1] - over) > 0:
            low = over
    return np.flatnonzero((values < low) | (values > high))
