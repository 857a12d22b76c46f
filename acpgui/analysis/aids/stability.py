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
from acpgui.stats.permutations import padded

_DRAWS = 500
_QUICK = 400_000  # cells times the smaller side
_SPARE_AXES = 3
_QUANTILES = (0.025, 0.975)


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
    explanation=Message(
        "From 500 resamples of the rows. A sample spreads its eigenvalues apart, so each interval also reaches "
        "what its axis holds of the rows that a resample left out."
    ),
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
        or rows * basis.width * min(rows, basis.width) * (30 if basis.table.impute_axes else 1) > _QUICK
    )
    resampled = cache(lambda: _bootstrap(basis, axes, standardise))

    def eigenvalues() -> Lines:
        scale = basis.spectrum.eigenvalues[0] / axes.eigenvalues[0]  # not 1 when variances divide by n − 1
        lower, upper = scale * resampled()[0]
        return range(1, kept + 1), {"eigenvalue": basis.spectrum.eigenvalues[:kept], "lower": lower, "upper": upper}

    def correlations() -> Lines:
        estimates = axes.column_correlations
        if basis.table.gaps and basis.table.completion is None:
            weights = basis.table.sample.weights
            estimates = correlations_with_axes(basis.table.observed_table(), basis.axes.coordinates, weights)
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


def _resample(basis: Basis, random: np.random.Generator) -> Floats:
    """(n,) each row's weight in one resample."""
    table, count = basis.table, len(basis.table.sample.weights)
    if basis.settings["weights_as"] == "counts":
        drawn = random.multinomial(max(round(table.size), 2), table.sample.weights).astype(float)
    else:  # the sample drew rows, not individuals
        drawn = random.multinomial(count, np.full(count, 1 / count)) * table.sample.weights
    return drawn / drawn.sum()


def _refitted(basis: Basis, weights: Floats, *, standardise: bool, seed: int) -> tuple[Decomposition, Floats] | None:
    """The axes of a resample, and the (p, n) table as it was filled for them. None if a variable is constant in it."""
    table, drawn = basis.table, np.flatnonzero(weights)
    # Filled afresh, so that the interval includes what the gaps leave unknown.
    cells = np.array(table.drawn(seed).columns)
    sample = cells[:, drawn]
    observed = table.observed_table()[:, drawn] if table.gaps else sample
    if not (np.fmax.reduce(observed, axis=1) > np.fmin.reduce(observed, axis=1)).all():
        return None
    try:
        if table.gaps and table.completion is None:
            terms = Imputation(weights[drawn], table.size, standardise)
            axes = min(table.impute_axes, terms.most_axes(sample))
            terms.run(sample, np.nonzero(np.isnan(observed)), axes, tolerance=1e-3)
            cells[:, drawn] = sample
        found = decompose(
            sample,
            basis.kept + _SPARE_AXES,
            standardise=standardise,
            row_weights=weights[drawn],
            column_weights=table.column_weights,
        )
    except ScaleError:
        return None
    return found, cells


def _bootstrap(basis: Basis, axes: Decomposition, standardise: bool) -> tuple[Floats, Floats]:
    """The (2, k) bounds of the eigenvalues and the (2, p, k) bounds of the correlations."""
    from scipy.optimize import linear_sum_assignment

    table, kept, random = basis.table, basis.kept, np.random.default_rng(basis.settings["seed"])
    eigenvalues, unseen, correlations = [], [], []
    for draw in range(_DRAWS):
        checkpoint(draw / _DRAWS)
        weights = _resample(basis, random)
        if (refitted := _refitted(basis, weights, standardise=standardise, seed=draw)) is None:
            continue
        found, cells = refitted
        likeness = axes.vectors.T @ found.vectors
        own, matched = linear_sum_assignment(-np.abs(likeness))
        resampled = found.column_correlations
        if table.gaps and table.completion is None:
            resampled = correlations_with_axes(table.observed_table(), found.project(cells)[0], weights)
        aligned = np.full((basis.width, kept), np.nan)
        aligned[:, own] = resampled[:, matched] * np.where(likeness[own, matched] < 0, -1, 1)
        correlations.append(aligned)
        eigenvalues.append(padded(found.eigenvalues, kept, 0))
        if (left_out := table.sample.weights * (weights == 0)).any():
            scores = (cells.T - axes.means) * axes.multipliers @ found.vectors
            unseen.append(padded(left_out @ scores**2 / left_out.sum(), kept, 0))
    if len(eigenvalues) < _DRAWS / 10:
        return np.full((2, kept), np.nan), np.full((2, basis.width, kept), np.nan)
    bounds = np.quantile(eigenvalues, _QUANTILES, axis=0)
    if len(unseen) > _DRAWS / 2:
        # A noise axis holds no more of unseen rows than any other direction does.
        moved = bounds * np.mean(unseen, axis=0) / np.maximum(np.median(eigenvalues, axis=0), 1e-300)
        bounds = np.array([np.minimum(bounds[0], moved[0]), np.maximum(bounds[1], moved[1])])
    with warnings.catch_warnings(action="ignore"):  # an axis that no resample has gives an undefined interval
        return bounds, np.nanquantile(correlations, _QUANTILES, axis=0)
