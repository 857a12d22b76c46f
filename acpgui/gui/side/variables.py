"""The list of columns, where roles are set, with a summary of the current one."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPoint, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QLineEdit, QTableView, QVBoxLayout, QWidget

from acpgui.analysis.views.column_summary import ColumnSummary, summarise
from acpgui.base.messages import tr
from acpgui.data.vocabulary import KIND_TITLES, ROLE_EXPLANATIONS, ROLE_TITLES, Role
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED
from acpgui.gui.commands import menus
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.items import Index, ItemRole
from acpgui.gui.widgets.look import popup_menu, role_colour, theme, tip
from acpgui.project.project import Project
from acpgui.project.search import find_columns


class _Columns(QAbstractTableModel):
    project: Project
    positions: tuple[int, ...] = ()

    def show_columns(self, project: Project, positions: tuple[int, ...]) -> None:
        if positions == self.positions:
            self.project = project
            self.dataChanged.emit(self.index(0, 0), self.index(len(positions) - 1, 1))
        else:
            self.beginResetModel()
            self.project, self.positions = project, positions
            self.endResetModel()

    def rowCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else len(self.positions)

    def columnCount(self, parent: Index = QModelIndex()) -> int:
        return 0 if parent.isValid() else 2

    def data(self, index: Index, role: int = ItemRole.DisplayRole) -> Any:
        position = self.positions[index.row()]
        column, held = self.project.dataset.columns[position], self.project.analysis.roles[position]
        if role == ItemRole.DisplayRole:
            return f"{ROLE_TITLES[held]} ▾" if index.column() else column.title
        if role == ItemRole.ForegroundRole and (index.column() or held is Role.IGNORED):
            return role_colour(held)
        if role == ItemRole.ToolTipRole:
            return (
                tip(ROLE_EXPLANATIONS[held])
                if index.column()
                else tip(column.title, column.label, KIND_TITLES[column.kind])
            )
        return None


class _List(QTableView):
    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a role opens the menu, for all the selected columns if it is one of them."""
        index = self.indexAt(event.position().toPoint())
        on_role = index.column() == 1 and event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
        if not on_role:
            super().mousePressEvent(event)
            return
        if not self.selectionModel().isSelected(index):
            self.setCurrentIndex(index)
        self.customContextMenuRequested.emit(self.visualRect(index).bottomLeft())


class SummaryCard(QWidget):
    summary: ColumnSummary | None = None

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(4 * self.fontMetrics().height() + 20)

    def show_summary(self, summary: ColumnSummary | None) -> None:
        self.summary = summary
        self.setAccessibleDescription(" ".join(map(str, summary.lines)) if summary else "")
        self.setToolTip(tip(summary.name, *summary.lines) if summary else "")
        self.update()

    def paintEvent(self, _event: QPaintEvent) -> None:
        if self.summary is None:
            return
        metrics, colours, counts = self.fontMetrics(), theme(), self.summary.counts
        chart = QRectF(self.width() - 92, 2, 90, metrics.height() + 12)
        with QPainter(self) as painter:
            for at, count in enumerate(counts):
                width, height = chart.width() / len(counts), chart.height() * count / max(counts.max(), 1)
                bar = QRectF(chart.left() + at * width, chart.bottom() - height, max(width - 1, 1), height)
                painter.fillRect(bar, colours.colour(palettes.MAIN))
            for line, text in enumerate((self.summary.name, *self.summary.lines)):
                room = self.width() - (4 if line else 98)
                painter.setPen(colours.colour(MUTED if line else INK))
                painter.drawText(
                    2,
                    16 + line * metrics.height() + metrics.ascent(),
                    metrics.elidedText(str(text), Qt.TextElideMode.ElideRight, room),
                )


class VariablesPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._model = session, _Columns(self)
        self._summarised: object = None
        self.search = QLineEdit(placeholderText=tr("Find a variable"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find a variable"))
        self.list, self.card = _List(), SummaryCard()
        self.list.setAccessibleName(tr("Variables"))
        self.list.setModel(self._model)
        self.list.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setShowGrid(False)
        self.list.setWordWrap(False)
        self.list.setTabKeyNavigation(False)
        self.list.verticalHeader().hide()
        self.list.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        self.list.horizontalHeader().hide()
        self.list.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(
            1, 10 + max(self.fontMetrics().horizontalAdvance(f"{title} ▾") for title in ROLE_TITLES.values())
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(4)
        for widget in (self.search, self.list, self.card):
            column.addWidget(widget)
        self.search.textChanged.connect(self._refresh)
        self.list.customContextMenuRequested.connect(self._show_menu)
        self.list.activated.connect(lambda index: self._show_menu(self.list.visualRect(index).bottomLeft()))
        self.list.selectionModel().currentRowChanged.connect(self._moved)
        session.projectChanged.connect(self._refresh)
        session.columnWanted.connect(self._reveal)
        session.started.connect(self.search.clear)
        session.started.connect(self.list.scrollToTop)

    def selected_columns(self) -> list[int]:
        selection = self.list.selectionModel().selection()
        areas = (selection.at(at) for at in range(selection.count()))
        return sorted({self._model.positions[line] for area in areas for line in range(area.top(), area.bottom() + 1)})

    def _refresh(self) -> None:
        project, text = self._session.project, self.search.text()
        self._model.show_columns(
            project, tuple(find_columns(project, text) if text else range(len(project.dataset.columns)))
        )
        self._summarise()

    def _moved(self, index: QModelIndex) -> None:
        self._summarise()
        if index.isValid():
            self._session.columnWanted.emit(self._model.positions[index.row()])

    def _reveal(self, position: int) -> None:
        if (
            position in self._model.positions
            and (line := self._model.positions.index(position)) != self.list.currentIndex().row()
        ):
            self.list.setCurrentIndex(self._model.index(line, 0))

    def _summarise(self) -> None:
        project, line = self._session.project, self.list.currentIndex().row()
        position = self._model.positions[line] if line >= 0 else next(iter(project.analysis.columns(Role.ACTIVE)), 0)
        if (column := project.dataset.columns[position]) is not self._summarised:
            self._summarised = column
            self._session.jobs.start("summary", None, lambda _tick: summarise(column), self.card.show_summary)

    def _show_menu(self, where: QPoint) -> None:
        if positions := self.selected_columns():
            menu = popup_menu(self)
            menus.add_column_entries(menu, self._session, positions)
            menu.popup(self.list.viewport().mapToGlobal(where))
