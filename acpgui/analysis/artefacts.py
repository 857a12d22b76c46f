"""Recognises the things that can make an axis without being a finding."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Axes
from acpgui.base.lazy import lazy
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arch import arch_length
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.closure import Closure, closure
from acpgui.stats.robust import skewed, standardised
from acpgui.stats.significance import hotelling_limit, new_row_hotelling_limit

_EXAMINED_ROWS = 2000
_FEWEST_ROWS_FOR_SHAPE = 15
_FEWEST_VALUES = 10  # fewer make a rating, whose skew no logarithm mends
_MOST_OF_AN_AXIS = 0.5
_MOST_FEW, _ROWS_FOR_ONE_MORE = 10, 12  # more rows are a group
_BY_CHANCE = 0.005  # for a whole table
_APART = 2  # times as far as the farthest of the other rows
_ORDINARY = 4  # robust deviations


def _examined(table: ActiveTable) -> Floats:
    """(p, m) rows taken evenly through the table."""
    step = -(-len(table.sample.weights) // _EXAMINED_ROWS)
    if isinstance(table.columns, np.ndarray):
        return table.columns[:, ::step]
    return np.array([column[::step] for column in table.columns])


def closed_parts(table: ActiveTable) -> Closure | None:
    if table.as_profiles or table.categories or not table.titles or not len(table.sample.weights):
        return None
    return closure(_examined(table))


@dataclass(frozen=True, eq=False)
class FewRows:
    ranks: Integers  # among the active rows, the heaviest first
    axis: int
    share: float


def _few_apart(coordinates: Floats, heaviest: Integers) -> int:
    """How many of the `heaviest` rows stand apart from all the others, beyond chance and beyond a mere tail."""
    for count in range(len(heaviest), 1, -1):
        others = np.delete(coordinates, heaviest[:count])
        nearest = np.abs(coordinates[heaviest[:count]] - others.mean()).min()
        by_chance = new_row_hotelling_limit(len(others), 1, 1 - _BY_CHANCE / len(coordinates)) * others.var(ddof=1)
        if nearest**2 > by_chance and nearest > _APART * np.abs(others - others.mean()).max():
            return count
    return 1


@dataclass(frozen=True, eq=False)
class Artefacts:
    table: ActiveTable
    axes: Axes

    @lazy
    def closure(self) -> Closure | None:
        return closed_parts(self.table)

    @lazy
    def few_rows(self) -> FewRows | None:
        """One or a few that make most of one of the first two axes, which neither their weight nor chance explains."""
        weights = self.table.sample.weights
        if len(weights) < 6:
            return None
        by_chance = hotelling_limit(len(weights), 1, 1 - _BY_CHANCE / len(weights)) / (len(weights) - 1)
        # Rows that share a rare level are told as that level.
        most = min(_MOST_FEW, 1 + len(weights) // _ROWS_FOR_ONE_MORE) if self.table.titles else 1
        for axis, coordinates in enumerate(self.axes.coordinates.T[:2]):
            parts = weights * coordinates**2
            parts /= max(parts.sum(), 1e-300)
            heaviest = np.argpartition(-parts, most)[:most]
            heaviest = heaviest[np.argsort(-parts[heaviest], kind="stable")]
            if parts[heaviest].sum() <= _MOST_OF_AN_AXIS:
                continue
            for ranks in (heaviest[: _few_apart(coordinates, heaviest)], heaviest[:1]):
                share = float(parts[ranks].sum())
                if share > max(_MOST_OF_AN_AXIS, by_chance * (len(ranks) == 1), 4 * weights[ranks].sum()):
                    return FewRows(ranks, axis, share)
        return None

    @property
    def first_axis_is_few_rows(self) -> bool:
        return self.few_rows is not None and self.few_rows.axis == 0

    @lazy
    def few_rows_are_a_tail(self) -> bool:
        """Whether they would be ordinary if the skewed variables were in logarithms."""
        if self.few_rows is None or not self.skewed:
            return False
        lines, own = _examined(self.table).copy(), np.array([line[self.few_rows.ranks] for line in self.table.columns])
        for rank in self.skewed:
            least = lines[rank][lines[rank] > 0].min()
            lines[rank], own[rank] = (np.log(np.maximum(each[rank], least)) for each in (lines, own))
        return bool((np.abs(standardised(own.T, lines.T)) < _ORDINARY).all())

    @lazy
    def arch(self) -> int:
        """How many of the first axes show one gradient; 0 if there is no arch."""
        return 0 if self.axes.nature.factors or self.few_rows else arch_length(self.axes.coordinates)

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
