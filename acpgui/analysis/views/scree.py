"""The scree plot."""

import numpy as np

from acpgui.analysis.result import Result, Use
from acpgui.base.messages import Message, number
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, Bars, Curve, Figure, Key, Legend, Plot, Shape, Subject
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats

_SCREE_BARS = 12


def scree_plot(result: Result, _style: Style) -> Figure:
    spectrum = result.table(result.uses[Use.SPECTRUM])
    total = len(spectrum.index)
    count = min(total, max(_SCREE_BARS, result.axes + 3))
    if result.has_factors:
        return _eigenvalue_bars(result, spectrum.column("eigenvalue")[:count])
    percents, cumulative = spectrum.column("percent")[:count], spectrum.column("cumulative")[:count]
    top, places = 1.18 * percents[0], np.arange(count)
    colours = [palettes.MAIN if axis < result.axes else palettes.PALE for axis in places]
    bars = Bars(Subject.AXIS, places, percents, colours=colours, texts=[number(percent, ".1f") for percent in percents])
    curve = Curve(np.column_stack([places, cumulative * top / 105]), palettes.ACCENT, dotted=True)
    plot = Plot(
        Axis(Message("Axis"), -0.6, count - 0.4, names=[str(axis + 1) for axis in places]),
        Axis(Message("Inertia (%)"), 0, top),
        [bars, curve],
        right=Axis(Message("Cumulative (%)"), 0, 105),
    )
    keys = [
        Key(Message("Kept axes"), palettes.MAIN, Shape.SQUARE, size=10),
        Key(Message("Cumulative"), palettes.ACCENT, None),
    ]
    if count > result.axes:
        keys.insert(1, Key(Message("Other axes"), palettes.PALE, Shape.SQUARE, size=10))
    captions = []
    if spectrum.column("cumulative")[-1] < 99.99:
        captions.append(Message("Only the first {count} axes were computed.", count=total))
    elif count < total:
        captions.append(Message("The first {shown} of {total:,} axes.", shown=count, total=total))
    return Figure(
        "scree",
        Message("Scree plot ({method})", method=result.title),
        [plot],
        legends=[Legend("", keys)],
        captions=captions,
    )


def _eigenvalue_bars(result: Result, values: Floats) -> Figure:
    """Without percents, which would be taken for those of the factors."""
    places = np.arange(len(values))
    colours = [palettes.MAIN if rank < result.axes else palettes.PALE for rank in places]
    plot = Plot(
        Axis(Message("Component"), -0.6, len(values) - 0.4, names=[str(rank + 1) for rank in places]),
        Axis(Message("Eigenvalue"), 0, 1.18 * values[0]),
        [Bars(Subject.AXIS, places, values, colours=colours, texts=[number(value, ".2f") for value in values])],
    )
    keys = [Key(Message("Kept"), palettes.MAIN, Shape.SQUARE, size=10)]
    caption = Message("Of the correlations, before any rotation.")
    return Figure(
        "scree",
        Message("Scree plot ({method})", method=result.title),
        [plot],
        legends=[Legend("", keys)],
        captions=[caption],
    )
