"""The square of the links between the variables and the axes."""

import numpy as np

from acpgui.analysis.places import Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Figure, Key, Legend, Naming, Plot, Points, Shape, Subject
from acpgui.figures.style import Style
from acpgui.methods.mixed.tables import VARIABLE_LINKS


def _links_square(result: Result, style: Style) -> Figure:
    plane, sample = Plane.chosen(result, style), result.sample
    x, y = plane.pair(VARIABLE_LINKS)
    ids, naming = (
        np.array([*sample.active_columns, *sample.active_categories]),
        Naming(result.table(VARIABLE_LINKS).index, x + y, counted=True),
    )
    kinds = (np.arange(len(ids)) >= len(sample.active_columns)).astype(np.uint8)
    points = Points(
        subject=Subject.VARIABLE,
        ids=ids,
        x=x,
        y=y,
        palette=(palettes.MAIN, palettes.ACCENT),
        colours=kinds,
        shapes=kinds,
        naming=naming,
    )
    keys = [
        Key(Message("Numbers (r²)"), palettes.MAIN),
        Key(Message("Categories (η²)"), palettes.ACCENT, Shape.TRIANGLE),
    ]
    across, up = (Axis(plane.axis_title(axis), -0.06, 1.06, tick_limit=1) for axis in plane.axes)
    plot = Plot(across, up, [points], equal_scales=True, widest=1)
    legend = Legend("", [key for rank, key in enumerate(keys) if rank in kinds])
    return Figure("", Message("Links of the variables with the axes"), [plot], legends=[legend], plane=plane.axes)


LINKS_SQUARE = FigureKind(
    slot=Slot(key="links", menu=Shelf.OWN + 1),
    title=Message("Links of the variables"),
    build=_links_square,
    table=VARIABLE_LINKS,
)
