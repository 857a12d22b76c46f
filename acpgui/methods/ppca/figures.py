"""The figures of a probabilistic model: its likelihood, and the rows it finds unlikely."""

import numpy as np

from acpgui.analysis.aids.outliers.figures import OUTLIERS_SLOT
from acpgui.analysis.aids.retention.figures import AXES_RULES_SLOT
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.flagged import flagged_rows
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Curve, Figure, Guide, Mark, Plot
from acpgui.figures.style import Style
from acpgui.methods.ppca.tables import AXES_LIKELIHOODS, ROW_LIKELIHOODS


def _likelihood_by_axes(result: Result, _style: Style) -> Figure:
    table, plots = result.table(AXES_LIKELIHOODS), list[Plot]()
    places, counts = np.arange(len(table.index)), list(table.index)
    for name, title, sign in (
        ("bic", Message("BIC (lower is better)"), -1),
        ("held_out", Message("Held-out log-likelihood"), 1),
    ):
        defined = np.isfinite(table.column(name))
        x, y = places[defined], table.column(name)[defined]
        if len(x):
            marks: list[Mark] = [
                Guide(float(x[(sign * y).argmax()]), True, palettes.ACCENT),
                Curve(np.column_stack([x, y]), palettes.MAIN, 1.5, dotted=True),
            ]
            across = Axis(Message("Axes"), -0.5, len(places) - 0.5, names=counts)
            plots.append(Plot(across, Axis.around(title, y), marks, cell=(0, len(plots))))
    return Figure("axes_rules", Message("How many axes to keep"), plots, captions=[Message("Dashed line: the best.")])


def _unlikely_rows(result: Result, style: Style) -> Figure:
    likelihoods, distances, p_values, beyond = (
        result.table(ROW_LIKELIHOODS).select("likelihood", "distance", "p_value", "outlier").T
    )
    ranks = result.sample.active_rows + 1.0
    frame = Plot(Axis.around(Message("Row"), ranks, 0.03), Axis.around(Message("Log-likelihood"), likelihoods), [])
    priority = np.where(p_values < 0.03, distances, np.nan)
    return flagged_rows(result, style, frame, places=(ranks, likelihoods), priority=priority, flagged=beyond > 0)


LIKELIHOOD_BY_AXES = FigureKind(
    slot=AXES_RULES_SLOT, title=Message("How many axes"), build=_likelihood_by_axes, table=AXES_LIKELIHOODS
)
UNLIKELY_ROWS = FigureKind(slot=OUTLIERS_SLOT, title=Message("Outliers"), build=_unlikely_rows, table=ROW_LIKELIHOODS)
