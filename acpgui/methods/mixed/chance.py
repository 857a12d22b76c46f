"""The eigenvalues that the same answers give once each variable is shuffled."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Chance
from acpgui.analysis.chance import draws_for, judged, permutation_cost
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.permutations import evenly_drawn, mixed_spectrum, padded, simulated
from acpgui.stats.retention import LEVEL, NoiseLaw

_ENOUGH_ROWS, _ROWS_PER_LEVEL = 600, 5  # more are simulated on this many, with their correlations scaled down
_DAMPING = 0.7  # with only two variables, half of the pairs of columns are within one


def mixed_law(table: ActiveTable) -> NoiseLaw:
    dimensions = len(table.titles) + sum(len(levels.titles) - 1 for levels in table.categories)
    return NoiseLaw(dimensions, _size(table), _DAMPING)


def _size(table: ActiveTable) -> float:
    gaps = sum(float(table.sample.weights[rows].sum()) for rows in table.gaps.values())
    return table.size * (1 - gaps / table.sample.variable_count) ** 2


def _blocks(table: ActiveTable, rows: int) -> list[Floats]:
    """Each variable's distribution on that many rows, as the lines that the analysis makes of it."""
    weights, blocks = table.sample.weights, []
    for rank in range(len(table.titles)):
        observed = ~np.isnan(values := table.observed(rank))
        line = evenly_drawn(values[observed], weights[observed], rows)
        weight = 1 if table.column_weights is None else table.column_weights[rank]
        blocks.append((line - line.mean())[None] * np.sqrt(weight) / (line.std() or 1))
    for levels in table.categories:
        codes = evenly_drawn(levels.codes, weights, rows)
        indicators = codes == np.unique(codes)[:, None]
        shares = indicators.mean(axis=1, keepdims=True)
        blocks.append((indicators - shares) / np.sqrt(shares))
    return blocks


def mixed_chance(table: ActiveTable, eigenvalues: Floats, unit: float, settings: Settings) -> Callable[[], Chance]:
    """`unit` is the weight of one variable."""

    @cache
    def simulate() -> Chance:
        law, size = mixed_law(table), max(round(_size(table)), 2)
        rows = min(size, max(_ENOUGH_ROWS, _ROWS_PER_LEVEL * law.width))
        if not (draws := draws_for(permutation_cost(law.width + len(table.categories), rows), settings)):
            return judged(eigenvalues, NoiseLaw(law.width, law.size).highest(eigenvalues), law)
        spectrum = partial(mixed_spectrum, _blocks(table, rows), np.sqrt(rows / size))
        limits = np.quantile(simulated(spectrum, draws, settings["seed"], checkpoint), LEVEL, axis=0)
        return judged(eigenvalues, padded(unit * limits, len(eigenvalues)), law)

    return simulate
