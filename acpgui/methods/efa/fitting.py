"""Extracts the factors, rotates them and scores the rows."""

from dataclasses import replace
from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.axes import Nature, Spectrum
from acpgui.analysis.gaps import retold
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.rotations import loadings_fit, rotated
from acpgui.analysis.scaling import Scaling
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.base.progress import stage
from acpgui.data.notices import Notice
from acpgui.methods.efa.checks import check_count, check_redundancy, extraction_doubts, require_width, smoothing_notice
from acpgui.methods.efa.correlations import chosen_correlations, noise_factors
from acpgui.methods.efa.counting import Counting
from acpgui.methods.efa.inflation import inflation
from acpgui.methods.efa.outputs import model_fit
from acpgui.methods.efa.sentences import pairwise_gaps
from acpgui.stats.factors import nearest_correlations, score_weights


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    width, has_rows, notices = len(table.titles), bool(len(table.sample.weights)), list[Notice]()
    require_width(width)
    deviations = Scaling.of(table).deviations if has_rows else np.ones(width)
    if settings["missing"] == "mean":  # as SPSS does, the means then count as observed
        table = replace(table, evidence=replace(table, gaps={}).correlations())
    pearson, size = table.correlations()
    correlations = chosen_correlations(table, pearson, settings, tick=stage(watch.tick, 0, 0.3))
    is_polychoric = has_rows and settings["correlation"] == "polychoric"
    if smoothed := np.linalg.eigvalsh(correlations)[0] < -1e-8:
        correlations = nearest_correlations(correlations)
        notices.append(smoothing_notice())
    if table.gaps and settings["missing"] != "mean" and (table.is_pairwise or settings["correlation"] != "pearson"):
        table = retold(table, pairwise_gaps(table))
    table = replace(table, evidence=(correlations, size))
    notices += check_redundancy(table, settings["extraction"])
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    eigenvalues = eigenvalues[eigenvalues > 1e-10]
    counting = Counting(
        correlations=correlations,
        eigenvalues=eigenvalues,
        size=size,
        settings=settings,
        noise_factors=noise_factors(table) if is_polychoric else None,
    )
    count = settings["axes"] or max(counting.advised, 1)
    notices += check_count(count, width, settings["extraction"])
    found = counting.extraction(count, stage(watch.tick, 0.4, 0.8))
    loadings = found.loadings[:, (found.loadings**2).sum(axis=0) > 1e-6]
    if not loadings.size:
        raise InputError(Message("The variables are not correlated, so they have no common factor."))
    factors = rotated(loadings, settings, stage(watch.tick, 0.8, 1))
    weights = score_weights(correlations, factors.pattern, factors.correlations, settings["scores"])
    # Common factors are read by their loadings, and their scores are only estimates.
    scored = loadings_fit(
        table,
        factors,
        Spectrum(eigenvalues, width),
        coefficients=weights / deviations[:, None],
        chance=counting.chance if size > 0 else None,
        opens_on_loadings=True,
    )

    @cache
    def inflation_with(factors: int) -> float:
        return np.nan if smoothed else inflation(table, counting.common(factors), factors, settings)

    aids: list[AidMaker] = [*scored.aids, partial(model_fit, counting=counting, inflation=inflation_with)]
    if size > 0:  # it is NaN when unknown
        aids.append(partial(retention, own_rules=counting.rivals))
    return replace(
        scored,
        axes=replace(scored.axes, nature=Nature(name=_factor_name, factors=True, common=True)),
        aids=aids,
        chosen={"axes": loadings.shape[1]},
        notices=[*notices, *extraction_doubts(table, found, loadings.shape[1]), *scored.notices],
        completed=table,
    )


def _factor_name(axis: int) -> Message:
    return Message("Factor {number}", number=axis + 1)
