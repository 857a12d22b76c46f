"""Extracts the factors, rotates them and scores the rows."""

from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.aids.retention.chance import chance_spectrum
from acpgui.analysis.axes import Nature, Spectrum
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.rotations import loadings_fit, rotated
from acpgui.analysis.scaling import Scaling
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.base.progress import stage
from acpgui.data.notices import Notice
from acpgui.methods.efa.checks import check_count, check_redundancy, extraction_doubts, require_width, smoothing_notice
from acpgui.methods.efa.correlations import chosen_correlations
from acpgui.methods.efa.outputs import model_fit
from acpgui.stats.arrays import Floats
from acpgui.stats.factors import extract, most_factors, nearest_correlations, score_weights
from acpgui.stats.retention import leading_run


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    width, has_rows, notices = len(table.titles), bool(len(table.sample.weights)), list[Notice]()
    require_width(width)
    deviations = Scaling.of(table).deviations if has_rows else np.ones(width)
    if settings["missing"] == "mean":  # as SPSS does, the means then count as observed
        table = replace(table, evidence=replace(table, gaps={}).correlations())
    pearson, size = table.correlations()
    correlations = chosen_correlations(table, pearson, settings, tick=stage(watch.tick, 0, 0.3))
    if np.linalg.eigvalsh(correlations)[0] < -1e-8:
        correlations = nearest_correlations(correlations)
        notices.append(smoothing_notice())
    table = replace(table, evidence=(correlations, size))
    notices += check_redundancy(table, settings["extraction"])
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    eigenvalues = eigenvalues[eigenvalues > 1e-10]
    # Chance is simulated for Pearson's correlations, so it is with those that it is compared.
    plain = pearson if settings["correlation"] == "polychoric" else correlations
    chance = chance_spectrum(eigenvalues, np.ones(width), observed=plain, size=size, seed=settings["seed"])
    count = settings["axes"] or _automatic_count(eigenvalues, chance() if size > 0 else None, width)
    notices += check_count(count, width, settings["extraction"])
    found = extract(correlations, count, settings["extraction"], stage(watch.tick, 0.4, 0.8))
    loadings = found.loadings[:, (found.loadings**2).sum(axis=0) > 1e-6]
    if not loadings.size:
        raise InputError(Message("The variables are not correlated, so they have no common factor."))
    factors = rotated(loadings, settings, stage(watch.tick, 0.8, 1))
    weights = score_weights(correlations, factors.pattern, factors.correlations, settings["scores"])
    # Common factors are read by their loadings, and their scores are only estimates.
    scored = loadings_fit(
        table, factors, Spectrum(eigenvalues, width), coefficients=weights / deviations[:, None], opens_on_loadings=True
    )
    aids: list[AidMaker] = [*scored.aids, partial(model_fit, common=loadings @ loadings.T)]
    if size > 0:  # it is NaN when unknown
        aids.append(partial(retention, chance=chance))
    return replace(
        scored,
        axes=replace(scored.axes, nature=Nature(name=_factor_name, factors=True)),
        aids=aids,
        chosen={"axes": loadings.shape[1]},
        notices=[*notices, *extraction_doubts(table, found, loadings.shape[1]), *scored.notices],
        completed=table,
    )


def _factor_name(axis: int) -> Message:
    return Message("Factor {number}", number=axis + 1)


def _automatic_count(eigenvalues: Floats, chance: Floats | None, width: int) -> int:
    """Without a sample size, Kaiser's rule stands in for parallel analysis."""
    return int(np.clip(leading_run(eigenvalues, 1.0 if chance is None else chance), 1, most_factors(width)))
