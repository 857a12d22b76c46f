"""What rotated components and common factors share: their options, and the fit made from their loadings."""

from collections.abc import Callable, Sequence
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
from acpgui.analysis.aids.individuals import factor_scores
from acpgui.analysis.aids.loadings import factor_loadings
from acpgui.analysis.aids.scoring import score_coefficients
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.axes import Axes, Chance, Nature, Placed, Spectrum
from acpgui.analysis.method import Convention, Fit
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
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
    type=str,
    default="none",
    choices={
        "none": Message("None"),
        "varimax": "Varimax",
        "quartimax": "Quartimax",
        "promax": "Promax",
        "promax-spss": "Promax (SPSS)",
        "oblimin": "Oblimin",
    },
)
KAISER = Option(
    "kaiser",
    Message("Kaiser normalisation"),
    Message("Give each variable the same weight while rotating, as SPSS does."),
    type=bool,
    default=True,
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
    *,
    coefficients: Floats,
    chance: Callable[[], Chance] | None,
    conventions: Sequence[Convention] = (),
    opens_on_loadings: bool = False,
) -> Fit:
    """`coefficients` give the scores from the centred variables. A correlation matrix has no rows to score."""
    has_rows, width = bool(len(table.sample.weights)), len(coefficients)
    means = weighted_means(table.columns, table.unequal_weights) if has_rows else np.zeros(width)
    scorer = Decomposition(means, np.ones(width), np.ones(width), spectrum.eigenvalues, coefficients)

    def project(columns: Columns) -> Placed:
        if not has_rows:
            raise InputError(Message("A correlation matrix gives no means or deviations with which to place rows."))
        return scorer.project(columns)[0], None

    axes = Axes(
        coordinates=project(table.columns)[0] if has_rows else np.zeros((0, coefficients.shape[1])),
        project=project,
        spectrum=spectrum,
        shares=100 * factors.variances / width,
        chance=chance,
        nature=Nature(factors=True),
    )
    loadings = partial(factor_loadings, factors=factors, opening=opens_on_loadings)
    aids: list[AidMaker] = [scree, loadings, adequacy]
    if has_rows:
        scoring = partial(score_coefficients, coefficients=coefficients)
        aids = [
            scree,
            artefacts,
            factor_scores,
            loadings,
            *SUPPLEMENTARY_AIDS,
            adequacy,
            axis_descriptions,
            clusters,
            scoring,
            data_summary,
        ]
    unsettled = Message("The rotation did not converge. Keep fewer axes, or try another rotation.")
    return Fit(
        axes=axes,
        aids=aids,
        conventions=[*conventions, (Message("Signs"), Message("The loadings of each axis sum to a positive number."))],
        notices=[] if factors.converged else [Notice(unsettled, warning=True)],
    )
