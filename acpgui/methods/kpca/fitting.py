"""The axes of a kernel, and the way back from them to the variables."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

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
from acpgui.analysis.aids.outliers.reference import Subspace
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Nature, Spectrum
from acpgui.analysis.method import Fit, Watch
from acpgui.analysis.options import USUAL_AXES
from acpgui.analysis.scaling import Scaling, signed_by_correlations
from acpgui.base.errors import InputError
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, checkpoint, stage
from acpgui.methods.kpca.chance import KernelChance
from acpgui.methods.kpca.checks import TOLERATED_ERROR, approximation_notices, kernel_doubts, require_tractable
from acpgui.methods.kpca.options import GAMMA, WIDTHS
from acpgui.methods.kpca.sentences import kernel_conventions
from acpgui.methods.kpca.trials import width_trials
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.kernel_axes import DegenerateKernelError, KernelAxes, kernel_axes
from acpgui.stats.kernels import Kernel, default_gamma
from acpgui.stats.landmarks import eigenvalue_error, landmark_axes
from acpgui.stats.preimages import learn_preimages

MOST_EXACT_ROWS = 12_000  # the kernel then takes 1.2 GB
_LANDMARK_COUNTS = (1000, 2000, 4000)
_PREIMAGE_ROWS = 4000
_REFITTED_ROWS = 2000


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    weights, name, scaling = table.sample.weights, settings["kernel"], Scaling.of(table)
    rows = scaling.rows(table.columns)
    usual = default_gamma(name, rows, near=settings["gamma_from"] == "near")
    kernel = Kernel(name, settings["gamma"] or usual, settings["degree"], settings["coef0"])
    chance = KernelChance(table, scaling, kernel, settings["seed"])
    settings = {**settings, "axes": settings["axes"] or max(USUAL_AXES, chance.most_advised)}
    try:
        axes, approximation = _find_axes(rows, kernel, weights, settings=settings, tick=watch.tick)
    except DegenerateKernelError as error:
        raise InputError(
            Message("With these settings the kernel gives no usable axis. Try another gamma, degree or constant.")
        ) from error
    signs, correlations = signed_by_correlations(table, axes.coordinates)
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

    aids: list[AidMaker] = [
        scree,
        artefacts,
        individuals,
        partial(variables, correlations=correlations),
        *SUPPLEMENTARY_AIDS,
        axis_descriptions,
        clusters,
        partial(outliers, curved_refit=partial(_refit, table=table, kernel=kernel)),
        retention,
        rebuilt_table,
        rebuilding_errors,
        partial(adequacy, commented=False),
        data_summary,
    ]
    chosen = dict(approximation)
    if has_width:
        aids.append(partial(width_trials, kernel=replace(kernel, gamma=usual), scaling=scaling))
        chosen |= {"gamma": kernel.gamma, WIDTHS.centre: usual}
    return Fit(
        axes=Axes(
            coordinates=coordinates,
            project=project,
            distances=axes.distances * defined,
            spectrum=Spectrum(axes.eigenvalues, axes.inertia),
            rebuild=lambda coordinates: scaling.restored(preimages()(coordinates)),
            chance=cache(lambda: chance.of(axes.eigenvalues)),
            nature=Nature(curved=True),
        ),
        aids=aids,
        conventions=kernel_conventions(name),
        chosen=chosen,
        notices=[*kernel_doubts(axes, weights), *approximation_notices(approximation)],
    )


def _refit(columns: Columns, weights: Floats, count: int, *, table: ActiveTable, kernel: Kernel) -> Subspace:
    """The same kernel on the rows that have a weight, standardised among themselves."""
    some = np.flatnonzero(weights)
    some = some[:: -(-len(some) // _REFITTED_ROWS)]
    cells, shares = np.array([column[some] for column in columns]), weights[some] / weights[some].sum()
    means = cells @ shares
    deviations = np.sqrt((cells - means[:, None]) ** 2 @ shares)
    # A variable that varies only among the other rows must still count against them.
    deviations = np.where(np.ptp(cells, axis=1) > 0, deviations, [column.std() for column in columns])
    scaling = Scaling(
        means, deviations, deviations / np.sqrt(1 if table.column_weights is None else table.column_weights)
    )
    mapping = kernel_axes(scaling.rows(cells), kernel, count, shares, checkpoint).mapping
    return Subspace(lambda others: mapping.project(scaling.rows(others)))


def _find_axes(
    rows: Floats, kernel: Kernel, weights: Floats, *, settings: Settings, tick: Tick
) -> tuple[KernelAxes, dict[str, float]]:
    """The axes and, if they are approximate, the number of landmarks and the estimated error."""
    asked, seed = settings["landmarks"], settings["seed"]
    require_tractable(kernel, len(rows), asked)
    if len(rows) <= (asked or MOST_EXACT_ROWS):
        advice = Message("The option “landmarks” approximates the kernel in far less.")
        require_memory(len(rows) ** 2 * (3 if kernel.may_be_indefinite else 1), advice)
        return kernel_axes(rows, kernel, settings["axes"], weights, tick), {}
    for attempt, count in enumerate([asked] if asked else _LANDMARK_COUNTS):
        share = stage(tick, 1 - 0.4**attempt, 1 - 0.4 ** (attempt + 1))
        axes = landmark_axes(rows, kernel, settings["axes"], weights, count, seed, stage(share, 0, 0.9))
        error = eigenvalue_error(axes, rows, weights, seed, stage(share, 0.9, 1))
        if error <= TOLERATED_ERROR:
            break
    return axes, {"landmarks": count, "landmark_error_percent": 100 * error}
