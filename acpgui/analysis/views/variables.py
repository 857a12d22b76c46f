"""The variables as arrows: in the correlation circle, or over the individuals in a biplot."""

from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.points import COLUMN_CORRELATIONS, COLUMN_POINTS, LOADINGS, SUPPLEMENTARY_CORRELATIONS
from acpgui.analysis.result import Result
from acpgui.analysis.table import TableKind
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import MEASURE_TITLES, ORIGIN, Plane
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Arrows, Axis, ColourBar, Curve, Figure, Key, Legend, Naming, Plot
from acpgui.figures.style import NOTHING, Style
from acpgui.stats.arrays import Integers
from acpgui.stats.outlines import UNIT_CIRCLE

_REACH = 1.12
_MOST_ALWAYS_NAMED = 20  # with more, names that found no free place would bury the short arrows


@dataclass(frozen=True, eq=False)
class _Fan:
    arrows: list[Arrows]
    legends: list[Legend | ColourBar]
    captions: list[Text]


def correlation_circle(result: Result, style: Style) -> Figure:
    return _circle(result, style, COLUMN_CORRELATIONS, Message("Correlation circle ({method})", method=result.title))


def loadings_plot(result: Result, style: Style) -> Figure:
    return _circle(result, style, LOADINGS, Message("Loadings ({method})", method=result.title))


def supplementary_circle(result: Result, style: Style) -> Figure:
    """For a method whose active variables have no correlations to show."""
    plane, positions = Plane.chosen(result, style), list(result.sample.supplementary_variables)
    table = SUPPLEMENTARY_CORRELATIONS
    arrows, _ = _arrows(plane, table, table, positions, colour=palettes.ACCENT, dashed=True)
    return _framed(plane, _Fan([arrows], [], []), Message("Supplementary measurements ({method})", method=result.title))


def _circle(result: Result, style: Style, kind: TableKind, title: Message) -> Figure:
    plane = Plane.chosen(result, style)
    return _framed(plane, _fan(plane, kind, palettes.MAIN), title)


def _framed(plane: Plane, fan: _Fan, title: Message) -> Figure:
    reach = _REACH * max(1, *(np.abs(np.append(each.x, each.y)).max(initial=0) for each in fan.arrows))
    x, y = (Axis(plane.axis_title(axis), -reach, reach, tick_limit=reach / _REACH) for axis in plane.axes)
    plot = Plot(x, y, [*ORIGIN, Curve(UNIT_CIRCLE, MUTED, width=1), *fan.arrows], equal_scales=True, widest=1.35)
    return Figure("variables", title, [plot], legends=fan.legends, captions=fan.captions, plane=plane.axes)


def biplot(result: Result, style: Style) -> Figure:
    labels = "top" if style.labels == "auto" else style.labels
    plane = Plane.chosen(result, replace(style, labels=labels, variable_colour=NOTHING))
    drawn, fan = cloud(plane), _fan(plane, COLUMN_POINTS.coordinates, INK)
    longest = max(np.hypot(arrows.x, arrows.y).max(initial=0) for arrows in fan.arrows)
    factor = float(f"{0.75 * np.abs(drawn.extent).max(axis=0).mean() / (longest or 1):.2g}")
    arrows = [replace(each, x=each.x * factor, y=each.y * factor) for each in fan.arrows]
    extent = np.vstack([drawn.extent, *(1.1 * np.column_stack([each.x, each.y]) for each in arrows)])
    plot = Plot(*plane.frame(*extent.T), [*ORIGIN, *drawn.marks, *arrows], equal_scales=True)
    captions = [
        *drawn.captions,
        Message("Arrows: the variables' coordinates × {factor:g}.", factor=factor),
        *fan.captions,
    ]
    title = Message("Biplot ({method})", method=result.title)
    return Figure("biplot", title, [plot], legends=[*drawn.legends, *fan.legends], captions=captions, plane=plane.axes)


def _arrows(
    plane: Plane, table: TableKind, correlations: TableKind, positions: list[int], *, colour: str, dashed: bool
) -> tuple[Arrows, Integers]:
    """Those of the best represented variables, and the lines of the table that they stand for."""
    quality = np.hypot(*plane.pair(correlations))
    best = np.argsort(-quality, kind="stable")[: min(plane.style.variable_count, np.count_nonzero(~np.isnan(quality)))]
    x, y = (values[best] for values in plane.pair(table))
    texts = [plane.result.table(table).index[at] for at in best]
    naming = Naming(texts, quality[best], essential=len(best) <= _MOST_ALWAYS_NAMED, counted=True)
    ids, colours = np.array(positions)[best], np.zeros_like(best)
    return Arrows(ids=ids, x=x, y=y, palette=(colour,), colours=colours, naming=naming, dashed=dashed), best


def _fan(plane: Plane, kind: TableKind, colour: str) -> _Fan:
    """The best represented active variables, from the table `kind`, and the supplementary ones."""
    result, style = plane.result, plane.style
    sample = result.sample
    legends: list[Legend | ColourBar] = []
    captions: list[Text] = []

    active, best = _arrows(plane, kind, COLUMN_CORRELATIONS, list(sample.active_columns), colour=colour, dashed=False)
    if len(best) < len(sample.active_columns):
        total = len(sample.active_columns)
        captions.append(Message("The {shown:,} best represented of {total:,} variables.", shown=len(best), total=total))
    if style.variable_colour != NOTHING and (values := plane.measure(COLUMN_POINTS, style.variable_colour)) is not None:
        low, high = float(values[best].min()), float(values[best].max())
        active = replace(active, palette=palettes.SEQUENTIAL, colours=palettes.shades(values[best], low, high))
        legends.append(ColourBar(MEASURE_TITLES[style.variable_colour], low, high, palette=palettes.SEQUENTIAL))
    fan, table = [active], SUPPLEMENTARY_CORRELATIONS
    # Correlations cannot share a scale with coordinates that are in the original units.
    if result.get(table) and np.array_equal(result.table(kind).values, result.table(COLUMN_CORRELATIONS).values):
        tint = palettes.ACCENT if colour != INK else MUTED
        fan.append(_arrows(plane, table, table, list(sample.supplementary_variables), colour=tint, dashed=True)[0])
        legends.append(Legend("", [Key(Message("Supplementary"), tint, None, hollow=True)]))
    return _Fan(fan, legends, captions)
