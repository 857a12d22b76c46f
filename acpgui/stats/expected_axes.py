"""Principal axes of a table whose gaps hold predictions, with the variance that those leave out put back."""

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.association import covariance_matrix
from acpgui.stats.completion import Completion
from acpgui.stats.decomposition import Decomposition, Wanted, checked_deviations, orientation, weighted_means
from acpgui.stats.eigen import all_eigenpairs

_NULL = 1e-13  # of the first eigenvalue


def expected_covariances(columns: Columns, completion: Completion, tick: Tick = no_tick) -> Floats:
    """(p, p). The columns and the completion's variables start alike; either may have more."""
    covariances = covariance_matrix(columns, completion.weights, tick)
    shared = slice(min(len(columns), len(completion.means)))
    covariances[shared, shared] += completion.hidden_covariances[shared, shared]
    return covariances


def decompose_expected(
    columns: Columns,
    completion: Completion,
    wanted: Wanted,
    *,
    standardise: bool,
    column_weights: Floats | None,
    tick: Tick = no_tick,
) -> Decomposition:
    """As `decompose`, on the cross-product that the complete table is expected to have."""
    weights, is_wide = completion.weights, len(columns) > len(columns[0])
    means, shared = weighted_means(columns, weights), slice(min(len(columns), len(completion.means)))
    if is_wide:
        centred = (np.asarray(columns, dtype=float) - means[:, None]) * np.sqrt(weights)
        variances = np.einsum("ij,ij->i", centred, centred)
        variances[shared] += completion.hidden_variances[shared]
    else:
        product = expected_covariances(columns, completion, tick)
        variances = np.diag(product)
    deviations = checked_deviations(variances)
    multipliers = 1 / deviations if standardise else np.ones(len(deviations))
    if column_weights is not None:
        multipliers = multipliers * np.sqrt(column_weights)
    if is_wide:
        centred *= multipliers[:, None]
        by_row = completion.cell_variances[:, shared] @ multipliers[shared] ** 2
        product = centred.T @ centred + _centred_diagonal(weights * by_row, np.sqrt(weights))
    else:
        product = product * np.outer(multipliers, multipliers)
    values, vectors = all_eigenpairs(product, tick)
    values = values[values > _NULL * values[0]][: len(weights) - 1]
    vectors = vectors[:, : min(len(values), wanted.among(values))]
    if is_wide:
        vectors = np.linalg.qr(centred @ vectors)[0]
    return Decomposition(means, deviations, multipliers, values, vectors * orientation(vectors))


def _centred_diagonal(inertias: Floats, roots: Floats) -> Floats:
    """Rows are independent, so what each hides adds only to its own square. Centring must keep the total."""
    centring = np.eye(len(roots)) - np.outer(roots, roots)
    centred = centring * inertias @ centring
    return centred * (inertias.sum() / max(np.trace(centred), 1e-300))
