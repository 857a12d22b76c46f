"""Compares drawn marks with the values that they should show."""

import contextlib
import re
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.testing import assert_allclose
from scipy.optimize import linear_sum_assignment

from readback.scales import PRECISION, Scale, number

# In drawing units. A label is beside its mark, or at the end of a line that starts beside it.
_BESIDE, _AT_THE_END = 11, 4.5


@contextlib.contextmanager
def reading(subject):
    """Names what was being read when a check fails."""
    try:
        yield
    except Exception as error:
        error.add_note(f"While reading {subject}")
        raise


@dataclass(eq=False)
class Axes:
    x: Scale
    y: Scale

    @classmethod
    def of_numbers(cls, panel):
        axes = cls(panel.bottom.numbers(), panel.left.numbers())
        assert axes.x.slope > 0 > axes.y.slope, "values grow to the right and upwards"
        return axes

    def values(self, points):
        points = np.asarray(points)
        return np.stack([self.x.value(points[..., 0]), self.y.value(points[..., 1])], axis=-1)

    def place(self, values):
        values = np.asarray(values, dtype=float)
        return np.stack([self.x.position(values[..., 0]), self.y.position(values[..., 1])], axis=-1)

    def shows(self, point, values):
        return np.abs(self.place(values) - point).max() < PRECISION


def pair_off(names, marks, fits):
    """Gives each name a mark of its own that fits it, and leaves no mark over. Marks may coincide."""
    assert len(marks) == len(names), f"{len(marks)} marks are drawn for {list(names)}"
    misfits = np.array([[not fits(name, mark) for mark in marks] for name in names]).reshape(len(names), len(marks))
    pairs = list(zip(*linear_sum_assignment(misfits), strict=True))
    wrong = [names[row] for row, column in pairs if misfits[row, column]]
    assert not wrong, f"not drawn where or as the tables say: {wrong}"
    return {names[row]: marks[column] for row, column in pairs}


def expect_printed(text, value):
    """The text is the value, rounded to the digits that it shows."""
    digits, _, exponent = text.replace("−", "-").partition("e")
    last_digit = 10.0 ** (int(exponent or 0) - len(digits.partition(".")[2]))
    assert abs(number(text) - value) <= 0.5001 * last_digit, f"{text} is printed for {value}"


def expect_inside(panel, points):
    """A mark beyond the frame is in the file, but nobody sees it."""
    points = np.reshape(points, (-1, 2))
    assert (points > panel.frame[0] - PRECISION).all() and (points < panel.frame[1] + PRECISION).all(), "cut off"


def expect_curve(curve, axes, x, y):
    drawn = axes.values(curve.points)
    assert_allclose(drawn[:, 0], x, atol=axes.x.tolerance, rtol=0)
    assert_allclose(drawn[:, 1], y, atol=axes.y.tolerance, rtol=0)


def expect_dots_on(panel, curves):
    vertices = np.vstack([curve.points for curve in curves])
    for dot in panel.take("dots"):
        assert np.abs(vertices - dot.centre).max(axis=1).min() < PRECISION, "a dot is on no curve"


def expect_guides(panel, x=None, y=None, vertical=(), horizontal=()):
    """The lines across the frame are at these values of the scales `x` and `y`."""
    guides = panel.take("guides")
    for is_vertical, scale, values in ((True, x, vertical), (False, y, horizontal)):
        positions = sorted(guide.position for guide in guides if guide.vertical == is_vertical)
        assert_allclose(positions, sorted(scale.position(value) for value in values), atol=PRECISION, rtol=0)


def take_keyed(curves, key):
    """Removes from a list the one curve that looks like a legend's key."""
    (curve,) = [curve for curve in curves if (curve.stroke, curve.dashed) == (key.colour, key.dashed)]
    curves.remove(curve)
    return curve


def expect_bars(panel, names, lengths, values, horizontal):
    """Each name has a bar from zero to its value. Returns the bars, by name."""
    along, across = (0, 1) if horizontal else (1, 0)
    rectangles = panel.take("rectangles")
    bars = {names.name(bar.centre[across]): bar for bar in rectangles}
    assert len(rectangles) == len(bars) and list(bars) == names.labels
    for name, bar in bars.items():
        ends = np.sort(lengths.value(bar.points[:, along]))
        assert_allclose(ends, sorted([0, values[name]]), atol=lengths.tolerance, rtol=0, err_msg=f"the bar of {name}")
        assert panel.frame[0, along] - PRECISION < bar.low[along] and bar.high[along] < panel.frame[1, along] + 1
    return bars


def expect_labels(panel, places, aliases=None):
    """Each label names the mark that it stands by. `places` gives each name's position and its mark's radius.

    Not every label finds room, so this returns the names that did.
    """
    labels, found = panel.take("labels"), []
    for label, other in combinations(labels, 2):
        assert not label.overlaps(other), f"{label.text!r} is written over {other.text!r}"
    for label in labels:
        name = label.text if label.text in places else (aliases or {}).get(label.text)
        assert name in places, f"the label {label.text!r} names nothing in the figure"
        point, radius = places[name]
        led = any(_leads(line, point, radius, label) for line in panel.leaders)
        assert led or label.distance_to(point) < radius + _BESIDE, f"the label {label.text!r} is not by its mark"
        found.append(name)
    assert len(set(found)) == len(found), "a mark is labelled twice"
    return found


def _leads(line, point, radius, label):
    start, end = sorted(line.points, key=lambda each: np.linalg.norm(each - point))
    return np.linalg.norm(start - point) < radius + _AT_THE_END and label.distance_to(end) < _AT_THE_END


def expect_count_of_labels(figure, labelled, total):
    """Either every mark is named, or the caption says how many are."""
    said = re.findall(r"(\d+) of (\d+) labelled", figure.legends.caption)
    assert said == ([] if labelled == total else [(str(labelled), str(total))])
    assert labelled >= min(total, 5)
