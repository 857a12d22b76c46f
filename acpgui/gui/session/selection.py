"""The selected rows, which every table and map shares."""

import numpy as np
from PySide6.QtCore import QObject, Signal

from acpgui.gui.session.editor import Editor
from acpgui.stats.arrays import Integers, Mask


class RowSelection(QObject):
    changed = Signal(object)  # the widget that made the selection

    def __init__(self, editor: Editor) -> None:
        super().__init__(editor)
        self._editor = editor
        self.rows: Mask = np.zeros(0, dtype=bool)

    @property
    def ids(self) -> Integers:
        return self._editor.project.dataset.row_ids[self.rows]

    def select(self, rows: Mask, origin: object = None) -> None:
        self.rows = rows
        self.changed.emit(origin)

    def clear(self) -> None:
        self.select(np.zeros_like(self.rows))
