"""Shares many small array operations among the cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from acpgui.stats.arrays import Floats, Tick

_Share = TypeVar("_Share")
_Value = TypeVar("_Value")
_libraries = cache(ThreadpoolController)
# BLAS's thread count belongs to the whole process, so two callers must not set and restore it across each other.
_one_at_a_time = threading.Lock()


def in_threads(work: Callable[[_Share], _Value], shares: Iterable[_Share]) -> list[_Value]:
    """Maps `work` over the shares. BLAS is held to one thread meanwhile: it divides narrow products badly."""
    with (
        _one_at_a_time,
        _libraries().limit(limits=1, user_api="blas"),
        ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool,
    ):
        return list(pool.map(work, shares))


def sum_over_runs(
    starts: range,
    shares: int,
    buffer_shape: tuple[int, int],
    visit: Callable[[int, Floats], Floats | float],
    tick: Tick,
) -> Floats:
    """The sum of `visit(start, buffer)`. The runs are dealt into `shares`, each with its own scratch buffer.

    The sum depends on the number of shares, never on the number of cores.
    """
    done = 0

    def visit_share(share: range) -> Floats:
        nonlocal done
        total, buffer = np.zeros(()), np.empty(buffer_shape)
        with np.errstate(over="ignore", invalid="ignore"):  # callers check what they get
            for start in share:
                tick(done / len(starts))
                total, done = total + visit(start, buffer), done + 1
        return total

    if shares == 1:
        return visit_share(starts)
    return np.asarray(sum(in_threads(visit_share, (starts[first::shares] for first in range(shares)))))
