"""The correlations that are factored: Pearson's, Spearman's or polychoric ones."""

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Settings
from acpgui.base.progress import Tick
from acpgui.stats.adequacy import FEWEST_PAIRED, pair_counts, pairwise_correlations
from acpgui.stats.arrays import Floats
from acpgui.stats.ordinal import information_kept, mid_ranks, polychoric

_MOST_LEVELS = 12
_MOST_ORDINAL_VARIABLES = 400


def chosen_correlations(table: ActiveTable, pearson: Floats, settings: Settings, *, tick: Tick) -> Floats:
    weights, kind = table.sample.weights, settings["correlation"]
    if kind == "pearson" or not len(weights):
        return pearson
    columns = [table.observed(rank) for rank in range(len(table.titles))]
    if kind == "spearman":
        columns = list(table.columns) if settings["missing"] == "mean" else columns
        ranked = pairwise_correlations(np.array([mid_ranks(column, weights) for column in columns]), weights)
        return np.where(np.isnan(ranked), pearson, ranked)
    if len(columns) > _MOST_ORDINAL_VARIABLES:
        raise InputError(
            Message("Polychoric correlations take at most {limit} variables.", limit=_MOST_ORDINAL_VARIABLES)
        )
    codes = np.empty((len(columns), len(weights)), dtype=np.int8)
    for title, column, line in zip(table.titles, columns, codes, strict=True):
        gaps = np.isnan(column)
        if len(levels := np.unique(column[~gaps])) > _MOST_LEVELS:
            raise InputError(
                Message(
                    "Polychoric correlations need scales of at most {limit} steps, and {column} has {count:,} values.",
                    limit=_MOST_LEVELS,
                    column=quoted(title),
                    count=len(levels),
                )
            )
        line[:] = np.where(gaps, -1, np.searchsorted(levels, column))
    found = polychoric(codes, weights * table.size, tick)
    return np.where(pair_counts(codes < 0) < FEWEST_PAIRED, pearson, found)


def noise_factors(table: ActiveTable) -> Floats:
    """(p, p) how much more than Pearson's a polychoric correlation varies by chance: coarse answers tell less."""
    kept = []
    for rank in range(len(table.titles)):
        observed = ~np.isnan(values := table.observed(rank))
        shares = np.bincount(np.unique(values[observed], return_inverse=True)[1], table.sample.weights[observed])
        kept.append(information_kept(shares / shares.sum()))
    factors = 1 / np.sqrt(np.outer(kept, kept))
    np.fill_diagonal(factors, 1)
    return factors
