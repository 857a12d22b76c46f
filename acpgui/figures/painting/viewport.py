"""Where a plot's data lands on the canvas."""

import math
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from PySide6.QtCore import QRectF

from acpgui.base.messages import number
from acpgui.figures.figure import Axis
from acpgui.stats.arrays import Floats, Integers

Range = tuple[float, float]
View = tuple[Range, Range]  # across, then up
_Values = TypeVar("_Values", float, Floats)


@dataclass(frozen=True)
class Viewport:
    frame: QRectF
    across: Range
    up: Range

    @classmethod
    def fitted(cls, frame: QRectF, view: View, equal_scales: bool) -> "Viewport":
        """With equal scales, the range that has room to spare is widened."""
        if not equal_scales:
            return cls(frame, *view)
        (left, right), (bottom, top) = view
        per_unit = max((right - left) / frame.width(), (top - bottom) / frame.height())
        x, y, half_width, half_height = (left + right) / 2, (bottom + top) / 2, frame.width() / 2, frame.height() / 2
        return cls(
            frame,
            (x - half_width * per_unit, x + half_width * per_unit),
            (y - half_height * per_unit, y + half_height * per_unit),
        )

    @property
    def scales(self) -> tuple[float, float]:
        return self.frame.width() / (self.across[1] - self.across[0]), -self.frame.height() / (self.up[1] - self.up[0])

    def x(self, values: _Values) -> _Values:
        return (values - self.across[0]) * self.scales[0] + self.frame.left()

    def y(self, values: _Values) -> _Values:
        return (values - self.up[1]) * self.scales[1] + self.frame.top()

    def points(self, points: Floats) -> Floats:
        return np.column_stack([self.x(points[:, 0]), self.y(points[:, 1])])

    def data(self, x: float, y: float) -> tuple[float, float]:
        across, up = self.scales
        return (x - self.frame.left()) / across + self.across[0], (y - self.frame.top()) / up + self.up[1]

    def inside(self, x: Floats, y: Floats) -> Integers:
        """The positions of the data points that are in view."""
        (left, right), (bottom, top) = sorted(self.across), sorted(self.up)
        return np.flatnonzero((x >= left) & (x <= right) & (y >= bottom) & (y <= top))


def number_ticks(span: Range, length: float, spacing: float, limit: float = math.inf) -> list[tuple[float, str]]:
    """Round values within a span, at least `spacing` apart on an axis of that length."""
    low, high = sorted(span)
    if not high > low:
        return [(low, number(float(low), ".3g"))]
    least = (high - low) * spacing / max(length, 1.2 * spacing)
    power = math.floor(math.log10(least))
    step = next(factor * 10.0**power for factor in (1, 2, 5, 10) if factor * 10.0**power >= least)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    spec = f",.{decimals}f" if 1e-5 <= max(abs(low), abs(high)) < 1e7 and decimals < 9 else ".4g"
    values = (index * step for index in range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1))
    return [(value, number(value, spec)) for value in values if abs(value) <= limit + 1e-9]


def axis_ticks(axis: Axis, span: Range, length: float, spacing: float) -> list[tuple[float, str]]:
    """Numbers, or as many of the axis's names as fit."""
    if axis.names is None:
        return number_ticks(span, length, spacing, axis.tick_limit)
    low, high = sorted(span)
    stride = max(1, math.ceil((high - low) * spacing / max(length, 1)))
    first = math.ceil(max(low, 0) / stride) * stride
    return [(at, axis.names[at]) for at in range(first, min(math.floor(high) + 1, len(axis.names)), stride)]
