"""What the individuals must look like wherever they are drawn: places, colours, shapes, sizes, centres, outlines."""

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial import ConvexHull

from readback.comparing import expect_inside, pair_off
from readback.scales import PRECISION, number

MEASURE_TITLES = {"cos2": "cos²", "contribution": "Contribution (%)"}
_SIZE_STEP = 0.5  # drawing units, to which markers are rounded


def on_plane(table, plane):
    """A table's two columns for a plane. A result with one axis is drawn along a line."""
    pair = table[plane].set_axis(["x", "y"][: len(plane)], axis=1)
    return pair if len(plane) == 2 else pair.assign(y=0.0)


def with_supplementary(run, key):
    """A table, followed by that of the supplementary points if there is one."""
    return pd.concat([run.tables[name] for name in (key, f"supplementary_{key}") if name in run.tables])


def measure(run, subject, name, plane):
    """The cos² on a plane, or the contribution to it, of the rows, the columns or the categories."""
    if name == "cos2":
        return with_supplementary(run, f"{subject}_cos2")[plane].sum(axis=1)
    inertias = run.tables["eigenvalues"]["eigenvalue"].to_numpy()[[run.axes.index(axis) for axis in plane]]
    return run.tables[f"{subject}_contributions"][plane] @ inertias / inertias.sum()


def grouping(run, figure):
    """The level of each row in the category that sets the colours, if one does."""
    asked = run.style.get("colour")
    if asked is not None and (asked in MEASURE_TITLES or pd.api.types.is_numeric_dtype(run.data[asked])):
        return None
    if asked is None and "row_clusters" in run.tables:
        assert "Cluster" in figure.legends.headed
        return run.tables["row_clusters"]["cluster"].map("{:.0f}".format).rename("Cluster")
    headings = [heading for heading in figure.legends.headed if heading in run.data]
    assert asked is None or headings[0] == asked
    return run.data[headings[0]] if headings else None


def expect_rows(run, figure, panel, axes, places, markers, plane, shaped=True):
    """Each row of `places` has its marker, which looks as the legends say. Returns the markers, by row."""
    legends, active = figure.legends, run.tables["row_coordinates"].index
    rules = [
        lambda row, marker: marker.hollow == (row not in active),
        _colour_rule(run, figure, plane),
        _size_rule(run, figure, markers),
    ]
    if shaped and (column := run.style.get("marker_shape")):
        rules.append(lambda row, marker: marker.outline == legends.keys[run.data[column][row]].outline)
    elif shaped and (groups := grouping(run, figure)) is not None:
        rules.append(lambda row, marker: marker.outline == legends.keys[groups[row]].outline)
    if not places.index.isin(active).all():
        assert "Supplementary" in legends.keys
    points = dict(zip(places.index, axes.place(places), strict=True))

    def fits(row, marker):
        return np.abs(points[row] - marker.place).max() < PRECISION and all(rule(row, marker) for rule in rules)

    expect_inside(panel, [marker.place for marker in markers])
    return pair_off(list(places.index), markers, fits)


def _colour_rule(run, figure, plane):
    legends, asked = figure.legends, run.style.get("colour")
    if (groups := grouping(run, figure)) is not None:
        assert len({legends.keys[level].colour for level in groups}) == groups.nunique()
        return lambda row, marker: marker.colour == legends.keys[groups[row]].colour
    if asked is None:
        return lambda _row, _marker: True
    bar = legends.bars[MEASURE_TITLES.get(asked, asked)]
    values = measure(run, "row", asked, plane) if asked in MEASURE_TITLES else run.data[asked]
    return lambda row, marker: abs(bar.value(marker.colour) - values[row]) < bar.tolerance


def _size_rule(run, figure, markers):
    """The area of a round marker is read between those of the legend. Other shapes are scaled to look as large."""
    column = run.style.get("marker_size")
    if column is None:
        return lambda _row, _marker: True
    texts = [text for text in figure.legends.headed[column] if text[0].isdigit()]
    keys = [figure.legends.keys[text] for text in texts]
    values, areas = [number(text) for text in texts], [key.width**2 for key in keys]
    assert areas == sorted(set(areas)) and any(marker.outline == keys[0].outline for marker in markers)

    def fits(row, marker):
        width = np.sqrt(np.interp(run.data[column][row], values, areas))
        return marker.outline != keys[0].outline or abs(marker.width - width) <= _SIZE_STEP

    return fits


def expect_centres(run, figure, axes, places, markers):
    """The coloured groups and the supplementary categories are marked at the means of their active rows."""
    groups = grouping(run, figure)
    columns = {name: run.data[name] for name in _supplementary_categories(run)}
    if groups is not None:
        columns[groups.name] = groups
    places = places.loc[run.tables["row_coordinates"].index]
    weights = _row_weights(run)
    means, colours = {}, {}
    for name, levels in columns.items():
        for level, members in places.groupby(levels):
            means[f"{name}={level}"] = np.average(members, axis=0, weights=weights[members.index])
            if groups is not None and name == groups.name:
                colours[f"{name}={level}"] = figure.legends.keys[level].colour

    def fits(name, marker):
        return axes.shows(marker.place, means[name]) and marker.colour == colours.get(name, marker.colour)

    return pair_off(list(means), markers, fits)


def _row_weights(run):
    if "row_masses" in run.tables:
        return run.tables["row_masses"]["mass (%)"]
    return run.data[run.case.options["weights"]] if "weights" in run.case.options else pd.Series(1, run.data.index)


def _supplementary_categories(run):
    return run.tables["supplementary_eta2"].index if "supplementary_eta2" in run.tables else []


def expect_outlines(run, figure, panel, axes, places):
    """Each group's outline has its colour, and is what the caption says."""
    kind = run.style.get("outline")
    if kind is None:
        return
    assert {"hull": "convex hull", "ellipse": "95 % of each group's individuals"}[kind] in figure.legends.caption
    outlines = {outline.stroke: outline for outline in panel.take("outlines")}
    active = places[places.index.isin(run.tables["row_coordinates"].index)]
    for level, members in active.groupby(grouping(run, figure)):
        points = axes.place(members)
        if np.linalg.matrix_rank(points - points.mean(axis=0), tol=PRECISION) < 2:
            continue
        drawn = outlines.pop(figure.legends.keys[level].colour).points
        expect_inside(panel, drawn)
        if kind == "hull":
            corners = points[ConvexHull(points).vertices]
            distances = np.linalg.norm(drawn[:, None] - corners, axis=2)
            assert distances.min(axis=0).max() < PRECISION, f"the hull of {level} misses a corner"
            assert_allclose(ConvexHull(drawn).volume, ConvexHull(points).volume, rtol=1e-3)
        else:
            offsets = drawn - points.mean(axis=0)
            radii = np.einsum("ij,jk,ik->i", offsets, np.linalg.inv(np.cov(points.T)), offsets)
            count = len(points)
            expected = 2 * (count - 1) / (count - 2) * (1 + 1 / count) * stats.f.ppf(0.95, 2, count - 2)
            assert_allclose(radii, expected, rtol=1e-2)
    assert not outlines
