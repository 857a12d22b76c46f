"""Joins the parts of the window's state. Widgets read them and ask for edits; they never talk to each other."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer, Signal

from acpgui.analysis.method import Learned
from acpgui.analysis.result import Result
from acpgui.base.messages import Message
from acpgui.gui.session.editor import Editor
from acpgui.gui.session.figures import Figures, is_drawing
from acpgui.gui.session.filing import Filing
from acpgui.gui.session.fitting import FIT_LANE, Fitting
from acpgui.gui.session.jobs import Jobs
from acpgui.gui.session.selection import RowSelection
from acpgui.project.history import History
from acpgui.project.home import Home
from acpgui.project.project import Project

# Lanes whose work puts a result's numbers or sentences on the screen, from where they may be copied.
TABLE_LANE, COMMENTARY_LANE = "table", "commentary"


class Session(QObject):
    started = Signal()  # on another project
    projectChanged = Signal()
    idle = Signal()  # the fit has ended, and the figures are on the screen
    typingMustEnd = Signal()
    columnWanted = Signal(int)
    commentaryWanted = Signal()
    problem = Signal(object)  # a Message
    problemWithWayOut = Signal(object, object)  # a Message, and a button's title and action
    offered = Signal(object, object)  # a Message or None, and the titles and actions of the answers
    informed = Signal(object)  # a Message

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.editor = Editor(self.jobs)
        self.fitting = Fitting(self.jobs, self.editor, partial(is_drawing, self.jobs))
        self.figures = Figures(self.jobs, self.editor, self.fitting)
        self.selection = RowSelection(self.editor)
        self.filing = Filing(self.editor, self.fitting, self.figures)
        self._followed: Project | None = None
        self._was_busy = False
        self._awaiting_result: list[Callable[[], object]] = []
        self.jobs.problem.connect(self.problem)
        self.jobs.changed.connect(self._follow_jobs)
        self.editor.refused.connect(self.problem)
        self.editor.moved.connect(self._follow_project)

    @property
    def is_open(self) -> bool:
        return self.editor.history is not None

    @property
    def project(self) -> Project:
        return self.editor.project

    @property
    def result(self) -> Result | None:
        return self.fitting.result

    @property
    def is_busy(self) -> bool:
        return FIT_LANE in self.jobs.running or is_drawing(self.jobs)

    def open(self, home: Home) -> None:
        self._start(home, History(home.saved.project), dict(home.saved.learned), home.saved.panels)

    def take_over(self, other: "Session") -> None:
        """Continues the work of another window, with its history."""
        if other.filing.home is not None and other.editor.history is not None:
            self._start(other.filing.home, other.editor.history, other.fitting.learned, other.figures.chosen)
            self.selection.select(other.selection.rows)

    def settle(self, then: Callable[[], object], with_result: bool = False) -> None:
        """The one gate before any save, export, copy, undo or change of tab.

        It ends what is being typed, lets the waiting edits land and, `with_result`, waits for the fit that answers
        them. If that fit fails or is cancelled, the window says so and `then` is not called.
        """
        self.typingMustEnd.emit()
        self.editor.after_edits(partial(self._await_result, then) if with_result else then)

    def _await_result(self, then: Callable[[], object]) -> None:
        self._awaiting_result.append(then)
        self._release_the_waiting()
        if then in self._awaiting_result:
            self.informed.emit(Message("This will be done as soon as the analysis is computed."))

    def _release_the_waiting(self) -> None:
        is_pending = self.editor.is_behind or not {FIT_LANE, TABLE_LANE, COMMENTARY_LANE}.isdisjoint(self.jobs.running)
        if is_pending or not (self.fitting.is_current or self.fitting.failure):
            return
        waiting, self._awaiting_result = self._awaiting_result, []
        for action in waiting if self.fitting.is_current else ():
            action()

    def _start(
        self, home: Home, history: History, learned: dict[str, Learned], panels: Mapping[int, Sequence[str]]
    ) -> None:
        self._followed, self._awaiting_result = None, []
        self.filing.home = home
        self.fitting.start(learned)
        self.figures.start(panels)
        self.editor.start(history)
        self.started.emit()

    def _follow_project(self) -> None:
        """Brings the selection, the result and the figures in line with the project."""
        project, before = self.project, self._followed
        self._followed = project
        self.figures.follow_study()
        same_places = before is not None and project.dataset.keeps_places_of(before.dataset)
        if not same_places:
            self.selection.rows = np.zeros(len(project.dataset), dtype=bool)
            self.fitting.clear()
        self.projectChanged.emit()
        if not same_places:
            self.selection.changed.emit(None)
        if before is None or before.dataset is not project.dataset or before.choices is not project.choices:
            self.fitting.refit()
        elif (before.style.flipped, before.style.axis_marks) != (project.style.flipped, project.style.axis_marks):
            self.fitting.reorient()
        elif before.style is not project.style or before.study.id != project.study.id:
            self.figures.draw()
        self._release_soon()

    def _release_soon(self) -> None:
        """Not from within the change that ended the wait, which widgets may still be catching up with."""
        if self._awaiting_result:
            QTimer.singleShot(0, self, self._release_the_waiting)

    def _follow_jobs(self) -> None:
        self._release_soon()
        was_busy, self._was_busy = self._was_busy, self.is_busy
        if was_busy and not self._was_busy:
            self.fitting.find_the_rest()
            self.idle.emit()
