"""Which figure each panel shows, for each analysis. Choosing one is no edit."""

from collections.abc import Mapping, Sequence

from acpgui.analysis.result import Result
from acpgui.analysis.views.catalogue import MAIN_FIGURES, available_figures, usual_figures


class PanelChoices:
    def __init__(self, saved: Mapping[str, Sequence[str]] | None = None) -> None:
        """By the analysis's title. An empty key leaves a panel to the method's usual figure."""
        self.by_study = {title: tuple(keys) for title, keys in (saved or {}).items() if len(keys) == len(MAIN_FIGURES)}
        self._current, self._study = ("",) * len(MAIN_FIGURES), ""
        self.usual: Sequence[str] = MAIN_FIGURES
        self.shown: Sequence[str] = MAIN_FIGURES

    def follow_study(self, title: str) -> None:
        """A new or renamed analysis goes on with the figures on show."""
        self._study, self._current = title, self.by_study.setdefault(title, self._current)

    def follow_result(self, result: Result) -> None:
        """A figure that this result lacks gives way to the panel's usual one."""
        keys, self.usual = available_figures(result), usual_figures(result)
        self.shown = [key if key in keys else usual for key, usual in zip(self._current, self.usual, strict=True)]

    def choose(self, slot: int, key: str) -> None:
        chosen = "" if key == self.usual[slot] else key
        self._current = self.by_study[self._study] = (*self._current[:slot], chosen, *self._current[slot + 1 :])
