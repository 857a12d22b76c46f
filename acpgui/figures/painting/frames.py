"""A plot's frame: its margins, grid, ticks and axis titles."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from acpgui.figures.figure import INK, MUTED, Plot
from acpgui.figures.painting.pens import LINE_HEIGHT, PLAIN, SMALL, Theme, pen
from acpgui.figures.painting.viewport import View, Viewport, axis_ticks, number_ticks

_TICK = 3.0
_GAP = 6.0
_SPACING_ACROSS, _SPACING_UP, _NAME_SPACING = 48.0, 30.0, 11.5
_TITLE_ROOM = LINE_HEIGHT + 3
_SLANT = 0.72  # the height of text turned by 45°, for its length

Ticks = list[tuple[float, str]]


@dataclass(frozen=True, eq=False)
class Frame:
    plot: Plot
    viewport: Viewport
    margins: QMarginsF
    across: Ticks
    up: Ticks
    right: Ticks
    slanted: bool

    @property
    def outer(self) -> QRectF:
        return self.viewport.frame.marginsAdded(self.margins)


def home_view(plot: Plot) -> View:
    return (plot.x.low, plot.x.high), (plot.y.low, plot.y.high)


def fit_frame(plot: Plot, area: QRectF, view: View, margins: QMarginsF | None = None) -> Frame:
    """The largest frame that leaves room in `area` for its own ticks and titles, or for the given margins."""
    frame = _frame(plot, area, view, margins or QMarginsF(40, 4, 4, 36))
    if margins is None:
        for _ in range(2):  # the ticks depend on the room, and the room on the ticks
            frame = _frame(plot, area, view, _margins(frame))
    return frame


def _frame(plot: Plot, area: QRectF, view: View, margins: QMarginsF) -> Frame:
    room = area.marginsRemoved(margins)
    width, height = max(room.width(), 10), max(room.height(), 10)
    rect = QRectF(0, 0, min(width, height * plot.widest), min(height, width * plot.widest))
    rect.moveCenter(room.center())
    viewport = Viewport.fitted(rect, view, plot.equal_scales)
    spacing_up = _NAME_SPACING if plot.y.names else _SPACING_UP
    spacing_across, slanted = _SPACING_ACROSS, False
    if plot.x.names:
        widest = max(map(SMALL.width, plot.x.names[:: max(len(plot.x.names) // 50, 1)])) + 4
        slanted = widest > max(abs(viewport.scales[0]), 26)
        spacing_across = 1.3 * _NAME_SPACING if slanted else min(widest, 26)
    elif plot.equal_scales:
        spacing_across = spacing_up = min(
            40.0, min(rect.width(), rect.height()) / 5.5
        )  # the same step on both, for a square grid
    across = axis_ticks(plot.x, viewport.across, rect.width(), spacing_across)
    widest = max((SMALL.width(text) for _, text in across), default=0) + 10
    if not plot.x.names and len(across) > 1 and widest > abs((across[1][0] - across[0][0]) * viewport.scales[0]):
        across = axis_ticks(plot.x, viewport.across, rect.width(), widest)
    up = axis_ticks(plot.y, viewport.up, rect.height(), spacing_up)
    if slanted:
        across = [(at, SMALL.elided(text, 0.3 * area.height())) for at, text in across]
    if plot.y.names:
        up = [(at, SMALL.elided(text, 0.35 * area.width())) for at, text in up]
    right = number_ticks((plot.right.low, plot.right.high), rect.height(), 22) if plot.right else []
    return Frame(plot, viewport, margins, across, up, right, slanted)


def _margins(frame: Frame) -> QMarginsF:
    def widest(ticks: Ticks) -> float:
        return max((SMALL.width(text) for _, text in ticks), default=0)

    plot = frame.plot
    left = _GAP + max(widest(frame.up), SMALL.width("−0")) + _TITLE_ROOM * bool(str(plot.y.title))
    below = _GAP + (_SLANT * widest(frame.across) + 6 if frame.slanted else 11) + _TITLE_ROOM * bool(str(plot.x.title))
    if frame.slanted:
        left = max(left, _SLANT * widest(frame.across[:1]))
    return QMarginsF(left, 5, _GAP + widest(frame.right) + _TITLE_ROOM if plot.right else 8, below)


def draw_grid(painter: QPainter, frame: Frame, theme: Theme) -> None:
    viewport, rect = frame.viewport, frame.viewport.frame
    painter.setPen(pen(QColor(theme.grid), 0.7))
    for value, _ in frame.across if frame.plot.x.names is None else ():
        painter.drawLine(QLineF(viewport.x(value), rect.top(), viewport.x(value), rect.bottom()))
    for value, _ in frame.up if frame.plot.y.names is None else ():
        painter.drawLine(QLineF(rect.left(), viewport.y(value), rect.right(), viewport.y(value)))


def draw_axes(painter: QPainter, frame: Frame, theme: Theme) -> None:
    plot, viewport, rect, outer = frame.plot, frame.viewport, frame.viewport.frame, frame.outer
    ink, muted, lines = theme.colour(INK), theme.colour(MUTED), []
    for value, text in frame.across:
        x, colour = viewport.x(value), ink if plot.x.names else muted
        lines.append(QLineF(x, rect.bottom(), x, rect.bottom() + _TICK))
        if frame.slanted:
            SMALL.draw(painter, x + 1, rect.bottom() + _GAP + 1, text, colour, 1, -45)
        else:
            x = min(x, outer.right() - SMALL.width(text) / 2)
            SMALL.draw(painter, x, rect.bottom() + _GAP + 5, text, colour, 0.5)
    for value, text in frame.up:
        y = viewport.y(value)
        lines.append(QLineF(rect.left() - _TICK, y, rect.left(), y))
        SMALL.draw(painter, rect.left() - _GAP, y, text, ink if plot.y.names else muted, 1)
    upright = [(plot.y, outer.left() + LINE_HEIGHT / 2)]
    if plot.right:
        upright.append((plot.right, outer.right() - LINE_HEIGHT / 2))
        for value, text in frame.right:
            y = rect.bottom() - rect.height() * (value - plot.right.low) / (plot.right.high - plot.right.low)
            lines.append(QLineF(rect.right(), y, rect.right() + _TICK, y))
            SMALL.draw(painter, rect.right() + _GAP, y, text, muted)
    for axis, x in upright:
        if title := PLAIN.elided(str(axis.title), rect.height() + 20):
            PLAIN.draw(painter, x, rect.center().y(), title, ink, 0.5, -90)
    if title := PLAIN.elided(str(plot.x.title), rect.width() + 16):
        PLAIN.draw(painter, rect.center().x(), outer.bottom() - LINE_HEIGHT / 2, title, ink, 0.5)
    painter.setPen(pen(muted, 0.8))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if plot.framed:
        painter.drawRect(rect)
    for line in lines:
        painter.drawLine(line)
