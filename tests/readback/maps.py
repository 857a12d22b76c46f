"""What the figures of points and arrows must show. Each check takes a run and a figure read from its file."""

import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from readback import clouds
from readback.clouds import MEASURE_TITLES, measure, on_plane, with_supplementary
from readback.comparing import (
    Axes,
    expect_count_of_labels,
    expect_guides,
    expect_inside,
    expect_labels,
    expect_printed,
    pair_off,
)
from readback.scales import PRECISION, Scale

_MOST_ARROWS = 30
_MOST_PLANE_AXES = 4


def expect_axis_title(run, title, axis):
    """An axis's name, with its share of the inertia where it has one."""
    if "factor_variance" in run.tables:
        percent = run.tables["factor_variance"]["percent"][axis]
    elif "eigenvalues" in run.tables:
        percent = run.tables["eigenvalues"]["percent"].iloc[run.axes.index(axis)]
    else:
        assert title == axis
        return
    name, printed = re.fullmatch(r"(.+) \((.+) %\)", title).groups()
    assert name == axis
    expect_printed(printed, percent)


def _map_axes(run, panel, origin=True):
    """The scales of the plane that was asked for, which are equal."""
    axes = Axes.of_numbers(panel)
    for scale, axis in zip((axes.x, axes.y), run.plane, strict=False):
        expect_axis_title(run, scale.title, axis)
    assert axes.x.slope == pytest.approx(-axes.y.slope, rel=1e-3)
    if origin:
        expect_guides(panel, axes.x, axes.y, vertical=[0], horizontal=[0])
    return axes


def _spots(markers):
    return {name: (marker.place, 0.7 * marker.width) for name, marker in markers.items()}


def _expect_names(figure, panel, counted, centres=None):
    """A category may be named by its level alone. Centres are not among the labels that the caption counts."""
    places = counted | (centres or {})
    found = expect_labels(panel, places, aliases={name.partition("=")[2]: name for name in places})
    expect_count_of_labels(figure, len(set(found) & set(counted)), len(counted))
    assert not centres or set(found) & set(centres)


def _individuals(run, figure, panel, axes, markers, shaped=True):
    """The places of the rows' markers and of the centres', by name."""
    places = on_plane(with_supplementary(run, "row_coordinates"), run.plane)
    plain = [marker for marker in markers if not marker.rimmed]
    rows = clouds.expect_rows(run, figure, panel, axes, places, plain, run.plane, shaped)
    centres = clouds.expect_centres(run, figure, axes, places, [marker for marker in markers if marker.rimmed])
    clouds.expect_outlines(run, figure, panel, axes, places)
    return _spots(rows), _spots(centres)


def individuals(run, figure):
    (panel,) = figure.panels
    axes = _map_axes(run, panel)
    _expect_names(figure, panel, *_individuals(run, figure, panel, axes, panel.take("markers")))


def planes(run, figure):
    """A triangle of planes. The axis of a row or of a column is named once, at its outer end."""
    count = min(len(run.axes), _MOST_PLANE_AXES)
    pairs = sorted(combinations(run.axes[:count], 2), key=lambda pair: run.axes.index(pair[1]))
    for panel, plane in zip(figure.panels, map(list, pairs), strict=True):
        lowest = [each for each in figure.panels if abs(each.frame[0, 0] - panel.frame[0, 0]) < 1][-1]
        leftmost = next(each for each in figure.panels if abs(each.frame[0, 1] - panel.frame[0, 1]) < 1)
        expect_axis_title(run, lowest.bottom.title, plane[0])
        expect_axis_title(run, leftmost.left.title, plane[1])
        axes = Axes.of_numbers(panel)
        assert_allclose([axes.x.slope, -axes.y.slope], figure.panels[0].bottom.numbers().slope, rtol=1e-3)
        expect_guides(panel, axes.x, axes.y, vertical=[0], horizontal=[0])
        places = on_plane(with_supplementary(run, "row_coordinates"), plane)
        clouds.expect_rows(run, figure, panel, axes, places, panel.take("markers"), plane)
        clouds.expect_outlines(run, figure, panel, axes, places)


def aligned_maps(run, figure):
    """These have no ticks: the origin is where the guides cross, and the unit is free but the same both ways."""
    for panel, method in zip(figure.panels, run.tables["comparison"].index, strict=True):
        assert panel.bottom.title == method
        places = run.tables["aligned_maps"][[f"{method}, axis 1", f"{method}, axis 2"]]
        origin = {guide.vertical: guide.position for guide in panel.take("guides")}
        markers = panel.take("markers")
        offsets = np.array([marker.place for marker in markers]) - [origin[True], origin[False]]
        unit = np.linalg.norm(places) / np.linalg.norm(offsets)
        axes = Axes(Scale("", [], -unit * origin[True], unit), Scale("", [], unit * origin[False], -unit))
        clouds.expect_rows(run, figure, panel, axes, places, markers, run.plane)
        clouds.expect_outlines(run, figure, panel, axes, places)


