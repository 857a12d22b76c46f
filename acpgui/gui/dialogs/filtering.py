"""Keeps only the rows of some categories active."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QFormLayout, QWidget

from acpgui.base.messages import Message, tr
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import ROW_ROLE_TITLES, Kind, RowRole
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.check_list import CheckList
from acpgui.gui.widgets.look import combo_box, fill_combo_box
from acpgui.project import edits


def categories(session: Session) -> list[tuple[ColumnId, str]]:
    return [(column.id, column.name) for column in session.project.dataset.columns if column.kind is Kind.CATEGORICAL]


class FilterDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, tr("Filter rows by category"))
        self._session = session
        self.column, self.others = combo_box(tr("Variable"), 24), combo_box(tr("The other rows become"))
        self.levels = CheckList(tr("Keep active"))
        offered = dict(categories(session))
        # It opens on the filter in force, if there is one.
        current = next((each for each in session.project.choices.filters if each.column in offered), None)
        fill_combo_box(self.column, offered.items(), current.column if current else next(iter(offered)))
        roles = [(int(role), ROW_ROLE_TITLES[role]) for role in (RowRole.EXCLUDED, RowRole.SUPPLEMENTARY)]
        fill_combo_box(self.others, roles, current.others if current else RowRole.EXCLUDED)

        form = QFormLayout(self)
        form.addRow(tr("Variable"), self.column)
        form.addRow(tr("Keep active"), self.levels)
        form.addRow(tr("The other rows become"), self.others)
        form.addRow(self.buttons)
        self.column.currentIndexChanged.connect(self._list_levels)
        self.levels.changed.connect(lambda: self.ok.setEnabled(bool(self.levels.ticked)))
        self._list_levels()

    def _list_levels(self) -> None:
        project = self._session.project
        levels, codes = project.dataset.column(self.column.currentData()).level_codes()
        counts = np.bincount(codes)
        active = np.bincount(codes, project.analysis.row_roles == RowRole.ACTIVE)
        met = np.flatnonzero(counts).tolist()
        entries = {levels[code]: f"{levels[code] or tr('(missing)')}  ({counts[code]})" for code in met}
        self.levels.show_entries(entries, (levels[code] for code in met if active[code]))
        self.ok.setEnabled(bool(self.levels.ticked))

    def accept(self) -> None:
        column, others = self.column.currentData(), RowRole(self.others.currentData())
        change = partial(edits.filter_rows, column=column, kept=frozenset(self.levels.ticked), others=others)
        self._session.editor.edit(Message("Filter rows"), change, Effort.BY_ROW)
        super().accept()
