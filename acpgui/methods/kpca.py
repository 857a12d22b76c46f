"""Exact kernel PCA on standardised columns."""

import numpy as np

from acpgui.methods.aids.retention import retention
from acpgui.methods.method import COMMON_OPTIONS, Fit, Method, Variant
from acpgui.methods.preparation import ActiveTable
from acpgui.model.errors import InputError
from acpgui.model.messages import Message
from acpgui.model.notices import Notice
from acpgui.model.options import Option, Settings
from acpgui.stats.arrays import Columns, Floats, Tick
from acpgui.stats.association import correlations_with_axes
from acpgui.stats.decomposition import checked_deviations, orientation, weighted_means
from acpgui.stats.kernel_axes import DegenerateKernelError, KernelAxes, kernel_axes
from acpgui.stats.kernels import Kernel, default_gamma

MOST_ROWS = 20_000  # the kernel then takes 3.2 GB
MOST_ROWS_IF_INDEFINITE = 5_000  # its percentages need the whole spectrum, in time n³

_FORMULAS = {
    "rbf": "exp(−γ ‖x − y‖²)",
    "laplacian": "exp(−γ Σ|x − y|)",
    "poly": "(γ x·y + coef0)^degree",
    "sigmoid": "tanh(γ x·y + coef0)",
    "cosine": "x·y / (‖x‖ ‖y‖)",
    "linear": "x·y",
}
KERNEL = Option(
    "kernel",
    Message("Kernel"),
    Message("How the likeness of two rows is measured."),
    str,
    "rbf",
    {
        "rbf": Message("Gaussian (RBF)"),
        "laplacian": Message("Laplacian"),
        "poly": Message("Polynomial"),
        "sigmoid": Message("Sigmoid"),
        "cosine": Message("Cosine"),
        "linear": Message("Linear"),
    },
)
GAMMA = Option(
    "gamma",
    Message("Gamma"),
    Message("The larger gamma is, the narrower the kernel and the more local the structure it shows."),
    float,
    None,
    bounds=(1e-12, 1e12),
    applies=lambda settings: settings["kernel"] not in ("cosine", "linear"),
)
DEGREE = Option(
    "degree",
    Message("Degree"),
    Message("The power of the polynomial kernel."),
    int,
    3,
    bounds=(1, 20),
    applies=lambda settings: settings["kernel"] == "poly",
)
COEF0 = Option(
    "coef0",
    Message("Constant"),
    Message("The constant added to the scalar product inside the kernel."),
    float,
    1.0,
    bounds=(-1e6, 1e6),
    applies=lambda settings: settings["kernel"] in ("poly", "sigmoid"),
)


def _fit(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    weights, name = table.sample.weights, settings["kernel"]
    indefinite = Kernel(name, coef0=settings["coef0"]).may_be_indefinite
    limit = MOST_ROWS_IF_INDEFINITE if indefinite else MOST_ROWS
    if len(weights) > limit:
        raise InputError(
            Message(
                "Kernel PCA with this kernel takes at most {limit:,} active rows, and this table has {count:,}. "
                "Filter the rows, or make some of them supplementary.",
                limit=limit,
                count=len(weights),
            )
        )
    means = weighted_means(table.columns, table.unequal_weights)
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = checked_deviations((np.asarray(table.columns) - means[:, None]) ** 2 @ weights)

    if table.column_weights is not None:
        deviations = deviations / np.sqrt(table.column_weights)

    def standardised(columns: Columns) -> Floats:
        return np.ascontiguousarray((np.asarray(columns).T - means) / deviations)

    rows = standardised(table.columns)
    gamma = settings["gamma"] or default_gamma(name, rows)
    kernel = Kernel(name, gamma, settings["degree"], settings["coef0"])
    try:
        axes = kernel_axes(rows, kernel, settings["axes"], weights, tick)
    except DegenerateKernelError as error:
        raise InputError(
            Message("With these settings the kernel gives no usable axis. Try another gamma, degree or constant.")
        ) from error
    correlations = correlations_with_axes(table.columns, axes.coordinates, weights)
    signs = _signs(correlations, axes.coordinates)
    axes = axes.oriented(signs)
    # In an indefinite feature space a squared distance can be negative, so a cos² would mean nothing.
    defined = np.nan if axes.negative_inertia else 1.0

    def project(columns: Columns) -> tuple[Floats, Floats]:
        coordinates, distances = axes.project(standardised(columns))
        return coordinates, distances * defined

    return Fit(
        axes.eigenvalues,
        axes.inertia,
        axes.coordinates,
        axes.distances * defined,
        correlations * signs,
        project,
        conventions=[
            (Message("Kernel formula"), _FORMULAS[name]),
            (Message("Variables"), Message("Centred and divided by their standard deviation, which divides by n.")),
            (
                Message("Eigenvalues"),
                Message(
                    "Those of the kernel centred on both sides, over n; percentages are of the positive ones' sum."
                ),
            ),
            (Message("Signs"), Message("The correlations of each axis with the variables sum to a positive number.")),
        ],
        column_tables={"column_coordinates": correlations * signs, "column_cos2": correlations**2},
        chosen={"gamma": gamma} if GAMMA.applies(settings) else {},
        notices=_notices(axes),
        aids=[retention],
    )


def _signs(correlations: Floats, coordinates: Floats) -> Floats:
    """An axis that no variable correlates with takes its sign from the rows."""
    return np.where(np.abs(correlations).max(axis=0) > 1e-8, orientation(correlations), orientation(coordinates))


def _notices(axes: KernelAxes) -> list[Notice]:
    if (
        axes.kernel.name in ("rbf", "laplacian")
        and axes.kernel_means @ axes.weights < 1.02 * axes.weights @ axes.weights
    ):
        message = Message("Gamma is so large that each row resembles only itself, and the axes mean nothing. Lower it.")
        return [Notice(message, warning=True)]
    if not axes.negative_inertia:
        return []
    message = Message(
        "This kernel is indefinite: its negative eigenvalues sum to {share:.3g} % of the positive ones. "
        "Only positive axes are kept, and the rows have no cos².",
        share=100 * axes.negative_inertia / axes.inertia,
    )
    return [Notice(message, warning=True)]


METHOD = Method(
    "kpca",
    (Variant(Message("Kernel PCA"), Message("Finds curved structure, such as one group enclosed in another.")),),
    (KERNEL, GAMMA, DEGREE, COEF0, *COMMON_OPTIONS),
    _fit,
)
