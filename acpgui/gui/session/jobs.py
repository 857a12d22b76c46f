"""Runs work off the UI thread. Within a lane the latest request wins, so a late result never lands."""

import contextvars
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.progress import Cancelled, Progress, Tick, ambient_tick

_Value = TypeVar("_Value")
_LONGEST_PAUSE = 0.2  # seconds


@dataclass(eq=False)
class Job:
    title: Message | None  # shown with the progress bar; None for work too slight to mention or cancel
    done: Callable[[Any], object]
    failed: Callable[[Message], object]
    cancelled: Callable[[], object] | None
    progress: Progress
    finish: Callable[[], object] | None = None  # ends it early, keeping what it has found


_own_job: contextvars.ContextVar[Job] = contextvars.ContextVar("job")


_window_is_idle = threading.Event()
_window_is_idle.set()


@contextmanager
def window_first() -> Iterator[None]:
    """Pauses the workers at their next tick. One that makes many small numpy calls can starve the UI thread."""
    was_idle = _window_is_idle.is_set()
    _window_is_idle.clear()
    try:
        yield
    finally:
        if was_idle:
            _window_is_idle.set()


class Jobs(QObject):
    changed = Signal()
    problem = Signal(object)  # the Message of a failure that its job does not handle
    _ended = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: dict[object, Job] = {}
        self._threads: list[threading.Thread] = []
        self._closed = False
        self._ended.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        lane: object,
        title: Message | None,
        work: Callable[[Tick], _Value],
        done: Callable[[_Value], object],
        failed: Callable[[Message], object] | None = None,
        cancelled: Callable[[], object] | None = None,
        commits: bool = False,
    ) -> None:
        """`work` runs in a thread; the other callbacks run on the UI thread, `cancelled` when the user cancels.

        For `commits`, see `Progress`.
        """
        if self._closed:
            return
        if (former := self.running.get(lane)) is not None:
            former.progress.cancelled = True
        job = self.running[lane] = Job(title, done, failed or self.problem.emit, cancelled, Progress(commits))
        # The context carries the language of messages.
        thread = threading.Thread(target=contextvars.copy_context().run, args=(self._run, lane, job, work), daemon=True)
        self._threads = [*(each for each in self._threads if each.is_alive()), thread]
        thread.start()
        self.changed.emit()

    def relay(self, call: Callable[[Job], object]) -> None:
        """From within some work: calls this on the UI thread, unless the job has been dropped by then."""
        job = _own_job.get()
        self._ended.emit(lambda: job in self.running.values() and call(job))

    def drop(self, lane: object) -> None:
        if (job := self.running.pop(lane, None)) is not None:
            job.progress.cancelled = True
            self.changed.emit()

    def cancel(self) -> None:
        for lane, job in list(self.running.items()):
            if job.title is not None and self.running.get(lane) is job and job.progress.cancel():
                self.drop(lane)
                if job.cancelled is not None:
                    job.cancelled()

    def stop(self, patience: float = 3.0) -> None:
        """Drops everything, and gives the threads time to remove their unfinished files."""
        for lane in list(self.running):
            self.drop(lane)
        for thread in self._threads:
            thread.join(patience / len(self._threads))

    def close(self) -> None:
        """For good: a window still gets events once it is closed, and their work would outlive it."""
        self._closed = True
        self.stop()

    def _run(self, lane: object, job: Job, work: Callable[[Tick], object]) -> None:
        def tick(done: float) -> None:
            _window_is_idle.wait(_LONGEST_PAUSE)
            job.progress.tick(done)

        value, problem = None, None
        ambient_tick.set(tick)
        _own_job.set(job)
        try:
            value = work(tick)
        except Cancelled:
            return
        except InputError as error:
            problem = error.message
        except MemoryError:
            problem = Message("There is not enough memory for this.")
        except Exception as error:
            logging.getLogger("acpgui").exception("Unexpected error")
            problem = Message("An unexpected error stopped this work: {error}", error=repr(error))
        if not job.progress.cancelled:
            self._ended.emit(partial(self._land, lane, job, value, problem))

    def _call(self, landing: Callable[[], None]) -> None:
        with window_first():
            landing()

    def _land(self, lane: object, job: Job, value: object, problem: Message | None) -> None:
        if self.running.get(lane) is job:
            del self.running[lane]
            job.done(value) if problem is None else job.failed(problem)
            self.changed.emit()
