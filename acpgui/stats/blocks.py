"""Visits a tall table a block of rows at a time, so that it is never copied whole."""

from collections.abc import Callable

import numpy as np

from acpgui.stats.arrays import Columns, Floats, Tick
from acpgui.stats.threads import sum_over_runs

_BLOCK_ROWS = 16_384
_BLOCK_CELLS = 4_000_000
_MOST_COLUMNS_FOR_THREADS = 200  # BLAS shares out wider products well by itself
_SHARES = 8


def sum_over_blocks(
    columns: Columns,
    centre: Floats,
    visit: Callable[[slice, Floats], Floats | float],
    tick: Tick,
) -> Floats:
    """The sum of `visit(rows, block)`, where `block` is those rows less the centre, as a (p, m) scratch array."""
    width, count = len(columns), len(columns[0])
    size = min(count, _BLOCK_ROWS, max(_BLOCK_CELLS // width, 256))
    starts = range(0, count, size)

    def visit_run(start: int, buffer: Floats) -> Floats | float:
        rows = slice(start, min(start + size, count))
        block = buffer[:, : rows.stop - start]
        if isinstance(columns, np.ndarray):
            np.subtract(columns[:, rows], centre[:, None], out=block)
        else:
            for column, middle, line in zip(columns, centre, block, strict=True):
                np.subtract(column[rows], middle, out=line)
        return visit(rows, block)

    shares = 2 if len(starts) < 4 * _SHARES else _SHARES
    if width > _MOST_COLUMNS_FOR_THREADS or len(starts) < 4:
        shares = 1
    # The buffer is padded, because lines a power of two apart collide in cache.
    return sum_over_runs(starts, shares, (width, size + 8), visit_run, tick)
