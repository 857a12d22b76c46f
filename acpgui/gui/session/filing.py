"""Whether the work on show is saved, and where."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from acpgui.gui.session.editor import Editor
from acpgui.gui.session.figures import Figures
from acpgui.gui.session.fitting import Fitting
from acpgui.project.home import Home
from acpgui.project.saved import Saved


class Filing(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, fitting: Fitting, figures: Figures) -> None:
        super().__init__(editor)
        self._editor, self._fitting, self._figures = editor, fitting, figures
        self.home: Home | None = None
        editor.queued.connect(self.changed)

    @property
    def is_modified(self) -> bool:
        if self.home is None:
            return False
        return self._editor.is_behind or not self.home.holds(self._editor.project, self._fitting.learned)

    @property
    def path(self) -> Path | None:
        """Of the project file."""
        return self.home.path_for(self._editor.project) if self.home else None

    @property
    def is_outdated(self) -> bool:
        """Whether something else has written to the project file."""
        return self.home is not None and self.home.was_changed

    @property
    def title(self) -> str:
        return self.path.name if self.path else self._editor.project.dataset.source.name

    def snapshot(self) -> Saved:
        return Saved(self._editor.project, dict(self._fitting.learned), dict(self._figures.chosen))

    def automatic_copy(self) -> Saved:
        return replace(self.snapshot(), home=self.path, home_stamp=self.home.stamp if self.home else None)

    def mark_saved(self, saved: Saved, path: Path | None) -> None:
        self.home = Home.at(path, saved)
        self.changed.emit()
