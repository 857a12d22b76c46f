"""The figures that set several methods side by side."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import ORIGIN, Plane
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import INK, Axis, Bars, Curve, Figure, Mark, Plot, Points, Subject
from acpgui.figures.style import NOTHING, Style


def aligned_maps(result: Result, style: Style) -> Figure:
    table, sample = result.outputs["aligned_maps"], result.sample
    plane = Plane.chosen(result, replace(style, labels=NOTHING, centres=False))
    places = np.full((table.values.shape[1], len(sample.active_rows) + len(sample.supplementary_rows)), np.nan)
    assert table.rows is not None
    places[:, np.searchsorted(sample.active_rows, table.rows)] = table.values.T
    plots = []
    for rank, title in enumerate(result.outputs["comparison"].index):
        drawn = cloud(plane, (places[2 * rank], places[2 * rank + 1]))
        marks = [replace(mark, size=0.8 * mark.size) if isinstance(mark, Points) else mark for mark in drawn.marks]
        # The scales mean nothing once the maps are brought to one size.
        across, up = (replace(Axis.around("", side), names=[]) for side in drawn.extent.T)
        plots.append(Plot(replace(across, title=title), up, [*ORIGIN, *marks], equal_scales=True, cell=divmod(rank, 2)))
    return Figure("", table.title, plots, drawn.legends, drawn.captions)


def _scores(result: Result, column: int, title: Message, caption: Message, sign: int) -> Figure:
    table = result.outputs["comparison"]
    values = np.nan_to_num(table.values[:, column])
    best = np.nanargmax(sign * table.values[:, column])
    colours = [palettes.MAIN if rank == best else palettes.PALE for rank in range(len(values))]
    marks: list[Mark] = [Bars(Subject.OTHER, np.arange(len(values)), values, colours, horizontal=True)]
    errors = np.nan_to_num(table.values[:, 1]) * (column == 0)
    marks += [
        Curve(np.array([[value - error, place], [value + error, place]]), INK)
        for place, (value, error) in enumerate(zip(values, errors, strict=True))
        if error
    ]
    across = Axis(title, 0, 1.08 * (values + errors).max() or 1)
    return Figure(
        "", title, [Plot(across, Axis("", len(values) - 0.4, -0.6, list(table.index)), marks)], captions=[caption]
    )


def held_out_errors(result: Result, _style: Style) -> Figure:
    caption = Message("Lower is better. Lines: ± 1 standard error.")
    return _scores(result, 0, Message("Error on held-out rows"), caption, -1)


def neighbours_kept(result: Result, _style: Style) -> Figure:
    return _scores(result, 2, Message("Nearest neighbours kept (%)"), Message("Higher is better."), 1)
