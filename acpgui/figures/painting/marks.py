"""Draws the marks other than points."""

import math
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from acpgui.base.messages import number
from acpgui.figures.figure import INK, Arrows, Bars, Curve, Guide, Subject, Tiles
from acpgui.figures.painting.pens import LIGHT, SMALL, Theme, pen
from acpgui.figures.painting.viewport import Viewport
from acpgui.stats.arrays import Mask

_BAR = 0.74  # of the room each one has
_HEAD_LENGTH, _HEAD_WIDTH = 8.0, 2.7
_MOST_TILES_AS_SHAPES = 3600


def draw_guide(painter: QPainter, guide: Guide, viewport: Viewport, theme: Theme) -> None:
    frame = viewport.frame
    painter.setPen(pen(theme.colour(guide.colour), 1.2 if guide.colour.startswith("#") else 0.7, dashed=True))
    if guide.vertical:
        painter.drawLine(QLineF(viewport.x(guide.value), frame.top(), viewport.x(guide.value), frame.bottom()))
    else:
        painter.drawLine(QLineF(frame.left(), viewport.y(guide.value), frame.right(), viewport.y(guide.value)))


def draw_curve(painter: QPainter, curve: Curve, viewport: Viewport, theme: Theme) -> None:
    points = [QPointF(x, y) for x, y in viewport.points(curve.points).tolist()]
    painter.setPen(pen(theme.colour(curve.colour), curve.width, curve.dashed))
    if curve.filled:
        painter.setBrush(theme.colour(curve.colour, 0.07))
        painter.drawPolygon(QPolygonF(points))
    elif len(points) > 400:  # one long stroke takes Qt a time that grows as its square
        for start in range(0, len(points) - 1, 50):
            painter.drawPolyline(QPolygonF(points[start : start + 51]))
    else:
        painter.drawPolyline(QPolygonF(points))
    if curve.dotted:
        painter.setPen(pen(theme.background(), 0.6))
        painter.setBrush(theme.colour(curve.colour))
        for point in points:
            painter.drawEllipse(point, 2.8, 2.8)


def draw_arrows(painter: QPainter, arrows: Arrows, viewport: Viewport, theme: Theme) -> None:
    origin, width = QPointF(viewport.x(0.0), viewport.y(0.0)), 1.25 if len(arrows.x) <= 40 else 0.7
    tips = zip(viewport.x(arrows.x).tolist(), viewport.y(arrows.y).tolist(), arrows.colours.tolist(), strict=True)
    for x, y, shade in reversed(list(tips)):
        draw_arrow(painter, origin, QPointF(x, y), theme.colour(arrows.palette[shade]), width, arrows.dashed)


def draw_arrow(painter: QPainter, origin: QPointF, tip: QPointF, colour: QColor, width: float, dashed: bool) -> None:
    length = QLineF(origin, tip).length()
    if not length:
        return
    along = (tip - origin) / length * min(1, length / _HEAD_LENGTH)
    base, side = tip - along * _HEAD_LENGTH, QPointF(-along.y(), along.x()) * _HEAD_WIDTH
    painter.setPen(pen(colour, width, dashed))
    painter.drawLine(QLineF(base + along, origin))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon(QPolygonF([tip, base + side, base - side]))


def bar_rect(bars: Bars, at: int, viewport: Viewport) -> QRectF:
    corners = np.array([[at - _BAR / 2, 0], [at + _BAR / 2, bars.values[at]]])
    first, second = viewport.points(corners[:, ::-1] if bars.horizontal else corners).tolist()
    return QRectF(QPointF(*first), QPointF(*second)).normalized()


def draw_bars(painter: QPainter, bars: Bars, viewport: Viewport, theme: Theme, selection: Mask | None) -> None:
    for at, colour in enumerate(bars.colours):
        picked = selection is not None and bars.subject is Subject.ROW and selection[bars.ids[at]]
        painter.setPen(pen(theme.colour(INK), 1.5) if picked else Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(colour))
        painter.drawRect(bar_rect(bars, at, viewport))


def draw_bar_texts(painter: QPainter, bars: Bars, curves: Sequence[Curve], viewport: Viewport, theme: Theme) -> None:
    """Above each bar, or inside it where a curve passes there."""
    if not bars.texts or max(map(SMALL.width, bars.texts)) > viewport.scales[0]:
        return
    for at, text in enumerate(bars.texts):
        rect, width = bar_rect(bars, at, viewport), SMALL.width(text)
        span = at + np.linspace(-0.5, 0.5, 7) * width / viewport.scales[0]
        heights = [
            viewport.y(np.interp(span, curve.points[:, 0], curve.points[:, 1], left=np.inf, right=np.inf)) - rect.top()
            for curve in curves
        ]
        above, inside = (min((np.abs(each - y).min() for each in heights), default=np.inf) for y in (-7, 9))
        if above < 8 and inside > above and rect.height() > 17:
            light = theme.colour(bars.colours[at]).lightness() > 150 and not theme.dark
            SMALL.draw(
                painter,
                rect.center().x(),
                rect.top() + 9,
                text,
                LIGHT.colour(INK) if light else LIGHT.background(),
                0.5,
            )
        else:
            if above < 5:
                painter.fillRect(
                    QRectF(rect.center().x() - width / 2 - 1, rect.top() - 12, width + 2, 10), theme.background()
                )
            SMALL.draw(painter, rect.center().x(), rect.top() - 7, text, theme.colour(INK), 0.5)


def draw_tiles(painter: QPainter, tiles: Tiles, viewport: Viewport) -> None:
    def visible(span: tuple[float, float], size: int) -> range:
        return range(max(math.floor(min(span) + 0.5), 0), min(math.ceil(max(span) + 0.5), size))

    rows, columns = visible(viewport.up, tiles.values.shape[0]), visible(viewport.across, tiles.values.shape[1])
    width, height = viewport.scales
    if len(rows) * len(columns) > _MOST_TILES_AS_SHAPES:
        table = np.array([QColor(name).rgb() for name in tiles.palette], dtype=np.uint32)
        pixels = np.ascontiguousarray(table[tiles.colours[rows.start : rows.stop, columns.start : columns.stop]])
        image = QImage(pixels.data, len(columns), len(rows), 4 * len(columns), QImage.Format.Format_RGB32)
        # Enlarged here, because viewers would blur the cells.
        image = image.scaled(image.size() * max(1, 1200 // max(len(columns), len(rows)))).copy()
        corner = viewport.x(columns.start - 0.5), viewport.y(rows.start - 0.5)
        painter.drawImage(QRectF(*corner, width * len(columns), height * len(rows)), image)
        return
    with_text = width >= SMALL.width("−0.00") + 2 and height >= 10.5
    for row in rows:
        for column in columns:
            rect = QRectF(viewport.x(column - 0.5), viewport.y(row - 0.5), width + 0.4, height + 0.4)
            painter.fillRect(rect, QColor(tiles.palette[tiles.colours[row, column]]))
            if with_text:
                value = float(tiles.values[row, column])
                colour = LIGHT.background() if abs(value) > 0.78 else LIGHT.colour(INK)
                SMALL.draw(painter, rect.center().x(), rect.center().y(), number(value, ".2f"), colour, 0.5)
