"""The project and its history. Edits are done in the order they were asked for, and none is dropped."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.progress import Tick
from acpgui.gui.session.jobs import Jobs
from acpgui.project.history import History
from acpgui.project.project import Project

_LANE = "edit"
_QUICK_ROWS = 50_000

Edit = Callable[[Project], Project]


class Effort(Enum):
    """Whether an edit may be done on the UI thread."""

    SLIGHT = auto()
    BY_ROW = auto()  # it grows with the table
    LONG = auto()  # it reads a file


@dataclass(frozen=True)
class _Request:
    title: Message
    change: Edit
    effort: Effort
    study: int  # the id of the analysis that was on show when it was asked for

    def applied(self, project: Project) -> Project:
        rank = project.rank_of(self.study)
        if rank is None:
            raise InputError(Message("That analysis is no longer in the project."))
        if rank == project.current:
            return self.change(project)
        changed = self.change(project.showing(rank))
        back = changed.rank_of(project.study.id)
        return changed if back is None else changed.showing(back)


class Editor(QObject):
    moved = Signal()  # to another project; or back to the same one, after a refusal
    queued = Signal()
    refused = Signal(object)  # a Message

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(jobs)
        self._jobs = jobs
        self.history: History | None = None
        self._queue: deque[_Request | Callable[[], object]] = deque()  # the first is the one under way

    @property
    def project(self) -> Project:
        assert self.history is not None
        return self.history.current

    @property
    def is_behind(self) -> bool:
        """Whether some edits are still to land."""
        return any(isinstance(each, _Request) for each in self._queue)

    def start(self, history: History) -> None:
        self._jobs.drop(_LANE)
        self._queue.clear()
        self.history = history
        self.moved.emit()

    def edit(self, title: Message, change: Edit, effort: Effort = Effort.SLIGHT, study: int | None = None) -> None:
        """Applies an undoable change: to the analysis on show, unless another's id is given."""
        self._join_the_queue(_Request(title, change, effort, self.project.study.id if study is None else study))

    def amend(self, title: Message, change: Edit) -> None:
        """Continues the last edit if it has this very title, so that a whole drag is undone at once."""
        assert self.history is not None
        if self.history.undoable is not title or self._queue:
            self.edit(title, change)
        else:
            self.history.current = change(self.project)
            self.moved.emit()

    def restyle(self, title: Message, **changes: Any) -> None:
        self.edit(title, lambda project: project.restyled(**changes))

    def after_edits(self, action: Callable[[], object]) -> None:
        """At once if none is waiting. `Session.settle` is the way in."""
        self._join_the_queue(action)

    def undo(self) -> None:
        self._travel(History.undo)

    def redo(self) -> None:
        self._travel(History.redo)

    def show_study(self, study: int) -> None:
        """Looking at another analysis is no edit."""
        assert self.history is not None
        if (rank := self.project.rank_of(study)) is not None:
            self.history.current = self.project.showing(rank)
        self.moved.emit()

    def _travel(self, step: Callable[[History], None]) -> None:
        assert self.history is not None and _LANE not in self._jobs.running, "the session must be settled first"
        step(self.history)
        self.moved.emit()

    def _join_the_queue(self, item: _Request | Callable[[], object]) -> None:
        self._queue.append(item)
        self._advance()

    def _advance(self) -> None:
        while self._queue and _LANE not in self._jobs.running:
            first = self._queue[0]
            if isinstance(first, _Request) and self._needs_a_thread(first):
                self._start_in_thread(first)
                return
            self._queue.popleft()
            self._edit_now(first) if isinstance(first, _Request) else first()

    def _needs_a_thread(self, request: _Request) -> bool:
        rows = max(map(len, self.project.tables.values()))
        return request.effort is Effort.LONG or (request.effort is Effort.BY_ROW and rows > _QUICK_ROWS)

    def _edit_now(self, request: _Request) -> None:
        try:
            outcome: Project | Message = request.applied(self.project)
        except InputError as error:
            outcome = error.message
        self._land(request, outcome)

    def _start_in_thread(self, request: _Request) -> None:
        project = self.project

        def work(_tick: Tick) -> Project:
            changed = request.applied(project)
            _ = changed.analysis  # which takes a moment on a long table
            return changed

        def finish(outcome: Project | Message) -> None:
            self._queue.popleft()
            self._land(request, outcome)
            self._advance()

        self._jobs.start(_LANE, request.title, work, finish, failed=finish, cancelled=partial(finish, project))
        self.queued.emit()

    def _land(self, request: _Request, outcome: Project | Message) -> None:
        assert self.history is not None
        if isinstance(outcome, Message):
            self.refused.emit(outcome)
        elif outcome is not self.project:
            self.history.record(request.title, outcome)
        self.moved.emit()
