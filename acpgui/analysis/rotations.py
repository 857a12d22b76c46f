"""What rotated components and common factors share: their options, and the fit made from their loadings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.loadings import loading_tables
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.reconstruction import score_coefficients
from acpgui.analysis.method import Fit, Placed, Spectrum
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Text
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import Decomposition, weighted_means
from acpgui.stats.rotation import Factors, rotate

MOST_ROTATED = 100

ROTATION = Option(
    "rotation",
    Message("Rotation"),
    Message("Turns the axes so that each variable loads on few of them. Promax and oblimin let them correlate."),
    str,
    "none",
    {"none": Message("None"), "varimax": "Varimax", "quartimax": "Quartimax", "promax": "Promax", "oblimin": "Oblimin"},
)
KAISER = Option(
    "kaiser",
    Message("Kaiser normalisation"),
    Message("Give each variable the same weight while rotating, as SPSS does."),
    bool,
    True,
    applies=lambda settings: settings["rotation"] != "none",
    advanced=True,
)


def rotated(loadings: Floats, settings: Settings, tick: Tick) -> Factors:
    if settings["rotation"] != "none" and loadings.shape[1] > MOST_ROTATED:
        raise InputError(Message("At most {limit} axes can be rotated.", limit=MOST_ROTATED))
    try:
        return rotate(loadings, settings["rotation"], settings["kaiser"], settings["seed"], tick)
    except np.linalg.LinAlgError as error:
        raise InputError(Message("The rotation merges two axes into one. Keep fewer, or choose varimax.")) from error


def loadings_fit(
    table: ActiveTable,
    factors: Factors,
    spectrum: Spectrum,
    coefficients: Floats,
    conventions: Sequence[tuple[Message, Text]],
) -> Fit:
    """`coefficients` give the scores from the centred variables. A correlation matrix has no rows to score."""
    has_rows, width = bool(len(table.sample.weights)), len(coefficients)
    means = weighted_means(table.columns, table.unequal_weights) if has_rows else np.zeros(width)
    scorer = Decomposition(means, np.ones(width), np.ones(width), spectrum.eigenvalues, coefficients)

    def project(columns: Columns) -> Placed:
        if not has_rows:
            raise InputError(Message("A correlation matrix gives no means or deviations with which to place rows."))
        return scorer.project(columns)[0], None

    fit = Fit(
        project(table.columns)[0] if has_rows else np.zeros((0, coefficients.shape[1])),
        None,
        project,
        [*conventions, (Message("Signs"), Message("The loadings of each axis sum to a positive number."))],
        spectrum,
        {"loadings": factors.pattern, "column_correlations": factors.structure},
        aids=[partial(loading_tables, factors=factors), adequacy],
        shares=100 * factors.variances / width,
    )
    if has_rows:
        scoring = partial(score_coefficients, coefficients=coefficients)
        fit = replace(fit, aids=[*fit.aids, axis_descriptions, clusters, scoring, data_summary])
    unsettled = Notice(
        Message("The rotation did not converge. Keep fewer axes, or try another rotation."), warning=True
    )
    return fit if factors.converged else replace(fit, notices=[unsettled])
