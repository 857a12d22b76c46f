"""The figures that are not maps: the scree plot, ranked bars, the heat map and the loading curves."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text, number
from acpgui.figures import palettes
from acpgui.figures.figure import (
    INK,
    Axis,
    Bars,
    ColourBar,
    Curve,
    Figure,
    Guide,
    Key,
    Legend,
    Plot,
    Shape,
    Subject,
    Tiles,
)
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.association import similarity_order

_SCREE_BARS = 12
_RANKED_BARS = 15
_MOST_CURVES = 4
_NUMBER_IN_NAME = re.compile(r"\D*(\d+(?:\.\d+)?)\D*")


def scree_plot(result: Result, _style: Style) -> Figure:
    spectrum = result.outputs["eigenvalues"].values
    count = min(len(spectrum), max(_SCREE_BARS, result.axes + 3))
    if result.has_factors:
        return _eigenvalue_bars(result, spectrum[:count, 0])
    percents, cumulative = spectrum[:count, 1], spectrum[:count, 2]
    top, places = 1.18 * percents[0], np.arange(count)
    colours = [palettes.MAIN if axis < result.axes else palettes.PALE for axis in places]
    bars = Bars(Subject.AXIS, places, percents, colours, [number(percent, ".1f") for percent in percents])
    curve = Curve(np.column_stack([places, cumulative * top / 105]), palettes.ACCENT, dotted=True)
    plot = Plot(
        Axis(Message("Axis"), -0.6, count - 0.4, [str(axis + 1) for axis in places]),
        Axis(Message("Inertia (%)"), 0, top),
        [bars, curve],
        right=Axis(Message("Cumulative (%)"), 0, 105),
    )
    keys = [
        Key(Message("Kept axes"), palettes.MAIN, Shape.SQUARE, 10),
        Key(Message("Cumulative"), palettes.ACCENT, None),
    ]
    if count > result.axes:
        keys.insert(1, Key(Message("Other axes"), palettes.PALE, Shape.SQUARE, 10))
    captions = [Message("The first {shown} of {total:,} axes.", shown=count, total=len(spectrum))] * (
        count < len(spectrum)
    )
    if spectrum[-1, 2] < 99.99:
        captions = [Message("Only the first {count} axes were computed.", count=len(spectrum))]
    return Figure("scree", Message("Scree plot ({method})", method=result.title), [plot], [Legend("", keys)], captions)


def _eigenvalue_bars(result: Result, values: Floats) -> Figure:
    """Without percents, which would be taken for those of the factors."""
    places = np.arange(len(values))
    colours = [palettes.MAIN if rank < result.axes else palettes.PALE for rank in places]
    plot = Plot(
        Axis(Message("Component"), -0.6, len(values) - 0.4, [str(rank + 1) for rank in places]),
        Axis(Message("Eigenvalue"), 0, 1.18 * values[0]),
        [Bars(Subject.AXIS, places, values, colours, [number(value, ".2f") for value in values])],
    )
    keys = [Key(Message("Kept"), palettes.MAIN, Shape.SQUARE, 10)]
    caption = Message("Of the correlations, before any rotation.")
    return Figure("scree", Message("Scree plot ({method})", method=result.title), [plot], [Legend("", keys)], [caption])


def ranked_bars(result: Result, style: Style, key: str) -> Figure:
    """The largest values of the table `key`, on each of the plane's two axes."""
    plane, table = Plane.chosen(result, style), result.outputs[key]
    subject = Subject.VARIABLE if table.rows is None else Subject.ROW
    ids = np.array(result.sample.active_columns) if table.rows is None else table.rows
    if key.startswith("category"):
        subject, ids = Subject.CATEGORY, np.arange(len(table.index))
    plots = []
    by_axis = list(table.columns) == list(result.axis_names)
    for cell, axis in enumerate(plane.real_axes if by_axis else [0]):
        values = np.nan_to_num(table.values[:, axis])
        best = np.flatnonzero(
            values >= np.partition(values, -min(_RANKED_BARS, len(values)))[-min(_RANKED_BARS, len(values))]
        )
        best = best[np.argsort(-values[best], kind="stable")][:_RANKED_BARS]
        even = float(values.mean())
        colours = [palettes.MAIN if value >= even else palettes.PALE for value in values[best]]
        plots.append(
            Plot(
                Axis(plane.axis_title(axis) if by_axis else table.columns[0], 0, 1.06 * values[best[0]] or 1),
                Axis("", len(best) - 0.4, -0.6, [table.index[at] for at in best.tolist()]),
                [Bars(subject, ids[best], values[best], colours, horizontal=True), Guide(even, True, palettes.ACCENT)],
                cell=(0, cell),
            )
        )
    is_share = key.endswith("contributions")
    captions: list[Text] = [
        Message("In percent. Dashed line: the mean contribution.") if is_share else Message("Dashed line: the mean.")
    ]
    if len(ids) > _RANKED_BARS:
        captions.append(Message("The {shown} largest of {total:,}.", shown=_RANKED_BARS, total=len(ids)))
    return Figure(key, table.title, plots, captions=captions, plane=plane.axes if by_axis else (0, 0))


