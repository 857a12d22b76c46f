"""Whether variables are correlated enough for their axes to mean something."""

import numpy as np

from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.significance import chi2_p

_SINGULAR = 1e-10
FEWEST_PAIRED = 3  # rows: two always give a correlation of ±1


def pair_counts(gaps: Mask) -> Floats:
    """(p, p) how many rows have both values, from (p, n) gaps."""
    observed = (~gaps).astype(np.float32)  # exact up to 16 million rows
    return observed @ observed.T


def pair_share(gaps: Mask, weights: Floats) -> float:
    """The typical share of rows that have both values of a pair: the harmonic mean, among the pairs that have some."""
    observed = ~gaps * np.sqrt(weights)
    shares = (observed @ observed.T)[np.triu(pair_counts(gaps) >= FEWEST_PAIRED, 1)]
    return float(1 / np.mean(1 / shares)) if shares.size else 0.0


def pairwise_correlations(table: Floats, weights: Floats) -> Floats:
    """Correlations of a (p, n) table over the rows where both are observed; NaN where those rows give none."""
    gaps = np.isnan(table)
    observed = (~gaps).astype(float)
    centred = np.where(gaps, 0, table)
    centred -= (centred @ weights / (observed @ weights))[:, None]
    centred *= observed
    weighted = centred * weights
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = (observed * weights) @ observed.T
        means = weighted @ observed.T / shares
        variances = (weighted * centred) @ observed.T / shares - means**2
        correlations = (weighted @ centred.T / shares - means * means.T) / np.sqrt(variances * variances.T)
    correlations[(pair_counts(gaps) < FEWEST_PAIRED) | np.isinf(correlations)] = np.nan
    np.fill_diagonal(correlations, 1)
    return np.clip(correlations, -1, 1)


def redundant_variables(correlations: Floats) -> list[int]:
    """Those that take part in an exact linear relation."""
    values, vectors = np.linalg.eigh(correlations)
    return np.flatnonzero((vectors[:, values < _SINGULAR] ** 2).sum(axis=1) > 1e-6).tolist()


def kmo(correlations: Floats) -> tuple[float, Floats]:
    """Kaiser, Meyer and Olkin's measure of sampling adequacy: overall, and for each variable."""
    inverse = np.linalg.inv(correlations)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain, partials = (((each - np.diag(np.diag(each))) ** 2).sum(axis=0) for each in (correlations, partial))
    with np.errstate(invalid="ignore"):
        return float(plain.sum() / (plain.sum() + partials.sum())), plain / (plain + partials)


def bartlett(correlations: Floats, size: float) -> tuple[float, float, float]:
    """Bartlett's test of sphericity: χ², its degrees of freedom and its p-value."""
    width = len(correlations)
    chi2, freedom = -(size - 1 - (2 * width + 5) / 6) * np.linalg.slogdet(correlations)[1], width * (width - 1) // 2
    return float(chi2), freedom, float(chi2_p(chi2, freedom))
