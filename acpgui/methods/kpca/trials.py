"""The small maps that preview other values of gamma."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.scaling import Scaling
from acpgui.analysis.table import SOME_ROWS, Across, TableKind
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.methods.kpca.options import WIDTHS
from acpgui.stats.alignment import aligned
from acpgui.stats.arrays import Floats
from acpgui.stats.kernel_axes import DegenerateKernelError, kernel_axes
from acpgui.stats.kernels import Kernel
from acpgui.stats.threads import one_blas_thread

_TRIAL_ROWS = 400
_TRIALS = TableKind(
    key=WIDTHS.previews,
    title=Message("Maps at several widths"),
    explanation=Message("The first plane of a sample of the rows, for several values of gamma."),
    index=SOME_ROWS,
    across=Across(),
)


def width_trials(basis: Basis, kernel: Kernel, scaling: Scaling) -> Aid:
    """Small maps of a sample of the rows at several widths, each turned to resemble the result's own."""
    some = basis.table.some_rows(_TRIAL_ROWS, basis.settings["seed"])
    gammas = [kernel.gamma * factor for factor in WIDTHS.factors]

    def maps() -> Floats:
        rows, weights = scaling.rows([column[some] for column in basis.table.columns]), basis.table.sample.weights[some]
        planes, shown = np.zeros((len(gammas), len(some), 2)), np.zeros((len(some), 2))
        shown[:, : basis.kept] = basis.axes.coordinates[some, :2]
        for rank, gamma in enumerate(gammas):
            with suppress(DegenerateKernelError), one_blas_thread:
                found = kernel_axes(rows, replace(kernel, gamma=gamma), 2, weights / weights.sum(), checkpoint)
                planes[rank, :, : found.coordinates.shape[1]] = found.coordinates
                planes[rank] = aligned(planes[rank], shown)
        return np.hstack(list(planes))

    titles = [Message("γ = {gamma:.3g}, axis {axis}", gamma=gamma, axis=axis) for gamma in gammas for axis in (1, 2)]
    return Aid(tables=[_TRIALS.table(basis.row_names(some), maps, across=titles, withheld="")])
