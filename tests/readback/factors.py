"""What the heat maps and the path diagram must show. Each check takes a run and a figure read from its file."""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

from readback.comparing import expect_printed, pair_off
from readback.scales import number
from readback.svg import rgb

_SALIENT, _LINKED = 0.3, 0.2  # the least loading and the least correlation that a path diagram draws
_TOUCHING = 1.0  # drawing units
_LEAST_CONTRAST = 60  # between the greys of a tile and of its text, out of 255


def _heat_map(figure, table, quantity):
    """Each tile's colour, read on the colour bar, and its printed value are those of its row and column."""
    (panel,), bar = figure.panels, figure.legends.bars[quantity]
    columns, rows = panel.bottom.names(), panel.left.names()
    assert sorted(rows.labels) == sorted(table.index) and sorted(columns.labels) == sorted(table.columns)

    def cell(item):
        return rows.name(item.centre[1]), columns.name(item.centre[0])

    colours = {cell(tile): rgb(tile.fill) for tile in panel.take("rectangles")}
    texts = {cell(text): text for text in panel.take("texts")}
    assert texts.keys() == colours.keys()
    for picture in panel.take("pictures"):
        colours |= _colours_in_picture(picture, rows, columns)
    read = pd.Series({place: bar.value(colour) for place, colour in colours.items()}).unstack()
    assert_allclose(read.loc[table.index, table.columns], table.clip(-1, 1), atol=bar.tolerance)
    for place, text in texts.items():
        expect_printed(text.text, table.loc[place])
        assert abs(rgb(text.colour).mean() - colours[place].mean()) > _LEAST_CONTRAST, f"{text.text} cannot be read"
    return rows.labels


def _colours_in_picture(picture, rows, columns):
    def pixels(scale, side):
        shares = (scale.position(range(len(scale.labels))) - picture.low[side]) / (picture.high - picture.low)[side]
        return zip(scale.labels, (shares * picture.pixels.shape[1 - side]).astype(int), strict=True)

    return {(row, column): picture.pixels[y, x] for row, y in pixels(rows, 1) for column, x in pixels(columns, 0)}


def correlations(run, figure):
    _heat_map(figure, run.tables["correlation_matrix"], "Correlation")


def loadings_heat_map(run, figure):
    order = _heat_map(figure, run.tables["loadings"], "Loading")
    assert order == list(run.tables["sorted_loadings"].index)


def path_diagram(run, figure):
    """An arrow from each factor to its variables, an arc between correlated factors, and a value on each."""
    (panel,), keys = figure.panels, figure.legends.keys
    texts = panel.take("texts")
    boxes, ovals = _named(panel.take("rectangles"), texts), _named(panel.take("ovals"), texts)
    loadings = run.tables["loadings"]
    assert list(boxes) == list(run.tables["sorted_loadings"].index) and list(ovals) == run.axes
    values = {place: value for place, value in loadings.stack().items() if abs(value) >= _SALIENT}

    def has_sign(colour, dashed, value):
        key = keys["Positive" if value > 0 else "Negative"]
        return (colour, dashed) == (key.colour, key.dashed)

    def arrow_fits(place, arrow):
        joins = _touches(arrow.tip, boxes[place[0]]) and _touches(arrow.tail, ovals[place[1]])
        return joins and has_sign(arrow.colour, arrow.dashed, values[place])

    def arc_fits(pair, arc):
        joins = _touches(arc.points[0], ovals[pair[0]]) and _touches(arc.points[-1], ovals[pair[1]])
        return joins and has_sign(arc.stroke, arc.dashed, values[pair])

    arrows = pair_off(list(values), panel.take("arrows"), arrow_fits)
    widths = [arrows[place].width for place in sorted(arrows, key=lambda place: abs(values[place]))]
    assert widths == sorted(widths), "a larger loading has a thicker arrow"
    between = run.tables.get("factor_correlations")
    pairs = [pair for pair in combinations(run.axes, 2) if between is not None and abs(between.loc[pair]) >= _LINKED]
    values |= {pair: between.loc[pair] for pair in pairs}
    arcs = pair_off(pairs, panel.take("arcs"), arc_fits)
    tracks = {place: np.linspace(arrow.tail, arrow.tip, 2000) for place, arrow in arrows.items()}
    tracks |= {pair: _along_curve(arc.points) for pair, arc in arcs.items()}

    def text_fits(place, text):
        on_it = np.linalg.norm(tracks[place] - text.centre, axis=1).min() < _TOUCHING
        return on_it and abs(number(text.text) - values[place]) < 0.00501

    pair_off(list(values), texts, text_fits)


def _named(shapes, texts):
    """Shapes from the top, by the text at the centre of each, which is removed from `texts`."""
    named = {}
    for shape in sorted(shapes, key=lambda shape: shape.centre[1]):
        (text,) = [text for text in texts if np.linalg.norm(text.centre - shape.centre) < _TOUCHING]
        texts.remove(text)
        named[text.text] = shape
    return named


def _touches(point, shape):
    return np.linalg.norm(point - np.clip(point, shape.low, shape.high)) < _TOUCHING


def _along_curve(controls):
    """Points of a cubic Bézier curve."""
    t = np.linspace(0, 1, 2000)[:, None]
    return np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3]) @ controls
