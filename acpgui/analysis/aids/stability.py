"""How far a PCA would move with another sample."""

import warnings
from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Findings
from acpgui.analysis.table import AXIS_NUMBERS, SOME_VARIABLES, WHOLE, Cells, Lines, Table, TableColumn, TableKind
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
_SPARE_AXES = 3


def _mirrored(table: Table, signs: Floats) -> Cells:
    """A mirrored interval has its bounds swapped."""
    columns = table.by_name()
    flipped = signs[columns["axis"].astype(int) - 1] < 0
    opposites = {"correlation": -columns["correlation"], "lower": -columns["upper"], "upper": -columns["lower"]}
    return columns | {name: np.where(flipped, opposite, columns[name]) for name, opposite in opposites.items()}


_BOUNDS = (
    TableColumn("lower", Message("lower (2.5 %)"), ".3f"),
    TableColumn("upper", Message("upper (97.5 %)"), ".3f"),
)
_EXPLANATION = Message("Where the value falls in 95 % of 500 resamples of the rows, each aligned with this result.")
_EIGENVALUE_INTERVALS = TableKind(
    key="eigenvalue_intervals",
    title=Message("Bootstrap: eigenvalues"),
    explanation=_EXPLANATION,
    index=AXIS_NUMBERS,
    columns=(TableColumn("eigenvalue", Message("eigenvalue"), ".3f"), *_BOUNDS),
)
_CORRELATION_INTERVALS = TableKind(
    key="correlation_intervals",
    title=Message("Bootstrap: correlations"),
    explanation=_EXPLANATION,
    index=SOME_VARIABLES,
    columns=(
        TableColumn("axis", Message("axis"), WHOLE),
        TableColumn("correlation", Message("correlation"), ".3f"),
        *_BOUNDS,
    ),
    mirror=_mirrored,
)


def stability(basis: Basis, *, standardise: bool) -> Aid:
    axes = basis.axes.linear
    assert axes is not None
    rows, kept = len(basis.table.sample.weights), basis.kept
    slow = (
        basis.width > MOST_VARIABLES
        or rows * basis.width * min(rows, basis.width) * (30 if basis.table.sample.filled else 1) > _QUICK
    )
    resampled = cache(lambda: _bootstrap(basis, axes, standardise))

    def eigenvalues() -> Lines:
        scale = basis.spectrum.eigenvalues[0] / axes.eigenvalues[0]  # not 1 when variances divide by n − 1
        lower, upper = scale * resampled()[0]
        return range(1, kept + 1), {"eigenvalue": basis.spectrum.eigenvalues[:kept], "lower": lower, "upper": upper}

    def correlations() -> Lines:
        observed = [basis.table.observed(rank) for rank in range(basis.width)]
        estimates = correlations_with_axes(observed, basis.axes.coordinates, basis.table.sample.weights)
        lower, upper = resampled()[1]
        columns = {"correlation": estimates.T.ravel(), "lower": lower.T.ravel(), "upper": upper.T.ravel()}
        return list(basis.table.titles) * kept, {"axis": np.repeat(np.arange(1, kept + 1), basis.width), **columns}

    withheld, notices = basis.unless_slow(slow), _close_axes(basis)
    return Aid(
        tables=[
            _EIGENVALUE_INTERVALS.listed(eigenvalues, withheld=withheld),
            _CORRELATION_INTERVALS.listed(correlations, withheld=withheld),
        ],
        findings=lambda: Findings(remarks=[notice.message for notice in notices]),
        notices=notices,
    )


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
