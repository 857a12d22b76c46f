"""What lies under a position, or within an outline, on a laid-out figure."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPolygonF

from acpgui.figures.figure import Arrows, Bars, Key, Points, Subject
from acpgui.figures.painting.drawing import Layout
from acpgui.figures.painting.labels import Label
from acpgui.figures.painting.viewport import Viewport
from acpgui.stats.arrays import Floats, Integers

_REACH = 7.0

Target = tuple[Subject, int]


def label_at(layout: Layout, position: QPointF) -> Label | None:
    viewport = layout.frames[0].viewport
    return next((label for label in layout.labellings[0].labels if label.box(viewport).contains(position)), None)


def group_at(layout: Layout, position: QPointF) -> tuple[str, str] | None:
    keys = (entry.content for entry in layout.legend if entry.rect.contains(position))
    return next((key.group for key in keys if isinstance(key, Key)), None)


def target_at(layout: Layout, position: QPointF) -> Target | None:
    """The nearest point or arrow within reach, or else the bar or the label at that position."""
    found: list[tuple[float, Target]] = []
    for frame in layout.frames:
        if not frame.viewport.frame.contains(position):
            continue
        for mark in frame.plot.marks:
            if isinstance(mark, Bars) and mark.subject is not Subject.OTHER:
                at = round(frame.viewport.data(position.x(), position.y())[mark.horizontal])
                if 0 <= at < len(mark.ids):
                    found.append((_REACH, (mark.subject, int(mark.ids[at]))))
            elif isinstance(mark, Points | Arrows) and mark.subject is not Subject.CENTRE:
                found += _nearest(mark, frame.viewport, position)
    if (label := label_at(layout, position)) is not None:
        found.append((0.6 * _REACH, (Subject(label.key[0]), label.key[1])))
    return min(found)[1] if found else None


def _nearest(mark: Points | Arrows, viewport: Viewport, position: QPointF) -> list[tuple[float, Target]]:
    (x, y), (across, up) = viewport.data(position.x(), position.y()), viewport.scales
    if isinstance(mark, Arrows):
        near = np.arange(len(mark.x))
        # The outer half of a shaft; near the origin, all the arrows meet.
        along = np.clip((x * mark.x + y * mark.y) / np.maximum(mark.x**2 + mark.y**2, 1e-300), 0.5, 1)
        nearest: tuple[Floats, Floats] = along * mark.x, along * mark.y
    else:
        near = np.flatnonzero((mark.x > x - _REACH / across) & (mark.x < x + _REACH / across))
        nearest = mark.x[near], mark.y[near]
    distances = np.hypot((nearest[0] - x) * across, (nearest[1] - y) * up)
    if not near.size or distances.min() > _REACH:
        return []
    return [(float(distances.min()), (mark.subject, int(mark.ids[near[distances.argmin()]])))]


def rows_within(layout: Layout, outline: QPolygonF) -> Integers:
    """The rows drawn inside an outline. It is painted as a stencil, so its shape costs nothing."""
    fineness = 2
    bounds = outline.boundingRect().intersected(layout.canvas)
    width, height = int(bounds.width() * fineness) + 2, int(bounds.height() * fineness) + 2
    image = QImage(width, height, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.scale(fineness, fineness)
        painter.translate(-bounds.topLeft())
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    stencil = np.frombuffer(image.constBits(), dtype=np.uint8).reshape(height, image.bytesPerLine())
    rows: list[Integers] = [np.empty(0, dtype=np.intp)]
    for frame in layout.frames:
        viewport, window = frame.viewport, bounds.intersected(frame.viewport.frame)
        if window.isEmpty():
            continue
        (left, top) = viewport.data(window.left(), window.top())
        (right, bottom) = viewport.data(window.right(), window.bottom())
        for mark in frame.plot.marks:
            if isinstance(mark, Points) and mark.subject is Subject.ROW:
                near = Viewport(window, (left, right), (bottom, top)).inside(mark.x, mark.y)
                x = ((viewport.x(mark.x[near]) - bounds.left()) * fineness).astype(np.intp)
                y = ((viewport.y(mark.y[near]) - bounds.top()) * fineness).astype(np.intp)
                rows.append(mark.ids[near[stencil[y, x] > 0]])
    return np.concatenate(rows)
