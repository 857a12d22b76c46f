"""Shares many small array operations among the cores."""

import os
import sys
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from contextvars import copy_context
from functools import cache
from typing import TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from acpgui.base.progress import Tick
from acpgui.stats.arrays import Floats

_Share = TypeVar("_Share")
_Value = TypeVar("_Value")


@cache
def _libraries(_with_scipy: bool) -> ThreadpoolController:
    """scipy brings a BLAS of its own, which can be found only once it is loaded."""
    return ThreadpoolController()


class _OneBlasThread:
    """For narrow products and small matrices, which BLAS divides badly.

    Its thread count belongs to the whole process, so the first caller sets it and the last restores it.
    """

    def __init__(self) -> None:
        self._lock, self._callers, self._limits = threading.Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if not self._callers:
                self._limits.enter_context(_libraries("scipy.linalg" in sys.modules).limit(limits=1, user_api="blas"))
            self._callers += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._callers -= 1
            if not self._callers:
                self._limits.close()


one_blas_thread = _OneBlasThread()
# They stay, because a new thread can spend its first milliseconds on its maker's core.
_helpers = ThreadPoolExecutor(int(np.clip((os.cpu_count() or 1) - 1, 1, 7)), "arithmetic")


def in_threads(work: Callable[[_Share], _Value], shares: Iterable[_Share]) -> list[_Value]:
    """The caller takes, from the end, the shares that no helper has started. So it never waits for another job's."""
    with one_blas_thread:
        asked = [(share, _helpers.submit(copy_context().run, work, share)) for share in shares]
        try:
            own = {future: work(share) for share, future in reversed(asked) if future.cancel()}
            return [own[future] if future in own else future.result() for _, future in asked]
        finally:
            wait([future for _, future in asked if not future.cancel()])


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
