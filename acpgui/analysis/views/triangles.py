"""Maps whose points are categories or columns of counts. They are triangles, to stand out among the rows."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.points import PointTables
from acpgui.analysis.views.encoding import SHAPES
from acpgui.analysis.views.plane import MEASURE_TITLES, ORIGIN, Plane
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import ColourBar, Figure, Key, Legend, Naming, Plot, Points, Shape, Subject
from acpgui.figures.style import CONTRIBUTION, NOTHING
from acpgui.stats.arrays import Integers

_MOST_NAMED, _NAMED_IN_A_CROWD = 200, 40

# What is drawn, and the legends that explain it.
Layers = tuple[list[Points], list[Legend | ColourBar]]


def triangles(
    plane: Plane, points: PointTables, subject: Subject, *, ids: Integers, texts: list[str], colour: str
) -> Points:
    x, y = plane.pair(points.coordinates)
    contributions, placed = plane.measure(points, CONTRIBUTION), np.flatnonzero(~np.isnan(x + y))
    priority = np.hypot(x, y) if contributions is None else contributions
    naming = Naming(
        [texts[at] for at in placed],
        priority[placed],
        _MOST_NAMED,
        most_in_a_crowd=_NAMED_IN_A_CROWD,
        essential=len(ids) <= 12,
        counted=True,
    )
    shapes, hollow = np.full(len(placed), SHAPES.index(Shape.TRIANGLE)), points.supplementary
    return Points(
        subject=subject,
        ids=ids[placed],
        x=x[placed],
        y=y[placed],
        palette=(colour,),
        colours=np.zeros_like(placed),
        shapes=shapes,
        size=7.5,
        hollow=hollow,
        naming=naming,
    )


def with_supplementary(plane: Plane, points: PointTables, active: Points, *, others: Points | None) -> Layers:
    """Shades the active points by the measure that the style asks for, and adds the supplementary ones."""
    legends: list[Legend | ColourBar] = []
    measure = plane.style.variable_colour
    if measure != NOTHING and (values := plane.measure(points, measure)) is not None and not np.isnan(values).all():
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        active = replace(
            active, palette=(*palettes.SEQUENTIAL, palettes.NO_VALUE), colours=palettes.shades(values, low, high)
        )
        legends.append(ColourBar(MEASURE_TITLES[measure], low, high, palette=palettes.SEQUENTIAL))
    if others is None or not others.ids.size:
        return [active], legends
    key = Key(Message("Supplementary"), others.palette[0], Shape.TRIANGLE, hollow=True)
    return [active, others], [*legends, Legend("", [key])]


def triangle_map(plane: Plane, title: Text, layers: Layers) -> Figure:
    marks, legends = layers
    x, y = np.concatenate([mark.x for mark in marks]), np.concatenate([mark.y for mark in marks])
    plot = Plot(*plane.frame(x, y, 0.12), [*ORIGIN, *marks], equal_scales=True)
    return Figure("", title, [plot], legends=legends, plane=plane.axes)
