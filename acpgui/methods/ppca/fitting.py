"""Tipping and Bishop's model, by maximum likelihood."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.artefacts import artefacts
from acpgui.analysis.aids.axis_descriptions import axis_descriptions
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Placed, Spectrum
from acpgui.analysis.chance import pca_chance
from acpgui.analysis.gaps import estimation, fill_gaps, with_filled_cells
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.scaling import Scaling
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint, stage
from acpgui.methods.ppca.checks import UNSETTLED_EM, check_noise
from acpgui.methods.ppca.criteria import Criteria
from acpgui.methods.ppca.outputs import axes_by_likelihood, row_likelihoods
from acpgui.methods.ppca.posteriors import Posteriors
from acpgui.methods.ppca.sentences import PPCA_CONVENTIONS
from acpgui.stats.arrays import Columns, Floats, ratio
from acpgui.stats.completion import Completion
from acpgui.stats.latent import closed_forms, maximise

BY_EM = ("estimate", "impute")
_FEWEST_UNASKED = 2  # axes, for a map


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    scaling, weights = Scaling.of(table), table.sample.weights
    by_em = bool(table.gaps) and settings["missing"] in BY_EM
    chosen: dict[str, int] = {}
    gappy = scaling.rows([table.observed(rank) for rank in range(len(table.titles))] if by_em else table.columns)
    criteria, wanted = Criteria(table, gappy, settings["seed"]), settings["axes"]
    chance = cache(partial(pca_chance, table, settings))
    if settings["axes_by"] != "hand":
        wanted = chosen["axes"] = criteria.best(settings["axes_by"])
    elif wanted is None:
        wanted = max(chance().count, min(_FEWEST_UNASKED, len(table.titles) - 1))
    models, eigenvalues = closed_forms(
        table.columns, scaling.units, table.unequal_weights, wanted, stage(watch.tick, 0, 0.2)
    )
    notices = check_noise(len(models), settings["axes"] or 0)
    model = models[-1]
    if len(models) < wanted:
        chosen["axes"] = len(models)
    spectrum = Spectrum(eigenvalues, float(eigenvalues.sum()))
    if by_em:
        model, settled = maximise(model, gappy, weights, tick=stage(watch.tick, 0.2, 1))
        variances = (model.loadings**2).sum(axis=0)
        spectrum = Spectrum(variances + model.noise, float(variances.sum()) + len(table.titles) * model.noise)
        if not settled:
            notices.append(UNSETTLED_EM)

    def project(columns: Columns) -> Placed:
        return model.place(scaling.rows(columns))[0], None

    def rebuild(coordinates: Floats) -> Floats:
        return scaling.restored(model.expected(coordinates))

    def fill(cells: Floats) -> None:
        np.copyto(cells, rebuild(project(cells)[0]).T, where=np.isnan(cells))

    def free_correlations() -> tuple[Floats, float]:
        """As a PCA has them: tests on the model's own would find the model."""
        return fill_gaps(unfilled, settings, checkpoint).correlations()

    unfilled = table
    coordinates, by_row = model.place(gappy)
    if by_em:
        cells = np.where(np.isnan(gappy.T), rebuild(coordinates).T, np.asarray(table.columns))
        completion = Completion(model=model, means=scaling.means, units=scaling.units, rows=gappy, weights=weights)
        table = with_filled_cells(replace(table, columns=cells, completion=completion), estimation(completion))
    # The axes are those of a PCA of the expected covariances.
    directions = ratio(model.loadings, np.linalg.norm(model.loadings, axis=0))
    spreads = Scaling.of(table).deviations / scaling.units
    correlations = directions * np.sqrt(spectrum.eigenvalues[: len(models)]) / spreads[:, None]
    likelihoods, distances = by_row.T
    found = Posteriors(
        model=model, rows=gappy, scaling=scaling, likelihoods=likelihoods, distances=distances, has_gaps=by_em
    )
    return Fit(
        axes=Axes(coordinates=coordinates, project=project, spectrum=spectrum, rebuild=rebuild, chance=chance),
        aids=[
            scree,
            partial(artefacts, correlations=correlations),
            individuals,
            partial(variables, correlations=np.clip(correlations, -1, 1), loadings=model.loadings),
            *SUPPLEMENTARY_AIDS,
            axis_descriptions,
            clusters,
            partial(axes_by_likelihood, criteria=criteria),
            rebuilt_table,
            rebuilding_errors,
            partial(adequacy, evidence=free_correlations if by_em and settings["missing"] == "estimate" else None),
            data_summary,
            partial(row_likelihoods, found=found),
        ],
        conventions=PPCA_CONVENTIONS,
        chosen=chosen,
        notices=notices,
        completed=replace(table, fill=fill if settings["missing"] in BY_EM else None),
    )
