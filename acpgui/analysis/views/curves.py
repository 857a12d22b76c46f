"""Curves over the variables, as for a spectrum."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.analysis.points import COLUMN_POINTS
from acpgui.analysis.result import Result
from acpgui.analysis.views.encoding import encode
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text
from acpgui.data.spectra import spectrum_places
from acpgui.figures import palettes
from acpgui.figures.figure import INK, Axis, Curve, Figure, Guide, Key, Legend, Plot
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats

_MOST_CURVES = 4
_MOST_SPECTRA, _MOST_POINTS = 100, 30_000
_NUMBER_IN_NAME = re.compile(r"\D*(\d+(?:\.\d+)?)\D*")


def loading_curves(result: Result, style: Style) -> Figure:
    plane, table = Plane.chosen(result, style), result.table(COLUMN_POINTS.coordinates)
    axes = sorted({*plane.real_axes, *range(min(result.axes, _MOST_CURVES - 1))})
    titles = [plane.axis_title(axis) for axis in axes]
    figure = along_variables(list(table.index), table.values[:, axes].T, titles, quantity=Message("Coordinate"))
    return replace(figure, title=Message("Loadings"), plane=plane.axes)


def spectra(result: Result, style: Style) -> Figure:
    """The active rows as they are in the table, coloured as on the map."""
    every, positions = result.sample.active_rows, result.sample.active_columns
    points = spectrum_places([result.dataset.columns[at].name for at in positions])
    rows = every[:: -(-len(every) // int(np.clip(_MOST_POINTS // len(points), 10, _MOST_SPECTRA)))]
    lines = np.array([result.dataset.columns[positions[rank]].numbers[rows] for rank in points]).T
    places, encoding = np.array(list(points.values())), encode(Plane.chosen(result, style), rows)
    curves = [
        Curve(np.column_stack([places, line])[~np.isnan(line)], encoding.palette[colour], 0.6)
        for line, colour in zip(lines[encoding.visible], encoding.colours[encoding.visible], strict=True)
    ]
    low, high = float(np.nanmin(lines)), float(np.nanmax(lines))
    margin = 0.04 * (high - low) or 1
    across, up = (
        Axis(Message("Variable"), places.min(), places.max()),
        Axis(Message("Value"), low - margin, high + margin),
    )
    shown = Message("{shown:,} of the {total:,} rows, evenly spaced.", shown=len(rows), total=len(every))
    legends = encoding.legends[:1] if len(encoding.palette) > 1 else []
    captions = [shown] if len(rows) < len(every) else []
    return Figure("", Message("Spectra"), [Plot(across, up, curves)], legends=legends, captions=captions)


def along_variables(names: list[str], lines: Floats, titles: Sequence[Text], *, quantity: Text) -> Figure:
    """Curves over the variables in their own order, as for a spectrum."""
    matches = [_NUMBER_IN_NAME.fullmatch(name.replace(",", ".").removesuffix("cm-1")) for name in names]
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
        places, across = order.astype(float), Axis("", -0.5, len(order) - 0.5, names=names)
    dotted = not on_scale and len(order) <= 40
    curves = [
        Curve(
            np.column_stack([places[order], line[order]]),
            palettes.GROUPS[rank],
            1.6,
            filled=False,
            dashed=rank % 2 == 1,
            dotted=dotted,
        )
        for rank, line in enumerate(lines)
    ]
    reach = 1.08 * np.abs(lines).max() or 1
    plot = Plot(across, Axis(quantity, -reach, reach), [Guide(0, False, INK), *curves])
    keys = [Key(title, each.colour, None, hollow=each.dashed) for title, each in zip(titles, curves, strict=True)]
    left_off = len(places) - len(order)
    captions = [Message("Variables not on this scale: {count}.", count=left_off)] if left_off else []
    return Figure("", "", [plot], legends=[Legend("", keys)], captions=captions)
