"""Sorts the shapes inside a frame into markers, arrows, bars, curves and guides."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from readback.scales import PRECISION
from readback.svg import WHITE

_OUTLINE_STEPS = 6  # across a marker; with this many, no shape has a vertex halfway between two steps


@dataclass(eq=False)
class Marker:
    place: np.ndarray
    colour: str
    outline: tuple  # the same for markers of the same shape
    width: float
    hollow: bool
    rimmed: bool = False  # as the centre of a group is

    @classmethod
    def of(cls, shape, rimmed=False):
        width, hollow = (shape.high - shape.low)[0], shape.fill == WHITE
        outline = tuple(((shape.points - shape.centre) / width * _OUTLINE_STEPS).round().ravel())
        return cls(shape.centre, shape.stroke if hollow else shape.fill, outline, width, hollow, rimmed)


@dataclass(eq=False)
class Arrow:
    tail: np.ndarray
    tip: np.ndarray
    colour: str
    dashed: bool
    width: float

    @classmethod
    def of(cls, shaft, head):
        tail = max(shaft.points, key=lambda end: np.linalg.norm(end - head.points.mean(axis=0)))
        # The head is a narrow triangle, whose tip faces its shortest side.
        facing = np.linalg.norm(np.roll(head.points, 1, axis=0) - np.roll(head.points, -1, axis=0), axis=1)
        return cls(tail, head.points[facing.argmin()], shaft.stroke, shaft.dashed, shaft.stroke_width)


@dataclass(eq=False)
class Guide:
    """A line across the whole frame."""

    position: float
    vertical: bool
    colour: str
    dashed: bool


def sort_marks(items, frame):
    """Lists of marks, by kind. What is white on white is dropped."""
    marks = defaultdict(list)
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        if item.tag == "text":
            marks["texts"].append(item)
        elif _is_blank(item) or _is_arrowhead(item):
            continue
        elif item.is_a_segment and _is_arrowhead(after):
            marks["arrows"].append(Arrow.of(item, after))
        elif item.is_a_segment and (guide := _guide(item, frame)):
            marks["guides"].append(guide)
        elif item.tag == "path" and item.fill:
            rimmed = before is not None and before.tag == "path" and _is_blank(before)
            marks["markers"].append(Marker.of(item, rimmed))
        else:
            marks[_KINDS[item.tag]].append(item)
    return marks


_KINDS = {
    "rect": "rectangles",
    "polyline": "curves",
    "polygon": "outlines",
    "circle": "dots",
    "ellipse": "ovals",
    "path": "arcs",
    "image": "pictures",
}


def _is_blank(shape):
    return shape.tag != "image" and shape.fill == WHITE and shape.stroke in (None, WHITE)


def _is_arrowhead(item):
    return item is not None and item.tag == "polygon" and len(item.points) == 3 and item.stroke is None


def _guide(segment, frame):
    for along, across in ((0, 1), (1, 0)):
        ends = [segment.low[along], segment.high[along]]
        if np.allclose(ends, frame[:, along], atol=PRECISION, rtol=0) and np.ptp(segment.points[:, across]) < PRECISION:
            return Guide(segment.low[across], along == 1, segment.stroke, segment.dashed)
    return None
