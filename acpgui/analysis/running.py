"""Runs any method: prepares its table, fits it, and gathers its result."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gathering import gather
from acpgui.analysis.method import Fit, Method, Watch
from acpgui.analysis.preparation import prepare
from acpgui.analysis.result import Result
from acpgui.base.errors import InputError
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Settings, settle
from acpgui.base.progress import stage
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Role, RowRole
from acpgui.stats.decomposition import ScaleError

_IMPUTATION_COPIES = 5  # of the active table


def run_method(
    method: Method,
    dataset: Dataset,
    analysis: Analysis,
    *,
    watch: Watch,
    show: Callable[[Result], None] | None = None,
) -> Result:
    """`show` takes the results that a long training has found so far."""
    settings = settle(method.options, analysis.settings)
    imputing = settings.get("missing") in ("estimate", "impute") and bool(dataset.gappy)
    require_memory(_numbers_needed(method, analysis, settings, imputing=imputing))
    preparing = 0.5 if imputing else 0  # its share of the progress bar
    table = None

    def result_of(fit: Fit, table: ActiveTable, settings: Settings) -> Result:
        basis = Basis(dataset=dataset, analysis=analysis, table=table, axes=fit.axes, settings=settings)
        return gather(method, basis, fit)

    def show_fit(fit: Fit) -> None:
        assert show is not None and table is not None
        show(result_of(fit, table, {**settings, "clusters": 0}))

    try:
        table = method.prepare(dataset, analysis, settings, stage(watch.tick, 0, preparing))
        fitting = replace(watch, tick=stage(watch.tick, preparing, 1), show=None if show is None else show_fit)
        if method.fits_draws and table.completion is not None:
            fit = _placed_by_predictions(method.fit(table.drawn(settings["seed"]), settings, fitting), table)
        else:
            fit = method.fit(table, settings, fitting)
    except ScaleError as error:
        raise _out_of_scale(
            table or prepare(dataset, analysis, {**settings, "missing": "mean"}), error.column
        ) from error
    return replace(result_of(fit, fit.completed or table, settings), learned=watch.learned)


def _placed_by_predictions(fit: Fit, table: ActiveTable) -> Fit:
    """The draws gave the axes their true shape, but a row belongs where its best predictions put it."""
    rows = np.unique(np.concatenate(list(table.gaps.values())))
    coordinates, distances = fit.axes.project([column[rows] for column in table.columns])
    axes = replace(fit.axes, coordinates=fit.axes.coordinates.copy())
    axes.coordinates[rows] = coordinates
    if axes.distances is not None and distances is not None:
        all_distances = axes.distances.copy()
        all_distances[rows] = distances
        axes = replace(axes, distances=all_distances)
    how = Message("The method was fitted with a seeded random draw in each gap; rows are placed by the predictions.")
    return replace(fit, axes=axes, conventions=[(Message("Missing cells"), how), *fit.conventions])


def _out_of_scale(table: ActiveTable, rank: int) -> InputError:
    is_target = rank == len(table.titles)
    name = quoted(table.target[0] if table.target and is_target else table.titles[rank])
    return InputError(
        Message("The values of {name} are too large or too small to compute with. Change its unit.", name=name)
    )


def _numbers_needed(method: Method, analysis: Analysis, settings: Settings, *, imputing: bool) -> float:
    """A rough bound: copies of the table, the coordinates, and the eigenvectors of its smaller side."""
    rows, columns = int(np.count_nonzero(analysis.row_roles == RowRole.ACTIVE)), analysis.roles.count(Role.ACTIVE)
    copies = method.copies
    if imputing:
        copies += _IMPUTATION_COPIES
    if rows < len(analysis.row_roles):  # the active rows are copied out
        copies += 1
    if columns > rows:  # its short columns are stacked into one array
        copies += 1
    return rows * columns * copies + 3 * rows * min(settings.get("axes") or 5, rows) + 6 * min(rows, columns) ** 2
