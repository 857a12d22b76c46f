"""The figures of loadings: a heat map, a path diagram, and arrows or bars."""

import numpy as np

from acpgui.analysis.aids.loadings.tables import FACTOR_CORRELATIONS, SORTED_LOADINGS
from acpgui.analysis.axis_names import own_names
from acpgui.analysis.places import SECOND_PANEL, Shelf, Slot
from acpgui.analysis.points import LOADINGS
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.plane import Plane
from acpgui.analysis.views.variables import loadings_plot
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


def _heat_map(result: Result, style: Style) -> Figure:
    table = result.table(SORTED_LOADINGS)
    values = table.across
    plot = Plot(
        Axis("", -0.5, result.axes - 0.5, names=_names(result, style)),
        Axis("", len(values) - 0.5, -0.5, names=list(table.index)),
        [Tiles(values, palettes.DIVERGING, palettes.shades(values, -1, 1))],
    )
    return Figure(
        "", Message("Loadings"), [plot], legends=[ColourBar(Message("Loading"), -1, 1, palette=palettes.DIVERGING)]
    )


def _path_diagram(result: Result, style: Style) -> Figure:
    table, between = result.table(SORTED_LOADINGS), result.get(FACTOR_CORRELATIONS)
    loadings = table.across
    shown = np.sort(np.argsort(-np.abs(loadings).max(axis=1), kind="stable")[:_MOST_BOXES])
    correlations = np.eye(result.axes) if between is None else between.values
    paths = Paths(
        variables=[table.index[at] for at in shown.tolist()],
        factors=_names(result, style),
        loadings=np.where(np.abs(loadings) >= SALIENT, loadings, 0)[shown],
        correlations=np.where(np.abs(correlations) >= 0.2, correlations, 0),
        colours=(_POSITIVE, _NEGATIVE),
    )
    captions: list[Text] = [Message("Loadings of 0.3 or more; correlations of 0.2 or more.")]
    if len(shown) < len(loadings):
        captions.append(Message("The {shown} largest of {total:,}.", shown=len(shown), total=len(loadings)))
    keys = [Key(Message("Positive"), _POSITIVE, None), Key(Message("Negative"), _NEGATIVE, None, hollow=True)]
    plot = Plot(Axis("", 0, 1, names=[]), Axis("", 0, 1, names=[]), [paths], framed=False)
    return Figure("", Message("Path diagram"), [plot], legends=[Legend("", keys)], captions=captions)


def _loading_bars(result: Result, style: Style) -> Figure:
    """For a single factor, which has no plane."""
    table = result.table(LOADINGS)
    order = np.argsort(-np.abs(table.values[:, 0]), kind="stable")[:_MOST_BARS]
    values, ids = table.values[order, 0], np.array(result.sample.active_columns)[order]
    bars = Bars(
        Subject.VARIABLE,
        ids,
        values,
        colours=[palettes.MAIN if abs(value) >= SALIENT else palettes.PALE for value in values],
        horizontal=True,
    )
    across = Axis.around(Plane.chosen(result, style).axis_title(0), np.append(values, 0))
    plot = Plot(across, Axis("", len(order) - 0.4, -0.6, names=[table.index[at] for at in order.tolist()]), [bars])
    shown = Message("The {shown} largest of {total:,}.", shown=len(order), total=len(table.index))
    return Figure("", Message("Loadings"), [plot], captions=[shown] if len(order) < len(table.index) else [])


HEAT_MAP = FigureKind(
    slot=Slot(key="loadings_map", menu=Shelf.OWN, report=Shelf.OWN, workbook=True),
    title=Message("Loadings heat map"),
    build=_heat_map,
    table=SORTED_LOADINGS,
)
PATH_DIAGRAM = FigureKind(
    slot=Slot(key="paths", menu=Shelf.OWN, report=Shelf.OWN, workbook=True),
    title=Message("Path diagram"),
    build=_path_diagram,
    table=SORTED_LOADINGS,
)
LOADINGS_PLOT = FigureKind(slot=SECOND_PANEL, title=Message("Loadings plot"), build=loadings_plot, table=LOADINGS)
LOADING_BARS = FigureKind(slot=SECOND_PANEL, title=Message("Loadings"), build=_loading_bars, table=LOADINGS)
