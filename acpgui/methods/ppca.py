"""Probabilistic PCA on standardised columns: the closed form, or EM when cells are missing."""

from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.likelihood import Criteria, axes_by_likelihood, likelihood_tables
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gaps import fill_gaps, with_filled_cells
from acpgui.analysis.method import Fit, Method, Placed, Spectrum, Variant, Watch
from acpgui.analysis.options import AXES, CLUSTERS, MISSING, SEED, THOROUGH
from acpgui.analysis.preparation import prepare
from acpgui.analysis.scaling import LINEAR_SIGNS, STANDARDISED, Scaling, correlation_tables
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, stage
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Columns, Floats, ratio
from acpgui.stats.association import correlations_with_axes
from acpgui.stats.latent import closed_forms, maximise

OPTIONS = (
    Option(
        "axes_by",
        Message("Number of axes"),
        Message("Set it yourself, or let the BIC or the likelihood of held-out rows choose it."),
        str,
        "hand",
        {"hand": Message("Set by hand"), "bic": Message("By BIC"), "held-out": Message("By held-out rows")},
    ),
    replace(AXES, applies=lambda settings: settings["axes_by"] == "hand"),
    replace(
        MISSING, explanation=Message("Imputing fits the model to the observed cells by EM, then predicts the others.")
    ),
    CLUSTERS,
    Option(
        "simulate",
        Message("Rows to simulate"),
        Message("How many new rows to draw from the model, in the table “Simulated rows”."),
        int,
        100,
        bounds=(0, 100_000),
        advanced=True,
    ),
    SEED,
    THOROUGH,
)


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    table = prepare(dataset, analysis, settings["missing"])
    return table if settings["missing"] == "impute" else fill_gaps(table, settings, tick)


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    scaling, weights = Scaling.of(table), table.sample.weights
    by_em = bool(table.gaps) and settings["missing"] == "impute"
    chosen, notices = dict[str, int](), list[Notice]()
    gappy = scaling.rows([table.observed(rank) for rank in range(len(table.titles))] if by_em else table.columns)
    criteria, wanted = Criteria(table, gappy, settings["seed"]), settings["axes"]
    if settings["axes_by"] != "hand":
        wanted = chosen["axes"] = criteria.best(settings["axes_by"])
    models, eigenvalues = closed_forms(
        table.columns, scaling.units, table.unequal_weights, wanted, stage(watch.tick, 0, 0.2)
    )
    if not models:
        raise InputError(Message("One axis already holds this whole table, which leaves no noise to model. Use PCA."))
    model = models[-1]
    if len(models) < wanted:
        chosen["axes"] = len(models)
        message: Message = Plural(
            "{count} axis is kept: with more, no noise would be left to model.",
            "{count} axes are kept: with more, no noise would be left to model.",
            len(models),
        )
        notices.append(Notice(message))
    spectrum = Spectrum(eigenvalues, float(eigenvalues.sum()))
    if by_em:
        model, settled = maximise(model, gappy, weights, tick=stage(watch.tick, 0.2, 1))
        variances = (model.loadings**2).sum(axis=0)
        spectrum = Spectrum(variances + model.noise, float(variances.sum()) + len(table.titles) * model.noise)
        if not settled:
            message = Message("EM did not settle: the observed cells are too few for so many axes. Keep fewer.")
            notices.append(Notice(message, warning=True))

    def project(columns: Columns) -> Placed:
        return model.place(scaling.rows(columns))[0], None

    def rebuild(coordinates: Floats) -> Floats:
        return scaling.restored(model.expected(coordinates))

    def fill(cells: Floats) -> None:
        np.copyto(cells, rebuild(project(cells)[0]).T, where=np.isnan(cells))

    coordinates, likelihoods = model.place(gappy)
    if by_em:
        cells = np.where(np.isnan(gappy.T), rebuild(coordinates).T, np.asarray(table.columns))
        table = with_filled_cells(replace(table, columns=cells), Message("the model, fitted by EM"))
        correlations = correlations_with_axes(cells, coordinates, weights)
    else:  # the axes are then PCA's
        directions = ratio(model.loadings, np.linalg.norm(model.loadings, axis=0))
        correlations = directions * np.sqrt(eigenvalues[: len(models)]) * (scaling.units / scaling.deviations)[:, None]
    return Fit(
        coordinates,
        None,
        project,
        conventions=[
            STANDARDISED,
            (
                Message("Model"),
                Message("Tipping and Bishop's, by maximum likelihood. Coordinates are posterior means."),
            ),
            LINEAR_SIGNS,
        ],
        spectrum=spectrum,
        tables=correlation_tables(np.clip(correlations, -1, 1)) | {"loadings": model.loadings},
        chosen=chosen,
        notices=notices,
        aids=[
            axis_descriptions,
            clusters,
            partial(axes_by_likelihood, criteria=criteria),
            rebuilt_table,
            rebuilding_errors,
            adequacy,
            data_summary,
            partial(likelihood_tables, model=model, rows=gappy, scaling=scaling, found=likelihoods),
        ],
        rebuild=rebuild,
        completed=replace(table, fill=fill if settings["missing"] == "impute" else None),
    )


METHOD = Method(
    "ppca",
    (
        Variant(
            Message("Probabilistic PCA"),
            Message("PCA as a model with noise: for tables with gaps, and to know how sure each value is."),
        ),
    ),
    OPTIONS,
    fit,
    prepare=_prepare,
    copies=2,
)
