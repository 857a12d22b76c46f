"""The scale of an axis, recovered from the labels drawn at its ticks."""

from dataclasses import dataclass

import numpy as np

# How far a mark may be from its place, in drawing units: an SVG file keeps six digits of each position.
PRECISION = 0.05


def number(text):
    """A number as it is printed in English."""
    return float(text.replace("−", "-").replace(",", ""))


@dataclass(eq=False)
class Scale:
    """A value is `intercept + slope * position`. On an axis of names, the value is the rank of the name."""

    title: str
    labels: list[str]  # from the left, or from the top
    intercept: float
    slope: float

    @classmethod
    def of_numbers(cls, title, positions, labels, precision=PRECISION):
        assert len(labels) >= 2, f"{title!r} has too few ticks to be read: {labels}"
        values = np.array([number(label) for label in labels])
        slope, intercept = np.polyfit(positions, values, 1)
        errors = np.abs(intercept + slope * np.array(positions) - values)
        assert errors.max() < precision * abs(slope), f"the ticks of {title!r} are unevenly spaced: {labels}"
        return cls(title, labels, intercept, slope)

    @classmethod
    def of_names(cls, title, positions, labels):
        step = np.diff(positions).mean() if len(positions) > 1 else 1.0
        assert np.allclose(np.diff(positions), step, atol=PRECISION), f"the names are unevenly spaced: {labels}"
        return cls(title, labels, -positions[0] / step, 1 / step)

    @property
    def tolerance(self):
        return PRECISION * abs(self.slope)

    def value(self, position):
        return self.intercept + self.slope * np.asarray(position)

    def position(self, value):
        return (np.asarray(value) - self.intercept) / self.slope

    def name(self, position):
        """The name at whose tick a mark stands."""
        rank = round(float(self.value(position)))
        assert 0 <= rank < len(self.labels) and abs(self.position(rank) - position) < 0.5, "a mark is at no tick"
        return self.labels[rank]


@dataclass(eq=False)
class Ruler:
    """One side of a frame. Whether its labels are numbers or names is for the reader to say."""

    title: str
    positions: list[float]
    labels: list[str]

    def numbers(self):
        return Scale.of_numbers(self.title, self.positions, self.labels)

    def names(self):
        return Scale.of_names(self.title, self.positions, self.labels)