def _shade_rule(run, figure, subject):
    """Whether a variable's or a category's colour reads, on the colour bar, as its measure."""
    asked = run.style.get("variable_colour")
    if asked is None or f"{subject}_{'cos2' if asked == 'cos2' else 'contributions'}" not in run.tables:
        return lambda _name, _colour: True
    bar, values = figure.legends.bars[MEASURE_TITLES[asked]], measure(run, subject, asked, run.plane)
    return lambda name, colour: abs(bar.value(colour) - values[name]) < bar.tolerance


def _arrows(run, figure, panel, axes, key, factor=1.0, shaded=True):
    """The best represented variables of a table, and the supplementary ones if they share its scale."""
    correlations, active = run.tables["column_correlations"], run.tables[key]
    best = (correlations[run.plane] ** 2).sum(axis=1).nlargest(_MOST_ARROWS).index
    if len(best) < len(active):
        assert f"The {len(best)} best represented of {len(active)} variables." in figure.legends.caption
    tips = active.loc[best]
    if "supplementary_column_correlations" in run.tables and active.equals(correlations):
        tips = pd.concat([tips, run.tables["supplementary_column_correlations"]])
        assert "Supplementary" in figure.legends.keys
    tips = on_plane(tips, run.plane) * factor
    is_shaded = _shade_rule(run, figure, "column") if shaded else lambda _name, _colour: True

    def fits(name, arrow):
        looks = not arrow.dashed and is_shaded(name, arrow.colour) if name in best else arrow.dashed
        return looks and axes.shows(arrow.tail, [0, 0]) and axes.shows(arrow.tip, tips.loc[name])

    arrows = pair_off(list(tips.index), panel.take("arrows"), fits)
    expect_inside(panel, [arrow.tip for arrow in arrows.values()])
    return {name: (arrow.tip, 1.5) for name, arrow in arrows.items()}


def _circle(run, figure, key):
    (panel,) = figure.panels
    axes = _map_axes(run, panel)
    (circle,) = panel.take("curves")
    points = axes.values(circle.points)
    assert_allclose(np.hypot(*points.T), 1, atol=axes.x.tolerance)
    assert_allclose(np.ptp(points, axis=0), 2, atol=0.01)
    _expect_names(figure, panel, _arrows(run, figure, panel, axes, key))


def correlation_circle(run, figure):
    _circle(run, figure, "column_correlations")


def measurements_circle(run, figure):
    (panel,) = figure.panels
    axes, tips = _map_axes(run, panel), on_plane(run.tables["supplementary_column_correlations"], run.plane)
    (circle,) = panel.take("curves")
    assert_allclose(np.hypot(*axes.values(circle.points).T), 1, atol=axes.x.tolerance)
    arrows = pair_off(list(tips.index), panel.take("arrows"), lambda name, arrow: axes.shows(arrow.tip, tips.loc[name]))
    _expect_names(figure, panel, {name: (arrow.tip, 1.5) for name, arrow in arrows.items()})


def loadings_circle(run, figure):
    _circle(run, figure, "loadings")


def biplot(run, figure):
    (panel,) = figure.panels
    axes = _map_axes(run, panel)
    factor = float(re.search(r"coordinates × ([\d.]+)\.", figure.legends.caption)[1])
    rows, centres = _individuals(run, figure, panel, axes, panel.take("markers"))
    tips = _arrows(run, figure, panel, axes, "column_coordinates", factor, shaded=False)
    _expect_names(figure, panel, rows | tips, centres)


def _points(run, figure, panel, axes, subject, markers, looks):
    """Columns or categories. The supplementary ones are hollow."""
    active = run.tables[f"{subject}_coordinates"].index
    places = on_plane(with_supplementary(run, f"{subject}_coordinates"), run.plane)

    def fits(name, marker):
        looks_right = not marker.hollow and looks(name, marker.colour) if name in active else marker.hollow
        return looks_right and axes.shows(marker.place, places.loc[name])

    expect_inside(panel, [marker.place for marker in markers])
    return _spots(pair_off(list(places.index), markers, fits))


def columns(run, figure):
    (panel,) = figure.panels
    axes, looks = _map_axes(run, panel), _shade_rule(run, figure, "column")
    _expect_names(figure, panel, _points(run, figure, panel, axes, "column", panel.take("markers"), looks))


def categories(run, figure):
    """Unless a measure sets the colours, each category has that of its variable."""
    (panel,) = figure.panels
    axes = _map_axes(run, panel)

    def has_its_variables_colour(name, colour):
        return colour == figure.legends.keys[name.partition("=")[0]].colour

    looks = _shade_rule(run, figure, "category") if "variable_colour" in run.style else has_its_variables_colour
    _expect_names(figure, panel, _points(run, figure, panel, axes, "category", panel.take("markers"), looks))


