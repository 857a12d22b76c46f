"""Visits a tall table a block of rows at a time, so that it is never copied whole."""

from collections.abc import Callable

import numpy as np

from acpgui.stats.arrays import Columns, Floats, Tick
from acpgui.stats.threads import in_threads

_BLOCK_ROWS = 16_384
_BLOCK_CELLS = 4_000_000
_MOST_COLUMNS_FOR_THREADS = 200  # BLAS shares out wider products well by itself
_SHARES = 8  # fixed, so that the sum does not depend on the number of cores


def sum_over_blocks(
    columns: Columns,
    centre: Floats,
    visit: Callable[[slice, Floats], Floats | float],
    tick: Tick,
) -> Floats:
    """The sum of `visit(rows, block)`, where `block` is those rows less the centre, as a (p, m) scratch array."""
    width, count = len(columns), len(columns[0])
    size = min(count, _BLOCK_ROWS, max(_BLOCK_CELLS // width, 256))
    starts, done = range(0, count, size), 0

    def visit_share(share: range) -> Floats:
        nonlocal done
        total, buffer = np.zeros(()), np.empty((width, size + 8))  # padded: lines a power of two apart collide in cache
        with np.errstate(over="ignore", invalid="ignore"):
            for start in share:
                tick(done / len(starts))
                rows = slice(start, min(start + size, count))
                block = buffer[:, : rows.stop - start]
                if isinstance(columns, np.ndarray):
                    np.subtract(columns[:, rows], centre[:, None], out=block)
                else:
                    for column, middle, line in zip(columns, centre, block, strict=True):
                        np.subtract(column[rows], middle, out=line)
                total, done = total + visit(rows, block), done + 1
        return total

    if width > _MOST_COLUMNS_FOR_THREADS or len(starts) < 4:
        return visit_share(starts)
    shares = 2 if len(starts) < 4 * _SHARES else _SHARES
    return np.asarray(sum(in_threads(visit_share, (starts[first::shares] for first in range(shares)))))
