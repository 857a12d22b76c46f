"""The principal axes of a table or of a correlation matrix, rotated or not."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.artefacts import artefacts
from acpgui.analysis.aids.axis_descriptions import axis_descriptions
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.outliers import outliers
from acpgui.analysis.aids.reconstruction import linear_errors, rebuilt_table
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.aids.scoring import score_coefficients
from acpgui.analysis.aids.stability import stability
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Chance, Spectrum
from acpgui.analysis.chance import linear_chance, noise_law, wanted_axes
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.options import USUAL_AXES
from acpgui.analysis.rotations import MOST_ROTATED, loadings_fit, rotated
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.methods.pca.checks import matrix_notices, require_normed, require_rotatable, spectrum_notices
from acpgui.methods.pca.sentences import ROTATED_SCORES, pca_conventions, scaling_convention
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.factors import principal_loadings
from acpgui.stats.retention import leading_run


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    if table.evidence is not None:
        return _of_matrix(table, settings, watch.tick)
    plain = _principal_axes(table, settings, watch.tick)
    if settings["rotation"] == "none":
        return replace(plain, notices=spectrum_notices(table, settings))
    return _rotated(table, plain.axes, settings, tick=watch.tick)


def _principal_axes(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    covariance = settings["covariance"]
    linear = table.decompose(
        wanted_axes(settings, noise_law(table).most_advised),
        standardise=not covariance,
        column_weights=table.column_weights,
        tick=stage(tick, 0, 0.6),
    )
    # Dividing by n - 1 enlarges every variance: the eigenvalues in original units, or else the unit of the rows.
    enlargement = table.size / (table.size - 1) if settings["divisor"] == "n-1" else 1.0
    eigenvalues, factor = (
        (linear.eigenvalues * enlargement, 1.0) if covariance else (linear.eigenvalues, enlargement**-0.5)
    )

    def project(columns: Columns, tick: Tick = no_tick) -> tuple[Floats, Floats]:
        coordinates, distances = linear.project(columns, tick)
        return (coordinates, distances) if factor == 1 else (coordinates * factor, distances * factor**2)

    correlations, spreads = linear.column_correlations, linear.deviations * enlargement**0.5
    coordinates, distances = project(table.columns, stage(tick, 0.6, 1))
    analysed = linear.multipliers * (spreads if covariance else linear.deviations)
    axes = Axes(
        coordinates=coordinates,
        project=project,
        distances=distances,
        spectrum=Spectrum(eigenvalues, float(eigenvalues.sum())),
        linear=linear,
        rebuild=lambda coordinates: linear.rebuild(coordinates / factor),
        chance=linear_chance(table, eigenvalues, analysed, settings),
    )
    aids: list[AidMaker] = [
        scree,
        partial(artefacts, correlations=correlations, contributions=100 * linear.vectors**2),
        individuals,
        partial(
            variables,
            correlations=correlations,
            coordinates=correlations * spreads[:, None] if covariance else correlations,
            contributions=100 * linear.vectors**2,
        ),
        *SUPPLEMENTARY_AIDS,
        axis_descriptions,
        clusters,
        outliers,
        retention,
        partial(stability, standardise=not covariance),
        rebuilt_table,
        linear_errors,
        partial(score_coefficients, coefficients=factor * linear.vectors * linear.multipliers[:, None]),
        adequacy,
        data_summary,
    ]
    return Fit(axes=axes, aids=aids, conventions=pca_conventions(settings))


def _rotated(table: ActiveTable, plain: Axes, settings: Settings, *, tick: Tick) -> Fit:
    """The scores are standardised, then turned with the loadings."""
    linear, spectrum = plain.linear, plain.spectrum
    assert linear is not None and spectrum is not None
    require_rotatable(table, settings)
    count = plain.count if settings["axes"] else _advised(plain.chance)
    linear = replace(linear, vectors=linear.vectors[:, :count])
    plain = replace(plain, coordinates=plain.coordinates[:, :count], linear=linear)
    factors = rotated(linear.column_correlations, settings, tick)
    standard = linear.vectors * linear.multipliers[:, None] / np.sqrt(linear.eigenvalues[:count])
    if settings["divisor"] == "n-1":
        standard *= np.sqrt(1 - 1 / table.size)
    turned = loadings_fit(
        table,
        factors,
        spectrum,
        coefficients=standard @ np.linalg.inv(factors.turn).T,
        conventions=[scaling_convention(settings), ROTATED_SCORES],
        chance=plain.chance,
    )

    def before_rotation(aid: AidMaker) -> AidMaker:
        """For aids that depend only on what the kept axes span, which a rotation does not change."""
        return lambda basis: aid(replace(basis, axes=plain))

    unmoved = map(before_rotation, (outliers, rebuilt_table, linear_errors))
    return replace(turned, aids=[*turned.aids, *unmoved, retention])


def _advised(chance: Callable[[], Chance] | None) -> int:
    """A rotation shares the structure out among all its axes, so one too many changes them all."""
    assert chance is not None
    return min(max(chance().count, 1), MOST_ROTATED)


def _of_matrix(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    require_normed(settings)
    correlations, size = table.correlations()
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    positive = eigenvalues[eigenvalues > 1e-10]
    # The size is NaN when unknown, and Kaiser's rule then stands in for the advice.
    chance = linear_chance(table, positive, np.ones(len(correlations)), settings) if size > 0 else None
    count = settings["axes"] or (_advised(chance) if chance else max(leading_run(positive, 1.0), 1))
    if not settings["axes"] and settings["rotation"] == "none":
        count = max(count, USUAL_AXES)
    factors = rotated(principal_loadings(correlations, min(count, len(positive))), settings, tick)
    spectrum = Spectrum(positive, float(positive.sum()))
    found = loadings_fit(table, factors, spectrum, coefficients=factors.pattern, chance=chance)
    aids = [*found.aids, retention] if chance else found.aids
    return replace(found, aids=aids, notices=[*matrix_notices(eigenvalues), *found.notices])
