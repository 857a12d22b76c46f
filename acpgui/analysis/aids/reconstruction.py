"""The table rebuilt from the kept axes, and what that loses."""

from functools import cache

import numpy as np

from acpgui.analysis.aids.basis import ROW, TOO_WIDE, VARIABLE, Aid, Basis
from acpgui.analysis.result import GENERAL, Findings, Table, mirror_columns
from acpgui.analysis.scaling import Scaling
from acpgui.base.messages import Message, names
from acpgui.base.progress import checkpoint
from acpgui.data.rows import Names
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.decomposition import Decomposition

_QUICK_CELLS = 50_000
_RUN_CELLS = 500_000
_ERROR = Message("mean squared error")


def rebuilt_table(basis: Basis) -> Aid:
    table, rebuild = basis.table, basis.fit.rebuild
    assert rebuild is not None
    slow = len(basis.table.sample.weights) * basis.width > _QUICK_CELLS
    withheld = TOO_WIDE if basis.width > MOST_VARIABLES else basis.unless_slow(slow)

    def by_cell(title: Message, explanation: Message, residual: bool) -> Table:
        def compute() -> Floats:
            rebuilt = rebuild(basis.fit.coordinates)
            return np.array([table.observed(rank) for rank in range(basis.width)]).T - rebuilt if residual else rebuilt

        formats = [GENERAL] * basis.width
        return Table(title, explanation, ROW, basis.row_names(), table.titles, compute, None, withheld, formats=formats)

    return Aid(
        {
            "reconstruction": by_cell(
                Message("Reconstruction: values"),
                Message("The table rebuilt from the kept axes, in the variables' own units: the data less its noise."),
                False,
            ),
            "residuals": by_cell(
                Message("Reconstruction: residuals"),
                Message("Each observed value less its reconstruction from the kept axes."),
                True,
            ),
        }
    )


def rebuilding_errors(basis: Basis) -> Aid:
    """For a method whose error cannot be read from its eigenvalues."""
    table, rebuild, weights = basis.table, basis.fit.rebuild, basis.table.sample.weights
    assert rebuild is not None

    @cache
    def errors() -> tuple[Floats, Floats]:
        deviations, size = Scaling.of(table).deviations, max(1, _RUN_CELLS // basis.width)
        by_row, by_column = np.empty(len(weights)), np.zeros(basis.width)
        for start in range(0, len(weights), size):
            checkpoint(0)
            run = slice(start, start + size)
            rows = np.array([column[run] for column in table.columns]).T
            squares = ((rows - rebuild(basis.fit.coordinates[run])) / deviations) ** 2
            by_row[run] = squares.mean(axis=1)
            by_column += weights[run] @ squares
        return by_row, by_column

    def findings() -> Findings:
        by_row, by_column = errors()
        worst = np.argsort(-by_column, kind="stable")[:3]
        remarks = [
            Message(
                "Rebuilt from the kept axes, a standardised cell has a mean squared error of {error:.3g}; "
                "guessing the mean would give 1.",
                error=float(by_column.mean()),
            ),
            Message(
                "The variables rebuilt least well are {columns}, and the individuals {rows}.",
                columns=names(table.titles[at] for at in worst),
                rows=names(basis.row_names(np.argsort(-by_row, kind="stable")[:3])),
            ),
        ]
        return Findings({"reconstruction_mse": float(by_column.mean())}, remarks=remarks)

    explanation = Message("The mean squared error of the reconstruction, on the standardised scale.")

    def side(rank: int, title: Message, index_title: Message, index: Names) -> Table:
        return Table(title, explanation, index_title, index, [_ERROR], lambda: errors()[rank][:, None], decimals=4)

    tables = {
        "column_errors": side(1, Message("Error by variable"), VARIABLE, table.titles),
        "row_errors": side(0, Message("Error by individual"), ROW, basis.row_names()),
    }
    return Aid(tables, findings) if basis.fit.spectrum else Aid(findings=findings, leading=tables)


def linear_errors(basis: Basis, axes: Decomposition) -> Aid:
    def errors() -> Floats:
        lost = np.append(np.cumsum(axes.eigenvalues[::-1])[::-1][1:], 0)
        return np.column_stack([lost / basis.width, 100 * lost / axes.eigenvalues.sum()])

    table = Table(
        Message("Reconstruction: error"),
        Message("The mean squared error of a cell, on the analysed scale, for each number of axes."),
        Message("Axes"),
        [str(axis + 1) for axis in range(len(axes.eigenvalues))],
        [_ERROR, Message("percent of inertia lost")],
        errors,
    )
    error = axes.mean_error
    return Aid({"reconstruction_errors": table}, lambda: Findings({"reconstruction_mse": error}))


def score_coefficients(basis: Basis, coefficients: Floats) -> Aid:
    table = Table(
        Message("Scoring coefficients"),
        Message("A row's coordinate is the sum, over the variables, of (value − mean) × coefficient."),
        VARIABLE,
        basis.table.titles,
        basis.axis_names,
        coefficients.view,
        mirror_columns,
        formats=[GENERAL] * basis.kept,
    )
    return Aid({"score_coefficients": table})
