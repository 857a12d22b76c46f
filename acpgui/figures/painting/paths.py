"""Draws a path diagram: variables in boxes on the left, factors in ovals on the right."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from acpgui.base.messages import number
from acpgui.figures.figure import INK, MUTED, Paths
from acpgui.figures.painting.marks import draw_arrow
from acpgui.figures.painting.pens import BOLD, Face, Theme, pen

_SHARES = (0.4, 0.55, 0.28, 0.7)  # of its line, where the value of a lesser loading may stand


def draw_paths(painter: QPainter, paths: Paths, frame: QRectF, theme: Theme) -> None:
    step, count = frame.height() / len(paths.variables), len(paths.factors)
    face, linked = Face(int(np.clip(step - 2, 5, 12))), np.argwhere(np.triu(paths.correlations, 1)).tolist()
    width = min(max(map(face.width, paths.variables)) + 12, 0.3 * frame.width())
    height = min(0.88 * step, 20)
    boxes = [
        QRectF(frame.left() + 1, frame.top() + (rank + 0.5) * step - height / 2, width, height)
        for rank in range(len(paths.variables))
    ]
    oval = QRectF(
        0, 0, min(max(map(BOLD.width, paths.factors)) + 26, 0.26 * frame.width()), min(34, 0.8 * frame.height() / count)
    )
    reach = min(0.2 * frame.width(), 110) if linked else 0
    ovals = []
    for rank in range(count):
        oval.moveCenter(
            QPointF(frame.right() - reach - oval.width() / 2 - 2, frame.top() + (rank + 0.5) * frame.height() / count)
        )
        ovals.append(QRectF(oval))

    def write(place: QPointF, value: float) -> None:
        text = number(value, ".2f")
        painter.fillRect(
            QRectF(place.x() - face.width(text) / 2 - 1, place.y() - face.size / 2, face.width(text) + 2, face.size),
            theme.background(0.9),
        )
        face.draw(painter, place.x(), place.y(), text, theme.colour(paths.colours[value < 0], 1.0, True), 0.5)

    notes: list[tuple[QPointF, float]] = []
    for variable, factor in np.argwhere(paths.loadings).tolist():
        value = float(paths.loadings[variable, factor])
        start, tip = (
            QPointF(ovals[factor].left(), ovals[factor].center().y()),
            QPointF(boxes[variable].right(), boxes[variable].center().y()),
        )
        main = abs(value) == np.abs(paths.loadings[variable]).max()
        draw_arrow(
            painter,
            start,
            tip,
            theme.colour(paths.colours[value < 0], 1.0 if main else 0.55),
            0.3 + 1.7 * min(abs(value), 1),
            value < 0,
        )
        places = [QLineF(tip, start).pointAt(share) for share in (min(34 / max(start.x() - tip.x(), 1), 0.3), *_SHARES)]
        free = (place for place in places[1:] if all((place - other).manhattanLength() > 44 for other, _ in notes))
        notes.append((places[0] if main else next(free, places[1]), value))
    for first, second in linked:
        start, end = (QPointF(ovals[at].right(), ovals[at].center().y()) for at in (first, second))
        bulge, arc = (
            QPointF((reach - 14) * (0.45 + 0.85 * (second - first) / max(count - 1, 1)), 0),
            QPainterPath(start),
        )
        arc.cubicTo(start + bulge, end + bulge, end)
        value = float(paths.correlations[first, second])
        painter.strokePath(arc, pen(theme.colour(paths.colours[value < 0]), 0.3 + 1.7 * abs(value), value < 0))
        notes.append((arc.pointAtPercent(0.5), value))
    for note in notes:
        write(*note)
    for shapes, texts, font in ((boxes, paths.variables, face), (ovals, paths.factors, BOLD)):
        for shape, text in zip(shapes, texts, strict=True):
            painter.setPen(pen(theme.colour(INK if font is BOLD else MUTED), 0.9))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(shape) if font is BOLD else painter.drawRect(shape)
            font.draw(
                painter,
                shape.center().x(),
                shape.center().y(),
                font.elided(text, shape.width() - 6),
                theme.colour(INK),
                0.5,
            )
