"""The table rebuilt from the kept axes, and the coefficients that place a row on them."""

import numpy as np

from acpgui.methods.aids.basis import GENERAL, MOST_VARIABLES, ROW, TOO_WIDE, VARIABLE, Aid, Basis
from acpgui.model.messages import Message
from acpgui.model.result import Findings, Table, axis_name, mirror_columns
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import Decomposition

_QUICK_CELLS = 50_000


def reconstruction(basis: Basis, axes: Decomposition, factor: float) -> Aid:
    """`factor` is what the decomposition's coordinates were multiplied by for the divisor."""
    table, kept = basis.table, basis.kept
    withheld = (
        TOO_WIDE if basis.width > MOST_VARIABLES else basis.unless_slow(len(basis.counts) * basis.width > _QUICK_CELLS)
    )

    def rebuilt() -> Floats:
        return axes.means + basis.fit.coordinates @ (axes.vectors / (factor * axes.multipliers[:, None])).T

    def by_cell(title: Message, explanation: Message, residual: bool) -> Table:
        def compute() -> Floats:
            return (
                np.array([table.observed(rank) for rank in range(basis.width)]).T - rebuilt() if residual else rebuilt()
            )

        return Table(
            title,
            explanation,
            ROW,
            basis.row_names(),
            table.titles,
            compute,
            None,
            withheld,
            formats=[GENERAL] * basis.width,
        )

    def errors() -> Floats:
        lost = np.append(np.cumsum(axes.eigenvalues[::-1])[::-1][1:], 0)
        return np.column_stack([lost / basis.width, 100 * lost / axes.eigenvalues.sum()])

    tables = {
        "reconstruction": by_cell(
            Message("Reconstruction: values"),
            Message("The table rebuilt from the kept axes, in the variables' own units."),
            False,
        ),
        "residuals": by_cell(
            Message("Reconstruction: residuals"),
            Message("Each observed value less its reconstruction from the kept axes."),
            True,
        ),
        "reconstruction_errors": Table(
            Message("Reconstruction: error"),
            Message("The mean squared error of a cell, on the analysed scale, for each number of axes."),
            Message("Axes"),
            [str(axis + 1) for axis in range(len(axes.eigenvalues))],
            [Message("mean squared error"), Message("percent of inertia lost")],
            errors,
        ),
        "score_coefficients": Table(
            Message("Scoring coefficients"),
            Message("A row's coordinate is the sum, over the variables, of (value − mean) × coefficient."),
            VARIABLE,
            table.titles,
            [axis_name(axis) for axis in range(kept)],
            lambda: factor * axes.vectors * axes.multipliers[:, None],
            mirror_columns,
            formats=[GENERAL] * kept,
        ),
    }
    return Aid(
        tables,
        lambda: Findings({"reconstruction_mse": max(0.0, float(1 - (basis.fit.correlations**2).sum(axis=1).mean()))}),
    )