def correlation_heat_map(result: Result, _style: Style) -> Figure:
    table = result.outputs["correlation_matrix"]
    order = similarity_order(table.values)
    values, titles = table.values[np.ix_(order, order)], [table.index[at] for at in order]
    plot = Plot(
        Axis("", -0.5, len(order) - 0.5, titles),
        Axis("", len(order) - 0.5, -0.5, titles),
        [Tiles(values, palettes.DIVERGING, palettes.shades(values, -1, 1))],
        widest=1,
    )
    return Figure("correlations", table.title, [plot], [ColourBar(Message("Correlation"), -1, 1, palettes.DIVERGING)])


def loading_curves(result: Result, style: Style) -> Figure:
    plane, table = Plane.chosen(result, style), result.outputs["column_coordinates"]
    axes = sorted({*plane.real_axes, *range(min(result.axes, _MOST_CURVES - 1))})
    titles = [plane.axis_title(axis) for axis in axes]
    figure = _along_variables(list(table.index), table.values[:, axes].T, titles, Message("Coordinate"))
    return replace(figure, title=Message("Loadings"), plane=plane.axes)


def residual_curves(result: Result, _style: Style) -> Figure:
    table = result.outputs["outlier_residuals"]
    figure = _along_variables(list(map(str, table.columns)), table.values, list(table.index), Message("Residual"))
    return replace(figure, title=Message("Residuals of the rows with the largest Q"))


def _along_variables(names: list[str], lines: Floats, titles: Sequence[Text], quantity: Text) -> Figure:
    """Curves over the variables in their own order, as for a spectrum."""
    matches = [_NUMBER_IN_NAME.fullmatch(name) for name in names]
    places = np.array([float(match[1]) if match else np.nan for match in matches])
    # Names such as wavelengths give the positions; a stray name or two among them is left off the curve.
    steps = np.abs(np.diff(places[~np.isnan(places)]))
    on_scale = np.mean(~np.isnan(places)) > 0.9 and len(places) > 15 and np.median(steps) > 0
    if on_scale:
        order = np.argsort(places, kind="stable")[: np.count_nonzero(~np.isnan(places))]
        order = order[np.abs(places[order] - np.median(places[order])) <= len(places) * np.median(steps)]
        across = Axis(Message("Variable"), places[order[0]], places[order[-1]])
    else:
        order = np.arange(len(places))
        places, across = order.astype(float), Axis("", -0.5, len(order) - 0.5, names)
    dotted = not on_scale and len(order) <= 40
    curves = [
        Curve(np.column_stack([places[order], line[order]]), palettes.GROUPS[rank], 1.6, False, rank % 2 == 1, dotted)
        for rank, line in enumerate(lines)
    ]
    reach = 1.08 * np.abs(lines).max() or 1
    plot = Plot(across, Axis(quantity, -reach, reach), [Guide(0, False, INK), *curves])
    keys = [Key(title, each.colour, None, hollow=each.dashed) for title, each in zip(titles, curves, strict=True)]
    left_off = len(places) - len(order)
    captions = [Message("Variables not on this scale: {count}.", count=left_off)] * bool(left_off)
    return Figure("", "", [plot], [Legend("", keys)], captions)
