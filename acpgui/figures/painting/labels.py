"""Which points and arrows of a plot are named, and where."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from acpgui.figures.figure import INK, Arrows, Curve, Guide, LabelKey, Naming, Pins, Plot, Points, Subject
from acpgui.figures.painting.pens import BOLD, ITALIC, PLAIN, Face, Theme, pen
from acpgui.figures.painting.placement import Obstacles, Wishes, leader, place
from acpgui.figures.painting.viewport import Viewport
from acpgui.stats.arrays import Floats, Integers, Mask

_SMALL_TEXT = 10  # used when not all the labels fit
_MOST_AT_FULL_SIZE = 120
PADDING = 2.5
_WIDEST = 170.0
_FEW = 10
_MOST_SEEN = 1000  # the most labels that any figure asks for
_MOST_SELECTED = 60
_DENSE = 1500  # points in view, beyond which a label may lie over some


@dataclass(frozen=True, eq=False)
class Label:
    key: LabelKey
    text: str
    face: Face
    colour: str
    position: tuple[float, float]  # of its point, in the data
    gap: float
    heading: tuple[float, float]
    may_cover: bool
    counted: bool
    offset: QRectF | None = None  # its box, from its point on the canvas
    covers: bool = False

    def anchor(self, viewport: Viewport) -> QPointF:
        return QPointF(viewport.x(self.position[0]), viewport.y(self.position[1]))

    def box(self, viewport: Viewport) -> QRectF:
        assert self.offset is not None
        return self.offset.translated(self.anchor(viewport))


@dataclass(frozen=True, eq=False)
class Labelling:
    labels: Sequence[Label] = ()
    in_view: int = 0  # how many could have had one, among the marks that are counted

    def following(self, viewport: Viewport) -> "Labelling":
        """While the view moves, labels keep to their points; those that collide or leave the frame are hidden."""
        labels = [label for label in self.labels if viewport.frame.contains(label.box(viewport))]
        if not labels:
            return Labelling()
        left, top, right, bottom = np.array([label.box(viewport).getCoords() for label in labels]).T
        meets = (left[:, None] < right) & (right[:, None] > left) & (top[:, None] < bottom) & (bottom[:, None] > top)
        return Labelling(
            [label for label, hidden in zip(labels, np.tril(meets, -1).any(axis=1), strict=True) if not hidden]
        )


def label_plot(plot: Plot, viewport: Viewport, selection: Mask | None, pins: Pins) -> Labelling:
    ranked, in_view = list[tuple[int, Label]](), 0
    visible = {mark: viewport.inside(mark.x, mark.y) for mark in plot.marks if isinstance(mark, Points | Arrows)}
    dense = sum(map(len, visible.values())) > _DENSE
    for mark, shown in visible.items():
        chosen = _chosen(mark, shown, selection, pins)
        ranked += [(rank, _label(mark, at, viewport, dense or rank == 1)) for rank, at in chosen]
        if mark.naming is not None and mark.naming.counted and (chosen or mark.naming.most):
            in_view += len(shown)
    labels = [label for _, label in sorted(ranked, key=lambda pair: pair[0])]
    if not labels:
        return Labelling(in_view=in_view)
    obstacles = _obstacles(plot, viewport, visible)
    obstacles.dense = dense
    placed = _placed(labels, viewport, obstacles, pins) if len(labels) <= _MOST_AT_FULL_SIZE and not dense else []
    if len(placed) < len(labels):
        small = [
            replace(label, face=replace(label.face, size=_SMALL_TEXT)) if not label.face.bold else label
            for label in labels
        ]
        placed = max(placed, _placed(small, viewport, obstacles, pins), key=len)
    return Labelling(placed, in_view)


def _placed(labels: Sequence[Label], viewport: Viewport, obstacles: Obstacles, pins: Pins) -> list[Label]:
    anchors = viewport.points(np.array([label.position for label in labels])) - [
        viewport.frame.left(),
        viewport.frame.top(),
    ]
    wishes = Wishes(
        anchors,
        np.array([(label.face.width(label.text) + 2 * PADDING, 1.1 * label.face.size) for label in labels]),
        np.array([label.gap for label in labels]),
        np.array([label.heading for label in labels]),
        np.array([label.may_cover for label in labels]),
        np.array([pins.get(label.key, (np.nan, np.nan)) for label in labels]),
    )
    boxes, covers = place(wishes, obstacles)
    return [
        replace(label, offset=QRectF(QPointF(*box[:2] - anchor), QPointF(*box[2:] - anchor)), covers=bool(covering))
        for label, box, anchor, covering in zip(labels, boxes, anchors, covers, strict=True)
        if not np.isnan(box[0])
    ]


def _chosen(mark: Points | Arrows, shown: Integers, selection: Mask | None, pins: Pins) -> list[tuple[int, int]]:
    """(rank, position in the mark): essential labels rank 0, selected rows 1, supplementary rows 2, the others 3."""
    naming = mark.naming
    if naming is None:
        return []

    def best(members: Integers, count: int) -> list[int]:
        if len(members) > 100 * _MOST_SEEN and count:
            # They are shuffled, so the best of the first few set a bar that few of the others pass.
            bar = np.sort(np.fmax(naming.priority[members[: 10 * _MOST_SEEN]], 0))[-min(count, _MOST_SEEN)]
            members = members[naming.priority[members] >= bar] if bar else members[: 10 * _MOST_SEEN]
        priority = np.fmax(naming.priority[members], 0)
        if len(members) > count:
            kept = np.argpartition(-priority, count)[:count]
            members, priority = members[kept], priority[kept]
        return members[np.lexsort((mark.ids[members], -priority))].tolist()

    excluded = np.isnan(naming.priority)
    candidates = shown[~excluded[shown]] if excluded.any() else shown
    rank = 0 if naming.essential else 2 if isinstance(mark, Points) and mark.hollow else 3
    ranks = dict.fromkeys(
        best(candidates, naming.most if len(candidates) <= naming.most else naming.most_in_a_crowd), rank
    )
    if naming.most and (pinned := [position for subject, position in pins if subject == mark.subject]):
        ranks |= dict.fromkeys(candidates[np.isin(mark.ids[candidates], pinned)].tolist(), rank)
    if selection is not None and mark.subject is Subject.ROW and naming.of_selection:
        picked = shown[selection[mark.ids[shown]]]
        ranks |= dict.fromkeys(
            best(picked, _count_among_selected(len(picked), naming)), 1 if len(picked) <= _FEW else 2
        )
    return [(rank, at) for at, rank in ranks.items()]


def _count_among_selected(selected: int, naming: Naming) -> int:
    return _FEW if selected > _DENSE else _MOST_SELECTED if naming.most else 500


def _label(mark: Points | Arrows, at: int, viewport: Viewport, may_cover: bool) -> Label:
    assert mark.naming is not None
    x, y = float(mark.x[at]), float(mark.y[at])
    if isinstance(mark, Arrows):
        length = float(np.hypot(x, y)) or 1
        face, gap, heading = ITALIC if mark.dashed else PLAIN, 3.5, (14 * x / length, -14 * y / length)
    else:
        face = BOLD if mark.emphasised else ITALIC if mark.hollow else PLAIN
        gap, heading = marker_radius(mark) * (1 if mark.sizes is None else float(mark.sizes[at])) + 2, (0.6, -1.2)
    return Label(
        (mark.subject, int(mark.ids[at])),
        face.elided(mark.naming.texts[at], min(_WIDEST, viewport.frame.width() / 2)),
        face,
        # Pale shades of a ramp cannot be read as text.
        mark.palette[mark.colours[at]] if len(mark.palette) < 100 else INK,
        (x, y),
        gap,
        heading,
        may_cover or mark.naming.essential,
        mark.naming.counted,
    )


def marker_radius(mark: Points) -> float:
    return 0.55 * mark.size


def _obstacles(plot: Plot, viewport: Viewport, visible: Mapping[Points | Arrows, Integers]) -> Obstacles:
    frame = viewport.frame
    obstacles, corner = Obstacles(frame.width(), frame.height()), np.array([frame.left(), frame.top()])

    def local(points: Floats) -> Floats:
        return viewport.points(points) - corner

    for mark in plot.marks:
        if isinstance(mark, Points):
            shown = visible[mark][:30_000]  # they are shuffled, so these cover the same ground as all
            sizes = np.ones(len(shown)) if mark.sizes is None else np.round(mark.sizes[shown] * 4) / 4
            centres = local(np.column_stack([mark.x[shown], mark.y[shown]]))
            for size in [1.0] if mark.sizes is None else np.unique(sizes):
                obstacles.add_markers(centres[sizes == size], marker_radius(mark) * size - 0.5)
        elif isinstance(mark, Arrows):
            tips = local(np.column_stack([mark.x, mark.y]))
            obstacles.add_segments(local(np.zeros_like(tips)), tips, solid=True)
            obstacles.add_markers(np.clip(tips, -1e6, 1e6), 1)
        elif isinstance(mark, Curve):
            points = local(mark.points)
            obstacles.add_segments(points[:-1], points[1:], solid=False)
        elif isinstance(mark, Guide):
            (left, right), (bottom, top) = viewport.across, viewport.up
            ends = (
                [[mark.value, bottom], [mark.value, top]]
                if mark.vertical
                else [[left, mark.value], [right, mark.value]]
            )
            start, end = local(np.array(ends))
            obstacles.add_segments(start[None], end[None], solid=False)
    return obstacles


def draw_labels(
    painter: QPainter, labels: Sequence[Label], viewport: Viewport, theme: Theme, selection: Mask | None
) -> None:
    boxes = [label.box(viewport) for label in labels]
    for label, box in zip(labels, boxes, strict=True):
        subject, position = label.key
        dimmed = selection is not None and subject == Subject.ROW and not selection[position]
        anchor = label.anchor(viewport)
        if line := leader(np.array([anchor.x(), anchor.y()]), np.array(box.getCoords()), label.gap):
            painter.setPen(pen(theme.colour(label.colour, 0.3 if dimmed else 0.75, True), 0.5))
            painter.drawLine(QLineF(*line[0], *line[1]))
        if label.covers:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.background(0.78))
            painter.drawRoundedRect(box.adjusted(1.5, 1, -1.5, -0.5), 2, 2)
        colour = theme.colour(label.colour, (0.75 if theme.dark else 0.6) if dimmed else 1.0, True)
        label.face.draw(painter, box.left() + PADDING, box.center().y(), label.text, colour)
