"""The principal axes of a table or of a correlation matrix, rotated or not."""

from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.axis_descriptions import axis_descriptions
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.outliers import outliers
from acpgui.analysis.aids.reconstruction import linear_errors, rebuilt_table
from acpgui.analysis.aids.retention import linear_retention
from acpgui.analysis.aids.scoring import score_coefficients
from acpgui.analysis.aids.stability import stability
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Spectrum
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.rotations import loadings_fit, rotated
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.methods.pca.checks import matrix_notices, require_normed, require_rotatable, spectrum_notices
from acpgui.methods.pca.sentences import ROTATED_SCORES, pca_conventions, scaling_convention
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import decompose
from acpgui.stats.factors import principal_loadings


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    if table.evidence is not None:
        return _of_matrix(table, settings, watch.tick)
    plain = _principal_axes(table, settings, watch.tick)
    if settings["rotation"] == "none":
        return replace(plain, notices=spectrum_notices(table, settings))
    return _rotated(table, plain.axes, settings, tick=watch.tick)


def _principal_axes(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    covariance = settings["covariance"]
    linear = decompose(
        table.columns,
        settings["axes"],
        standardise=not covariance,
        row_weights=table.unequal_weights,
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
    axes = Axes(
        coordinates=coordinates,
        project=project,
        distances=distances,
        spectrum=Spectrum(eigenvalues, float(eigenvalues.sum())),
        linear=linear,
        rebuild=lambda coordinates: linear.rebuild(coordinates / factor),
    )
    aids: list[AidMaker] = [
        scree,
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
        partial(linear_retention, spreads=linear.multipliers * (spreads if covariance else linear.deviations)),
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
    factors = rotated(linear.column_correlations, settings, tick)
    standard = linear.vectors * linear.multipliers[:, None] / np.sqrt(linear.eigenvalues[: linear.vectors.shape[1]])
    if settings["divisor"] == "n-1":
        standard *= np.sqrt(1 - 1 / table.size)
    turned = loadings_fit(
        table,
        factors,
        spectrum,
        coefficients=standard @ np.linalg.inv(factors.turn).T,
        conventions=[scaling_convention(settings), ROTATED_SCORES],
    )

    def before_rotation(aid: AidMaker) -> AidMaker:
        """For aids that depend only on what the kept axes span, which a rotation does not change."""
        return lambda basis: aid(replace(basis, axes=plain))

    unmoved = map(before_rotation, (outliers, rebuilt_table, linear_errors))
    return replace(turned, aids=[*turned.aids, *unmoved, partial(linear_retention, spreads=np.ones(len(standard)))])


def _of_matrix(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    require_normed(settings)
    correlations, size = table.correlations()
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    positive = eigenvalues[eigenvalues > 1e-10]
    factors = rotated(principal_loadings(correlations, min(settings["axes"], len(positive))), settings, tick)
    found = loadings_fit(table, factors, Spectrum(positive, float(positive.sum())), coefficients=factors.pattern)
    aids = list(found.aids)
    if size > 0:  # it is NaN when unknown
        aids.append(partial(linear_retention, spreads=np.ones(len(correlations))))
    return replace(found, aids=aids, notices=[*matrix_notices(eigenvalues), *found.notices])
