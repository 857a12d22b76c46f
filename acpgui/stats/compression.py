"""An image kept as a few principal directions of its lines of pixels."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import Decomposition, decompose

Pixels = NDArray[np.uint8]  # (height, width, channels)


@dataclass(frozen=True, eq=False)
class Compression:
    """Each line of pixels is an individual, and each channel of each column a variable."""

    shape: tuple[int, ...]
    axes: Decomposition
    coordinates: Floats

    @classmethod
    def of(cls, pixels: Pixels, most: int, tick: Tick = no_tick) -> "Compression":
        columns = pixels.reshape(len(pixels), -1).T.astype(float)
        axes = decompose(columns, most, standardise=False, constants=True, only_kept=True, tick=tick)
        return cls(pixels.shape, axes, axes.project(columns, tick)[0])

    @property
    def directions(self) -> int:
        return self.coordinates.shape[1]

    def rebuilt(self, count: int) -> Pixels:
        values = self.axes.rebuild(self.coordinates[:, :count])
        return np.rint(np.clip(values, 0, 255, out=values), out=values).astype(np.uint8).reshape(self.shape)

    def variance_kept(self, count: int) -> float:
        total = (self.axes.deviations**2).sum()
        return float(self.axes.eigenvalues[:count].sum() / total) if total > 0 else 1.0

    def storage_ratio(self, count: int) -> float:
        """The numbers in the image, over those in the coordinates, the directions and the mean line."""
        lines, values = len(self.coordinates), len(self.axes.means)
        return lines * values / (count * (lines + values) + values)
