"""Legends and colour bars, in a column beside the plots or in rows under them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QLinearGradient, QPainter

from acpgui.base.messages import tr
from acpgui.figures.figure import INK, MUTED, ColourBar, Key, Legend
from acpgui.figures.painting.pens import BOLD, PLAIN, SMALL, Theme, draw_marker, pen
from acpgui.figures.painting.viewport import number_ticks

_ROW = 17.0
_SWATCH = 20.0
_BAR_LENGTH, _BAR_THICKNESS = 100.0, 10.0
_MOST_ROWS_BELOW = 4


@dataclass(frozen=True, eq=False)
class Entry:
    """A heading (with no content), a key or a colour bar, and its place."""

    rect: QRectF
    text: str
    content: Key | ColourBar | None

    def moved(self, by: QPointF) -> "Entry":
        return replace(self, rect=self.rect.translated(by))


def extent(entries: Sequence[Entry]) -> QSizeF:
    return QSizeF(max((e.rect.right() for e in entries), default=0), max((e.rect.bottom() for e in entries), default=0))


def in_a_column(legends: Sequence[Legend | ColourBar], width: float, height: float) -> list[Entry]:
    """Entries from (0, 0). Keys that do not fit are counted instead."""
    fixed = sum(_ROW * bool(str(each.title)) + 8 + (_BAR_LENGTH + 10) * isinstance(each, ColourBar) for each in legends)
    sizes = [len(each.keys) for each in legends if isinstance(each, Legend)]
    most = max(sizes, default=0)
    while most > 2 and fixed + _ROW * sum(min(size, most) for size in sizes) > height + 8:
        most -= 1
    entries, y = [], 0.0
    for legend in legends:
        for entry in _entries(legend, most, width, upright=True):
            entries.append(entry.moved(QPointF(0, y)))
            y += entry.rect.height()
        y += 8
    return entries


def in_rows(legends: Sequence[Legend | ColourBar], width: float) -> list[Entry]:
    most = max((len(each.keys) for each in legends if isinstance(each, Legend)), default=0)
    while True:
        entries, x, y, tallest = [], 0.0, 0.0, 0.0
        for entry in (entry for legend in legends for entry in _entries(legend, most, width / 2, upright=False)):
            if x and x + entry.rect.width() > width:
                x, y, tallest = 0, y + tallest, 0
            entries.append(entry.moved(QPointF(x, y)))
            x, tallest = x + entry.rect.width() + 10, max(tallest, entry.rect.height())
        if y < _ROW * _MOST_ROWS_BELOW or most <= 2:
            return entries
        most = min(most - 1, 40)


def _entries(legend: Legend | ColourBar, most: int, width: float, upright: bool) -> list[Entry]:
    entries = []
    if title := BOLD.elided(str(legend.title), width):
        entries.append(Entry(QRectF(0, 0, BOLD.width(title), _ROW), title, None))
    if isinstance(legend, ColourBar):
        texts = max(SMALL.width(text) for _, text in _bar_ticks(legend, upright) or [(0, "")])
        size = QSizeF(_BAR_THICKNESS + 6 + texts, _BAR_LENGTH + 10) if upright else QSizeF(_BAR_LENGTH + 30, _ROW + 11)
        return [*entries, Entry(QRectF(QPointF(), size), "upright" * upright, legend)]
    keys = list(legend.keys)
    if len(keys) > most:
        keys[most - 1 :] = [Key(tr("and {count} more", count=len(keys) - most + 1), MUTED, size=0)]
    for key in keys:
        text = PLAIN.elided(str(key.text), width - _SWATCH)
        entries.append(Entry(QRectF(0, 0, _SWATCH + PLAIN.width(text), _ROW), text, key))
    return entries


def _bar_ticks(bar: ColourBar, upright: bool) -> list[tuple[float, str]]:
    close = number_ticks((bar.low, bar.high), _BAR_LENGTH, 16)
    if upright or len(close) < 3:
        return close
    apart = number_ticks((bar.low, bar.high), _BAR_LENGTH, 30)
    return apart if len(apart) > 1 else [close[0], close[-1]]  # a single value gives no scale


def draw_legends(painter: QPainter, entries: Sequence[Entry], theme: Theme) -> None:
    for entry in entries:
        rect, content = entry.rect, entry.content
        x, y = rect.left(), rect.top() + _ROW / 2
        if content is None:
            BOLD.draw(painter, x, y, entry.text, theme.colour(INK))
        elif isinstance(content, ColourBar):
            _draw_bar(painter, rect, content, theme)
        else:
            alpha = 0.25 if content.hidden else 1.0
            colour = theme.colour(content.colour, alpha)
            if content.shape is None:
                painter.setPen(pen(colour, 1.6, dashed=content.hollow))
                painter.drawLine(QLineF(x, y, x + _SWATCH - 4, y))
            elif content.size:
                fill, edge = (theme.background(), pen(colour, 1.3)) if content.hollow else (colour, pen(colour, 0.3))
                draw_marker(painter, x + _SWATCH / 2 - 2, y, content.shape, content.size, fill, edge)
            PLAIN.draw(painter, x + _SWATCH, y, entry.text, theme.colour(INK, max(alpha, 0.4)))


def _draw_bar(painter: QPainter, rect: QRectF, bar: ColourBar, theme: Theme) -> None:
    upright = rect.height() > _BAR_LENGTH
    if upright:
        strip = QRectF(rect.left() + 1, rect.top() + 6, _BAR_THICKNESS, _BAR_LENGTH)
        start, end = strip.bottomLeft(), strip.topLeft()
    else:
        strip = QRectF(rect.left() + 12, rect.top() + 3, _BAR_LENGTH, _BAR_THICKNESS)
        start, end = strip.topLeft(), strip.topRight()
    gradient = QLinearGradient(start, end)
    for step in (*range(0, len(bar.palette), 8), len(bar.palette) - 1):
        name = bar.palette[step]
        gradient.setColorAt(step / (len(bar.palette) - 1), QColor(name) if bar.low == -bar.high else theme.colour(name))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(gradient)
    painter.drawRect(strip)
    for value, text in _bar_ticks(bar, upright):
        place = start + (end - start) * ((value - bar.low) / ((bar.high - bar.low) or 1))
        if upright:
            SMALL.draw(painter, strip.right() + 4, place.y(), text, theme.colour(MUTED))
        else:
            SMALL.draw(painter, place.x(), strip.bottom() + 8, text, theme.colour(MUTED), 0.5)
