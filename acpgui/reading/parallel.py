"""Parses the pieces of a file on several cores."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

_WORKERS = min(4, os.cpu_count() or 1)
_Parsed = TypeVar("_Parsed")


def in_parallel(parse: Callable[[bytes], _Parsed], pieces: Iterable[bytes]) -> Iterator[_Parsed]:
    """The results in order. Unlike `Executor.map`, it takes only a few pieces ahead."""
    waiting: deque[Future[_Parsed]] = deque()
    with ThreadPoolExecutor(_WORKERS) as pool:
        for piece in pieces:
            waiting.append(pool.submit(parse, piece))
            if len(waiting) > 3 * _WORKERS:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
