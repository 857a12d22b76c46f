"""How long work reports where it is, and learns that it should stop."""

import threading
from collections.abc import Callable
from contextvars import ContextVar

# Receives the share of the work done, and may raise to stop it.
Tick = Callable[[float], None]


def no_tick(_done: float) -> None:
    """The callback for work that nobody watches."""


# Tables are computed whenever they are first read, by callers who pass them nothing.
ambient_tick: ContextVar[Tick] = ContextVar("tick", default=no_tick)


class Cancelled(Exception):
    """The work was stopped on request."""


class Progress:
    """Written by the working thread and read by the watching one."""

    def __init__(self, commits: bool = False) -> None:
        """Work that `commits` puts its files in place after its tick of 1, and can then no longer be cancelled."""
        self.done = 0.0
        self.cancelled = False
        self._commits, self._lock = commits, threading.Lock()

    def tick(self, done: float) -> None:
        """Records the share of the work done, and raises if it was cancelled."""
        with self._lock:
            if self.cancelled:
                raise Cancelled
            self.done = max(self.done, done)

    def cancel(self) -> bool:
        """Returns whether it came in time."""
        with self._lock:
            self.cancelled = self.cancelled or not (self._commits and self.done >= 1)
            return self.cancelled


def stage(tick: Tick, start: float, stop: float) -> Tick:
    """The callback for the part of some work that lies between two shares of it."""
    return lambda done: tick(start + done * (stop - start))


def checkpoint(_done: float) -> None:
    """Lets the job that is computing a table be cancelled."""
    ambient_tick.get()(0)
