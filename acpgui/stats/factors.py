"""Common factors of a correlation matrix: their extraction, their fit and their scores."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.significance import chi2_p
from acpgui.stats.threads import one_blas_thread

LEAST_UNIQUENESS = 0.005  # as in R's factanal
_MOST_PASSES = 5000


@dataclass(frozen=True, eq=False)
class Extraction:
    loadings: Floats  # (p, k)
    unsettled: Floats  # (p,) how far each uniqueness still is from its solution


def degrees_of_freedom(variables: int, factors: int) -> int:
    return ((variables - factors) ** 2 - variables - factors) // 2


def most_factors(variables: int) -> int:
    """How many factors the correlations can determine (Ledermann's bound)."""
    return max(count for count in range(variables) if not count or degrees_of_freedom(variables, count) >= 0)


def extract(correlations: Floats, factors: int, method: str, tick: Tick = no_tick) -> Extraction:
    """Maximum likelihood needs a matrix that can be inverted."""
    start = 1 / np.diag(np.linalg.inv(correlations + 1e-8 * np.eye(len(correlations))))  # 1 − squared multiple r
    if method == "paf":
        return _principal_axes(correlations, factors, start, tick)
    from scipy.optimize import minimize

    criterion, calls = _likelihood if method == "ml" else _least_squares, 0

    def objective(uniquenesses: Floats) -> tuple[float, Floats]:
        nonlocal calls
        calls += 1
        tick(1 - 0.95**calls)
        return criterion(correlations, uniquenesses, factors)[:2]

    start = np.clip(start * (1 - 0.5 * factors / len(start)), 0.02, 1)
    limits = {"ftol": 1e-15, "gtol": 1e-9, "maxiter": 1000, "maxcor": 20}
    with one_blas_thread:  # the optimiser's threads and numpy's would spin against each other
        bounds = [(LEAST_UNIQUENESS, 1)] * len(start)
        found = minimize(objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=limits).x  # type: ignore[call-overload]
    _, gradient, loadings = criterion(correlations, found, factors)
    return Extraction(loadings, np.abs(np.clip(found - gradient * found**2, LEAST_UNIQUENESS, 1) - found))


def principal_loadings(matrix: Floats, factors: int) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    return vectors[:, : -factors - 1 : -1] * np.sqrt(np.maximum(values[: -factors - 1 : -1], 0))


def _least_squares(correlations: Floats, uniquenesses: Floats, factors: int) -> tuple[float, Floats, Floats]:
    """The criterion, its gradient and the loadings (Harman and Jones's minimum residual)."""
    reduced = correlations - np.diag(uniquenesses)
    loadings = principal_loadings(reduced, factors)
    residuals = reduced - loadings @ loadings.T
    return float((residuals**2).sum() / 2), -np.diag(residuals), loadings


def _likelihood(correlations: Floats, uniquenesses: Floats, factors: int) -> tuple[float, Floats, Floats]:
    """The same for maximum likelihood (Jöreskog, 1967)."""
    roots = np.sqrt(uniquenesses)
    values, vectors = np.linalg.eigh(correlations / np.outer(roots, roots))
    values, vectors = np.maximum(values[::-1], 1e-300), vectors[:, ::-1]
    loadings = roots[:, None] * vectors[:, :factors] * np.sqrt(np.maximum(values[:factors] - 1, 0))
    left = np.append(np.minimum(values[:factors], 1), values[factors:])
    gradient = ((loadings**2).sum(axis=1) + uniquenesses - 1) / uniquenesses**2
    return float((left - np.log(left) - 1).sum()), gradient, loadings


def _principal_axes(correlations: Floats, factors: int, uniquenesses: Floats, tick: Tick) -> Extraction:
    for done in range(_MOST_PASSES):
        tick(1 - 0.98**done)
        loadings = principal_loadings(correlations - np.diag(uniquenesses), factors)
        before, uniquenesses = uniquenesses, np.maximum(1 - (loadings**2).sum(axis=1), LEAST_UNIQUENESS)
        if np.abs(uniquenesses - before).max() < 1e-9:
            break
    return Extraction(loadings, 100 * np.abs(uniquenesses - before))  # its steps are far shorter than the way left


def fit_indices(
    correlations: Floats, common: Floats, factors: int, size: float, inflation: float = 1
) -> dict[str, float]:
    """From the part of the correlations that the factors give. The formulas are those of R's psych.

    `inflation` is how much larger than its degrees of freedom χ² is under a true model; NaN when χ² does not apply.
    """
    width, freedom = len(correlations), degrees_of_freedom(len(correlations), factors)
    residuals = (correlations - common)[np.triu_indices(width, 1)]
    indices = dict.fromkeys(("chi2", "df", "p_value", "rmsea", "rmsea_lower", "rmsea_upper", "tli", "bic"), np.nan)
    indices |= {"df": freedom, "rmsr": float(np.sqrt(np.mean(residuals**2)))}
    model = common + np.diag(np.maximum(1 - np.diag(common), LEAST_UNIQUENESS))
    scale, values = size - 1 - (2 * width + 5) / 6 - 2 * factors / 3, np.linalg.eigvalsh(correlations)
    if not scale > 0 or values[0] < 1e-10 or freedom < 0 or np.isnan(inflation):
        return indices
    null = -np.log(values).sum()
    misfit = max(0.0, np.trace(np.linalg.solve(model, correlations)) + np.linalg.slogdet(model)[1] + null - width)
    misfit /= inflation
    indices["chi2"] = chi2 = scale * misfit
    if freedom:
        null /= width * (width - 1) / 2
        indices["p_value"], indices["bic"] = float(chi2_p(chi2, freedom)), chi2 - freedom * np.log(size)
        indices["rmsea"] = np.sqrt(max(chi2 / (freedom * size) - 1 / (size - 1), 0))
        indices["rmsea_lower"], indices["rmsea_upper"] = _rmsea_interval(chi2, freedom, size)
        indices["tli"] = (null - misfit / freedom) / (null - 1 / scale)
    return {key: float(value) for key, value in indices.items()}


def _rmsea_interval(chi2: float, freedom: int, size: float) -> tuple[float, float]:
    """At 90 %, from the non-central χ² laws under which the statistic would be just plausible (Browne and Cudeck)."""
    from scipy.special import chdtr, chndtrinc

    lower, upper = (chndtrinc(chi2, freedom, level) if chdtr(freedom, chi2) > level else 0 for level in (0.95, 0.05))
    return np.sqrt(lower / (freedom * (size - 1))), np.sqrt(upper / (freedom * (size - 1)))


def score_weights(correlations: Floats, pattern: Floats, between: Floats, method: str) -> Floats:
    """(p, k) weights of the standardised variables: Thurstone's regression, or Bartlett's."""
    if method == "regression":
        return np.linalg.pinv(correlations, 1e-10, hermitian=True) @ pattern @ between
    uniquenesses = np.maximum(1 - np.einsum("ij,ij->i", pattern @ between, pattern), LEAST_UNIQUENESS)
    weighted = pattern / uniquenesses[:, None]
    return weighted @ np.linalg.pinv(pattern.T @ weighted)


def cronbach_alpha(covariances: Floats) -> float:
    count, total = len(covariances), covariances.sum()
    return float(count / (count - 1) * (1 - np.trace(covariances) / total)) if count > 1 and total > 0 else np.nan


def nearest_correlations(matrix: Floats, floor: float = 1e-4) -> Floats:
    """A true correlation matrix near one that has negative eigenvalues."""
    values, vectors = np.linalg.eigh(matrix)
    mended = vectors * np.maximum(values, floor) @ vectors.T
    return mended / np.sqrt(np.outer(np.diag(mended), np.diag(mended)))
