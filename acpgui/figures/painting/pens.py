"""The theme, the fonts and the markers that every part of a figure is drawn with."""

from dataclasses import dataclass
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QFontMetricsF, QPainter, QPainterPath, QPen, QTransform

from acpgui.figures.figure import INK, MUTED, Shape
from acpgui.figures.palettes import PALE

TEXT_SIZE = 12
LINE_HEIGHT = 15.0
_FAMILIES = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
# Evens out how large the shapes look.
_SHAPE_SCALES = {
    Shape.SQUARE: 0.88,
    Shape.DIAMOND: 1.35,
    Shape.TRIANGLE: 1.1,
    Shape.WEDGE: 1.1,
    Shape.CROSS: 1.25,
    Shape.STAR: 1.45,
}


@dataclass(frozen=True)
class Theme:
    paper: str
    ink: str
    muted: str
    grid: str
    dark: bool = False

    @lru_cache(maxsize=4096)  # noqa: B019 (there are only two themes)
    def colour(self, name: str, alpha: float = 1.0, for_text: bool = False) -> QColor:
        """A figure's colour, made light or dark enough to be seen on this paper."""
        colour = QColor({INK: self.ink, MUTED: self.muted}.get(name, name))
        if self.dark and name == PALE:  # it stands for what matters least, which on a dark paper is the faintest
            alpha *= 0.35
        lightness = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
        if self.dark and lightness < (floor := 0.6 if for_text else 0.45):
            colour = _mixed(colour, 1, (floor - lightness) / (1 - lightness))
        elif for_text and not self.dark and lightness > 0.42:
            colour = _mixed(colour, 0, 1 - 0.42 / lightness)
        colour.setAlphaF(alpha)
        return colour

    def background(self, alpha: float = 1.0) -> QColor:
        colour = QColor(self.paper)
        colour.setAlphaF(alpha)
        return colour


LIGHT = Theme("#FFFFFF", "#1F2328", "#6A7078", "#ECEEF0")
DARK = Theme("#1E2126", "#E6E8EB", "#9AA1AA", "#2C3037", dark=True)


def _mixed(colour: QColor, grey: float, share: float) -> QColor:
    red, green, blue = (part + (grey - part) * share for part in (colour.redF(), colour.greenF(), colour.blueF()))
    return QColor.fromRgbF(red, green, blue)


def pen(colour: QColor, width: float, dashed: bool = False) -> QPen:
    stroke = QPen(colour, width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)
    if dashed:
        stroke.setDashPattern([4.5 / width, 3 / width])
    return stroke


@dataclass(frozen=True)
class Face:
    """A style of text. Its sizes do not depend on the device, so a layout holds on any of them."""

    size: int = TEXT_SIZE
    bold: bool = False
    italic: bool = False

    def font(self) -> QFont:
        return _font(self)

    def width(self, text: str) -> float:
        return _width(self, text)

    def elided(self, text: str, width: float) -> str:
        if self.width(text) <= width:
            return text
        return QFontMetricsF(self.font()).elidedText(text[:500], Qt.TextElideMode.ElideRight, width)

    def wrapped(self, text: str, width: float) -> list[str]:
        lines: list[str] = []
        for word in text.split(" "):
            if lines and self.width(f"{lines[-1]} {word}") <= width:
                lines[-1] += f" {word}"
            else:
                lines.append(self.elided(word, width))
        return lines

    def draw(
        self, painter: QPainter, x: float, y: float, text: str, colour: QColor, anchor: float = 0.0, angle: float = 0.0
    ) -> None:
        """Draws plain text, centred in height on y. `anchor` is 0 to start at x, 0.5 to centre on it, 1 to end."""
        painter.setFont(self.font())
        painter.setPen(colour)
        shift = QPointF(-anchor * self.width(text), 0.35 * self.size)
        if not angle:
            painter.drawText(QPointF(x, y) + shift, text)
            return
        painter.save()
        painter.translate(x, y)
        painter.rotate(angle)
        painter.drawText(shift, text)
        painter.restore()


PLAIN, BOLD, ITALIC = Face(), Face(bold=True), Face(italic=True)
SMALL, TITLE = Face(11), Face(14, bold=True)


@cache
def _font(face: Face) -> QFont:
    installed = QFontDatabase.families()
    font = QFont(next((family for family in _FAMILIES if family in installed), QFont().family()))
    font.setPixelSize(face.size)
    font.setBold(face.bold)
    font.setItalic(face.italic)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    return font


@lru_cache(maxsize=20_000)
def _width(face: Face, text: str) -> float:
    return QFontMetricsF(_font(face)).horizontalAdvance(text)


@lru_cache(maxsize=1024)
def marker_path(shape: Shape, size: float) -> QPainterPath:
    from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols

    scale = size * _SHAPE_SCALES.get(shape, 1)
    path: QPainterPath = QTransform.fromScale(scale, scale).map(Symbols[shape.value])
    return path


def draw_marker(painter: QPainter, x: float, y: float, shape: Shape, size: float, fill: QColor, edge: QPen) -> None:
    painter.setPen(edge)
    painter.setBrush(fill)
    painter.drawPath(marker_path(shape, round(size, 1)).translated(x, y))
