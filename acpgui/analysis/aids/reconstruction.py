"""The table rebuilt from the kept axes, and what that loses."""

from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.eigenvalues import axis_numbers
from acpgui.analysis.places import Chapter, Shelf
from acpgui.analysis.result import Findings
from acpgui.analysis.scaling import Scaling
from acpgui.analysis.table import EACH_ROW, EACH_VARIABLE, GENERAL, Across, Cells, Index, TableColumn, TableKind
from acpgui.analysis.views.bars import ranking
from acpgui.base.messages import Message, names
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats

_QUICK_CELLS = 50_000
_RUN_CELLS = 500_000

_RECONSTRUCTION = TableKind(
    key="reconstruction",
    title=Message("Reconstruction: values"),
    explanation=Message("The table rebuilt from the kept axes, in the variables' own units: the data less its noise."),
    index=EACH_ROW,
    across=Across(format=GENERAL),
)
_RESIDUALS = TableKind(
    key="residuals",
    title=Message("Reconstruction: residuals"),
    explanation=Message("Each observed value less its reconstruction from the kept axes."),
    index=EACH_ROW,
    across=Across(format=GENERAL),
)
_ERROR = TableColumn("error", Message("mean squared error"))
_COLUMN_ERRORS = TableKind(
    key="column_errors",
    title=Message("Error by variable"),
    explanation=Message("The mean squared error of the reconstruction, on the standardised scale."),
    index=EACH_VARIABLE,
    columns=(_ERROR,),
    decimals=4,
    report=Chapter.OWN,
)
_ROW_ERRORS = replace(
    _COLUMN_ERRORS, key="row_errors", title=Message("Error by individual"), index=EACH_ROW, report=None
)
_ERRORS_BY_AXES = TableKind(
    key="reconstruction_errors",
    title=Message("Reconstruction: error"),
    explanation=Message("The mean squared error of a cell, on the analysed scale, for each number of axes."),
    index=Index(Message("Axes")),
    columns=(_ERROR, TableColumn("lost", Message("percent of inertia lost"))),
)
_ERROR_BARS = [ranking(kind, kind.title, menu=Shelf.RANKINGS + 3) for kind in (_COLUMN_ERRORS, _ROW_ERRORS)]


def rebuilt_table(basis: Basis) -> Aid:
    table, rebuild = basis.table, basis.axes.rebuild
    assert rebuild is not None
    withheld = basis.unless_wide(slow=len(table.sample.weights) * basis.width > _QUICK_CELLS)

    def rebuilt() -> Floats:
        return rebuild(basis.axes.coordinates)

    def residuals() -> Floats:
        return np.array([table.observed(rank) for rank in range(basis.width)]).T - rebuilt()

    row_names = basis.row_names()
    return Aid(
        tables=[
            _RECONSTRUCTION.table(row_names, rebuilt, across=table.titles, withheld=withheld),
            _RESIDUALS.table(row_names, residuals, across=table.titles, withheld=withheld),
        ]
    )


def rebuilding_errors(basis: Basis) -> Aid:
    """For a method whose error cannot be read from its eigenvalues."""
    table, rebuild, weights = basis.table, basis.axes.rebuild, basis.table.sample.weights
    assert rebuild is not None

    @cache
    def errors() -> tuple[Floats, Floats]:
        """By row, and by column."""
        deviations, size = Scaling.of(table).deviations, max(1, _RUN_CELLS // basis.width)
        by_row, by_column = np.empty(len(weights)), np.zeros(basis.width)
        for start in range(0, len(weights), size):
            checkpoint(0)
            run = slice(start, start + size)
            rows = np.array([column[run] for column in table.columns]).T
            squares = ((rows - rebuild(basis.axes.coordinates[run])) / deviations) ** 2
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

    tables = [
        _COLUMN_ERRORS.table(table.titles, lambda: {"error": errors()[1]}),
        _ROW_ERRORS.table(basis.row_names(), lambda: {"error": errors()[0]}),
    ]
    if basis.axes.spectrum is None:  # with no eigenvalues, these are the main results
        return Aid(leading=tables, figures=_ERROR_BARS, findings=findings)
    return Aid(tables=tables, figures=_ERROR_BARS, findings=findings)


def linear_errors(basis: Basis) -> Aid:
    """For a method whose error is the sum of its discarded eigenvalues."""
    linear = basis.axes.linear
    assert linear is not None

    def errors() -> Cells:
        lost = np.append(np.cumsum(linear.eigenvalues[::-1])[::-1][1:], 0)
        return {"error": lost / basis.width, "lost": 100 * lost / linear.eigenvalues.sum()}

    table = _ERRORS_BY_AXES.table(axis_numbers(len(linear.eigenvalues)), errors)
    return Aid(tables=[table], findings=lambda: Findings({"reconstruction_mse": linear.mean_error}))
