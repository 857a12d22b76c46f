"""Tells a column that is constant but for rounding from one that varies little."""

import numpy as np

from acpgui.stats.arrays import Floats, Mask

_LAST_DIGITS = 1e-13  # of a value: what 15 printed digits and a few operations leave uncertain
# A difference of large numbers, such as two dates, errs by far more, but takes only a few values.
_CANCELLED, _MOST_CANCELLED_VALUES = 1e-9, 8
_FEW_BITS = 2**10


def plainly_differ(first: Floats, second: Floats) -> Mask:
    """A quick test that two values are more than rounding apart. False settles nothing."""
    with np.errstate(over="ignore"):
        return np.abs(first - second) > 2 * _CANCELLED * np.maximum(np.abs(first), 1)


def is_constant(numbers: Floats) -> bool:
    """Whether the observed values differ by no more than rounding."""
    low, high = float(np.fmin.reduce(numbers)), float(np.fmax.reduce(numbers))
    size = max(abs(low), abs(high))
    if not high > low:
        return True
    if high - low > _CANCELLED * size and size > _CANCELLED:
        return False
    values = np.unique(numbers[~np.isnan(numbers)])
    if size < 2**53 and not (values % 1).any():  # whole numbers are exact
        return False
    if high - low <= _LAST_DIGITS * size:
        return True
    if high - low <= _CANCELLED * size:
        return len(values) <= min(_MOST_CANCELLED_VALUES, len(numbers) / 2)
    return _are_leftovers(values)


def _are_leftovers(values: Floats) -> bool:
    """What is left of a sum that should be zero is a small multiple of a power of two, unlike a tiny measurement."""
    multiples = np.frexp(values)[0] * _FEW_BITS
    return bool((np.abs(multiples - np.rint(multiples)) < 0.01).all())
