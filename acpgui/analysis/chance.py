"""Parallel analysis of numbers: the eigenvalues that unrelated variables would give."""

from collections.abc import Callable
from functools import cache

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.artefacts import closed_parts
from acpgui.analysis.axes import Chance
from acpgui.analysis.options import USUAL_AXES
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.closure import Closure
from acpgui.stats.decomposition import Wanted
from acpgui.stats.permutations import opened, padded, simulated, spectrum_of
from acpgui.stats.retention import LEVEL, NoiseLaw, chance_eigenvalues, leading_run, unshared_variances

MOST_DRAWS, FEWEST_DRAWS = 200, 40
# In multiplications, roughly. Large tables need fewer draws, since their eigenvalues vary less.
_INSTANT, _QUICK = 6e7, 1.2e9
_MOST_ROWS = 5000  # that are shuffled
_MIXING = 3  # standard errors of a correlation, by which variables of like variance pool into one axis
_SHUFFLING = 60  # the cost of shuffling a cell


def simulation_cost(width: int, size: float) -> float:
    rank = min(width, size - 1)
    return width * rank * (rank + 200)


def permutation_cost(width: int, rows: int) -> float:
    return width * rows * (_SHUFFLING + min(width, rows) / 10) + min(width, rows) ** 3


def draws_for(cost: float, settings: Settings) -> int:
    """0 when a simulation would take too long. The table is then large enough for a formula to do as well."""
    if cost * FEWEST_DRAWS > _QUICK and not settings["thorough"]:
        return 0
    return int(np.clip(_INSTANT // max(cost, 1), FEWEST_DRAWS, MOST_DRAWS))


def noise_law(table: ActiveTable) -> NoiseLaw:
    # What the gaps hold is smooth, so only the rows themselves bound the rank.
    is_wide = len(table.titles) >= table.paired_size
    return NoiseLaw(len(table.titles), table.size if is_wide else table.paired_size)


def wanted_axes(settings: Settings, most_advised: Callable[[Floats], int]) -> Wanted:
    """The number that was asked for or else the usual one, raised to all that could be advised."""
    return Wanted(settings["axes"]) if settings["axes"] else Wanted(USUAL_AXES, most_advised)


def judged(eigenvalues: Floats, limits: Floats, law: NoiseLaw, plain_limits: Floats | float = np.inf) -> Chance:
    advised = np.minimum(law.floored(eigenvalues, limits), plain_limits)
    return Chance(simulated=limits, limits=advised, count=leading_run(eigenvalues, advised), variables=law.width)


def linear_chance(table: ActiveTable, eigenvalues: Floats, spreads: Floats, settings: Settings) -> Callable[[], Chance]:
    """`spreads` are the deviations of the variables as they were analysed."""

    @cache
    def simulate() -> Chance:
        law = noise_law(table)
        limits = _parallel_limits(table, eigenvalues, spreads, settings)
        by_parallel = judged(eigenvalues, limits, law)
        hopeful = judged(eigenvalues, limits, law, law.plain_limits(eigenvalues, limits[0]))
        if hopeful.count == by_parallel.count or closed_parts(table) is not None:
            return by_parallel
        unshared = unshared_variances(eigenvalues, _vectors(table, spreads, hopeful.count), spreads**2)
        return judged(
            eigenvalues,
            limits,
            law,
            law.plain_limits(eigenvalues, limits[0], padded(unshared, len(eigenvalues), np.inf)),
        )

    return simulate


def _vectors(table: ActiveTable, spreads: Floats, count: int) -> Floats:
    """The fit may have kept fewer axes than are in question."""
    if table.evidence is not None:
        return np.linalg.eigh(table.evidence[0])[1][:, : -count - 1 : -1]
    return table.decompose(Wanted(count), standardise=True, column_weights=spreads**2, tick=checkpoint).vectors


def _parallel_limits(table: ActiveTable, eigenvalues: Floats, spreads: Floats, settings: Settings) -> Floats:
    if (closure := closed_parts(table)) and (limits := _closed(table, closure, spreads, settings)).size:
        return padded(limits, len(eigenvalues))
    has_evidence = table.evidence is not None or (table.gaps and len(spreads) <= MOST_VARIABLES)
    correlations, size = table.correlations() if has_evidence else (None, table.size)
    if not (draws := draws_for(simulation_cost(len(spreads), size), settings)):
        return limits_by_formula(eigenvalues, spreads, noise_law(table))
    limits = padded(
        chance_eigenvalues(spreads, max(round(size), 2), draws, settings["seed"], checkpoint), len(eigenvalues)
    )
    if correlations is None or not table.is_pairwise:
        return limits
    # Rescaled, so that an eigenvalue exceeds its limit exactly when that of the observed cells beats chance.
    own = padded(np.linalg.eigvalsh(correlations * np.outer(spreads, spreads))[::-1], len(eigenvalues))
    return limits * eigenvalues / np.where(own > 0, own, np.nan)


def limits_by_formula(eigenvalues: Floats, spreads: Floats, law: NoiseLaw) -> Floats:
    """With unequal variances, fewer variables count, and the largest make axes of their own (Baik and Silverstein)."""
    variances = np.sort(spreads**2)[::-1]
    effective = NoiseLaw(max(round(variances.sum() ** 2 / (variances @ variances)), 1), law.size)
    bulk = np.minimum(effective.highest(eigenvalues), law.highest(eigenvalues) + variances[0])
    alone = padded(variances, len(eigenvalues), 0) * (1 + _MIXING / np.sqrt(law.size)) + variances.sum() / law.size
    return np.maximum(bulk, alone)


def _closed(table: ActiveTable, closure: Closure, spreads: Floats, settings: Settings) -> Floats:
    """Parts of a whole are correlated even when what they measure is not, so the shuffled parts are closed again."""
    cells = np.asarray(table.columns)[:, table.some_rows(min(max(round(table.size), 3), _MOST_ROWS), settings["seed"])]
    total, parts, others = closure.total, cells[closure.ranks], np.delete(cells, closure.ranks, axis=0)
    order = np.argsort(np.append(closure.ranks, np.delete(np.arange(len(cells)), closure.ranks)))
    multipliers = spreads / np.asarray(table.columns).std(axis=1)
    is_normed, in_logs = np.ptp(spreads) < 1e-9 * spreads[0], not total or parts.min() > 0
    amounts = opened(np.log(parts) if total else parts) if in_logs else parts

    def spectrum(random: np.random.Generator) -> Floats:
        lines = random.permuted(amounts, axis=1)
        if total:
            lines = np.exp(lines) if in_logs else lines
            lines *= total / np.maximum(lines.sum(axis=0), 1e-300)
        else:
            lines -= lines.mean(axis=0)
        lines = np.vstack([lines, random.permuted(others, axis=1)])[order]
        lines -= lines.mean(axis=1, keepdims=True)
        units = spreads / np.maximum(lines.std(axis=1), 1e-300) if is_normed else multipliers
        return spectrum_of(lines * units[:, None])

    draws = draws_for(permutation_cost(*cells.shape) / 10, settings)
    if not draws:
        return np.empty(0)
    return np.quantile(simulated(spectrum, draws, settings["seed"], checkpoint), LEVEL, axis=0)


def pca_chance(table: ActiveTable, settings: Settings) -> Chance:
    """That of a normed PCA of the table, for a method that has no whole spectrum of its own."""
    linear = table.decompose(Wanted(1), standardise=True, column_weights=table.column_weights, tick=checkpoint)
    return linear_chance(table, linear.eigenvalues, linear.multipliers * linear.deviations, settings)()
