"""p-values and control limits. A size is a number of individuals, and may be a sum of weights."""

import numpy as np

from acpgui.stats.arrays import Floats, Integers, ratio


def normal_p(v_tests: Floats) -> Floats:
    from scipy.special import ndtr

    return 2 * ndtr(-np.abs(v_tests))


def student_p(t_values: Floats, freedom: float) -> Floats:
    from scipy.special import stdtr

    return 2 * stdtr(freedom, -np.abs(t_values))


def chi2_p(statistics: Floats | float, freedom: Floats | float) -> Floats:
    from scipy.special import chdtrc

    return np.asarray(chdtrc(freedom, np.maximum(statistics, 0)))


def binomial_p(successes: int, tries: int, chance: float) -> float:
    """Of at least so many."""
    from scipy.special import bdtrc

    return float(bdtrc(successes - 1, tries, chance))


def explained_p(shares: Floats, sizes: Floats | float, predictors: int = 1) -> Floats:
    """Fisher's test of a squared correlation, or of an η² between `predictors` + 1 groups."""
    from scipy.special import betainc

    freedom = np.asarray(sizes, dtype=float) - predictors - 1
    usable = (freedom > 0) & (predictors > 0)
    return np.where(
        usable, betainc(np.where(usable, freedom, 1) / 2, max(predictors, 1) / 2, np.clip(1 - shares, 0, 1)), np.nan
    )


def compare_means(groups: Integers, count: int, table: Floats, counts: Floats) -> Floats:
    """(count, p, 3) for a (p, n) table: each group's mean, the overall mean and Lebart's v-test, gaps left out."""
    gaps = np.isnan(table)
    weights, slots = counts * ~gaps, (groups + count * np.arange(len(table))[:, None]).ravel()

    def by_group(values: Floats) -> Floats:
        return np.bincount(slots, values.ravel(), count * len(table)).reshape(-1, count).T.astype(float)

    sizes, known = by_group(weights), np.where(gaps, 0, table)
    totals = sizes.sum(axis=0)
    means = ratio((known * weights).sum(axis=1), totals)
    centred = known - means[:, None]
    weighted, varies = centred * weights, np.fmax.reduce(table, axis=1) > np.fmin.reduce(table, axis=1)
    shifts, variances = ratio(by_group(weighted), sizes), ratio(np.einsum("ij,ij->i", centred, weighted), totals)
    spreads = variances * (totals - sizes) * varies * (sizes < totals * (1 - 1e-12))
    v_tests = shifts * np.sqrt(ratio(sizes * np.maximum(totals - 1, 0), spreads))
    both = np.array([means + shifts, np.broadcast_to(means, shifts.shape)])
    both[np.abs(both) < 1e-12 * np.sqrt(variances)] = 0  # what rounding leaves of a zero
    return np.stack([*both, v_tests], axis=2)


def compare_shares(groups: Integers, count: int, codes: Integers, levels: int, counts: Floats) -> Floats:
    """(count, levels, 3): each level's percent in the group and overall, and the v-test of a hypergeometric mid-p."""
    from scipy.special import ndtri
    from scipy.stats import hypergeom

    known = codes >= 0
    cross = (
        np.bincount(groups[known] * levels + codes[known], counts[known], count * levels)
        .reshape(count, levels)
        .astype(float)
    )
    sizes, totals, everyone = cross.sum(axis=1, keepdims=True), cross.sum(axis=0), cross.sum()
    spread = sizes * totals * (everyone - sizes) * (everyone - totals) / max(everyone**2 * (everyone - 1), 1)
    v_tests = ratio(cross - sizes * totals / max(everyone, 1e-300), np.sqrt(np.maximum(spread, 0)))
    if everyone <= 5000 and (cross % 1 == 0).all():  # otherwise the normal approximation above stands
        law = hypergeom(everyone, totals, sizes)
        half = law.pmf(cross) / 2
        under, over = law.cdf(cross - 1) + half, law.sf(cross) + half
        exact = np.where(under < over, ndtri(under), -ndtri(over))
        v_tests = np.where(np.isfinite(exact) & ~np.isnan(v_tests), exact, v_tests)
    overall = np.broadcast_to(100 * totals / max(everyone, 1e-300), cross.shape)
    return np.stack([100 * ratio(cross, sizes), overall, v_tests], axis=2)


def hotelling_limit(size: float, axes: int, level: float) -> float:
    """For the rows that built the axes, T² follows a scaled beta law (Tracy, Young and Mason)."""
    from scipy.special import betaincinv

    return (
        float((size - 1) ** 2 / size * betaincinv(axes / 2, (size - axes - 1) / 2, level))
        if size > axes + 1
        else np.nan
    )


def new_row_hotelling_limit(size: float, axes: int, level: float) -> float:
    """For a row that had no part in the axes, T² follows a scaled F law."""
    from scipy.special import fdtri

    if size <= axes + 1:
        return np.nan
    return float(axes * (size**2 - 1) / (size * (size - axes)) * fdtri(axes, size - axes, level))


def allowing_for_estimation(level: float, size: float) -> float:
    """The higher level at which to set a limit whose two moments come from only `size` values."""
    from scipy.special import ndtr, stdtrit

    return float(min(ndtr(stdtrit(max(size - 1, 1), level) * np.sqrt(1 + 1 / size)), 1 - 1e-15))


def scaled_chi2_limit(mean: float, variance: float, level: float) -> float:
    """The quantile of the multiple of a χ² that has these two moments (Box)."""
    from scipy.special import chdtri

    return (
        float(variance / (2 * mean) * chdtri(2 * mean**2 / variance, 1 - level))
        if mean > 0 and variance > 0
        else np.nan
    )


def limit_multiples(distances: Floats, limits: Floats) -> Floats:
    """For (n, 2) distances, the larger of each row's two, as a multiple of its limit."""
    return np.nan_to_num(np.fmax(*(distances / limits).T))
