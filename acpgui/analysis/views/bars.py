"""The largest values of a table, as bars."""

from functools import partial

import numpy as np

from acpgui.analysis.places import Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.table import Listed, Table, TableKind
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Bars, Figure, Guide, Plot, Subject
from acpgui.figures.style import Style
from acpgui.stats.arrays import Integers

_RANKED_BARS = 15


def ranking(
    table: TableKind, title: Message, *, menu: int, report: int | None = None, percents: bool = False
) -> FigureKind:
    """Declares the bars of a table of rows, variables or categories, under the table's own key."""
    return FigureKind(
        slot=Slot(key=table.key, menu=menu, report=report),
        title=title,
        build=partial(_ranked_bars, kind=table, percents=percents),
        table=table,
    )


def _subjects(result: Result, table: Table) -> tuple[Subject, Integers]:
    """What a click on each line's bar picks."""
    if table.rows is not None:
        return Subject.ROW, table.rows
    if table.kind.index.lists is Listed.VARIABLES:
        return Subject.VARIABLE, np.array(result.sample.active_columns)
    subject = Subject.CATEGORY if table.kind.index.lists is Listed.CATEGORIES else Subject.OTHER
    return subject, np.arange(len(table.index))


def _ranked_bars(result: Result, style: Style, *, kind: TableKind, percents: bool) -> Figure:
    """One plot for each of the plane's two axes or, if the table does not go by axis, for each of its columns."""
    plane, table = Plane.chosen(result, style), result.table(kind)
    subject, ids = _subjects(result, table)
    if table.has_axis_columns:
        series = [(plane.axis_title(axis), table.values[:, axis]) for axis in plane.real_axes]
    else:
        series = [(table.column_title(name), column) for name, column in table.by_name().items()]
    plots, shown = [], min(_RANKED_BARS, len(ids))
    for cell, (title, column) in enumerate(series):
        values = np.nan_to_num(column)
        best = np.flatnonzero(values >= np.partition(values, -shown)[-shown])
        best = best[np.argsort(-values[best], kind="stable")][:_RANKED_BARS]
        even = float(values.mean())
        colours = [palettes.MAIN if value >= even else palettes.PALE for value in values[best]]
        plots.append(
            Plot(
                Axis(title, 0, 1.06 * values[best[0]] or 1),
                Axis("", len(best) - 0.4, -0.6, names=[table.index[at] for at in best.tolist()]),
                [
                    Bars(subject, ids[best], values[best], colours=colours, horizontal=True),
                    Guide(even, True, palettes.ACCENT),
                ],
                cell=(0, cell),
            )
        )
    captions: list[Text] = [
        Message("In percent. Dashed line: the mean contribution.") if percents else Message("Dashed line: the mean.")
    ]
    if len(ids) > _RANKED_BARS:
        captions.append(Message("The {shown} largest of {total:,}.", shown=_RANKED_BARS, total=len(ids)))
    return Figure(
        kind.key, table.title, plots, captions=captions, plane=plane.axes if table.has_axis_columns else (0, 0)
    )
