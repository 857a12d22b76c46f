"""Principal component analysis, normed or on covariances."""

from acpgui.methods.method import AXES, MISSING, Fit, Method, Variant
from acpgui.methods.preparation import ActiveTable
from acpgui.model.messages import Message
from acpgui.model.options import Option, Settings
from acpgui.model.progress import stage
from acpgui.stats.arrays import Tick
from acpgui.stats.decomposition import decompose

COVARIANCE = Option(
    "covariance",
    Message("Keep the original units"),
    Message("Centre the variables without standardising them, so those that vary most weigh most."),
    bool,
    False,
)


def _fit(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    covariance = settings["covariance"]
    axes = decompose(
        table.columns,
        settings["axes"],
        standardise=not covariance,
        row_weights=table.unequal_weights,
        tick=stage(tick, 0, 0.6),
    )
    coordinates, distances = axes.project(table.columns, stage(tick, 0.6, 1))
    correlations = axes.column_correlations
    scaling = (
        Message("Centred, not standardised; variances divide by n.")
        if covariance
        else Message("Centred and divided by their standard deviation, which divides by n.")
    )
    return Fit(
        axes.eigenvalues,
        float(axes.eigenvalues.sum()),
        coordinates,
        distances,
        correlations,
        axes.project,
        conventions=[
            (Message("Variables"), scaling),
            (Message("Eigenvalues"), Message("The variance of the rows' coordinates on each axis.")),
            (Message("Signs"), Message("The coefficients of each axis sum to a positive number.")),
        ],
        column_tables={
            "column_coordinates": correlations * axes.deviations[:, None] if covariance else correlations,
            "column_cos2": correlations**2,
            "column_contributions": 100 * axes.vectors**2,
        },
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
    (AXES, MISSING, COVARIANCE),
    _fit,
)
