"""Kernel PCA on standardised columns: exact, or through landmarks on a large table."""

import numpy as np

from acpgui.methods.aids.retention import retention
from acpgui.methods.method import COMMON_OPTIONS, Fit, Method, Variant
from acpgui.methods.preparation import ActiveTable
from acpgui.model.errors import InputError
from acpgui.model.messages import Joined, Message
from acpgui.model.notices import Notice
from acpgui.model.options import Option, Settings
from acpgui.model.progress import stage
from acpgui.stats.arrays import Columns, Floats, Tick
from acpgui.stats.association import correlations_with_axes
from acpgui.stats.decomposition import checked_deviations, orientation, weighted_means
from acpgui.stats.kernel_axes import DegenerateKernelError, KernelAxes, kernel_axes
from acpgui.stats.kernels import Kernel, default_gamma
from acpgui.stats.landmarks import eigenvalue_error, landmark_axes

MOST_EXACT_ROWS = 12_000  # the kernel then takes 1.2 GB
_LANDMARK_COUNTS = (1000, 2000, 4000)
_TOLERATED_ERROR = 0.01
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


LANDMARKS = Option(
    "landmarks",
    Message("Landmarks"),
    Message("Approximate the kernel through this many rows. By default, only tables of over 12,000 rows are."),
    int,
    None,
    bounds=(20, 5000),
    advanced=True,
)


def _fit(table: ActiveTable, settings: Settings, tick: Tick) -> Fit:
    weights, name = table.sample.weights, settings["kernel"]
    means = weighted_means(table.columns, table.unequal_weights)
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = checked_deviations(
            np.array([(column - mean) ** 2 @ weights for column, mean in zip(table.columns, means, strict=True)])
        )
    if table.column_weights is not None:
        deviations = deviations / np.sqrt(table.column_weights)

    def standardised(columns: Columns) -> Floats:
        rows = np.column_stack(list(columns))
        rows -= means
        return np.divide(rows, deviations, out=rows)

    rows = standardised(table.columns)
    gamma = settings["gamma"] or default_gamma(name, rows)
    kernel = Kernel(name, gamma, settings["degree"], settings["coef0"])
    try:
        axes, approximation = _find_axes(rows, kernel, weights, settings, tick)
    except DegenerateKernelError as error:
        raise InputError(
            Message("With these settings the kernel gives no usable axis. Try another gamma, degree or constant.")
        ) from error
    correlations = correlations_with_axes(table.columns, axes.coordinates, weights)
    signs = _signs(correlations, axes.coordinates)
    # In an indefinite feature space a squared distance can be negative, so a cos² would mean nothing.
    defined = np.nan if axes.negative_inertia else 1.0

    def project(columns: Columns) -> tuple[Floats, Floats]:
        coordinates, distances = axes.mapping.project(standardised(columns))
        return coordinates * signs, distances * defined

    return Fit(
        axes.eigenvalues,
        axes.inertia,
        axes.coordinates * signs,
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
        chosen=approximation | ({"gamma": gamma} if GAMMA.applies(settings) else {}),
        notices=[*_doubts(axes, weights), *_approximation_notices(approximation)],
        aids=[retention],
    )


def _find_axes(
    rows: Floats, kernel: Kernel, weights: Floats, settings: Settings, tick: Tick
) -> tuple[KernelAxes, dict[str, float]]:
    """The axes and, if they are approximate, the number of landmarks and the estimated error."""
    asked, seed = settings["landmarks"], settings["seed"]
    if kernel.may_be_indefinite and (asked or len(rows) > MOST_ROWS_IF_INDEFINITE):
        raise InputError(
            Message(
                "This kernel may be indefinite, so it cannot use landmarks and takes at most {limit:,} active rows. "
                "Choose another kernel, or filter the rows.",
                limit=MOST_ROWS_IF_INDEFINITE,
            )
        )
    if len(rows) <= (asked or MOST_EXACT_ROWS):
        return kernel_axes(rows, kernel, settings["axes"], weights, tick), {}
    for attempt, count in enumerate([asked] if asked else _LANDMARK_COUNTS):
        share = stage(tick, 1 - 0.4**attempt, 1 - 0.4 ** (attempt + 1))
        axes = landmark_axes(rows, kernel, settings["axes"], weights, count, seed, stage(share, 0, 0.9))
        error = eigenvalue_error(axes, rows, weights, seed, stage(share, 0.9, 1))
        if error <= _TOLERATED_ERROR:
            break
    return axes, {"landmarks": count, "landmark_error_percent": 100 * error}


def _approximation_notices(approximation: dict[str, float]) -> list[Notice]:
    if not approximation:
        return []
    error = approximation["landmark_error_percent"]
    message = Message(
        "The kernel was approximated through {count:,} landmark rows. "
        "The kept eigenvalues are off by about {error:.2g} %.",
        count=approximation["landmarks"],
        error=max(error, 0.01),
    )
    if error <= 100 * _TOLERATED_ERROR:
        return [Notice(message)]
    return [
        Notice(Joined(" ", [message, Message("A smaller gamma or fewer axes would be more accurate.")]), warning=True)
    ]


def _signs(correlations: Floats, coordinates: Floats) -> Floats:
    """An axis that no variable correlates with takes its sign from the rows."""
    return np.where(np.abs(correlations).max(axis=0) > 1e-8, orientation(correlations), orientation(coordinates))


def _doubts(axes: KernelAxes, weights: Floats) -> list[Notice]:
    if axes.mapping.kernel.name in ("rbf", "laplacian") and axes.mapping.grand_mean < 1.02 * weights @ weights:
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
    (KERNEL, GAMMA, DEGREE, COEF0, *COMMON_OPTIONS, LANDMARKS),
    _fit,
)
