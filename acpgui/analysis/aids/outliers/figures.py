"""The plot of T² against Q, and the curves of what the axes leave."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.outliers.tables import OUTLIER_RESIDUALS, ROW_DISTANCES, SUPPLEMENTARY_DISTANCES
from acpgui.analysis.places import Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.table import Table
from acpgui.analysis.views.curves import along_variables
from acpgui.analysis.views.flagged import flagged_rows
from acpgui.base.messages import Message, Plural
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED, Axis, Figure, Guide, Key, Legend, Plot, Points
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.significance import limit_multiples

OUTLIERS_SLOT = Slot(key="outliers", menu=Shelf.OUTLIERS, report=Shelf.OUTLIERS, workbook=True)


def _outlier_plot(result: Result, style: Style) -> Figure:
    values = result.values
    t2, q, beyond = np.nan_to_num(result.table(ROW_DISTANCES).select("t2", "q", "outlier")).T
    limits = np.array([values["t2_limit"], values["q_limit"]])
    excess = limit_multiples(np.column_stack([t2, q]), limits)
    guides = [Guide(limit, side == 0, palettes.ACCENT) for side, limit in enumerate(limits) if not np.isnan(limit)]
    others = result.get(SUPPLEMENTARY_DISTANCES)
    outside = np.empty((0, 2)) if others is None else np.nan_to_num(others.select("t2", "q"))
    wider = limits if others is None else np.array([values["new_t2_limit"], values["new_q_limit"]])
    reached = np.vstack([[t2.max(), q.max()], limits, wider, outside])
    right, top = (1.12 * (each or 1) for each in np.nanmax(reached, axis=0))
    across = Plural("T² on {count} axis", "T² on {count} axes", int(values["outlier_axes"]))
    frame = Plot(Axis(across, -0.02 * right, right), Axis(Message("Residual Q"), -0.02 * top, top), guides)
    figure = flagged_rows(
        result, style, frame, places=(t2, q), priority=np.where(excess > 0.7, excess, np.nan), flagged=beyond > 0
    )
    return figure if others is None else _with_supplementary_rows(figure, others, wider)


def _with_supplementary_rows(figure: Figure, table: Table, limits: Floats) -> Figure:
    plot, legend, active = figure.plots[0], figure.legends[0], figure.plots[0].marks[-1]
    assert isinstance(active, Points) and active.naming and isinstance(legend, Legend) and table.rows is not None
    x, y, flags = np.nan_to_num(table.select("t2", "q", "outlier")).T
    excess = limit_multiples(np.column_stack([x, y]), limits)
    guides = [Guide(limit, side == 0, MUTED) for side, limit in enumerate(limits) if not np.isnan(limit)]
    naming, flags = replace(active.naming, texts=table.index, priority=excess), flags.astype(np.uint8)
    points = replace(active, ids=table.rows, x=x, y=y, colours=flags, shapes=flags, hollow=True, naming=naming)
    keys = [*legend.keys, Key(Message("Supplementary"), MUTED, hollow=True)]
    if guides:
        keys.append(Key(Message("Their 99 % limit"), MUTED, None, hollow=True))
    return replace(figure, plots=[replace(plot, marks=[*guides, *plot.marks, points])], legends=[Legend("", keys)])


def _residual_curves(result: Result, _style: Style) -> Figure:
    table = result.table(OUTLIER_RESIDUALS)
    figure = along_variables(
        list(map(str, table.columns)), table.values, list(table.index), quantity=Message("Residual")
    )
    return replace(figure, title=Message("Residuals of the rows with the largest Q"))


OUTLIER_PLOT = FigureKind(slot=OUTLIERS_SLOT, title=Message("Outliers"), build=_outlier_plot, table=ROW_DISTANCES)
RESIDUAL_CURVES = FigureKind(
    slot=Slot(key="outlier_residuals", menu=Shelf.OUTLIERS),
    title=Message("Residuals of outliers"),
    build=_residual_curves,
    table=OUTLIER_RESIDUALS,
)
