"""The figures in the panels: which one each shows, for each analysis, and the building of them."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal

from acpgui.analysis.result import Result
from acpgui.analysis.views.catalogue import MAIN_FIGURES, available_figures, build_figure, usual_figures
from acpgui.base.messages import Message
from acpgui.figures.figure import Figure
from acpgui.gui.session.editor import Editor
from acpgui.gui.session.fitting import Fitting
from acpgui.gui.session.jobs import Jobs

DRAWING = "drawing"  # what the lanes of figures start with
_USUAL = ("",) * len(MAIN_FIGURES)


def is_drawing(jobs: Jobs) -> bool:
    return any(isinstance(lane, tuple) and lane[0] == DRAWING for lane in jobs.running)


class Figures(QObject):
    """Choosing a figure is no edit."""

    changed = Signal()

    def __init__(self, jobs: Jobs, editor: Editor, fitting: Fitting) -> None:
        super().__init__(jobs)
        self._jobs, self._editor, self._fitting = jobs, editor, fitting
        self.chosen: dict[int, Sequence[str]] = {}  # by study. An empty key leaves a panel to its usual figure
        self.shown: Sequence[str] = MAIN_FIGURES
        self.drawn: dict[str, Figure] = {}
        self._usual: Sequence[str] = MAIN_FIGURES
        self._current: Sequence[str] = _USUAL
        self._sources: dict[str, Result] = {}
        fitting.replaced.connect(self.draw)

    def start(self, chosen: Mapping[int, Sequence[str]]) -> None:
        """For another project."""
        self.chosen = {study: keys for study, keys in chosen.items() if len(keys) == len(MAIN_FIGURES)}
        self._current = _USUAL

    def follow_study(self) -> None:
        """A new analysis goes on with the figures on show."""
        self._current = self.chosen.setdefault(self._editor.project.study.id, self._current)

    def source_of(self, key: str) -> Result | None:
        """The result that a figure on show was drawn from, which may be the one before the latest."""
        return self._sources.get(key)

    def show(self, slot: int, key: str = "") -> None:
        """By default, the method's usual one."""
        keys = list(self._current)
        keys[slot] = "" if key == self._usual[slot] else key
        self._current = self.chosen[self._editor.project.study.id] = tuple(keys)
        self.draw()

    def draw(self) -> None:
        result = self._fitting.result
        if result is None:
            self.drawn, self._sources = {}, {}
            for slot in range(len(self.shown)):
                self._jobs.drop((DRAWING, slot))
            self.changed.emit()
            return
        # A figure that this result lacks gives way to the panel's usual one.
        available, self._usual = available_figures(result), usual_figures(result)
        self.shown = [key if key in available else usual for key, usual in zip(self._current, self._usual, strict=True)]
        for slot, key in enumerate(self.shown):
            self._build(slot, key, result)

    def _build(self, slot: int, key: str, result: Result) -> None:
        """Each panel has its own lane, so a slow figure never delays the map."""
        style, is_usual = self._editor.project.style, key in self._usual
        if not is_usual and self.source_of(key) is not result:
            self._keep(key, result, None)  # it may take a while, and must not pass for the new result's

        def fail(why: Message) -> None:
            self._keep(key, result, None)
            self._jobs.problem.emit(why)

        self._jobs.start(
            (DRAWING, slot),
            None if is_usual else Message("Drawing…"),
            lambda _tick: build_figure(key, result, style),
            partial(self._keep, key, result),
            failed=fail,
            cancelled=partial(self.show, slot),
        )

    def _keep(self, key: str, result: Result, figure: Figure | None) -> None:
        self.drawn = {each: old for each, old in self.drawn.items() if each != key and each in self.shown}
        self._sources = {each: self._sources[each] for each in self.drawn}
        if figure is not None:
            self.drawn[key], self._sources[key] = figure, result
        self.changed.emit()
