"""Kernel PCA on standardised columns: exact, or through landmarks on a large table."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import adequacy
from acpgui.analysis.aids.basis import ROW, Aid, Basis
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.outliers import outliers
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.method import Family, Fit, Method, Spectrum, Variant, Watch
from acpgui.analysis.options import COMMON_OPTIONS
from acpgui.analysis.result import Table
from acpgui.analysis.scaling import SIGNS, STANDARDISED, Scaling, signed_by_correlations
from acpgui.base.errors import InputError
from acpgui.base.memory import require_memory
from acpgui.base.messages import Joined, Message
from acpgui.base.options import Option, Settings, Slider
from acpgui.base.progress import Tick, checkpoint, stage
from acpgui.data.notices import Notice
from acpgui.stats.alignment import aligned
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.kernel_axes import DegenerateKernelError, KernelAxes, kernel_axes
from acpgui.stats.kernels import Kernel, default_gamma
from acpgui.stats.landmarks import eigenvalue_error, landmark_axes
from acpgui.stats.preimages import learn_preimages
from acpgui.stats.threads import one_blas_thread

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
_WIDTHS = Slider("default_gamma", (1 / 9, 1 / 3, 1, 3, 9, 27), "gamma_trials")
_TRIAL_ROWS = 400
_PREIMAGE_ROWS = 4000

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
    slider=_WIDTHS,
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


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    weights, name, scaling = table.sample.weights, settings["kernel"], Scaling.of(table)
    rows = scaling.rows(table.columns)
    usual = default_gamma(name, rows)
    kernel = Kernel(name, settings["gamma"] or usual, settings["degree"], settings["coef0"])
    try:
        axes, approximation = _find_axes(rows, kernel, weights, settings, watch.tick)
    except DegenerateKernelError as error:
        raise InputError(
            Message("With these settings the kernel gives no usable axis. Try another gamma, degree or constant.")
        ) from error
    signs, tables = signed_by_correlations(table, axes.coordinates)
    coordinates, has_width = axes.coordinates * signs, GAMMA.applies(settings)
    # In an indefinite feature space a squared distance can be negative, so a cos² would mean nothing.
    defined = np.nan if axes.negative_inertia else 1.0

    def project(columns: Columns) -> tuple[Floats, Floats]:
        coordinates, distances = axes.mapping.project(scaling.rows(columns))
        return coordinates * signs, distances * defined

    @cache
    def preimages() -> Callable[[Floats], Floats]:
        some = table.some_rows(_PREIMAGE_ROWS, settings["seed"])
        return learn_preimages(
            coordinates[some], scaling.rows([column[some] for column in table.columns]), weights[some]
        )

    trials = [partial(_trials, kernel=replace(kernel, gamma=usual), scaling=scaling)] * has_width
    return Fit(
        coordinates,
        axes.distances * defined,
        project,
        conventions=[
            (Message("Kernel formula"), _FORMULAS[name]),
            STANDARDISED,
            (
                Message("Eigenvalues"),
                Message(
                    "Those of the kernel centred on both sides, over n; percentages are of the positive ones' sum."
                ),
            ),
            SIGNS,
            (Message("Reconstruction"), Message("Approximate pre-images, by kernel ridge regression on the axes.")),
        ],
        spectrum=Spectrum(axes.eigenvalues, axes.inertia),
        tables=tables,
        chosen=approximation | ({"gamma": kernel.gamma, _WIDTHS.centre: usual} if has_width else {}),
        notices=[*_doubts(axes, weights), *_approximation_notices(approximation)],
        aids=[
            axis_descriptions,
            clusters,
            outliers,
            retention,
            rebuilt_table,
            rebuilding_errors,
            partial(adequacy, commented=False),
            data_summary,
            *trials,
        ],
        rebuild=lambda coordinates: scaling.restored(preimages()(coordinates)),
    )


def _trials(basis: Basis, kernel: Kernel, scaling: Scaling) -> Aid:
    """Small maps of a sample of the rows at several widths, each turned to resemble the result's own."""
    some = basis.table.some_rows(_TRIAL_ROWS, basis.settings["seed"])
    gammas = [kernel.gamma * factor for factor in _WIDTHS.factors]

    def maps() -> Floats:
        rows, weights = scaling.rows([column[some] for column in basis.table.columns]), basis.table.sample.weights[some]
        planes, shown = np.zeros((len(gammas), len(some), 2)), np.zeros((len(some), 2))
        shown[:, : basis.kept] = basis.fit.coordinates[some, :2]
        for rank, gamma in enumerate(gammas):
            with suppress(DegenerateKernelError), one_blas_thread:
                found = kernel_axes(rows, replace(kernel, gamma=gamma), 2, weights / weights.sum(), checkpoint)
                planes[rank, :, : found.coordinates.shape[1]] = found.coordinates
                planes[rank] = aligned(planes[rank], shown)
        return np.hstack(list(planes))

    table = Table(
        Message("Maps at several widths"),
        Message("The first plane of a sample of the rows, for several values of gamma."),
        ROW,
        basis.row_names(some),
        [Message("γ = {gamma:.3g}, axis {axis}", gamma=gamma, axis=axis) for gamma in gammas for axis in (1, 2)],
        maps,
        withheld="",
    )
    return Aid({_WIDTHS.previews: table})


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
        advice = Message("The option “landmarks” approximates the kernel in far less.")
        require_memory(len(rows) ** 2 * (3 if kernel.may_be_indefinite else 1), advice)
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
    fit,
    Family.BEYOND,
    copies=1,
)
