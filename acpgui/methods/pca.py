"""Principal component analysis, normed or on covariances."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.basis import Aid, Basis
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.outliers import outliers
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.reconstruction import linear_errors, rebuilt_table, score_coefficients
from acpgui.analysis.aids.retention import linear_retention
from acpgui.analysis.aids.stability import stability
from acpgui.analysis.matrix_input import SAMPLE_SIZE, rows_or_matrix
from acpgui.analysis.method import Fit, Method, Spectrum, Variant, Watch
from acpgui.analysis.options import COMMON_OPTIONS
from acpgui.analysis.rotations import KAISER, ROTATION, loadings_fit, rotated
from acpgui.analysis.scaling import LINEAR_SIGNS
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import decompose
from acpgui.stats.factors import principal_loadings

_WAVELENGTH = re.compile("[1-9][0-9]{2,4}(?:[.,][0-9]+)?")
COVARIANCE = Option(
    "covariance",
    Message("Keep the original units"),
    Message("Centre the variables without standardising them, so those that vary most weigh most."),
    bool,
    False,
)
ROTATION_OF_COMPONENTS = replace(ROTATION, advanced=True)
DIVISOR = Option(
    "divisor",
    Message("Variances divide by"),
    Message("n as in FactoMineR, or n − 1 as in prcomp and SPSS. Percentages, correlations and cos² are the same."),
    str,
    "n",
    {"n": "n", "n-1": "n − 1"},
    advanced=True,
)


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    if table.evidence is not None:
        return _of_matrix(table, settings, watch.tick)
    plain = _principal_axes(table, settings, watch)
    if not settings["covariance"] and settings["rotation"] == "none" and _is_spectrum(table.names):
        message = Message("This looks like a spectrum. Standardising gives its flat parts as much weight as its peaks.")
        remedy = Remedy(COVARIANCE.title, Reanalyse("pca", {"covariance": True}))
        return replace(plain, notices=[*plain.notices, Notice(message, remedy)])
    return plain if settings["rotation"] == "none" else _rotated(table, plain, settings, watch.tick)


def _is_spectrum(names: Sequence[str]) -> bool:
    """Many variables named by numbers in order, which are neither ranks nor years."""
    places = np.array([float(name.replace(",", ".")) for name in names[:200] if _WAVELENGTH.fullmatch(name)])
    if len(places) < max(20, 0.9 * min(len(names), 200)) or 1800 <= places.min() <= places.max() <= 2100:
        return False
    return len(set(np.sign(np.diff(places)))) == 1


def _rotated(table: ActiveTable, plain: Fit, settings: Settings, tick: Tick) -> Fit:
    """The scores are standardised, then turned with the loadings. What the kept axes span does not change."""
    axes, spectrum = plain.linear, plain.spectrum
    assert axes is not None and spectrum is not None
    if settings["covariance"] or table.column_weights is not None:
        raise InputError(Message("A rotation needs standardised variables of equal weight. Choose the normed PCA."))
    factors = rotated(axes.column_correlations, settings, tick)
    standard = axes.vectors * axes.multipliers[:, None] / np.sqrt(axes.eigenvalues[: axes.vectors.shape[1]])
    if settings["divisor"] == "n-1":
        standard *= np.sqrt(1 - 1 / table.size)
    scores = (Message("Scores"), Message("Of variance 1, on the rotated axes."))
    turned = loadings_fit(
        table, factors, spectrum, standard @ np.linalg.inv(factors.turn).T, [plain.conventions[0], scores]
    )
    unmoved: list[Callable[[Basis], Aid]] = [
        outliers,
        rebuilt_table,
        partial(linear_errors, axes=axes),
        partial(linear_retention, spreads=np.ones(len(standard))),
    ]
    return replace(turned, aids=[*turned.aids, *(partial(_on_fit, aid, plain) for aid in unmoved)])


def _on_fit(aid: Callable[[Basis], Aid], fit: Fit, basis: Basis) -> Aid:
    return aid(replace(basis, fit=fit))


def _of_matrix(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    if settings["covariance"]:
        raise InputError(Message("A correlation matrix has lost the variables' units. Choose the normed PCA."))
    correlations, size = table.correlations()
    eigenvalues = np.linalg.eigvalsh(correlations)[::-1]
    notices = []
    if eigenvalues[-1] < -1e-8:
        message = Message(
            "These correlations contradict one another: the matrix has negative eigenvalues, left out here."
        )
        notices.append(Notice(message, warning=True))
    eigenvalues = eigenvalues[eigenvalues > 1e-10]
    factors = rotated(principal_loadings(correlations, min(settings["axes"], len(eigenvalues))), settings, tick)
    found = loadings_fit(table, factors, Spectrum(eigenvalues, float(eigenvalues.sum())), factors.pattern, [])
    rules = [partial(linear_retention, spreads=np.ones(len(correlations)))] * (size > 0)
    return replace(found, aids=[*found.aids, *rules], notices=[*notices, *found.notices])


def _principal_axes(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    covariance, tick = settings["covariance"], watch.tick
    axes = decompose(
        table.columns,
        settings["axes"],
        standardise=not covariance,
        row_weights=table.unequal_weights,
        column_weights=table.column_weights,
        tick=stage(tick, 0, 0.6),
    )
    # Dividing by n - 1 enlarges every variance: the eigenvalues in original units, or else the unit of the rows.
    enlargement = table.size / (table.size - 1) if settings["divisor"] == "n-1" else 1.0
    eigenvalues, factor = (axes.eigenvalues * enlargement, 1.0) if covariance else (axes.eigenvalues, enlargement**-0.5)

    def project(columns: Columns, tick: Tick = no_tick) -> tuple[Floats, Floats]:
        coordinates, distances = axes.project(columns, tick)
        return (coordinates, distances) if factor == 1 else (coordinates * factor, distances * factor**2)

    correlations, spreads = axes.column_correlations, axes.deviations * enlargement**0.5
    scaling = (
        Message("Centred, not standardised.")
        if covariance
        else Message("Centred and divided by their standard deviation.")
    )
    return Fit(
        *project(table.columns, stage(tick, 0.6, 1)),
        project,
        conventions=[
            (Message("Variables"), scaling),
            (Message("Eigenvalues"), Message("The variance of the rows' coordinates on each axis.")),
            LINEAR_SIGNS,
        ],
        spectrum=Spectrum(eigenvalues, float(eigenvalues.sum())),
        tables={
            "column_correlations": correlations,
            "column_coordinates": correlations * spreads[:, None] if covariance else correlations,
            "column_cos2": correlations**2,
            "column_contributions": 100 * axes.vectors**2,
        },
        aids=[
            axis_descriptions,
            clusters,
            outliers,
            partial(linear_retention, spreads=axes.multipliers * (spreads if covariance else axes.deviations)),
            partial(stability, axes=axes, standardise=not covariance),
            rebuilt_table,
            partial(linear_errors, axes=axes),
            partial(score_coefficients, coefficients=factor * axes.vectors * axes.multipliers[:, None]),
            adequacy,
            data_summary,
        ],
        linear=axes,
        rebuild=lambda coordinates: axes.rebuild(coordinates / factor),
    )


METHOD = Method(
    "pca",
    (
        Variant(
            Message("Normed PCA"),
            Message("Every variable counts equally, whatever its unit. The usual choice."),
            {"covariance": False},
        ),
        Variant(
            Message("Covariance PCA"),
            Message("For variables in one unit, when those that vary most should count most."),
            {"covariance": True},
        ),
    ),
    (SAMPLE_SIZE, *COMMON_OPTIONS, ROTATION_OF_COMPONENTS, KAISER, COVARIANCE, DIVISOR),
    fit,
    prepare=rows_or_matrix,
)
