"""How variables and categories are tied to axes and to one another."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Columns, Floats, Integers, ratio
from acpgui.stats.blocks import sum_over_blocks
from acpgui.stats.decomposition import weighted_means


def correlations_with_axes(columns: Columns, coordinates: Floats, weights: Floats) -> Floats:
    """(p, k) weighted correlations, each over the rows where its variable is observed."""
    if not len(columns):
        return np.empty((0, coordinates.shape[1]))
    axes, spreads, shares = _centred(coordinates, weights)
    means, weighted = weighted_means(columns, shares), axes * shares[:, None]

    def visit(rows: slice, block: Floats) -> Floats:
        return np.column_stack([block @ weighted[rows], np.square(block, out=block) @ shares[rows]])

    with np.errstate(over="ignore", invalid="ignore", under="ignore"):
        sums = sum_over_blocks(columns, means, visit, no_tick)
        correlations = ratio(sums[:, :-1], np.sqrt(sums[:, -1:]) * spreads)
        # Gaps, constants and extreme units need more care.
        careful = ~((sums[:, -1] > np.maximum((1e-12 * means) ** 2, 1e-290)) & (sums[:, -1] < 1e290))
    for rank in np.flatnonzero(careful).tolist():
        observed = ~np.isnan(columns[rank])
        values, correlations[rank] = columns[rank][observed], np.nan
        if values.size and values.min() < values.max():
            axes, spreads, shares = _centred(coordinates[observed], weights[observed])
            values, spread, _ = _centred(values / np.abs(values).max(), shares)
            correlations[rank] = ratio((values * shares) @ axes, spreads * spread)
    return np.clip(correlations, -1, 1)


def covariance_matrix(columns: Columns, weights: Floats, tick: Tick = no_tick) -> Floats:
    """(p, p) weighted covariances of complete columns."""

    def visit(rows: slice, block: Floats) -> Floats:
        block *= np.sqrt(weights[rows])
        return block @ block.T

    return sum_over_blocks(columns, weighted_means(columns, weights), visit, tick)


def correlation_matrix(columns: Columns, weights: Floats) -> Floats:
    return as_correlations(covariance_matrix(columns, weights))


def as_correlations(covariances: Floats) -> Floats:
    deviations = np.sqrt(np.diag(covariances))
    correlations = np.clip(covariances / np.outer(deviations, deviations), -1, 1)
    np.fill_diagonal(correlations, 1)
    return correlations


def similarity_order(correlations: Floats) -> Integers:
    """An order of the variables that brings the correlated ones together (average linkage on 1 - |r|)."""
    from scipy.cluster.hierarchy import leaves_list, linkage

    if len(correlations) < 2:
        return np.arange(len(correlations))
    distances = 1 - np.abs(correlations[np.triu_indices(len(correlations), 1)])
    return leaves_list(linkage(distances, "average", optimal_ordering=len(correlations) <= 200))


@dataclass(frozen=True, eq=False)
class CategoryPositions:
    """Where the m levels met in one categorical variable stand on k axes."""

    centres: Floats  # (m, k)
    v_tests: Floats  # (m, k)
    eta2: Floats  # (k,)


def group_means(codes: Integers, columns: Columns, weights: Floats) -> tuple[Integers, Floats, Floats]:
    """The m codes that are met, their (m,) total weights and their (m, p) means. A negative code is a gap."""
    sizes = np.bincount(codes + 1, weights)[1:].astype(float)
    met = np.flatnonzero(sizes)
    sums = np.array([np.bincount(codes + 1, column * weights)[1:][met] for column in columns]).T
    return met, sizes[met], sums / sizes[met, None]


def category_positions(codes: Integers, coordinates: Floats, counts: Floats) -> CategoryPositions:
    """Centres, v-tests (Lebart) and η². Each row stands for `counts` individuals; a negative code is a gap."""
    known = codes >= 0
    if not known.any():
        nothing = np.empty((0, coordinates.shape[1]))
        return CategoryPositions(nothing, nothing, np.full(coordinates.shape[1], np.nan))
    if not known.all():
        codes, coordinates, counts = codes[known], coordinates[known], counts[known]
    levels, sizes, centres = group_means(codes, coordinates.T, counts)
    sizes, total = sizes[:, None], counts.sum()
    shifts = centres - counts @ coordinates / total
    variances = _centred(coordinates, counts)[1] ** 2
    others = (total - sizes) * (len(levels) > 1)
    v_tests = shifts * np.sqrt(ratio(sizes * max(total - 1, 0), others * variances))
    return CategoryPositions(centres, v_tests, ratio((sizes * shifts**2).sum(axis=0) / total, variances))


def _centred(values: Floats, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The centred values, their standard deviations, and the weights brought to a sum of 1."""
    shares = weights / weights.sum()
    centred = values - shares @ values
    return centred, np.sqrt(shares @ centred**2), shares
