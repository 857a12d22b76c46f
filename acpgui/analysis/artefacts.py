"""Recognises the things that can make an axis without being a finding."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Axes
from acpgui.base.lazy import lazy
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arch import arch_length
from acpgui.stats.arrays import Floats
from acpgui.stats.robust import skewed
from acpgui.stats.significance import hotelling_limit

_EXAMINED_ROWS = 2000
_FEWEST_ROWS_FOR_SHAPE = 15
_FEWEST_VALUES = 10  # fewer make a rating, whose skew no logarithm mends
_CLOSED = 0.1  # the deviation of the rows' sums, over what unrelated parts would give
_MOST_OF_AN_AXIS = 0.5


def _examined(table: ActiveTable) -> Floats:
    """(p, m) rows taken evenly through the table."""
    step = -(-len(table.sample.weights) // _EXAMINED_ROWS)
    if isinstance(table.columns, np.ndarray):
        return table.columns[:, ::step]
    return np.array([column[::step] for column in table.columns])


def fixed_total(table: ActiveTable) -> float | None:
    """What every row adds up to, if the variables are parts of a whole; 0 if they are centred, as log-ratios are."""
    if table.as_profiles or table.categories or len(table.titles) < 3 or len(table.sample.weights) < 6:
        return None
    parts = _examined(table)
    sums = parts.sum(axis=0)
    if not sums.std() < _CLOSED * np.sqrt(parts.var(axis=1).sum()):
        return None
    if parts.min() >= 0:
        return float(np.median(sums))
    return 0.0 if abs(sums.mean()) < 1e-6 * np.abs(parts).max() else None


@dataclass(frozen=True)
class LoneRow:
    rank: int  # among the active rows
    axis: int
    share: float


@dataclass(frozen=True, eq=False)
class Artefacts:
    table: ActiveTable
    axes: Axes

    @lazy
    def total(self) -> float | None:
        return fixed_total(self.table)

    @lazy
    def lone_row(self) -> LoneRow | None:
        """One that makes most of one of the first two axes, which neither its weight nor chance explains."""
        weights = self.table.sample.weights
        if len(weights) < 6:
            return None
        by_chance = hotelling_limit(len(weights), 1, 1 - 0.005 / len(weights)) / (len(weights) - 1)
        for axis, coordinates in enumerate(self.axes.coordinates.T[:2]):
            parts = weights * coordinates**2
            rank = int(parts.argmax())
            share = float(parts[rank] / max(parts.sum(), 1e-300))
            if share > max(_MOST_OF_AN_AXIS, by_chance, 4 * weights[rank]):
                return LoneRow(rank, axis, share)
        return None

    @property
    def first_axis_is_one_row(self) -> bool:
        return self.lone_row is not None and self.lone_row.axis == 0

    @lazy
    def arch(self) -> int:
        """How many of the first axes show one gradient; 0 if there is no arch."""
        return 0 if self.axes.nature.factors or self.lone_row else arch_length(self.axes.coordinates)

    @lazy
    def skewed(self) -> list[int]:
        """The ranks of the variables with a long upper tail, among those that are not yet transformed."""
        table = self.table
        if table.as_profiles or len(table.sample.weights) < _FEWEST_ROWS_FOR_SHAPE or not table.titles:
            return []
        lines = _examined(table)
        if table.gaps:  # a prediction may fall under zero
            lines = np.array([np.maximum(line, np.nanmin(table.observed(rank))) for rank, line in enumerate(lines)])
        if len(lines) > MOST_VARIABLES and skewed(lines[:: len(lines) // 200]).mean() < 0.1:
            return []
        found = [rank for rank in np.flatnonzero(skewed(lines)).tolist() if rank not in table.transformers]
        return [
            rank
            for rank in found
            if len(np.unique(lines[rank])) >= _FEWEST_VALUES and np.nanmin(table.observed(rank)) >= 0
        ]
