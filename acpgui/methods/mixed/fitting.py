"""The weighted decomposition of the numbers and of the levels' indicators."""

from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.artefacts import artefacts
from acpgui.analysis.aids.axis_descriptions import axis_descriptions
from acpgui.analysis.aids.categories import categories
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.aids.supplementary import supplementary_categories, supplementary_rows, supplementary_variables
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Spectrum
from acpgui.analysis.chance import wanted_axes
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.scaling import LINEAR_SIGNS
from acpgui.base.options import Settings
from acpgui.base.progress import stage
from acpgui.methods.mixed.chance import mixed_chance, mixed_law
from acpgui.methods.mixed.outputs import corrected_scree, level_summary, odd_levels, variable_links
from acpgui.methods.mixed.sentences import FAMD_CODING, MCA_CODING
from acpgui.stats.arrays import Floats


def fit(table: ActiveTable, settings: Settings, watch: Watch, *, averaged: bool) -> Fit:
    """With `averaged`, the variables share one unit of weight, as in MCA; otherwise each has its own."""
    width, count = len(table.titles), table.sample.variable_count
    numeric = np.ones(width) if table.column_weights is None else table.column_weights
    weights = np.concatenate([numeric, *(1 - levels.shares for levels in table.categories)])
    unit = 1 / count if averaged else 1
    linear = table.decompose(
        wanted_axes(settings, mixed_law(table).most_parallel),
        standardise=True,
        column_weights=weights * unit,
        tick=stage(watch.tick, 0, 0.6),
    )
    coordinates, distances = linear.project(table.with_indicators(), stage(watch.tick, 0.6, 1))
    contributions, correlations = 100 * linear.vectors**2, linear.column_correlations
    # A categorical variable's η² is the sum of its indicators' r², each times one less its level's share.
    starts = np.cumsum([0, *[1] * width, *(len(levels.titles) for levels in table.categories)])[:-1]
    links = np.add.reduceat(correlations**2 * np.concatenate([np.ones(width), weights[width:]])[:, None], starts)
    dilation = 1 / np.sqrt(linear.eigenvalues[: linear.vectors.shape[1]]) if averaged else None

    aids: list[AidMaker] = [scree, individuals]
    if averaged:
        benzecri, greenacre = _corrected(linear.eigenvalues, count, len(weights)).T
        aids = [partial(corrected_scree, benzecri=benzecri, greenacre=greenacre), individuals]
    aids += [artefacts, partial(odd_levels, contributions=contributions[width:])]
    if width:
        aids.append(partial(variables, correlations=correlations[:width], contributions=contributions[:width]))
    aids.append(partial(variable_links, links=links))
    if table.categories:
        aids.append(partial(categories, contributions=contributions[width:], dilation=dilation))
    aids += [supplementary_rows, supplementary_variables, partial(supplementary_categories, dilation=dilation)]
    aids += [axis_descriptions, clusters, retention]
    if table.categories:
        aids.append(level_summary)
    if width:
        aids.append(data_summary)
    spectrum = Spectrum(linear.eigenvalues, float(linear.eigenvalues.sum()))
    return Fit(
        axes=Axes(
            coordinates=coordinates,
            project=linear.project,
            distances=distances,
            spectrum=spectrum,
            linear=linear,
            chance=mixed_chance(table, linear.eigenvalues, unit, settings),
        ),
        aids=aids,
        conventions=[MCA_CODING if averaged else FAMD_CODING, LINEAR_SIGNS],
    )


def _corrected(eigenvalues: Floats, variables: int, levels: int) -> Floats:
    """(m, 2) Benzécri's and Greenacre's percents, which leave out the inertia that coding by indicators adds."""
    adjusted = (variables / (variables - 1) * np.maximum(eigenvalues - 1 / variables - 1e-12, 0)) ** 2
    off_diagonal = variables / (variables - 1) * (eigenvalues @ eigenvalues - (levels - variables) / variables**2)
    return (
        100 * adjusted[:, None] / (np.array([adjusted.sum(), off_diagonal]) if adjusted.any() else np.full(2, np.nan))
    )
