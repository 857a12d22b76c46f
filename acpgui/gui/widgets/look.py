"""The window's colours and icons, and the small widgets that keep users' text as text."""

import html
from collections.abc import Callable, Iterable
from functools import cache

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QMenu, QScrollArea, QToolButton, QWidget

from acpgui.base.assets import RESOURCES
from acpgui.base.messages import Text
from acpgui.data.vocabulary import Role
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED
from acpgui.figures.painting.pens import DARK, LIGHT, Theme

_icon_names: dict[int, str] = {}
_ROLE_COLOURS = {Role.ACTIVE: palettes.MAIN, Role.SUPPLEMENTARY: palettes.ACCENT, Role.IGNORED: MUTED}


def theme() -> Theme:
    return DARK if QGuiApplication.palette().color(QPalette.ColorRole.Window).lightness() < 128 else LIGHT


def role_colour(role: Role) -> QColor:
    return theme().colour(_ROLE_COLOURS.get(role, INK), 1.0, True)


def icon(name: str) -> QIcon:
    return _icon(name, theme().ink)


@cache
def _icon(name: str, ink: str) -> QIcon:
    svg = (RESOURCES / "icons" / f"{name}.svg").read_text(encoding="utf-8").replace("currentColor", ink)
    pixmap = QPixmap(64, 64)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(QByteArray(svg.encode())).render(painter)
    made = QIcon(pixmap)
    _icon_names[made.cacheKey()] = name
    return made


def recolour_icons(window: QWidget) -> None:
    owners: list[QAction | QAbstractButton] = [*window.findChildren(QAction), *window.findChildren(QAbstractButton)]
    for owner in owners:
        if (name := _icon_names.get(owner.icon().cacheKey())) is not None:
            owner.setIcon(icon(name))


def tip(*lines: Text) -> str:
    """A tooltip that shows its lines as typed: Qt would otherwise read them as HTML."""
    return "<qt>" + "<br>".join(html.escape(str(line)) for line in lines if line != "") + "</qt>"


def shortened(text: str, longest: int = 160) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def menu_text(text: Text) -> str:
    return str(text).replace("&", "&&")


def plain_label(text: Text = "", wrap: bool = False, muted: bool = False, bold: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(str(text))
    label.setWordWrap(wrap)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    if bold:
        font = label.font()
        font.setBold(True)
        label.setFont(font)
    return label


def tool_button(icon_name: str, title: Text, action: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setIcon(icon(icon_name))
    button.setIconSize(QSize(16, 16))
    button.setAutoRaise(True)
    button.setToolTip(tip(title))
    button.setAccessibleName(str(title))
    button.clicked.connect(lambda: action())
    return button


def text_button(title: Text, action: Callable[[], object]) -> QToolButton:
    button = QToolButton()
    button.setText(menu_text(title))
    button.clicked.connect(lambda: action())
    return button


def combo_box(name: Text, characters: int = 0) -> QComboBox:
    """With `characters`, a long entry does not widen it."""
    box = QComboBox()
    box.setAccessibleName(str(name))
    box.setMaxVisibleItems(24)
    if characters:
        box.setMinimumContentsLength(characters)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    else:
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    return box


def fill_combo_box(box: QComboBox, entries: Iterable[tuple[object, Text]], current: object) -> None:
    """Sets (value, text) entries and the current value. Callers listen to `activated`, which only the user fires."""
    wanted = [(value, str(text)) for value, text in entries]
    if wanted != [(box.itemData(index), box.itemText(index)) for index in range(box.count())]:
        box.clear()
        for value, text in wanted:
            box.addItem(text, value)
        widest = max((box.fontMetrics().horizontalAdvance(text) for _, text in wanted[:200]), default=0)
        box.view().setMinimumWidth(min(widest + 44, 480))
    box.setCurrentIndex(next((index for index, (value, _) in enumerate(wanted) if value == current), -1))


def scrolled(content: QWidget) -> QScrollArea:
    """So that a small screen never has to hold it whole."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QScrollArea.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(content)
    return area


def popup_menu(parent: QWidget) -> QMenu:
    menu = QMenu(parent)
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.setToolTipsVisible(True)
    return menu


def add_entry(
    menu: QMenu,
    title: Text,
    action: Callable[[], object],
    checked: bool | None = None,
    explanation: Text = "",
    alone: bool = False,
) -> None:
    """Entries that can be checked exclude one another, unless they stand `alone`."""
    entry = menu.addAction(menu_text(title))
    if checked is not None:
        entry.setCheckable(True)
        entry.setChecked(checked)
        if not alone:
            groups = menu.findChildren(QActionGroup, options=Qt.FindChildOption.FindDirectChildrenOnly)
            (groups[0] if groups else QActionGroup(menu)).addAction(entry)
    if explanation:
        entry.setToolTip(tip(explanation))
    entry.triggered.connect(lambda: action())
