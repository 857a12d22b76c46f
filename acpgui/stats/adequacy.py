"""Whether variables are correlated enough for their axes to mean something."""

import numpy as np

from acpgui.stats.arrays import Floats
from acpgui.stats.significance import chi2_p

_SINGULAR = 1e-10


def pairwise_correlations(table: Floats, weights: Floats) -> tuple[Floats, float]:
    """Correlations of a (p, n) table over the rows where both are observed, and the typical share of such rows."""
    observed = ~np.isnan(table)
    weighted = observed * weights
    centred = np.nan_to_num(table - (np.nan_to_num(table) @ weights / weighted.sum(axis=1))[:, None])
    with np.errstate(divide="ignore", invalid="ignore"):
        shares = weighted @ observed.T
        means = (centred * weights) @ observed.T / shares
        variances = (centred**2 * weights) @ observed.T / shares - means**2
        correlations = ((centred * weights) @ centred.T / shares - means * means.T) / np.sqrt(variances * variances.T)
    pairs = shares[np.triu_indices(len(table), 1)]
    typical_share = float(1 / np.mean(1 / pairs[pairs > 0])) if pairs.any() else 0.0
    return np.clip(np.nan_to_num(correlations, posinf=0, neginf=0), -1, 1), typical_share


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
