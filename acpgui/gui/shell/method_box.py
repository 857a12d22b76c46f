"""The list of methods: grouped, each with a line on when to use it."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QFont, QPainter, QPalette, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QComboBox, QMenu, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from acpgui.analysis.method import Family, Method, Variant
from acpgui.base.messages import Message, tr
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.items import Index, ItemRole
from acpgui.gui.widgets.look import add_entry, tip
from acpgui.methods import METHODS
from acpgui.project import edits

_SUMMARY = ItemRole.UserRole + 1
_PADDING = 3


class _TwoLines(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics, summary = option.fontMetrics, index.data(_SUMMARY)
        return QSize(
            metrics.horizontalAdvance(summary or "") + 32, (2 if summary else 1) * metrics.height() + 2 * _PADDING
        )

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        summary, roles = index.data(_SUMMARY), QPalette.ColorRole
        lit = bool(summary and option.state & QStyle.StateFlag.State_Selected)
        ink, grey = (roles.HighlightedText,) * 2 if lit else (roles.Text, roles.PlaceholderText)
        painter.save()
        painter.fillRect(
            option.rect, option.palette.color(roles.Highlight if lit else roles.Base if summary else roles.Window)
        )
        font, area = QFont(option.font), option.rect.adjusted(16 if summary else 6, _PADDING, 0, -_PADDING)
        font.setBold(not summary)
        painter.setFont(font)
        for text, colour, side in (
            (index.data(), ink, Qt.AlignmentFlag.AlignTop),
            (summary, grey, Qt.AlignmentFlag.AlignBottom),
        ):
            painter.setPen(option.palette.color(QPalette.ColorGroup.Active, colour))
            painter.drawText(area, side, text or "")
        painter.restore()


class MethodBox(QComboBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, model = session, QStandardItemModel(self)
        self._entries: dict[int, tuple[Method, Variant]] = {}
        for family in Family:
            heading = QStandardItem(str(family.value))
            heading.setFlags(Qt.ItemFlag.NoItemFlags)
            model.appendRow(heading)
            for method in (method for method in METHODS.values() if method.family is family):
                for variant in method.variants:
                    self._entries[model.rowCount()], item = (method, variant), QStandardItem(str(variant.title))
                    item.setData(str(variant.summary), _SUMMARY)
                    model.appendRow(item)
        self.setModel(model)
        self.setItemDelegate(_TwoLines(self))
        self.setAccessibleName(tr("Method"))
        self.setMaxVisibleItems(model.rowCount())
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.activated.connect(self._choose)
        session.projectChanged.connect(self._refresh)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0))
        super().showPopup()

    def fill_menu(self, menu: QMenu) -> None:
        for line, (_, variant) in self._entries.items():
            if line - 1 not in self._entries:
                menu.addSeparator()
            add_entry(menu, variant.title, partial(self._choose, line), line == self.currentIndex(), variant.summary)

    @property
    def _current(self) -> Variant:
        analysis = self._session.project.analysis
        return METHODS[analysis.method].variant(analysis.settings)

    def _choose(self, line: int) -> None:
        method, variant = self._entries.get(line, (None, self._current))
        if method is None or variant is self._current:
            self._refresh()
            return
        change = partial(edits.set_method, key=method.key, settings=variant.settings)
        self._session.editor.edit(Message("Change the method"), change)

    def _refresh(self) -> None:
        self.setCurrentIndex(next(line for line, (_, variant) in self._entries.items() if variant is self._current))
        self.setToolTip(tip(self._current.summary))
