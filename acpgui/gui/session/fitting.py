"""The result of the project on show, computed off the UI thread."""

import threading
from collections import deque
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from acpgui import methods
from acpgui.analysis.axis_names import named, oriented
from acpgui.analysis.method import Learned
from acpgui.analysis.result import Findings, Result
from acpgui.base.messages import Message
from acpgui.gui.session.editor import Editor
from acpgui.gui.session.jobs import Job, Jobs

FIT_LANE = "fit"
_FINDINGS_LANE = "findings"
_REMEMBERED_RESULTS = 3


class Fitting(QObject):
    changed = Signal()
    findingsChanged = Signal()
    replaced = Signal()  # comes before `changed`, when there is something else to draw

    def __init__(self, jobs: Jobs, editor: Editor, is_drawing: Callable[[], bool]) -> None:
        super().__init__(jobs)
        self._jobs, self._editor, self._is_drawing = jobs, editor, is_drawing
        self.result: Result | None = None  # stays while the next one is computed
        self.findings = Findings()
        self.failure: Message | None = None
        self.cancelled = False
        self.learned: dict[str, Learned] = {}
        self._fitted: Result | None = None  # before any axis is flipped
        self._interim = False  # the result is a glimpse of a training
        self._recent: deque[Result] = deque(maxlen=_REMEMBERED_RESULTS)
        self._awaiting_findings: Result | None = None
        self._named: Result | None = None
        self._named_from: tuple[object, object] = None, None

    @property
    def is_current(self) -> bool:
        """Whether there is a result, and it answers the project as it now stands."""
        return self.result is not None and self._answers(self.result) and not self._interim

    @property
    def expects_findings(self) -> bool:
        return self._awaiting_findings is not None or not {FIT_LANE, _FINDINGS_LANE}.isdisjoint(self._jobs.running)

    @property
    def named_result(self) -> Result | None:
        """With the user's names for the axes in its tables."""
        if self.result is None:
            return None
        style = self._editor.project.style
        if self._named_from[0] is not self.result or self._named_from[1] is not style.axis_names:
            self._named_from, self._named = (self.result, style.axis_names), named(self.result, style)
        return self._named

    def start(self, learned: dict[str, Learned]) -> None:
        """For another project."""
        self.learned = learned
        self._recent.clear()

    def clear(self) -> None:
        """The result is of other rows or columns than the table now has, so it cannot stay in the meantime."""
        self.result = self._fitted = self._awaiting_findings = self._named = None
        self._named_from = None, None
        self.replaced.emit()

    def refit(self) -> None:
        self.failure, self.cancelled = None, False
        known = next(filter(self._answers, self._recent), None)
        if known is not None:
            self._show(known)
            self._jobs.drop(FIT_LANE)
            return
        project, stop = self._editor.project, threading.Event()

        def glimpse(result: Result, job: Job) -> None:
            job.title, job.finish = Message("Training…"), stop.set
            if not self._is_drawing():  # a map that is always replaced would never appear
                self._show(result, interim=True)

        work = partial(
            methods.run,
            project.dataset,
            project.analysis,
            learned=self.learned,
            show=lambda result: self._jobs.relay(partial(glimpse, result)),
            stopped=stop.is_set,
        )
        self._jobs.start(
            FIT_LANE, Message("Computing…"), work, self._remember, failed=self._fail, cancelled=self._give_up
        )
        self.changed.emit()

    def reorient(self) -> None:
        self._show(self._fitted, self._interim)

    def find_the_rest(self) -> None:
        """The findings come once the figures are drawn, so as to delay none."""
        if (result := self._awaiting_findings) is not None:
            self._awaiting_findings = None
            self._jobs.start(_FINDINGS_LANE, None, lambda _tick: result.findings, self._found)

    def _answers(self, result: Result) -> bool:
        project = self._editor.project
        return result.dataset is project.dataset and result.analysis is project.analysis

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
        self.result = fitted and oriented(fitted, self._editor.project.style)
        self.findings, self._awaiting_findings = Findings(), None
        self._jobs.drop(_FINDINGS_LANE)
        self.replaced.emit()
        self._awaiting_findings = None if interim else fitted
        self.changed.emit()

    def _found(self, findings: Findings) -> None:
        self.findings = findings
        self.findingsChanged.emit()
