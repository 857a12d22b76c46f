"""A virtual, sortable table whose lines may stand for rows of the data, and then share the selection."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QItemSelectionModel, QModelIndex, Qt
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from acpgui.base.messages import Message
from acpgui.base.progress import Tick
from acpgui.base.text import natural_key
from acpgui.figures import palettes
from acpgui.gui.commands.clipboard import copy_lines
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.items import Index, ItemRole
from acpgui.gui.widgets.look import theme
from acpgui.stats.arrays import Floats, Integers
from acpgui.writing.records import Cell

NUMBER_ALIGNMENT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
FITTED_COLUMNS = 80
_FITTED_ROWS = 30
_WIDEST = 220


def text_ranks(texts: list[str]) -> Floats:
    """Each text's place in natural order."""
    if len(texts) > 20_000:  # numpy sorts without holding up the window
        order = np.argsort(np.array([text[:40].casefold() for text in texts]), kind="stable")
    else:
        order = np.array(sorted(range(len(texts)), key=lambda at: natural_key(texts[at])), dtype=np.intp)
    return np.argsort(order).astype(float)


class LinkedModel(QAbstractTableModel):
    """A subclass describes its records; `order` says which record each line shows."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session = session
        self.order: Integers = np.arange(0)
        self.rows: Integers | None = None  # the dataset's row of each record
        self.width = 0

    def reset(self, count: int, width: int, rows: Integers | None) -> None:
        self.beginResetModel()
        self.order, self.width, self.rows = np.arange(count), width, rows
        self.endResetModel()

    def reorder(self, order: Integers) -> None:
        self.order = order
        self.repaint()

    def repaint(self) -> None:
        self.dataChanged.emit(self.index(0, 0), self.index(len(self.order) - 1, self.width - 1))

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else self.width

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        record = int(self.order[index.row()])
        shown = self.describe(record, index.column(), role)
        if shown is None and role == ItemRole.BackgroundRole and self.rows is not None:
            selection, row = self.session.selection.rows, self.rows[record]
            return theme().colour(palettes.MAIN, 0.22) if row < len(selection) and selection[row] else None
        return shown

    def describe(self, record: int, column: int, role: int) -> Any:
        raise NotImplementedError

    def heading(self, column: int) -> str:
        raise NotImplementedError

    def cells(self) -> Callable[[Integers, int], list[Cell]]:
        """Gives a column's cells for some records, from any thread, as the table is now."""
        raise NotImplementedError

    def sort_keys(self, column: int) -> Callable[[], Floats]:
        """Gives a number for each record, NaN for a gap, from any thread."""
        raise NotImplementedError


