"""The map of the categories."""

from collections import Counter
from dataclasses import replace

import numpy as np

from acpgui.analysis.points import CATEGORY_POINTS, SUPPLEMENTARY_CATEGORY_POINTS
from acpgui.analysis.result import Result
from acpgui.analysis.sample import Level
from acpgui.analysis.views.plane import Plane
from acpgui.analysis.views.triangles import triangle_map, triangles, with_supplementary
from acpgui.base.messages import Message
from acpgui.base.text import folded
from acpgui.figures import palettes
from acpgui.figures.figure import INK, Figure, Key, Legend, Shape, Subject
from acpgui.figures.style import NOTHING, Style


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
    ids, count = np.arange(len(levels)), len(result.table(CATEGORY_POINTS.coordinates).index)
    active = triangles(
        plane, CATEGORY_POINTS, Subject.CATEGORY, ids=ids[:count], texts=texts[:count], colour=palettes.MAIN
    )
    others = triangles(
        plane,
        SUPPLEMENTARY_CATEGORY_POINTS,
        Subject.CATEGORY,
        ids=ids[count:],
        texts=texts[count:],
        colour=palettes.ACCENT,
    )
    marks, legends = with_supplementary(
        plane, CATEGORY_POINTS, active, others=replace(others, palette=(INK,)) if coloured else others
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
    return triangle_map(plane, Message("Categories ({method})", method=result.title), (marks, legends))
