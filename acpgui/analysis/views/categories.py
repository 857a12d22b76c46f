"""Maps whose points are categories or columns of counts, alone or among the rows."""

from collections import Counter
from dataclasses import replace

import numpy as np

from acpgui.analysis.result import Level, Result
from acpgui.analysis.views.encoding import SHAPES
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import MEASURE_TITLES, ORIGIN, Plane
from acpgui.base.messages import Message, Text
from acpgui.base.text import folded
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Axis, ColourBar, Figure, Key, Legend, Naming, Plot, Points, Shape, Subject
from acpgui.figures.style import CONTRIBUTION, NOTHING, Style
from acpgui.stats.arrays import Integers

_MOST_NAMED, _NAMED_IN_A_CROWD = 200, 40

_Marks = tuple[list[Points], list[Legend | ColourBar]]


def _points(plane: Plane, prefix: str, subject: Subject, ids: Integers, texts: list[str], colour: str) -> Points:
    x, y = plane.pair(f"{prefix}_coordinates")
    contributions, placed = plane.measure(prefix, CONTRIBUTION), np.flatnonzero(~np.isnan(x + y))
    priority = np.hypot(x, y) if contributions is None else contributions
    naming = Naming(
        [texts[at] for at in placed], priority[placed], _MOST_NAMED, _NAMED_IN_A_CROWD, len(ids) <= 12, counted=True
    )
    shapes, hollow = np.full(len(placed), SHAPES.index(Shape.TRIANGLE)), prefix.startswith("supplementary")
    return Points(
        subject,
        ids[placed],
        x[placed],
        y[placed],
        (colour,),
        np.zeros_like(placed),
        shapes,
        size=7.5,
        hollow=hollow,
        naming=naming,
    )


def _with_supplementary(plane: Plane, prefix: str, active: Points, others: Points | None) -> _Marks:
    legends: list[Legend | ColourBar] = []
    measure = plane.style.variable_colour
    if measure != NOTHING and (values := plane.measure(prefix, measure)) is not None and not np.isnan(values).all():
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        active = replace(
            active, palette=(*palettes.SEQUENTIAL, palettes.NO_VALUE), colours=palettes.shades(values, low, high)
        )
        legends.append(ColourBar(MEASURE_TITLES[measure], low, high, palettes.SEQUENTIAL))
    if others is None or not others.ids.size:
        return [active], legends
    key = Key(Message("Supplementary"), others.palette[0], Shape.TRIANGLE, hollow=True)
    return [active, others], [*legends, Legend("", [key])]


def _columns(plane: Plane) -> _Marks:
    sample, outputs, others = plane.result.sample, plane.result.outputs, None
    texts = list(outputs["column_coordinates"].index)
    active = _points(plane, "column", Subject.VARIABLE, np.array(sample.active_columns), texts, palettes.ACCENT)
    if (table := outputs.get("supplementary_column_coordinates")) is not None:
        ids = np.array(sample.supplementary_variables)
        others = _points(plane, "supplementary_column", Subject.VARIABLE, ids, list(table.index), palettes.GROUPS[2])
    return _with_supplementary(plane, "column", active, others)


def _map(plane: Plane, title: Text, marks: _Marks) -> Figure:
    x, y = (np.concatenate([getattr(mark, side) for mark in marks[0]]) for side in "xy")
    return Figure(
        "", title, [Plot(*plane.frame(x, y, 0.12), [*ORIGIN, *marks[0]], equal_scales=True)], marks[1], plane=plane.axes
    )


def columns_map(result: Result, style: Style) -> Figure:
    plane = Plane.chosen(result, style)
    return _map(plane, Message("Columns ({method})", method=result.title), _columns(plane))


def joint_map(result: Result, style: Style) -> Figure:
    plane = Plane.chosen(result, style)
    plane = replace(plane, style=replace(style, variable_colour=NOTHING, marker_shape=NOTHING))  # triangles are columns
    drawn, (columns, _) = cloud(plane), _columns(plane)
    colour = INK if any(isinstance(legend, ColourBar) or legend.title for legend in drawn.legends) else palettes.ACCENT
    columns[0] = replace(columns[0], palette=(colour,))
    extent = np.vstack([drawn.extent, *(np.column_stack([mark.x, mark.y]) for mark in columns)])
    plot = Plot(*plane.frame(*extent.T), [*ORIGIN, *drawn.marks, *columns], equal_scales=True)
    keys = [
        Key(Message("Rows"), MUTED if colour == INK else palettes.MAIN),
        Key(Message("Columns"), colour, Shape.TRIANGLE),
    ]
    title = Message("Rows and columns ({method})", method=result.title)
    return Figure("", title, [plot], [Legend("", keys), *drawn.legends], drawn.captions, plane.axes)


def categories_map(result: Result, style: Style) -> Figure:
    plane, levels = Plane.chosen(result, style), result.levels
    # A level stands alone only if it says which variable it belongs to, or its colour does.
    variables = [result.dataset.columns[position].name for position in result.sample.active_categories]
    coloured = 2 <= len(variables) <= len(palettes.GROUPS) and style.variable_colour == NOTHING
    uses = Counter(level.title for level in levels)

    def text(level: Level) -> str:
        telling = folded(level.title[:3]) == folded(level.variable[:3]) or (coloured and level.variable in variables)
        return level.title if telling and uses[level.title] == 1 and level.title[:2].isalpha() else level.label

    texts = list(map(text, levels))
    ids, count = np.arange(len(levels)), len(result.outputs["category_coordinates"].index)
    active = _points(plane, "category", Subject.CATEGORY, ids[:count], texts[:count], palettes.MAIN)
    others = _points(plane, "supplementary_category", Subject.CATEGORY, ids[count:], texts[count:], palettes.ACCENT)
    marks, legends = _with_supplementary(
        plane, "category", active, replace(others, palette=(INK,)) if coloured else others
    )
    if coloured:
        marks[0] = replace(
            active,
            palette=palettes.GROUPS,
            colours=np.array([variables.index(level.variable) for level in levels[:count]]),
        )
        legends.insert(
            0,
            Legend(
                "",
                [Key(name, colour, Shape.TRIANGLE) for name, colour in zip(variables, palettes.GROUPS, strict=False)],
            ),
        )
    return _map(plane, Message("Categories ({method})", method=result.title), (marks, legends))


def links_square(result: Result, style: Style) -> Figure:
    plane, sample = Plane.chosen(result, style), result.sample
    x, y = plane.pair("variable_links")
    ids, naming = (
        np.array([*sample.active_columns, *sample.active_categories]),
        Naming(result.outputs["variable_links"].index, x + y, counted=True),
    )
    kinds = (np.arange(len(ids)) >= len(sample.active_columns)).astype(np.uint8)
    points = Points(Subject.VARIABLE, ids, x, y, (palettes.MAIN, palettes.ACCENT), kinds, kinds, naming=naming)
    keys = [
        Key(Message("Numbers (r²)"), palettes.MAIN),
        Key(Message("Categories (η²)"), palettes.ACCENT, Shape.TRIANGLE),
    ]
    across, up = (Axis(plane.axis_title(axis), -0.06, 1.06, tick_limit=1) for axis in plane.axes)
    plot = Plot(across, up, [points], equal_scales=True, widest=1)
    legend = Legend("", [key for rank, key in enumerate(keys) if rank in kinds])
    return Figure("", Message("Links of the variables with the axes"), [plot], [legend], plane=plane.axes)
