"""Keeps only the rows of some categories active."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QListWidget, QListWidgetItem, QPushButton, QWidget

from acpgui.base.messages import Message, tr
from acpgui.data.vocabulary import ROW_ROLE_TITLES, Kind, RowRole
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.session.document import Document
from acpgui.gui.widgets.look import combo_box, fill_combo_box
from acpgui.project import edits

_CODE = Qt.ItemDataRole.UserRole


def categories(document: Document) -> list[tuple[int, str]]:
    return [
        (at, column.name)
        for at, column in enumerate(document.project.dataset.columns)
        if column.kind is Kind.CATEGORICAL
    ]


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent, tr("Filter rows by category"))
        self._document = document
        self.column = combo_box(tr("Variable"), 24)
        self.levels = QListWidget()
        self.levels.setAccessibleName(tr("Keep active"))
        self.others = combo_box(tr("The other rows become"))
        fill_combo_box(self.column, categories(document), categories(document)[0][0])
        roles = [(int(role), ROW_ROLE_TITLES[role]) for role in (RowRole.EXCLUDED, RowRole.SUPPLEMENTARY)]
        fill_combo_box(self.others, roles, RowRole.EXCLUDED)
        shortcuts = QHBoxLayout()
        for title, state in ((tr("Tick all"), Qt.CheckState.Checked), (tr("Untick all"), Qt.CheckState.Unchecked)):
            button = QPushButton(title, autoDefault=False)
            button.clicked.connect(partial(self._check_all, state))
            shortcuts.addWidget(button)
        form = QFormLayout(self)
        form.addRow(tr("Variable"), self.column)
        form.addRow(tr("Keep active"), self.levels)
        form.addRow("", shortcuts)
        form.addRow(tr("The other rows become"), self.others)
        form.addRow(self.buttons)
        self.column.currentIndexChanged.connect(self._list_levels)
        self._list_levels()

    def _items(self) -> list[QListWidgetItem]:
        return [self.levels.item(row) for row in range(self.levels.count())]

    def _check_all(self, state: Qt.CheckState, _checked: bool = False) -> None:
        for item in self._items():
            item.setCheckState(state)

    def _list_levels(self) -> None:
        project = self._document.project
        column = project.dataset.columns[self.column.currentData()]
        counts = np.bincount(column.values + 1)
        active = np.bincount(column.values + 1, project.analysis.row_roles == RowRole.ACTIVE)
        self.levels.clear()
        for slot in np.flatnonzero(counts).tolist():
            level = column.levels[slot - 1] if slot else tr("(missing)")
            item = QListWidgetItem(f"{level}  ({counts[slot]})", self.levels)
            item.setData(_CODE, slot - 1)
            item.setCheckState(Qt.CheckState.Checked if active[slot] else Qt.CheckState.Unchecked)

    def accept(self) -> None:
        kept = [item.data(_CODE) for item in self._items() if item.checkState() == Qt.CheckState.Checked]
        others = RowRole(self.others.currentData())
        self._document.edit(
            Message("Filter rows"),
            partial(edits.filter_rows, column=self.column.currentData(), kept_codes=kept, others=others),
        )
        super().accept()
