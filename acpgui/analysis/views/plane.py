"""A result seen in the plane of two axes."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.axis_names import full_name, own_names
from acpgui.analysis.points import PointTables
from acpgui.analysis.result import Result
from acpgui.analysis.table import TableKind
from acpgui.base.messages import Message, Text
from acpgui.figures.figure import Axis, Guide
from acpgui.figures.style import CONTRIBUTION, COS2, Style
from acpgui.stats.arrays import Floats

ORIGIN = (Guide(0, vertical=True), Guide(0, vertical=False))
MEASURE_TITLES = {COS2: Message("cos²"), CONTRIBUTION: Message("Contribution (%)")}


@dataclass(frozen=True, eq=False)
class Plane:
    result: Result
    style: Style
    axes: tuple[int, int]

    @classmethod
    def chosen(cls, result: Result, style: Style) -> "Plane":
        return cls(result, style, style.plane(result.axes))

    @property
    def real_axes(self) -> list[int]:
        """A result with a single axis is drawn along a line."""
        return [axis for axis in self.axes if axis < self.result.axes]

    def pair(self, kind: TableKind) -> tuple[Floats, Floats]:
        """A table's two columns for this plane; empty if the result has no such table."""
        if (table := self.result.get(kind)) is None:
            return np.empty(0), np.empty(0)
        values = table.values
        x, y = (values[:, axis] if axis < self.result.axes else np.zeros(len(values)) for axis in self.axes)
        return x, y

    def measure(self, points: PointTables, measure: str) -> Floats | None:
        """The cos² of those points on the plane, or their contribution to it; None if the result lacks it."""
        kind = points.cos2 if measure == COS2 else points.contributions
        if kind is None or self.result.get(kind) is None:
            return None
        x, y = self.pair(kind)
        if measure == COS2:
            return x + y
        assert self.result.shares is not None
        across, up = (self.result.shares[axis] if axis < self.result.axes else 0.0 for axis in self.axes)
        return (x * across + y * up) / (across + up)

    def axis_title(self, axis: int) -> Text:
        if axis >= self.result.axes:
            return ""
        name, shares = full_name(self.result, own_names(self.result, self.style), axis), self.result.shares
        return name if shares is None else Message("{axis} ({percent:.2f} %)", axis=name, percent=shares[axis])

    def frame(self, x: Floats, y: Floats, margin: float = 0.07) -> tuple[Axis, Axis]:
        """Axes that hold these points and the origin."""
        bounds = [(min(values.min(initial=0), 0), max(values.max(initial=0), 0)) for values in (x, y)]
        least = 0.2 * max(high - low for low, high in bounds) or 1
        across, up = (
            Axis(self.axis_title(axis), low - margin * max(high - low, least), high + margin * max(high - low, least))
            for axis, (low, high) in zip(self.axes, bounds, strict=True)
        )
        return across, up
