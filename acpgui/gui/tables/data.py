"""The data table: editable cells, under a header that shows and changes each column's role."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelectionRange, QMimeData, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QContextMenuEvent, QFont, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractItemDelegate, QHeaderView, QStyle, QStyleOptionHeader, QWidget

from acpgui.base.messages import Message, number, tr
from acpgui.data.ids import RowOrigin
from acpgui.data.vocabulary import (
    KIND_TITLES,
    ROLE_EXPLANATIONS,
    ROLE_TITLES,
    ROW_ROLE_TITLES,
    Kind,
    Role,
    RowRole,
    Transform,
)
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED
from acpgui.gui.commands import menus
from acpgui.gui.commands.clipboard import clipping_in, system_decimal_mark
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.tables.linked import FITTED_COLUMNS, NUMBER_ALIGNMENT, LinkedModel, LinkedTable, text_ranks
from acpgui.gui.widgets.items import Index, ItemRole
from acpgui.gui.widgets.look import popup_menu, role_colour, shortened, theme, tip
from acpgui.project import table_edits
from acpgui.project.project import Project
from acpgui.stats.arrays import Floats, Integers
from acpgui.writing.records import Cell, data_cells

_HORIZONTAL = Qt.Orientation.Horizontal
_LONGEST_NAME = 16


class DataModel(LinkedModel):
    project: Project
    label: int | None = None
    names_rows = False  # in the header, while the column of names is out of view

    def follow_project(self) -> None:
        before, self.project = getattr(self, "project", None), self.session.project
        dataset, self.label = self.project.dataset, next(iter(self.project.analysis.columns(Role.LABEL)), None)
        if before is None or not dataset.keeps_places_of(before.dataset) or self.width != len(dataset.columns):
            self.reset(len(dataset), len(dataset.columns), np.arange(len(dataset)))
        elif before.dataset is not dataset or before.analysis is not self.project.analysis:
            self.repaint()
            self.headerDataChanged.emit(_HORIZONTAL, 0, self.width - 1)

    def describe(self, record: int, position: int, role: int) -> Any:
        column, analysis = self.project.dataset.columns[position], self.project.analysis
        if (
            column.kind is Kind.NUMERIC
            and np.isnan(column.numbers[record])
            and (shown := self._gap(record, position, role))
        ):
            return shown
        if role == ItemRole.DisplayRole:
            return column.shown(record)
        if role == ItemRole.EditRole:
            return column.shown(record, 15)
        if role == ItemRole.TextAlignmentRole:
            return NUMBER_ALIGNMENT if column.kind is Kind.NUMERIC else None
        row_role = analysis.row_roles[record]
        if role == ItemRole.ForegroundRole:
            if row_role == RowRole.EXCLUDED or analysis.roles[position] is Role.IGNORED:
                return theme().colour(MUTED)
            return role_colour(Role.SUPPLEMENTARY) if row_role == RowRole.SUPPLEMENTARY else None
        if role == ItemRole.FontRole and row_role != RowRole.ACTIVE:
            font = QFont()
            font.setItalic(bool(row_role == RowRole.SUPPLEMENTARY))
            font.setStrikeOut(bool(row_role == RowRole.EXCLUDED))
            return font
        return None

    def _gap(self, row: int, position: int, role: int) -> Any:
        """A missing cell is tinted, and shows in brackets the value that the analysis gave it."""
        column, result = self.project.dataset.columns[position], self.session.result
        filled = result.sample.filled.get(position) if result and self.session.fitting.is_current else None
        at = int(np.searchsorted(filled.rows, row)) if filled else 0
        imputed = filled is not None and at < len(filled.rows) and filled.rows[at] == row
        value, outside = (
            (number(float(filled.values[at]), ".4g"), filled.outside[at]) if filled and imputed else ("", False)
        )
        if value and column.recoding.transform is not Transform.NONE:
            value = f"{column.recoding.transform} = {value}"  # the cells around it are not transformed
        if role == ItemRole.DisplayRole and value and not column.text(row):
            return f"({value}) !" if outside else f"({value})"
        if role == ItemRole.BackgroundRole:
            return (
                theme().colour(palettes.ERROR, 0.3) if row in column.unread else theme().colour(palettes.WARNING, 0.2)
            )
        if role != ItemRole.ToolTipRole:
            return None
        lines = [tr("This is not a number, so it counts as missing.") if row in column.unread else tr("Missing value")]
        if value:
            lines.append(tr("Imputed as {value}.", value=value))
        if outside:
            lines.append(tr("That is outside the range observed in this column."))
        return tip(*lines)

    def heading(self, column: int) -> str:
        return self.project.dataset.columns[column].name

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = ItemRole.DisplayRole) -> Any:
        if section >= (self.width if orientation == _HORIZONTAL else len(self.order)):
            return None
        dataset, analysis = self.project.dataset, self.project.analysis
        if orientation != _HORIZONTAL:
            return self._row_header(int(self.order[section]), role)
        column, held = dataset.columns[section], analysis.roles[section]
        if role == ItemRole.ToolTipRole:
            return tip(column.title, column.label, KIND_TITLES[column.kind], ROLE_EXPLANATIONS[held])
        return column.name if role == ItemRole.DisplayRole else None

    def _row_header(self, row: int, role: int) -> str | None:
        """The row's number in the source; or its rank, when that is what names it on the map."""
        analysis, dataset = self.project.analysis, self.project.dataset
        line, is_added = int(dataset.source_rows[row]), dataset.row_origins[row] == RowOrigin.ADDED
        if role == ItemRole.DisplayRole:
            if self.label is None:
                return str(row + 1)
            name = dataset.columns[self.label].text(row) if self.names_rows else ""
            return shortened(name, _LONGEST_NAME) or ("+" if is_added else str(line or row + 1))
        if role != ItemRole.ToolTipRole:
            return None
        origin = tr("Added from another table") if is_added else tr("Row {row} of the source", row=line or row + 1)
        return tip(origin, ROW_ROLE_TITLES[RowRole(analysis.row_roles[row])])

    def flags(self, _index: Index) -> Qt.ItemFlag:
        return _EDITABLE

    def setData(self, index: Index, value: Any, _role: int = ItemRole.EditRole) -> bool:
        dataset = self.project.dataset
        row, column = int(dataset.row_ids[self.order[index.row()]]), dataset.columns[index.column()].id
        change = partial(table_edits.set_cell, row=row, column=column, text=str(value))
        self.session.editor.edit(Message("Edit a cell"), change, Effort.BY_ROW)
        return True

    def cells(self) -> Callable[[Integers, int], list[Cell]]:
        columns = self.project.dataset.columns
        return lambda records, column: data_cells(columns[column], records)

    def sort_keys(self, position: int) -> Callable[[], Floats]:
        column = self.project.dataset.columns[position]
        if column.kind is Kind.NUMERIC:
            return lambda: column.numbers
        return lambda: np.append(text_ranks(list(column.levels)), np.nan)[column.values]


