"""A list in which any number of entries are ticked. It stays quick with thousands."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QListView, QPushButton, QVBoxLayout, QWidget

from acpgui.base.messages import Text, tr
from acpgui.gui.widgets.items import Index, ItemRole


class _Entries(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.entries: list[tuple[Any, Text]] = []
        self.ticked: set[Any] = set()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.entries)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        value, text = self.entries[index.row()]
        if role == ItemRole.CheckStateRole:
            return Qt.CheckState.Checked if value in self.ticked else Qt.CheckState.Unchecked
        return str(text) if role == ItemRole.DisplayRole else None

    def setData(self, index: Index, state: Any, _role: int = ItemRole.CheckStateRole) -> bool:
        value = self.entries[index.row()][0]
        self.ticked.add(value) if Qt.CheckState(state) is Qt.CheckState.Checked else self.ticked.discard(value)
        self.dataChanged.emit(index, index)
        return True


class CheckList(QWidget):
    changed = Signal()  # by the user

    def __init__(self, name: Text) -> None:
        super().__init__()
        self._model, self.view = _Entries(self), QListView(uniformItemSizes=True)
        self.view.setAccessibleName(str(name))
        self.view.setModel(self._model)
        self.setFocusProxy(self.view)
        column, buttons = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(0, 0, 0, 0)
        for title, on in ((tr("Tick all"), True), (tr("Untick all"), False)):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(partial(self._tick_all, on))
            buttons.addWidget(button)
        column.addWidget(self.view)
        column.addLayout(buttons)
        self._model.dataChanged.connect(lambda: self.changed.emit())

    @property
    def ticked(self) -> tuple[Any, ...]:
        return tuple(value for value, _ in self._model.entries if value in self._model.ticked)

    def show_entries(self, entries: Mapping[Any, Text], ticked: Iterable[Any]) -> None:
        self._model.ticked = set(ticked)
        if list(entries.items()) != self._model.entries:
            self._model.beginResetModel()
            self._model.entries = list(entries.items())
            self._model.endResetModel()
        self.view.viewport().update()

    def _tick_all(self, on: bool, _checked: bool = False) -> None:
        self._model.ticked = {value for value, _ in self._model.entries} if on else set()
        self.view.viewport().update()
        self.changed.emit()
