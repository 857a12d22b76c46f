"""What the window shows before a table is open."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QPushButton, QSizePolicy, QVBoxLayout, QWidget

from acpgui.base.assets import RESOURCES
from acpgui.base.messages import Text, tr
from acpgui.gui.widgets.look import menu_text, plain_label, tip
from acpgui.methods import METHODS
from acpgui.project.examples import EXAMPLE_IMAGE, EXAMPLES

_WIDTH = 1120
_CARDS_ACROSS = 4


class Card(QPushButton):
    """A button with a title and a subject over a sentence."""

    def __init__(self, title: Text, subject: Text, summary: Text, action: Callable[[], object]) -> None:
        super().__init__()
        self.setAccessibleName(str(title))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(5 * self.fontMetrics().height() + 16)
        column = QVBoxLayout(self)
        column.setContentsMargins(10, 7, 8, 2)
        column.setSpacing(1)
        for label in (plain_label(title, bold=True), plain_label(subject, muted=True), plain_label(summary, wrap=True)):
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
        logo.setPixmap(QIcon(str(RESOURCES / "icon.png")).pixmap(56, 56))
        font = name.font()
        font.setPointSizeF(2.2 * font.pointSizeF())
        name.setFont(font)
        invitation = plain_label(tr("Drop a spreadsheet here to see its principal component analysis."))
        formats = plain_label(tr("Excel, OpenDocument, SPSS, CSV or text, with one row per individual."), muted=True)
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
        if recent:
            links = QHBoxLayout()
            links.addStretch()
            links.addWidget(plain_label(tr("Recent files"), muted=True))
            for path in recent[:4]:
                short = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 200)
                link = QPushButton(menu_text(short), flat=True)
                link.setToolTip(tip(str(path)))
                link.clicked.connect(lambda _checked=False, path=path: self.fileWanted.emit(path))
                links.addWidget(link)
            links.addStretch()
            column.addLayout(links)
        column.addSpacing(12)
        column.addWidget(plain_label(tr("Examples"), bold=True))
        self.cards = {
            key: Card(
                METHODS[each.method].variants[0].title, each.title, each.summary, partial(self.exampleWanted.emit, each)
            )
            for key, each in EXAMPLES.items()
        }
        self.cards["image"] = Card(
            tr("Image compression"),
            tr("A photograph"),
            tr("How few principal directions does it take to recognise it?"),
            partial(self.fileWanted.emit, EXAMPLE_IMAGE),
        )
        cards = QGridLayout()
        for rank, card in enumerate(self.cards.values()):
            cards.addWidget(card, *divmod(rank, _CARDS_ACROSS))
        column.addLayout(cards)
        column.addStretch(3)
        QHBoxLayout(self).addWidget(page)
