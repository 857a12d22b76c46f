"""Standardised rows, for the methods that need the whole table as one array."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.messages import Message
from acpgui.base.progress import no_tick
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.association import correlations_with_axes
from acpgui.stats.blocks import sum_over_blocks
from acpgui.stats.decomposition import checked_deviations, orientation, weighted_means

STANDARDISED = (Message("Variables"), Message("Centred and divided by their standard deviation, which divides by n."))
LINEAR_SIGNS = (Message("Signs"), Message("The coefficients of each axis sum to a positive number."))
SIGNS = (Message("Signs"), Message("The correlations of each axis with the variables sum to a positive number."))


@dataclass(frozen=True, eq=False)
class Scaling:
    means: Floats
    deviations: Floats
    units: Floats  # the deviations, over the square roots of the variables' weights

    @classmethod
    def of(cls, table: ActiveTable) -> "Scaling":
        """While gaps stand at their column's mean, they do not count in its deviation."""
        weights, means = table.sample.weights, weighted_means(table.columns, table.unequal_weights)
        variances = sum_over_blocks(
            table.columns, means, lambda rows, block: np.square(block, out=block) @ weights[rows], no_tick
        )
        for rank, rows in () if table.sample.filled else table.gaps.items():
            variances[rank] /= 1 - weights[rows].sum()
        if table.completion is not None:
            variances = variances + table.completion.hidden_variances[: len(variances)]
        deviations = checked_deviations(variances)
        return cls(means, deviations, deviations / np.sqrt(1 if table.column_weights is None else table.column_weights))

    def rows(self, columns: Columns) -> Floats:
        """(n, p) from one array for each variable."""
        rows = np.empty((len(columns[0]), len(columns)))

        def visit(run: slice, block: Floats) -> float:
            np.divide(block.T, self.units, out=rows[run])
            return 0

        sum_over_blocks(columns, self.means, visit, no_tick)
        return rows

    def restored(self, rows: Floats) -> Floats:
        return self.means + rows * self.units


def signed_by_correlations(table: ActiveTable, coordinates: Floats) -> tuple[Floats, Floats]:
    """The (k,) signs to give to curved axes, and the (p, k) correlations of the variables with the signed axes.

    An axis that no variable is correlated with takes its sign from the rows' coordinates.
    """
    correlations = correlations_with_axes(table.columns, coordinates, table.sample.weights)
    known = np.nan_to_num(correlations)
    signs = np.where(np.abs(known).max(axis=0) > 1e-8, orientation(known), orientation(coordinates))
    return signs, correlations * signs
