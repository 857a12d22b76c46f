"""The axes that a supplementary variable is tied to. It had no part in making them, so it can test them."""

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.stats.association import category_positions, correlations_with_axes
from acpgui.stats.significance import explained_p

_LEAST_SHARE = 0.25  # of an axis's variance
_LEVEL = 0.01  # for all the variables and axes together


def outside_ties(basis: Basis) -> dict[int, str]:
    """By axis, the name of the variable that accounts for most of it."""
    sample, coordinates, tests = basis.table.sample, basis.axes.coordinates, []
    for position in sample.supplementary_variables:
        values = supplementary_numbers(basis.dataset, position, sample.active_rows)
        shares = correlations_with_axes([values], coordinates, sample.weights)[0] ** 2
        tests.append(
            (basis.dataset.columns[position].title, shares, explained_p(shares, basis.counts @ ~np.isnan(values)))
        )
    for name, _, codes in basis.categories()[len(basis.table.categories) :]:
        placed = category_positions(codes, coordinates, basis.counts)
        tests.append(
            (name, placed.eta2, explained_p(placed.eta2, basis.counts @ (codes >= 0), len(placed.centres) - 1))
        )
    ties = sorted(
        (axis, shares[axis], name)
        for name, shares, p_values in tests
        for axis in np.flatnonzero((shares >= _LEAST_SHARE) & (p_values * len(tests) * basis.kept < _LEVEL)).tolist()
    )
    return {axis: name for axis, _, name in ties}
