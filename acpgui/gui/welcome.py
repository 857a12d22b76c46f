"""What the window shows before a table is open."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from acpgui.assets import RESOURCES
from acpgui.gui.look import menu_text, plain_label, tip
from acpgui.model.examples import EXAMPLES
from acpgui.model.messages import Text, tr

_WIDTH = 760


class Card(QPushButton):
    """A button with a title over a sentence."""

    def __init__(self, title: Text, summary: Text, action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(str(title))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(7 * self.fontMetrics().height())
        column = QVBoxLayout(self)
        column.setContentsMargins(12, 10, 12, 6)
        for label in (plain_label(title, bold=True), plain_label(summary, wrap=True)):
            label.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
            column.addWidget(label)
        column.addStretch()
        self.clicked.connect(lambda: action())


class Welcome(QWidget):
    exampleWanted = Signal(object)
    fileWanted = Signal(object)

    def __init__(self, actions: Mapping[str, QAction], recent: Sequence[Path]) -> None:
        super().__init__()
        page = QWidget()
        page.setMaximumWidth(_WIDTH)
        column = QVBoxLayout(page)
        logo, name = QLabel(), plain_label("acpgui", bold=True)
        logo.setPixmap(QIcon(str(RESOURCES / "icon.png")).pixmap(72, 72))
        font = name.font()
        font.setPointSizeF(2.2 * font.pointSizeF())
        name.setFont(font)
        invitation = plain_label(tr("Drop a spreadsheet here to see its principal component analysis."))
        formats = plain_label(tr("Excel, OpenDocument, CSV or text, with one row per individual."), muted=True)
        column.addStretch(2)
        for widget in (logo, name, invitation, formats):
            column.addWidget(widget, alignment=Qt.AlignmentFlag.AlignHCenter)
        column.addSpacing(12)

        buttons = QHBoxLayout()
        buttons.addStretch()
        for key, title in (("open", tr("Open a file…")), ("paste", tr("Paste a table"))):
            button = QPushButton(actions[key].icon(), title)
            button.setMinimumSize(160, 36)
            button.clicked.connect(actions[key].trigger)
            buttons.addWidget(button)
        buttons.addStretch()
        column.addLayout(buttons)
        column.addSpacing(28)

        column.addWidget(plain_label(tr("Examples"), bold=True))
        self.cards = {
            key: Card(each.title, each.summary, partial(self.exampleWanted.emit, each))
            for key, each in EXAMPLES.items()
        }
        cards = QHBoxLayout()
        for card in self.cards.values():
            cards.addWidget(card, 1)
        column.addLayout(cards)
        if recent:
            column.addSpacing(16)
            column.addWidget(plain_label(tr("Recent files"), bold=True))
        for path in recent[:4]:
            link = QPushButton(menu_text(path.name), flat=True)
            link.setToolTip(tip(str(path)))
            link.clicked.connect(lambda _checked=False, path=path: self.fileWanted.emit(path))
            column.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)
        column.addStretch(3)
        QHBoxLayout(self).addWidget(page)
