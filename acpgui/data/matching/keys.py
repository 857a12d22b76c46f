"""Cells and rows as 64-bit keys, which are equal when their contents are."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from acpgui.base.progress import checkpoint
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers

Keys = NDArray[np.uint64]

# Saving a file again may change a number's last digits, so the last 16 of its 52 bits are rounded away.
_IGNORED_BITS = np.uint64(16)
_HALF_OF_IGNORED = np.uint64(1 << 15)
_ODD_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2⁶⁴ over the golden ratio, which spreads keys evenly


def cell_keys(column: Column) -> Keys:
    if column.kind is not Kind.NUMERIC:
        hashes = np.fromiter(map(hash, [*column.levels, ""]), np.int64, len(column.levels) + 1)
        return hashes.view(np.uint64)[column.values]
    values = np.where(np.isnan(column.values), np.nan, column.values + 0.0)  # one kind of gap, and one of zero
    bits = values.view(np.uint64)
    rounded = (bits + _HALF_OF_IGNORED) >> _IGNORED_BITS << _IGNORED_BITS
    return np.where(values == np.rint(values), bits, rounded)  # a long code keeps every digit


def row_keys(columns: Iterable[Keys], count: int) -> Keys:
    keys = np.zeros(count, dtype=np.uint64)
    for cells in columns:
        checkpoint(0)
        keys ^= cells
        keys ^= keys >> np.uint64(32)
        keys *= _ODD_MULTIPLIER
    return keys


def equal_pairs(ours: Keys, theirs: Keys, repeats: bool = False) -> tuple[Integers, Integers]:
    """The positions of the keys that stand once on each side.

    With `repeats`, equal keys are also paired in their order, unless some have gone: nothing would tell which.
    """
    our_order, their_order = np.argsort(ours, kind="stable"), np.argsort(theirs, kind="stable")
    ours, theirs = ours[our_order], theirs[their_order]
    our_first, their_first = np.searchsorted(ours, ours), np.searchsorted(theirs, ours)
    our_count = np.searchsorted(ours, ours, "right") - our_first
    their_count = np.searchsorted(theirs, ours, "right") - their_first
    sure = their_count >= our_count if repeats else (our_count == 1) & (their_count == 1)
    rank_among_equals = np.arange(len(ours)) - our_first
    return our_order[sure], their_order[(their_first + rank_among_equals)[sure]]