class LinkedTable(QTableView):
    def __init__(self, model: LinkedModel, header: QHeaderView | None = None) -> None:
        super().__init__()
        self.linked, self.session = model, model.session
        self._sorting: tuple[int, bool] | None = None  # the column, and whether it descends
        self._quiet = False
        if header is not None:
            self.setHorizontalHeader(header)
        self.setModel(model)
        for side in (self.horizontalHeader(), self.verticalHeader()):
            # Left with the table's own selection, a header visits every selected cell whenever it is painted.
            side.setSelectionModel(QItemSelectionModel(model, side))
            side.setHighlightSections(False)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setSortIndicatorShown(True)
        self.horizontalHeader().sectionPressed.disconnect()
        self.horizontalHeader().sectionEntered.disconnect()
        self.horizontalHeader().sectionClicked.connect(self._cycle_sorting)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setFrameShape(QTableView.Shape.NoFrame)
        self.selectionModel().selectionChanged.connect(self._share_selection)
        self.session.selection.changed.connect(self._follow_selection)
        model.modelReset.connect(self._start_over)

    def copy(self) -> None:
        """The selected cells; or the highlighted rows, or the whole table, under their headings."""
        model, (lines, columns) = self.linked, self._selected()
        if not lines.size:
            highlighted = self._highlighted()
            lines, columns = highlighted if highlighted.size else np.arange(len(model.order)), np.arange(model.width)
        headings: list[Cell] = [model.heading(column) for column in columns] if len(columns) == model.width else []
        records, cells = model.order[lines], model.cells()

        def table() -> Iterator[list[Cell]]:
            if headings:
                yield headings
            yield from map(list, zip(*(cells(records, column) for column in columns.tolist()), strict=True))

        copy_lines(self.session, table, len(lines), len(columns))

    def sort_by(self, sorting: tuple[int, bool] | None) -> None:
        self._sorting = sorting
        self._show_sorting()
        if sorting is None:
            self.session.jobs.drop(self)
            self._reorder(np.arange(len(self.linked.order)))
            return
        keys, descending = self.linked.sort_keys(sorting[0]), sorting[1]

        def work(_tick: Tick) -> Integers:
            return np.argsort(-keys() if descending else keys(), kind="stable")

        self.session.jobs.start(self, Message("Sorting…"), work, self._reorder, cancelled=lambda: self.sort_by(None))

    def sort_again(self) -> None:
        if self._sorting is not None:
            self.sort_by(self._sorting)

    def _cycle_sorting(self, column: int) -> None:
        self.sort_by(None if self._sorting == (column, True) else (column, self._sorting == (column, False)))

    def _show_sorting(self) -> None:
        column, descending = self._sorting or (-1, False)
        self.horizontalHeader().setSortIndicator(
            column, Qt.SortOrder.DescendingOrder if descending else Qt.SortOrder.AscendingOrder
        )

    def _reorder(self, order: Integers) -> None:
        self._forget_cells()
        self.linked.reorder(order)
        self.verticalHeader().viewport().update()

    def _start_over(self) -> None:
        self.session.jobs.drop(self)
        self._sorting = None
        self._show_sorting()
        self.fit_columns()

    def fit_columns(self, widen_only: bool = False) -> None:
        model, width = self.linked, self.fontMetrics().horizontalAdvance
        for column in range(min(model.width, FITTED_COLUMNS)):
            records = range(min(len(model.order), _FITTED_ROWS))
            widest = max((width(model.describe(at, column, ItemRole.DisplayRole) or "") for at in records), default=0)
            needed = min(_WIDEST, max(width(model.heading(column)) + 26, widest + 14, 56))
            self.setColumnWidth(column, max(needed, self.columnWidth(column) * widen_only))

    def _selected(self) -> tuple[Integers, Integers]:
        """The lines and the columns that hold a selected cell."""
        lines, columns = np.zeros(len(self.linked.order), dtype=bool), np.zeros(self.linked.width, dtype=bool)
        selection = self.selectionModel().selection()
        for area in (selection.at(at) for at in range(selection.count())):
            lines[area.top() : area.bottom() + 1] = columns[area.left() : area.right() + 1] = True
        return np.flatnonzero(lines), np.flatnonzero(columns)

    def _highlighted(self) -> Integers:
        rows, selection = self.linked.rows, self.session.selection.rows
        if rows is None or not rows.size or rows[-1] >= len(selection):
            return np.arange(0)
        return np.flatnonzero(selection[rows[self.linked.order]])

    def _share_selection(self) -> None:
        if self.linked.rows is not None and not self._quiet:
            picked = np.zeros_like(self.session.selection.rows)
            picked[self.linked.rows[self.linked.order[self._selected()[0]]]] = True
            self.session.selection.select(picked, self)

    def _follow_selection(self, origin: object) -> None:
        if origin is not self and self.linked.rows is not None:
            self._forget_cells()
            if (lines := self._highlighted()).size:
                self.scrollTo(self.linked.index(int(lines[0]), max(self.columnAt(self.viewport().width() // 2), 0)))
        self.viewport().update()

    def _forget_cells(self) -> None:
        self._quiet = True
        self.clearSelection()
        self._quiet = False
