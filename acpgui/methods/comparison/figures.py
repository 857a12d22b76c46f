"""The figures that set several methods side by side."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.places import FIRST_PANEL, SECOND_PANEL, THIRD_PANEL
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.table import Table
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import ORIGIN, Plane
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import INK, Axis, Bars, Curve, Figure, Mark, Plot, Subject
from acpgui.figures.style import NOTHING, Style
from acpgui.methods.comparison.rivals import RIVAL_TITLES
from acpgui.methods.comparison.tables import ALIGNED_MAPS, SCORES_OF_METHODS
from acpgui.stats.arrays import Floats


def _aligned_maps(result: Result, style: Style) -> Figure:
    table, sample = result.table(ALIGNED_MAPS), result.sample
    plane = Plane.chosen(result, replace(style, labels=NOTHING, centres=False))
    places = np.full((table.values.shape[1], len(sample.active_rows) + len(sample.supplementary_rows)), np.nan)
    assert table.rows is not None
    places[:, np.searchsorted(sample.active_rows, table.rows)] = table.values.T
    plots = []
    for rank, title in enumerate(RIVAL_TITLES):
        drawn = cloud(plane, (places[2 * rank], places[2 * rank + 1]), marker_scale=0.8)
        # The scales mean nothing once the maps are brought to one size.
        across, up = (replace(Axis.around("", side), names=[]) for side in drawn.extent.T)
        plots.append(
            Plot(
                replace(across, title=str(title)), up, [*ORIGIN, *drawn.marks], equal_scales=True, cell=divmod(rank, 2)
            )
        )
    return Figure("", table.title, plots, legends=drawn.legends, captions=drawn.captions)


def _scores(table: Table, column: str, *, title: Message, caption: Message, best: int, errors: Floats) -> Figure:
    values = np.nan_to_num(table.column(column))
    colours = [palettes.MAIN if rank == best else palettes.PALE for rank in range(len(values))]
    marks: list[Mark] = [Bars(Subject.OTHER, np.arange(len(values)), values, colours=colours, horizontal=True)]
    marks += [
        Curve(np.array([[value - error, place], [value + error, place]]), INK)
        for place, (value, error) in enumerate(zip(values, errors, strict=True))
        if error
    ]
    across = Axis(title, 0, 1.08 * (values + errors).max() or 1)
    return Figure(
        "", title, [Plot(across, Axis("", len(values) - 0.4, -0.6, names=list(table.index)), marks)], captions=[caption]
    )


def _held_out_errors(result: Result, _style: Style) -> Figure:
    table = result.table(SCORES_OF_METHODS)
    return _scores(
        table,
        "error",
        title=Message("Error on held-out rows"),
        caption=Message("Lower is better. Lines: ± 1 standard error."),
        best=int(np.nanargmin(table.column("error"))),
        errors=np.nan_to_num(table.column("standard_error")),
    )


def _neighbours_kept(result: Result, _style: Style) -> Figure:
    table = result.table(SCORES_OF_METHODS)
    return _scores(
        table,
        "neighbours",
        title=Message("Nearest neighbours kept (%)"),
        caption=Message("Higher is better."),
        best=int(np.nanargmax(table.column("neighbours"))),
        errors=np.zeros(len(table.index)),
    )


COMPARISON_FIGURES = (
    FigureKind(slot=FIRST_PANEL, title=Message("Aligned maps"), build=_aligned_maps, table=ALIGNED_MAPS, replaces=True),
    FigureKind(slot=SECOND_PANEL, title=Message("Held-out error"), build=_held_out_errors, table=SCORES_OF_METHODS),
    FigureKind(slot=THIRD_PANEL, title=Message("Neighbours kept"), build=_neighbours_kept, table=SCORES_OF_METHODS),
)
