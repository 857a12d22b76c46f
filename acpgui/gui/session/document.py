"""The one place the window's state lives: the project, its result, its figures and the selection."""

import threading
from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal

from acpgui import methods
from acpgui.analysis.axis_names import named, oriented
from acpgui.analysis.method import Learned
from acpgui.analysis.result import Findings, Result
from acpgui.analysis.views.catalogue import build_figure
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.figures.figure import Figure
from acpgui.figures.style import Style
from acpgui.gui.session.jobs import Job, Jobs
from acpgui.gui.session.panel_choices import PanelChoices
from acpgui.project import studies
from acpgui.project.history import History
from acpgui.project.home import Home
from acpgui.project.project import Project
from acpgui.project.storage import Saved
from acpgui.stats.arrays import Mask

DRAWING = "drawing"  # what the lanes of figures start with
_QUICK_ROWS = 50_000
_REMEMBERED_RESULTS = 3

Edit = Callable[[Project], Project]


class Document(QObject):
    """Widgets read it and ask it for edits; they never talk to each other."""

    projectChanged = Signal()
    resultChanged = Signal()
    findingsChanged = Signal()
    figuresChanged = Signal()
    settled = Signal()  # the fit has ended, and the figures are on the screen
    selectionChanged = Signal(object)  # the widget that made the selection
    savedChanged = Signal()
    columnWanted = Signal(int)
    commentaryWanted = Signal()
    problem = Signal(object)  # a Message
    informed = Signal(object)  # a Message

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.jobs.problem.connect(self.problem)
        self.jobs.changed.connect(self._follow_jobs)
        self._was_busy = False
        self.history: History | None = None
        self.result: Result | None = None  # stays while the next one is computed
        self.findings = Findings()
        self.failure: Message | None = None
        self.cancelled = False
        self._home: Home | None = None
        self.figures: dict[str, Figure] = {}
        self._panels = PanelChoices()
        self.selection: Mask = np.zeros(0, dtype=bool)
        self._fitted: Result | None = None  # before any axis is flipped
        self._named: tuple[object, object, Result | None] = None, None, None
        self._interim = False  # the result is a glimpse of a training
        self.learned: dict[str, Learned] = {}
        self._recent: deque[Result] = deque(maxlen=_REMEMBERED_RESULTS)
        self._awaiting_findings: Result | None = None
        self._drawn_from: dict[str, Result] = {}
        self._seen: Project | None = None
        self._waiting_edits: deque[tuple[Message, Edit]] = deque()

    @property
    def project(self) -> Project:
        assert self.history is not None
        return self.history.current

    @property
    def is_open(self) -> bool:
        return self.history is not None

    @property
    def is_current(self) -> bool:
        """Whether there is a result, and it answers the project as it now stands."""
        return self.result is not None and self._answers(self.result) and not self._interim

    @property
    def is_modified(self) -> bool:
        return self._home is not None and bool(self._waiting_edits or not self._home.holds(self.project, self.learned))

    @property
    def path(self) -> Path | None:
        """Of the project file."""
        return self._home.path_for(self.project) if self._home else None

    @property
    def is_outdated(self) -> bool:
        """Whether something else has written to the project file."""
        return self._home is not None and self._home.was_changed

    @property
    def title(self) -> str:
        return self.path.name if self.path else self.project.dataset.source.name

    @property
    def named_result(self) -> Result | None:
        """With the user's names for the axes in its tables."""
        style = self.project.style if self.result else Style()
        if self._named[0] is not self.result or self._named[1] is not style.axis_names:
            self._named = self.result, style.axis_names, self.result and named(self.result, style)
        return self._named[2]

    @property
    def shown_figures(self) -> Sequence[str]:
        return self._panels.shown

    def snapshot(self) -> Saved:
        return Saved(self.project, dict(self.learned), figures=dict(self._panels.by_study))

    def mark_saved(self, saved: Saved, path: Path | None) -> None:
        self._home = Home.at(path, saved)
        self.savedChanged.emit()

    def take_over(self, other: "Document") -> None:
        """Continues the work of another window, with its history."""
        self.history, self._home, self.learned = other.history, other._home, other.learned
        self._panels = other._panels
        if self.is_open:
            self._follow()
            self.select(other.selection)

    def show_study(self, rank: int) -> None:
        """Looking at another analysis is no edit."""
        assert self.history is not None
        self._drop_edits()
        self.history.current = self.project.showing(rank)
        self._follow()

    def open(self, saved: Saved, path: Path | None = None, modified: bool = False) -> None:
        self._drop_edits()
        self.history, self._seen = History(saved.project), None
        self._home, self.learned = Home.at(path, saved, modified), dict(saved.learned)
        self._panels = PanelChoices(saved.figures)
        self._recent.clear()
        self._drawn_from.clear()
        self._follow()

    def edit(self, title: Message, change: Edit, slow: bool = False) -> None:
        """Applies an undoable change. One that is `slow` on a large table runs in a thread, and later ones queue."""
        if self._waiting_edits or (slow and len(self.project.dataset) > _QUICK_ROWS):
            self._waiting_edits.append((title, change))
            if len(self._waiting_edits) == 1:
                self._edit_in_background()
            return
        try:
            self._record(title, change(self.project))
        except InputError as error:
            self.problem.emit(error.message)
            self.projectChanged.emit()  # widgets go back to what stands

    def amend(self, title: Message, change: Edit) -> None:
        """Continues the last edit if it has this very title, so that a whole drag is undone at once."""
        assert self.history is not None
        if self.history.undoable is not title or self._waiting_edits:
            self.edit(title, change)
        else:
            self.history.current = change(self.project)
            self._follow()

    def restyle(self, title: Message, **changes: Any) -> None:
        self.edit(title, lambda project: project.restyled(**changes))

    def undo(self) -> None:
        self._travel(History.undo)

    def redo(self) -> None:
        self._travel(History.redo)

    def select(self, rows: Mask, origin: object = None) -> None:
        self.selection = rows
        self.selectionChanged.emit(origin)

    def show_figure(self, slot: int, key: str = "") -> None:
        """By default, the method's usual one."""
        self._panels.choose(slot, key)
        self._draw()

    def refit(self) -> None:
        self.failure, self.cancelled = None, False
        known = next((result for result in self._recent if self._answers(result)), None)
        if known is not None:
            self.jobs.drop("fit")
            self._show(known)
            return
        stop = threading.Event()

        def glimpse(result: Result, job: Job) -> None:
            job.title, job.finish = Message("Training…"), stop.set
            if not self._is_drawing:  # a map that is always replaced would never appear
                self._show(result, interim=True)

        work = partial(
            methods.run,
            self.project.dataset,
            self.project.analysis,
            learned=self.learned,
            show=lambda result: self.jobs.relay(partial(glimpse, result)),
            stopped=stop.is_set,
        )
        self.jobs.start("fit", Message("Computing…"), work, self._remember, self._fail, self._give_up)
        self.resultChanged.emit()

    @property
    def is_busy(self) -> bool:
        return "fit" in self.jobs.running or self._is_drawing

    @property
    def expects_findings(self) -> bool:
        return self._awaiting_findings is not None or "findings" in self.jobs.running

    @property
    def _is_drawing(self) -> bool:
        return any(isinstance(lane, tuple) and lane[0] == DRAWING for lane in self.jobs.running)

    def _answers(self, result: Result) -> bool:
        return result.dataset is self.project.dataset and result.analysis is self.project.analysis

    def _record(self, title: Message, project: Project) -> None:
        assert self.history is not None
        if project is not self.project:
            self.history.record(title, project)
            self._follow()

    def _edit_in_background(self) -> None:
        (title, change), project = self._waiting_edits[0], self.project

        def finish(outcome: Project | Message) -> None:
            self._waiting_edits.popleft()
            self.problem.emit(outcome) if isinstance(outcome, Message) else self._record(title, outcome)
            if self._waiting_edits:
                self._edit_in_background()

        self.jobs.start("edit", title, lambda _tick: change(project), finish, finish, self._drop_edits)

    def _drop_edits(self) -> None:
        self.jobs.drop("edit")
        self._waiting_edits.clear()

    def _travel(self, step: Callable[[History], None]) -> None:
        assert self.history is not None
        self._drop_edits()
        step(self.history)
        self._follow()

    def _follow(self) -> None:
        """Brings the selection, the result and the figures in line with the project."""
        project, before = self.project, self._seen
        self._seen = project
        self._panels.follow_study(studies.title(project, len(project.earlier)))
        same_table = (
            before is not None
            and before.dataset.source_rows is project.dataset.source_rows
            and len(before.dataset.columns) <= len(project.dataset.columns)
        )
        if not same_table:
            self.selection = np.zeros(len(project.dataset), bool)
            self.result = None
            self._fitted = None
            self.figures = {}
            self._awaiting_findings = None
            self._draw()
        self.projectChanged.emit()
        if not same_table:
            self.figuresChanged.emit()
            self.selectionChanged.emit(None)
        if before is None or before.dataset is not project.dataset or before.analysis is not project.analysis:
            self.refit()
        elif (before.style.flipped, before.style.axis_marks) != (project.style.flipped, project.style.axis_marks):
            self._show(self._fitted, self._interim)
        elif before.style is not project.style or before.name != project.name:
            self._draw()

    def _remember(self, result: Result) -> None:
        self._recent.append(result)
        self._show(result)

    def _fail(self, why: Message) -> None:
        self.failure = why
        self._show(None)

    def _give_up(self) -> None:
        self.cancelled = True
        self._fail(Message("The analysis was cancelled."))

    def _show(self, fitted: Result | None, interim: bool = False) -> None:
        self._fitted, self._interim = fitted, interim
        self.result = fitted and oriented(fitted, self.project.style)
        self.findings, self._awaiting_findings = Findings(), None
        self.jobs.drop("findings")
        self._draw()
        self._awaiting_findings = None if interim else fitted
        self.resultChanged.emit()

    def _found(self, findings: Findings) -> None:
        self.findings = findings
        self.findingsChanged.emit()

    def _draw(self) -> None:
        """Each panel has its own lane, so a slow figure never delays the map."""
        result, style = self.result, self.project.style
        if result is not None:
            self._panels.follow_result(result)
        for slot, key in enumerate(self.shown_figures):
            if result is None:
                self.jobs.drop((DRAWING, slot))
                self._drawn(key, None)
                continue

            def fail(why: Message, key: str = key) -> None:
                self._drawn(key, None)
                self.problem.emit(why)

            if key not in self._panels.usual and self._drawn_from.get(key) is not result:
                self._drawn(key, None)  # it may take a while, and must not pass for the new result's
            self._drawn_from[key] = result
            work = partial(lambda key, _tick: build_figure(key, result, style), key)
            self.jobs.start(
                (DRAWING, slot),
                None if key in self._panels.usual else Message("Drawing…"),
                work,
                partial(self._drawn, key),
                fail,
                cancelled=partial(self.show_figure, slot),
            )

    def _drawn(self, key: str, figure: Figure | None) -> None:
        self.figures = {each: old for each, old in self.figures.items() if each != key and each in self.shown_figures}
        if figure is not None:
            self.figures[key] = figure
        self.figuresChanged.emit()

    def _follow_jobs(self) -> None:
        was_busy, self._was_busy = self._was_busy, self.is_busy
        if self._was_busy or not was_busy:
            return
        if (result := self._awaiting_findings) is not None:  # they come last, to delay no figure
            self._awaiting_findings = None
            self.jobs.start("findings", None, lambda _tick: result.findings, self._found)
        self.settled.emit()
