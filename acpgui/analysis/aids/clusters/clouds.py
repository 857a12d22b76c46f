"""Single clouds as the method would map them. Discrete values and curved axes make clumps by themselves."""

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.stats.arrays import Floats
from acpgui.stats.association import group_means
from acpgui.stats.separation import Cloud
from acpgui.stats.twins import MOST_DISCRETE, Twin, is_discrete

_MODELLED_ROWS = 1000


def mapped_clouds(basis: Basis) -> tuple[Cloud | None, Cloud | None]:
    """A normal and a flat one; None where a cloud drawn straight on the axes does as well."""
    table, axes = basis.table, basis.axes
    discrete = np.zeros(table.sample.variable_count, dtype=bool)
    if len(discrete) <= MOST_DISCRETE and not table.as_profiles:
        discrete[:] = [rank >= basis.width or is_discrete(table.observed(rank)) for rank in range(len(discrete))]
    if not (discrete.any() or axes.nature.curved):
        return None, None
    some = table.some_rows(_MODELLED_ROWS, basis.settings["seed"])
    # Levels have no order of their own, so they take that of the first axis.
    ranks = [
        group_means(levels.codes, axes.coordinates.T[:1], table.sample.weights)[2][:, 0].argsort().argsort()
        for levels in table.categories
    ]
    ordinals = [order[levels.codes[some]] for order, levels in zip(ranks, table.categories, strict=True)]
    twin = Twin.of(np.array([*(column[some] for column in table.columns), *ordinals], dtype=float), discrete)

    def mapped(lines: Floats) -> Floats:
        indicators = [line == order[:, None] for line, order in zip(lines[basis.width :], ranks, strict=True)]
        return axes.project(np.vstack([lines[: basis.width], *indicators]))[0]

    def normal(random: np.random.Generator, count: int) -> Floats:
        return mapped(twin.draw(random, count))

    def flat(random: np.random.Generator, count: int) -> Floats:
        return mapped(twin.draw(random, count, flat=True))

    return normal, flat if axes.nature.curved else None
