"""The result tables."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QContextMenuEvent

from acpgui.analysis.result import Table
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick
from acpgui.figures.figure import MUTED
from acpgui.gui.commands import menus
from acpgui.gui.session.session import TABLE_LANE, Session
from acpgui.gui.tables.linked import NUMBER_ALIGNMENT, LinkedModel, LinkedTable, text_ranks
from acpgui.gui.widgets.items import ItemRole
from acpgui.gui.widgets.look import add_entry, popup_menu, theme, tip
from acpgui.stats.arrays import Floats, Integers
from acpgui.writing.records import Cell

_MOST_CELLS = 25_000_000


class ResultModel(LinkedModel):
    """Column 0 holds the names."""

    table: Table | None = None

    def show_table(self, table: Table | None) -> bool:
        """Returns whether it took the place of one with the same shape, whose sorting then still makes sense."""
        before, self.table = self.table, table
        if table is None:
            self.reset(0, 0, None)
        elif before is None or before.title is not table.title or before.values.shape != table.values.shape:
            self.reset(len(table.index), 1 + len(table.columns), table.rows)
        else:
            self.rows = table.rows
            self.repaint()
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, self.width - 1)
            return True
        return False

    def describe(self, record: int, column: int, role: int) -> Any:
        if self.table is not None and role == ItemRole.ForegroundRole and column and self.table.faint:
            small = abs(self.table.values[record, column - 1]) < self.table.faint[column - 1]
            return theme().colour(MUTED, 0.7) if small else None
        if self.table is None or role not in (ItemRole.DisplayRole, ItemRole.TextAlignmentRole):
            return None
        if not column:
            return self.table.index[record] if role == ItemRole.DisplayRole else None
        if role == ItemRole.TextAlignmentRole:
            return NUMBER_ALIGNMENT
        return self.table.text(record, column - 1)

    def heading(self, column: int) -> str:
        return "" if self.table is None else str(self.table.columns[column - 1] if column else self.table.index_title)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if self.table is None or orientation != Qt.Orientation.Horizontal or section >= self.width:
            return None
        if role == ItemRole.ToolTipRole:
            return tip(self.table.explanation)
        return self.heading(section) if role == ItemRole.DisplayRole else None

    def cells(self) -> Callable[[Integers, int], list[Cell]]:
        table = self.table

        def cells(records: Integers, column: int) -> list[Cell]:
            assert table is not None
            if not column:
                return [table.index[record] for record in records.tolist()]
            return [None if math.isnan(value) else value for value in table.values[records, column - 1].tolist()]

        return cells

    def sort_keys(self, column: int) -> Callable[[], Floats]:
        table = self.table
        assert table is not None
        return lambda: table.values[:, column - 1] if column else text_ranks(list(table.index))


class ResultTable(LinkedTable):
    def __init__(self, session: Session) -> None:
        self._model = ResultModel(session)
        super().__init__(self._model)
        self.setAccessibleName(tr("Results"))
        self.verticalHeader().hide()

    def show_table(self, table: Table | None) -> None:
        """A table is computed, off the UI thread, only now that it is asked for."""
        if table is None:
            self.session.jobs.drop(TABLE_LANE)
            self._model.show_table(None)
            return

        def compute(_tick: Tick) -> Table:
            if not table.exported and len(table.index) * len(table.columns) > _MOST_CELLS:
                raise InputError(
                    Message("This table would have over {limit:,} cells, and is not shown.", limit=_MOST_CELLS)
                )
            return table.computed()

        def fail(why: Message) -> None:
            self.show_table(None)
            self.session.problem.emit(why)

        if table is not self._model.table:
            self.session.jobs.start(
                TABLE_LANE, Message("Computing…"), compute, self._computed, fail, lambda: self.show_table(None)
            )
        else:
            self.session.jobs.drop(TABLE_LANE)

    def _computed(self, table: Table) -> None:
        if self._model.show_table(table):
            self.fit_columns(widen_only=True)  # the axes may have been named
            self.sort_again()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = popup_menu(self)
        add_entry(menu, tr("Copy"), partial(self.session.settle, self.copy, with_result=True))
        if self._model.rows is not None and self.session.selection.rows.any():
            menu.addSeparator()
            menus.add_row_entries(menu, self.session)
        menu.popup(event.globalPos())
