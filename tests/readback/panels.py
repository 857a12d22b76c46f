"""A drawn figure as a reader takes it in: frames, each with its axes, marks and labels, and then legends."""

from dataclasses import dataclass

import numpy as np

from readback.legends import Legends, read_legends
from readback.marks import sort_marks
from readback.scales import PRECISION, Ruler
from readback.svg import Text, read_svg

_LONGEST_TICK = 5  # drawing units
_NEAR_ITS_TICK = 10


@dataclass(eq=False)
class Panel:
    frame: np.ndarray  # its top left and bottom right corners
    bottom: Ruler
    left: Ruler
    right: Ruler
    marks: dict[str, list]  # by kind: those that no check has taken yet
    leaders: list  # the lines from labels to their marks

    def take(self, kind):
        """The marks of one kind, which the caller undertakes to check."""
        return self.marks.pop(kind, [])


@dataclass(eq=False)
class Figure:
    title: str
    panels: list[Panel]  # row by row
    legends: Legends


def read_figure(path):
    drawing = read_svg(path)
    items = drawing.items
    frames = list(drawing.frames.items())
    starts = [next(at for at, item in enumerate(items) if item.clip == name) for name, _ in frames]
    panels, end = [], 0
    for (name, frame), start in zip(frames, starts, strict=True):
        end = 1 + max(at for at in range(start, len(items)) if items[at].clip == name or _is_edge(items[at], frame))
        panels.append(_panel(items[start:end], frame))
    drawn_title = next(item.text for item in items if item.tag == "text")
    assert drawn_title == drawing.title
    return Figure(drawn_title, panels, read_legends(items[end:]))


def _is_edge(item, frame):
    """Whether an item is the frame's own rectangle, or one of its ticks."""
    if item.tag == "rect":
        return np.abs(item.points - frame).max() < PRECISION
    return _side_of_tick(item, frame) is not None


def _side_of_tick(item, frame):
    if item.tag != "polyline" or item.clip or len(item.points) != 2:
        return None
    (left, top), (right, bottom) = frame
    (x0, y0), (x1, y1) = item.low, item.high
    if x1 - x0 + y1 - y0 > _LONGEST_TICK:
        return None
    if x0 == x1 and abs(y0 - bottom) < PRECISION and left - 1 < x0 < right + 1:
        return "bottom"
    if y0 == y1 and top - 1 < y0 < bottom + 1:
        return "left" if abs(x1 - left) < PRECISION else "right" if abs(x0 - right) < PRECISION else None
    return None


def _panel(items, frame):
    marks = sort_marks([item for item in items if item.clip], frame)
    free = [item for item in items if not item.clip]
    inside = [item for item in free if (frame[0] < item.centre).all() and (item.centre < frame[1]).all()]
    marks["labels"] = [item for item in inside if item.tag == "text"]
    leaders = [item for item in inside if item.tag == "polyline"]
    texts = [item for item in free if item.tag == "text" and item not in inside]

    ticks = {"bottom": [], "left": [], "right": []}
    for item in free:
        if side := _side_of_tick(item, frame):
            label = _label_of_tick(item, side, texts)
            texts.remove(label)
            ticks[side].append((item.centre[0 if side == "bottom" else 1], label.text))
    titles = {_side_of_title(text, frame): text.text for text in texts}
    assert len(titles) == len(texts), f"texts that are neither ticks nor titles: {[text.text for text in texts]}"

    def ruler(side):
        ordered = sorted(ticks[side])
        return Ruler(titles.get(side, ""), [position for position, _ in ordered], [label for _, label in ordered])

    return Panel(frame, ruler("bottom"), ruler("left"), ruler("right"), marks, leaders)


def _label_of_tick(tick, side, texts):
    def distance(text: Text):
        if side == "bottom" and text.angle == 0:
            return text.distance_to(tick.high)
        return np.linalg.norm((text.start if side == "right" else text.end) - tick.centre)

    label = min((text for text in texts if text.angle != 90), key=distance)
    assert distance(label) < _NEAR_ITS_TICK, f"a tick on the {side} has no label"
    return label


def _side_of_title(text, frame):
    if text.angle == 0:
        return "bottom"
    return "left" if text.centre[0] < frame[0, 0] else "right"
