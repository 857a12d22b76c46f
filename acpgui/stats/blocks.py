"""Visits a table a block at a time, so that it is never copied whole."""

from collections.abc import Callable

import numpy as np

from acpgui.base.progress import Tick
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.threads import sum_over_runs

_BLOCK_ROWS = 16_384
_BLOCK_CELLS = 4_000_000
_STRIP_CELLS = 200_000
_MOST_LINES_FOR_THREADS = 300  # BLAS shares out larger products well by itself
_SHARES = 8

Visit = Callable[[slice, Floats], Floats | float]


def sum_over_blocks(columns: Columns, centre: Floats, visit: Visit, tick: Tick) -> Floats:
    """The sum of `visit(rows, block)`, where `block` is those rows less the centre, as a (p, m) scratch array."""
    width, count = len(columns), len(columns[0])
    size = min(count, _BLOCK_ROWS, max(_BLOCK_CELLS // width, 256))
    starts = range(0, count, size)

    def visit_run(start: int, buffer: Floats) -> Floats | float:
        rows = slice(start, min(start + size, count))
        return visit(rows, _centred(columns, rows, centre, buffer[:, : rows.stop - start]))

    # The buffer is padded, because lines a power of two apart collide in cache.
    return sum_over_runs(starts, _shares(starts, width), (width, size + 8), visit_run, tick)


def sum_over_variables(columns: Columns, centre: Floats, visit: Visit, tick: Tick) -> Floats:
    """The same for a wide table: `visit(variables, block)` gets some variables on every row."""
    width, count = len(columns), len(columns[0])
    size = min(width, max(_STRIP_CELLS // count, min(count, 1000)))
    starts = range(0, width, size)

    def visit_run(start: int, buffer: Floats) -> Floats | float:
        some = slice(start, min(start + size, width))
        return visit(some, _centred(columns[some], slice(None), centre[some], buffer[: some.stop - start]))

    return sum_over_runs(starts, _shares(starts, count), (size, count), visit_run, tick)


def _centred(columns: Columns, rows: slice, centre: Floats, block: Floats) -> Floats:
    if isinstance(columns, np.ndarray):
        return np.subtract(columns[:, rows], centre[:, None], out=block)
    for column, middle, line in zip(columns, centre, block, strict=True):
        np.subtract(column[rows], middle, out=line)
    return block


def _shares(starts: range, lines: int) -> int:
    if lines > _MOST_LINES_FOR_THREADS or len(starts) < 4:
        return 1
    return 2 if len(starts) < 8 * _SHARES else _SHARES
