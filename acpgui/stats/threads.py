"""Shares many small array operations among the cores."""

import os
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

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
