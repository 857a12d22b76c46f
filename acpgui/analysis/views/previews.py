"""Small maps, without frame or names, that preview the values of an option."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.encoding import encode
from acpgui.analysis.views.plane import Plane
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class SmallMaps:
    planes: Floats  # (maps, n, 2), each within −1 and 1
    palette: Sequence[str]
    colours: Integers


def small_maps(result: Result, style: Style, key: str) -> SmallMaps:
    table, sample = result.outputs[key], result.sample
    assert table.rows is not None
    planes = table.values.reshape(len(table.rows), -1, 2).transpose(1, 0, 2)
    planes = planes - (planes.min(axis=1, keepdims=True) + planes.max(axis=1, keepdims=True)) / 2
    planes /= np.maximum(np.abs(planes).max(axis=(1, 2), keepdims=True), 1e-300)
    encoding = encode(Plane.chosen(result, style), np.concatenate([sample.active_rows, sample.supplementary_rows]))
    return SmallMaps(planes, encoding.palette, encoding.colours[np.searchsorted(sample.active_rows, table.rows)])
