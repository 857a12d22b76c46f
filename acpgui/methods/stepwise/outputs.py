"""The aid that gives a regression's results."""

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Findings
from acpgui.analysis.table import Cells, Lines
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.methods.stepwise.checks import predicts, verdict_notice
from acpgui.methods.stepwise.figures import REGRESSION_FIGURES
from acpgui.methods.stepwise.regression import Regression, adjusted_r2
from acpgui.methods.stepwise.sentences import regression_remarks
from acpgui.methods.stepwise.tables import COEFFICIENTS, ROW_RESIDUALS, SELECTION_STEPS, STANDARDISED_COEFFICIENTS
from acpgui.stats.arrays import ratio
from acpgui.stats.regression import Selection, cross_validated_r2
from acpgui.stats.significance import student_p


def regression_results(basis: Basis, found: Regression) -> Aid:
    table, selection, fitted = basis.table, found.selection, basis.axes.coordinates.ravel()
    assert table.target is not None
    title, target = table.target
    residuals, titles = target - fitted, [table.titles[at] for at in selection.chosen]
    unexplained = float(table.sample.weights @ residuals**2)
    error = np.sqrt(unexplained * table.size / selection.freedom)
    estimates, errors = found.estimates(), found.standard_errors(error, table.size)

    def coefficients() -> Cells:
        t_values = ratio(estimates, errors)
        p_values = student_p(t_values, selection.freedom)
        return {"estimate": estimates, "standard_error": errors, "t": t_values, "p_value": p_values}

    def standardised() -> Cells:
        units, inflation = found.deviations[:-1] / found.deviations[-1], np.diag(found.inverse_correlations())
        return {"estimate": found.slopes * units, "standard_error": errors[1:] * units, "vif": inflation}

    def by_row() -> Cells:
        scaled = ratio(residuals, np.array(error))
        return {"observed": target, "fitted": fitted, "residual": residuals, "standardised": scaled}

    def findings() -> Findings:
        r2 = 1 - unexplained / found.deviations[-1] ** 2
        values = {
            "r2": r2,
            "adjusted_r2": adjusted_r2(r2, len(titles), table.size),
            "cross_validated_r2": cross_validated_r2(found.folds, table.size, found.rules, checkpoint),
            "residual_standard_error": error,
        }
        honest = values["cross_validated_r2"]
        values["recommended_axes"] = int(predicts(selection, honest))
        return Findings(
            values, [verdict_notice(table, selection, honest)], list(regression_remarks(basis, found, values))
        )

    tables = [
        COEFFICIENTS.table(["(intercept)", *titles], coefficients),
        STANDARDISED_COEFFICIENTS.table(titles, standardised),
        SELECTION_STEPS.listed(lambda: _steps(table, selection)),
        ROW_RESIDUALS.with_column("observed", title=title).table(basis.row_names(), by_row),
    ]
    return Aid(leading=tables, figures=REGRESSION_FIGURES, findings=findings)


def _steps(table: ActiveTable, selection: Selection) -> Lines:
    """The first line is the model that the selection started from."""
    steps = selection.steps
    first_size = len(selection.chosen) - sum(1 if step.entered else -1 for step in steps)
    sizes = [first_size, *(step.size for step in steps)]
    r2s = [selection.starting_r2, *(step.r2 for step in steps)]
    changes = [f"{'+' if step.entered else '−'} {table.titles[step.variable]}" for step in steps]
    return [Message("(start)"), *changes], {
        "step": np.arange(len(sizes)),
        "variables": sizes,
        "p_value": [np.nan, *(step.p_value for step in steps)],
        "r2": r2s,
        "adjusted_r2": [adjusted_r2(r2, size, table.size) for r2, size in zip(r2s, sizes, strict=True)],
    }
