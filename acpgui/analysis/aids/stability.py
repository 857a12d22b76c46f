"""How far a PCA would move with another sample."""

import warnings
from functools import cache

import numpy as np

from acpgui.analysis.aids.basis import AXIS, VARIABLE, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message, listing
from acpgui.base.progress import checkpoint
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.association import correlations_with_axes
from acpgui.stats.decomposition import Decomposition, ScaleError, decompose
from acpgui.stats.imputation import Imputation

_DRAWS = 500
_QUICK = 400_000  # cells times the smaller side
_BOUNDS = [(Message("lower (2.5 %)"), ".3f"), (Message("upper (97.5 %)"), ".3f")]
_SPARE_AXES = 3


def stability(basis: Basis, axes: Decomposition, standardise: bool) -> Aid:
    rows, kept = len(basis.table.sample.weights), basis.kept
    slow = (
        basis.width > MOST_VARIABLES
        or rows * basis.width * min(rows, basis.width) * (30 if basis.table.sample.filled else 1) > _QUICK
    )
    resampled = cache(lambda: _bootstrap(basis, axes, standardise))

    def eigenvalues() -> Lines:
        scale = basis.spectrum.eigenvalues[0] / axes.eigenvalues[0]  # the divisor
        return range(1, kept + 1), np.column_stack([basis.spectrum.eigenvalues[:kept], scale * resampled()[0].T])

    def correlations() -> Lines:
        observed = [basis.table.observed(rank) for rank in range(basis.width)]
        estimates = correlations_with_axes(observed, basis.fit.coordinates, basis.table.sample.weights)
        columns = (
            np.repeat(np.arange(1, kept + 1), basis.width),
            estimates.T.ravel(),
            *(each.T.ravel() for each in resampled()[1]),
        )
        return list(basis.table.titles) * kept, np.column_stack(columns)

    def mirror(values: Floats, signs: Floats) -> Floats:
        flipped = signs[values[:, 0].astype(int) - 1, None] < 0
        return np.where(flipped, values[:, [0, 1, 3, 2]] * [1, -1, -1, -1], values)

    explanation = Message("Where the value falls in 95 % of 500 resamples of the rows, each aligned with this result.")
    withheld = basis.unless_slow(slow)
    tables = {
        "eigenvalue_intervals": listed_table(
            Message("Bootstrap: eigenvalues"),
            explanation,
            AXIS,
            [(Message("eigenvalue"), ".3f"), *_BOUNDS],
            eigenvalues,
            None,
            withheld,
        ),
        "correlation_intervals": listed_table(
            Message("Bootstrap: correlations"),
            explanation,
            VARIABLE,
            [(Message("axis"), WHOLE), (Message("correlation"), ".3f"), *_BOUNDS],
            correlations,
            mirror,
            withheld,
        ),
    }
    notices = _close_axes(basis)
    return Aid(tables, lambda: Findings(remarks=[notice.message for notice in notices]), notices)


def _close_axes(basis: Basis) -> list[Notice]:
    """North's rule, on the first three axes: a gap under an eigenvalue's standard error, λ √(2/n)."""
    values = basis.spectrum.eigenvalues[: min(basis.kept, 2) + 1]
    close = np.flatnonzero(
        -np.diff(values) < values[:-1] * np.sqrt(2 / (basis.table.size * basis.table.observed_share))
    )
    pairs = listing((Message("{first} and {second}", first=axis + 1, second=axis + 2) for axis in close), len(close))
    message = Message(
        "Axes {pairs} have eigenvalues too close to be read separately: another sample could mix them.", pairs=pairs
    )
    return [Notice(message, minor=True)] if close.size else []


def _bootstrap(basis: Basis, axes: Decomposition, standardise: bool) -> tuple[Floats, Floats]:
    """The (2, k) bounds of the eigenvalues and the (2, p, k) bounds of the correlations."""
    from scipy.optimize import linear_sum_assignment

    table, kept, random = basis.table, basis.kept, np.random.default_rng(basis.settings["seed"])
    whole, size = np.asarray(table.columns), max(round(table.size), 2)
    missing = np.array([np.isnan(table.observed(rank)) for rank in range(basis.width)]) if table.sample.filled else None
    eigenvalues, correlations = [], []
    for draw in range(_DRAWS):
        checkpoint(draw / _DRAWS)
        counts = random.multinomial(size, table.sample.weights)
        drawn = np.flatnonzero(counts)
        sample, weights = whole[:, drawn], counts[drawn] / size
        observed = sample if missing is None else np.where(missing[:, drawn], np.nan, sample)
        if not (np.fmax.reduce(observed, axis=1) > np.fmin.reduce(observed, axis=1)).all():
            continue  # a variable is constant in this resample
        try:
            if missing is not None:  # imputed afresh, so that the interval includes what the gaps leave unknown
                terms = Imputation(weights, size, standardise)
                terms.run(
                    sample,
                    np.nonzero(missing[:, drawn]),
                    min(table.impute_axes, terms.most_axes(sample)),
                    tolerance=1e-3,
                )
            found = decompose(
                sample,
                kept + _SPARE_AXES,
                standardise=standardise,
                row_weights=weights,
                column_weights=table.column_weights,
            )
        except ScaleError:
            continue
        likeness = axes.vectors.T @ found.vectors
        own, matched = linear_sum_assignment(-np.abs(likeness))
        resampled = (
            found.column_correlations
            if missing is None
            else correlations_with_axes(observed, found.project(sample)[0], weights)
        )
        aligned = np.full((basis.width, kept), np.nan)
        aligned[:, own] = resampled[:, matched] * np.where(likeness[own, matched] < 0, -1, 1)
        eigenvalues.append(np.append(found.eigenvalues, np.zeros(kept))[:kept])
        correlations.append(aligned)
    if len(eigenvalues) < _DRAWS / 10:
        return np.full((2, kept), np.nan), np.full((2, basis.width, kept), np.nan)
    with warnings.catch_warnings(action="ignore"):  # an axis that no resample has gives an undefined interval
        return np.quantile(eigenvalues, [0.025, 0.975], axis=0), np.nanquantile(correlations, [0.025, 0.975], axis=0)
