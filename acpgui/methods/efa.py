"""Common factor analysis: the correlations as the work of a few unobserved factors."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import redundancy
from acpgui.analysis.aids.basis import VARIABLE, Aid, Basis, listed_table
from acpgui.analysis.aids.retention import chance_spectrum, retention
from acpgui.analysis.matrix_input import SAMPLE_SIZE, rows_or_matrix
from acpgui.analysis.method import Fit, Method, Spectrum, Variant, Watch
from acpgui.analysis.options import AXES, CLUSTERS, IMPUTE_AXES, MISSING, SEED, THOROUGH
from acpgui.analysis.result import Findings, Table
from acpgui.analysis.rotations import KAISER, ROTATION, loadings_fit, rotated
from acpgui.analysis.scaling import Scaling
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, stage
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.adequacy import pairwise_correlations
from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.factors import (
    LEAST_UNIQUENESS,
    Extraction,
    extract,
    fit_indices,
    most_factors,
    nearest_correlations,
    score_weights,
)
from acpgui.stats.ordinal import mid_ranks, polychoric
from acpgui.stats.retention import leading_run

_MOST_LEVELS = 12
_MOST_ORDINAL_VARIABLES = 400

OPTIONS = (
    replace(
        AXES,
        title=Message("Factors"),
        explanation=Message("How many factors to extract. By default, parallel analysis decides."),
        default=None,
    ),
    SAMPLE_SIZE,
    Option(
        "extraction",
        Message("Extraction"),
        Message("How the loadings are estimated. Maximum likelihood assumes normal variables."),
        str,
        "minres",
        {"minres": Message("Minimum residual"), "ml": Message("Maximum likelihood"), "paf": Message("Principal axes")},
    ),
    replace(ROTATION, default="oblimin"),
    Option(
        "correlation",
        Message("Correlation"),
        Message("Spearman's uses ranks. Polychoric correlations suit answers on a short scale, such as Likert items."),
        str,
        "pearson",
        {"pearson": "Pearson", "spearman": "Spearman", "polychoric": Message("Polychoric")},
        applies=lambda settings: not settings.get("from_matrix"),
    ),
    replace(
        MISSING,
        explanation=Message(
            "With imputation, each correlation uses the rows that have both values; only scores are imputed."
        ),
    ),
    CLUSTERS,
    KAISER,
    Option(
        "scores",
        Message("Scores"),
        Message("Regression scores follow the factors most closely; Bartlett's are unbiased."),
        str,
        "regression",
        {"regression": Message("Regression"), "bartlett": "Bartlett"},
        advanced=True,
    ),
    IMPUTE_AXES,
    SEED,
    THOROUGH,
)


def _fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    width, has_rows, notices = len(table.titles), bool(len(table.sample.weights)), list[Notice]()
    if not 3 <= width <= MOST_VARIABLES:
        raise InputError(
            Message(
                "Factor analysis takes 3 to {limit:,} active variables, and has {count:,}.",
                limit=MOST_VARIABLES,
                count=width,
            )
        )
    deviations = Scaling.of(table).deviations if has_rows else np.ones(width)
    if settings["missing"] == "mean":  # as SPSS does, the means then count as observed
        table = replace(table, evidence=replace(table, gaps={}).correlations())
    pearson, size = table.correlations()
    correlations = _correlations(table, pearson, settings, stage(watch.tick, 0, 0.3))
    if np.linalg.eigvalsh(correlations)[0] < -1e-8:
        correlations = nearest_correlations(correlations)
        message = Message("These correlations contradict one another (the matrix is not positive), and were smoothed.")
        notices.append(Notice(message, warning=True))
    table = replace(table, evidence=(correlations, size))
    notices += _check_redundancy(table, settings["extraction"])
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    eigenvalues = eigenvalues[eigenvalues > 1e-10]
    # Chance is simulated for Pearson's correlations, so it is with those that it is compared.
    plain = pearson if settings["correlation"] == "polychoric" else correlations
    chance = chance_spectrum(eigenvalues, np.ones(width), plain, size, settings["seed"])
    count = settings["axes"] or _automatic_count(eigenvalues, chance() if size > 0 else None, width)
    notices += _check_count(count, width, settings["extraction"])
    found = extract(correlations, count, settings["extraction"], stage(watch.tick, 0.4, 0.8))
    loadings = found.loadings[:, (found.loadings**2).sum(axis=0) > 1e-6]
    if not loadings.size:
        raise InputError(Message("The variables are not correlated, so they have no common factor."))
    factors = rotated(loadings, settings, stage(watch.tick, 0.8, 1))
    weights = score_weights(correlations, factors.pattern, factors.correlations, settings["scores"])
    fit = loadings_fit(table, factors, Spectrum(eigenvalues, width), weights / deviations[:, None], [])
    return replace(
        fit,
        chosen={"axes": loadings.shape[1]},
        notices=[*notices, *_doubts(table, found, loadings.shape[1]), *fit.notices],
        aids=[
            *fit.aids,
            partial(_model_fit, common=loadings @ loadings.T),
            *([partial(retention, chance=chance)] if size > 0 else []),
        ],
        axis_name=lambda axis: Message("Factor {number}", number=axis + 1),
        completed=table,
    )


def _correlations(table: ActiveTable, pearson: Floats, settings: Settings, tick: Tick) -> Floats:
    weights, kind = table.sample.weights, settings["correlation"]
    if kind == "pearson" or not len(weights):
        return pearson
    columns = [table.observed(rank) for rank in range(len(table.titles))]
    if kind == "spearman":
        columns = list(table.columns) if settings["missing"] == "mean" else columns
        return pairwise_correlations(np.array([mid_ranks(column, weights) for column in columns]), weights)[0]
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
    return polychoric(codes, weights * table.size, tick)


def _check_redundancy(table: ActiveTable, extraction: str) -> Iterator[Notice]:
    if (cause := redundancy(table.titles, *table.correlations())) is None:
        return
    if extraction == "ml":
        raise InputError(
            Message(
                "Maximum likelihood cannot be used, because {reason}. Remove a variable, or choose minimum residual.",
                reason=cause,
            )
        )
    yield Notice(
        Message("The factors are unreliable and their fit cannot be tested, because {reason}.", reason=cause),
        warning=True,
    )


def _automatic_count(eigenvalues: Floats, chance: Floats | None, width: int) -> int:
    """Without a sample size, Kaiser's rule stands in for parallel analysis."""
    return int(np.clip(leading_run(eigenvalues, 1.0 if chance is None else chance), 1, most_factors(width)))


