"""The figures of loadings: a heat map and a path diagram."""

import numpy as np

from acpgui.analysis.axis_names import own_names
from acpgui.analysis.result import Result
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text
from acpgui.data.vocabulary import SALIENT
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Bars, ColourBar, Figure, Key, Legend, Paths, Plot, Subject, Tiles
from acpgui.figures.style import Style

_MOST_BOXES = 60
_MOST_BARS = 30
_NEGATIVE, _POSITIVE = palettes.DIVERGING[0], palettes.DIVERGING[-1]  # as on the heat map


def _names(result: Result, style: Style) -> list[str]:
    names = own_names(result, style)
    return [names.get(axis) or str(name) for axis, name in enumerate(result.axis_names)]


def loadings_heat_map(result: Result, style: Style) -> Figure:
    table = result.outputs["sorted_loadings"]
    values = table.values[:, : result.axes]
    plot = Plot(
        Axis("", -0.5, result.axes - 0.5, _names(result, style)),
        Axis("", len(values) - 0.5, -0.5, list(table.index)),
        [Tiles(values, palettes.DIVERGING, palettes.shades(values, -1, 1))],
    )
    return Figure("", Message("Loadings"), [plot], [ColourBar(Message("Loading"), -1, 1, palettes.DIVERGING)])


def path_diagram(result: Result, style: Style) -> Figure:
    table, between = result.outputs["sorted_loadings"], result.outputs.get("factor_correlations")
    loadings = table.values[:, : result.axes]
    shown = np.sort(np.argsort(-np.abs(loadings).max(axis=1), kind="stable")[:_MOST_BOXES])
    correlations = np.eye(result.axes) if between is None else between.values
    paths = Paths(
        [table.index[at] for at in shown.tolist()],
        _names(result, style),
        np.where(np.abs(loadings) >= SALIENT, loadings, 0)[shown],
        np.where(np.abs(correlations) >= 0.2, correlations, 0),
        (_POSITIVE, _NEGATIVE),
    )
    captions: list[Text] = [Message("Loadings of 0.3 or more; correlations of 0.2 or more.")]
    if len(shown) < len(loadings):
        captions.append(Message("The {shown} largest of {total:,}.", shown=len(shown), total=len(loadings)))
    keys = [Key(Message("Positive"), _POSITIVE, None), Key(Message("Negative"), _NEGATIVE, None, hollow=True)]
    plot = Plot(Axis("", 0, 1, []), Axis("", 0, 1, []), [paths], framed=False)
    return Figure("", Message("Path diagram"), [plot], [Legend("", keys)], captions)


def loading_bars(result: Result, style: Style) -> Figure:
    """For a single factor, which has no plane."""
    table = result.outputs["loadings"]
    order = np.argsort(-np.abs(table.values[:, 0]), kind="stable")[:_MOST_BARS]
    values, ids = table.values[order, 0], np.array(result.sample.active_columns)[order]
    bars = Bars(
        Subject.VARIABLE,
        ids,
        values,
        [palettes.MAIN if abs(value) >= SALIENT else palettes.PALE for value in values],
        horizontal=True,
    )
    across = Axis.around(Plane.chosen(result, style).axis_title(0), np.append(values, 0))
    plot = Plot(across, Axis("", len(order) - 0.4, -0.6, [table.index[at] for at in order.tolist()]), [bars])
    shown = Message("The {shown} largest of {total:,}.", shown=len(order), total=len(table.index))
    return Figure("", Message("Loadings"), [plot], captions=[shown] * (len(order) < len(table.index)))