def rows_and_columns(run, figure):
    """The legend tells the columns from the rows by their shape."""
    (panel,) = figure.panels
    axes, key = _map_axes(run, panel), figure.legends.keys["Columns"]
    markers = panel.take("markers")
    triangles = [marker for marker in markers if marker.outline == key.outline]
    others = [marker for marker in markers if marker.outline == figure.legends.keys["Rows"].outline or marker.rimmed]
    assert len(triangles) + len(others) == len(markers)
    rows, centres = _individuals(run, figure, panel, axes, others, shaped=False)
    spots = _points(run, figure, panel, axes, "column", triangles, lambda _name, colour: colour == key.colour)
    _expect_names(figure, panel, rows | spots, centres)


def links(run, figure):
    (panel,) = figure.panels
    axes, places = _map_axes(run, panel, origin=False), on_plane(run.tables["variable_links"], run.plane)

    def fits(name, marker):
        numeric = pd.api.types.is_numeric_dtype(run.data[name])
        key = figure.legends.keys["Numbers (r²)" if numeric else "Categories (η²)"]
        looks = (marker.colour, marker.outline) == (key.colour, key.outline)
        return looks and axes.shows(marker.place, places.loc[name])

    _expect_names(figure, panel, _spots(pair_off(list(places.index), panel.take("markers"), fits)))


def outliers(run, figure):
    """T² against Q with their limits, or each row's likelihood against its rank in the data."""
    (panel,) = figure.panels
    axes, key = Axes.of_numbers(panel), figure.legends.keys["Outlier"]
    if "row_distances" in run.tables:
        table = with_supplementary(run, "row_distances")
        places = table[["T²", "Q"]].fillna(0)
        assert axes.x.title.startswith(f"T² on {run.values['outlier_axes']} ax") and axes.y.title == "Residual Q"
        limits = ([run.values.get(f"{prefix}{name}_limit", np.nan) for prefix in ("new_", "")] for name in ("t2", "q"))
        t2, q = ([limit for limit in each if np.isfinite(limit)] for each in limits)
        expect_guides(panel, axes.x, axes.y, vertical=t2, horizontal=q)
    else:
        table = run.tables["row_likelihoods"]
        places = pd.DataFrame({"x": run.data.index.get_indexer(table.index) + 1, "y": table["log-likelihood"]})
        assert (axes.x.title, axes.y.title) == ("Row", "Log-likelihood")
    flagged, active = set(table.index[table["outlier"] == 1]), run.tables["row_coordinates"].index

    def fits(row, marker):
        looks = (marker.colour == key.colour) == (marker.outline == key.outline) == (row in flagged)
        return looks and marker.hollow == (row not in active) and axes.shows(marker.place, places.loc[row])

    markers = pair_off(list(table.index), panel.take("markers"), fits)
    expect_inside(panel, [marker.place for marker in markers.values()])
    assert flagged <= set(expect_labels(panel, _spots(markers)))


def _regression_scatter(run, figure, x, y, titles):
    (panel,) = figure.panels
    axes = Axes.of_numbers(panel)
    assert (axes.x.title, axes.y.title) == titles
    places = pd.DataFrame({"x": x, "y": y})
    markers = clouds.expect_rows(run, figure, panel, axes, places, panel.take("markers"), run.plane)
    _expect_names(figure, panel, _spots(markers))
    return panel, axes


def _expect_diagonal(panel, axes):
    (line,) = panel.take("curves")
    ends = axes.values(line.points)
    assert_allclose(ends[:, 0], ends[:, 1], atol=axes.x.tolerance + axes.y.tolerance)
    assert np.ptp(line.points[:, 0]) > np.ptp(panel.frame[:, 0]) - PRECISION


def observed_and_fitted(run, figure):
    table, target = run.tables["row_residuals"], run.case.options["target"]
    _expect_diagonal(*_regression_scatter(run, figure, table["fitted"], table[target], (f"Fitted {target}", target)))
    fit, honest = re.search(r"R² = (\S+); cross-validated, (\S+)\.", figure.legends.caption).groups()
    expect_printed(fit, run.values["r2"])
    expect_printed(honest, run.values["cross_validated_r2"])


def residuals(run, figure):
    table, titles = run.tables["row_residuals"], (f"Fitted {run.case.options['target']}", "Residual")
    panel, axes = _regression_scatter(run, figure, table["fitted"], table["residual"], titles)
    expect_guides(panel, y=axes.y, horizontal=[0])


def quantiles(run, figure):
    errors = run.tables["row_residuals"]["standardised residual"]
    normal = stats.norm.ppf((errors.rank(method="first") - 0.5) / len(errors))
    _expect_diagonal(*_regression_scatter(run, figure, normal, errors, ("Normal quantile", "Standardised residual")))
