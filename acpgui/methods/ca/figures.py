"""The map of the columns, alone or among the rows."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.places import FIRST_PANEL, SECOND_PANEL
from acpgui.analysis.points import COLUMN_POINTS, SUPPLEMENTARY_COLUMN_POINTS
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import ORIGIN, Plane
from acpgui.analysis.views.triangles import Layers, triangle_map, triangles, with_supplementary
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, ColourBar, Figure, Key, Legend, Plot, Shape, Subject
from acpgui.figures.style import NOTHING, Style


def _columns(plane: Plane) -> Layers:
    result, others = plane.result, None
    ids, texts = np.array(result.sample.active_columns), list(result.table(COLUMN_POINTS.coordinates).index)
    active = triangles(plane, COLUMN_POINTS, Subject.VARIABLE, ids=ids, texts=texts, colour=palettes.ACCENT)
    if (table := result.get(SUPPLEMENTARY_COLUMN_POINTS.coordinates)) is not None:
        ids, texts = np.array(result.sample.supplementary_counts), list(table.index)
        others = triangles(
            plane, SUPPLEMENTARY_COLUMN_POINTS, Subject.VARIABLE, ids=ids, texts=texts, colour=palettes.GROUPS[2]
        )
    return with_supplementary(plane, COLUMN_POINTS, active, others=others)


def _columns_map(result: Result, style: Style) -> Figure:
    plane = Plane.chosen(result, style)
    return triangle_map(plane, Message("Columns ({method})", method=result.title), _columns(plane))


def _joint_map(result: Result, style: Style) -> Figure:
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
    return Figure(
        "", title, [plot], legends=[Legend("", keys), *drawn.legends], captions=drawn.captions, plane=plane.axes
    )


JOINT_MAP = FigureKind(
    slot=FIRST_PANEL,
    title=Message("Rows and columns"),
    build=_joint_map,
    table=COLUMN_POINTS.coordinates,
    replaces=True,
)
COLUMNS_MAP = FigureKind(
    slot=SECOND_PANEL, title=Message("Columns map"), build=_columns_map, table=COLUMN_POINTS.coordinates
)