def _check_count(count: int, width: int, extraction: str) -> Iterator[Notice]:
    if count <= most_factors(width):
        return
    message = Plural(
        "{asked} factors are too many: the correlations of {width} variables determine at most {count} factor.",
        "{asked} factors are too many: the correlations of {width} variables determine at most {count} factors.",
        most_factors(width),
        asked=count,
        width=width,
    )
    if extraction == "ml" or count >= width:
        raise InputError(message)
    yield Notice(message, warning=True)


def _doubts(table: ActiveTable, found: Extraction, kept: int) -> Iterator[Notice]:
    def listed(which: Mask) -> Message:
        return names(table.titles[at] for at in np.flatnonzero(which).tolist())

    if (improper := (found.loadings**2).sum(axis=1) > 1 - LEAST_UNIQUENESS - 1e-4).any():
        message = Message(
            "The factors leave no variance of its own to {columns} (a Heywood case), so the solution is improper. "
            "Look for near twins among the variables, or try another number of factors.",
            columns=listed(improper),
        )
        yield Notice(message, warning=True)
    if (moving := found.unsettled > 1e-4).any():
        message = Message(
            "The extraction did not converge: the communalities of {columns} were still changing. Try fewer factors.",
            columns=listed(moving),
        )
        yield Notice(message, warning=True)
    if kept < found.loadings.shape[1]:
        message = Plural(
            "Too many factors were asked for: only {count} carries any variance.",
            "Too many factors were asked for: only {count} carry any variance.",
            kept,
        )
        yield Notice(message, warning=True)
    if table.column_weights is not None:
        yield Notice(Message("This method takes no account of the variables' weights."), warning=True)


def _model_fit(basis: Basis, common: Floats) -> Aid:
    (correlations, size), titles = basis.evidence, basis.table.titles
    indices = fit_indices(correlations, common, basis.kept, size)
    headings = {
        "chi2": "χ²",
        "df": Message("degrees of freedom"),
        "p_value": Message("p-value"),
        "rmsea": "RMSEA",
        "tli": "TLI",
        "bic": "BIC",
        "rmsr": "RMSR",
    }
    tables = {
        "model_fit": listed_table(
            Message("Fit of the model"),
            Message("An RMSEA under 0.06 and a TLI over 0.95 are good. Between two models, the lower BIC wins."),
            Message("Measure"),
            [(Message("value"), ".5g")],
            lambda: (list(headings.values()), [[indices[key]] for key in headings]),
        ),
        "residual_correlations": Table(
            Message("Residual correlations"),
            Message("What the factors leave of each correlation, with the uniquenesses along the diagonal."),
            VARIABLE,
            titles,
            titles,
            lambda: correlations - common,
            faint=[0.05] * len(titles),
        ),
    }
    leading = {"model_fit": tables.pop("model_fit")}
    if not np.isfinite(indices["rmsea"]):
        return Aid(tables, lambda: Findings(indices), leading=leading)
    poor, good = indices["rmsea"] > 0.08, indices["rmsea"] < 0.06 and indices["tli"] >= 0.9495
    figures = Message("RMSEA = {rmsea:.3f}, TLI = {tli:.3f}, χ² = {chi2:,.1f} on {df:,.0f} d.f.", **indices)
    if poor:
        remark = Message("The model fits poorly: {figures}", figures=figures)
    elif good:
        remark = Message("The model fits well: {figures}", figures=figures)
    elif indices["tli"] < 0.9:
        remark = Message("The RMSEA is acceptable, but the TLI is low: {figures}", figures=figures)
    else:
        remark = Message("The model fits acceptably: {figures}", figures=figures)
    # Parallel analysis finds too few factors when they are strongly correlated.
    more = Remedy(Message("Try one more factor"), Reanalyse(basis.analysis.method, {"axes": basis.kept + 1}))
    notices = [Notice(remark, more if basis.kept < most_factors(basis.width) else None, warning=True)] * poor
    return Aid(tables, lambda: Findings(indices, notices, [remark]), leading=leading)


METHOD = Method(
    "efa",
    (
        Variant(
            Message("Factor analysis"), Message("Finds the traits behind a questionnaire's items, as SPSS and JASP do.")
        ),
    ),
    OPTIONS,
    _fit,
    prepare=rows_or_matrix,
    copies=2,
)