_EDITABLE = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable


class RoleHeader(QHeaderView):
    """The name, which sorts when clicked, above the role, which opens the column's menu."""

    def __init__(self, session: Session) -> None:
        super().__init__(_HORIZONTAL)
        self._session = session

    def sizeHint(self) -> QSize:
        return QSize(0, 2 * self.fontMetrics().height() + 6)

    def paintSection(self, painter: QPainter, rect: QRect, section: int) -> None:
        option = QStyleOptionHeader()
        self.initStyleOption(option)
        option.rect, option.section = rect, section
        self.style().drawControl(QStyle.ControlElement.CE_HeaderSection, option, painter, self)
        project, line = self._session.project, rect.adjusted(5, 2, -3, -rect.height() // 2)
        if section >= len(project.analysis.roles):
            return
        ascending = self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
        arrow = ("↑ " if ascending else "↓ ") if section == self.sortIndicatorSection() else ""
        role = project.analysis.roles[section]
        for text, ending, colour in (
            (arrow + project.dataset.columns[section].name, "", theme().colour(INK)),
            (str(ROLE_TITLES[role]), " ▾", role_colour(role)),
        ):
            painter.setPen(colour)
            room = line.width() - self.fontMetrics().horizontalAdvance(ending)
            elided = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, room)
            painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, elided + ending)
            line.translate(0, line.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position().toPoint()
        on_border = self.cursor().shape() == Qt.CursorShape.SplitHCursor
        if event.button() == Qt.MouseButton.LeftButton and position.y() > self.height() / 2 and not on_border:
            self._show_menu(position)
        else:
            super().mousePressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._show_menu(event.pos())

    def _show_menu(self, position: QPoint) -> None:
        if (section := self.logicalIndexAt(position)) >= 0:
            self._session.columnWanted.emit(section)
            menu = popup_menu(self)
            menus.add_column_entries(menu, self._session, [section])
            menu.popup(self.mapToGlobal(QPoint(self.sectionViewportPosition(section), self.height())))


class DataTable(LinkedTable):
    def __init__(self, session: Session) -> None:
        model = DataModel(session)
        super().__init__(model, RoleHeader(session))
        self.setAccessibleName(tr("Data"))
        session.projectChanged.connect(model.follow_project)
        session.projectChanged.connect(self._make_room)
        session.projectChanged.connect(self.verticalHeader().viewport().update)
        session.fitting.changed.connect(self.viewport().update)
        session.columnWanted.connect(self._reveal)
        session.started.connect(lambda: self.scrollTo(model.index(0, 0)))
        self.horizontalScrollBar().valueChanged.connect(partial(self._keep_names_in_view, model))

    def _keep_names_in_view(self, model: DataModel, _scrolled: int) -> None:
        hidden = (
            model.label is not None and self.columnViewportPosition(model.label) < -self.columnWidth(model.label) / 2
        )
        if hidden != model.names_rows:
            model.names_rows = hidden
            model.headerDataChanged.emit(Qt.Orientation.Vertical, 0, 0)
            self.updateGeometries()
            self.verticalHeader().viewport().update()

    def _make_room(self) -> None:
        """Widens a column whose role, or the value given to one of its gaps, would not fit."""
        project, width = self.session.project, self.fontMetrics().horizontalAdvance
        columns = zip(project.dataset.columns[:FITTED_COLUMNS], project.analysis.roles, strict=False)
        for position, (column, role) in enumerate(columns):
            imputed = width("(−0,0000) !") + 14 if column.kind is Kind.NUMERIC and column.missing else 0
            self.setColumnWidth(position, max(self.columnWidth(position), width(str(ROLE_TITLES[role])) + 26, imputed))

    def _reveal(self, column: int) -> None:
        self.scrollTo(self.linked.index(max(self.rowAt(0), 0), column))

    def paste(self, content: QMimeData) -> None:
        """Over the cells from the current one."""
        if not (content.text() and (corner := self.currentIndex()).isValid()):
            return
        clipping, decimal, dataset = clipping_in(content), system_decimal_mark(), self.session.project.dataset
        rows, columns = dataset.row_ids[self.linked.order[corner.row() :]], dataset.column_ids[corner.column() :]

        def change(project: Project) -> Project:
            lines = clipping.lines()
            return table_edits.paste_cells(project, rows[: len(lines)].tolist(), columns, lines, decimal)

        self.session.editor.edit(Message("Paste"), change, Effort.BY_ROW)

    def _empty_the_selection(self) -> None:
        dataset, selection = self.session.project.dataset, self.selectionModel().selection()
        areas = [selection.at(at) for at in range(selection.count())] or [QItemSelectionRange(self.currentIndex())]
        blocks = [
            (
                dataset.row_ids[self.linked.order[area.top() : area.bottom() + 1]].tolist(),
                dataset.column_ids[area.left() : area.right() + 1],
            )
            for area in areas
        ]
        self.session.editor.edit(
            Message("Empty the cells"), partial(table_edits.empty_cells, blocks=blocks), Effort.BY_ROW
        )

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        below = self.currentIndex().siblingAtRow(self.currentIndex().row() + 1)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache and below.isValid():  # Enter, as in a spreadsheet
            self.setCurrentIndex(below)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.session.selection.rows.any():
            menu = popup_menu(self)
            menus.add_row_entries(menu, self.session)
            menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and self.currentIndex().isValid():
            self._empty_the_selection()
        else:
            super().keyPressEvent(event)
