"""What the figures of bars and curves must show. Each check takes a run and a figure read from its file."""

import re

import numpy as np
from numpy.testing import assert_allclose

from readback.comparing import (
    Axes,
    expect_bars,
    expect_curve,
    expect_dots_on,
    expect_guides,
    expect_inside,
    expect_printed,
    take_keyed,
)
from readback.maps import expect_axis_title
from readback.svg import rgb

_SCREE_BARS = 12
_RANKED_BARS = 15
_SALIENT = 0.3  # the least loading that counts
_INERTIA_RULE = "80 % of inertia"


def _names_and_numbers(panel):
    axes = Axes(panel.bottom.names(), panel.left.numbers())
    assert axes.y.slope < 0, "values grow upwards"
    return axes


def _eigenvalue_bars(run, figure):
    """The bars and the cumulative curve. Returns the panel, its axes, and the curves that are left."""
    (panel,), keys, table = figure.panels, figure.legends.keys, run.tables["eigenvalues"]
    axes, curves = _names_and_numbers(panel), panel.take("curves")
    shown = table.iloc[: len(axes.x.labels)]
    assert axes.x.labels == list(shown.index) and len(shown) >= min(len(table), _SCREE_BARS)
    values = shown[{"Inertia (%)": "percent", "Eigenvalue": "eigenvalue"}[axes.y.title]]
    bars = expect_bars(panel, axes.x, axes.y, values, horizontal=False)
    kept = keys["Kept axes" if "Kept axes" in keys else "Kept"].colour
    assert [bar.fill == kept for bar in bars.values()] == [rank < len(run.axes) for rank in range(len(bars))]
    printed = {axes.x.name(text.centre[0]): text.text for text in panel.take("texts")}
    assert list(printed) == list(bars)
    for name, text in printed.items():
        expect_printed(text, values[name])
    if axes.y.title == "Inertia (%)":
        assert panel.right.title == "Cumulative (%)"
        curve = take_keyed(curves, keys["Cumulative"])
        expect_curve(curve, Axes(axes.x, panel.right.numbers()), range(len(shown)), shown["cumulative percent"])
        expect_inside(panel, curve.points)
        expect_dots_on(panel, [curve])
    return panel, axes, curves


def _expect_threshold(run, curve, axes, rule):
    """A rule's eigenvalues, in the unit of the bars."""
    values, first = run.tables["axes_thresholds"][rule].dropna(), run.tables["eigenvalues"].iloc[0]
    if axes.y.title == "Inertia (%)":
        values = values * first["percent"] / first["eigenvalue"]
    count = len(curve.points)
    assert count >= min(3, len(values))
    expect_curve(curve, axes, range(count), values.iloc[:count])


def scree(run, figure):
    _, axes, curves = _eigenvalue_bars(run, figure)
    if "Chance" in figure.legends.keys:
        _expect_threshold(run, take_keyed(curves, figure.legends.keys["Chance"]), axes, "Advised")
    assert not curves


def how_many_axes(run, figure):
    if "axes_likelihoods" in run.tables:
        _likelihoods(run, figure)
        return
    panel, axes, curves = _eigenvalue_bars(run, figure)
    thresholds, cuts = run.tables.get("axes_thresholds", ()), []
    for rule, count in run.tables["axes_rules"]["axes"][:5].dropna().items():  # the others set no line
        if rule == _INERTIA_RULE and not panel.right.labels:
            continue
        key = figure.legends.keys[f"{rule}: {count:.0f}"]
        if rule == _INERTIA_RULE:
            right = panel.right.numbers()
            assert_allclose(right.value(take_keyed(curves, key).points[:, 1]), 80, atol=right.tolerance)
        elif rule in thresholds:
            _expect_threshold(run, take_keyed(curves, key), axes, rule)
        else:
            cuts.append(count - 0.5)  # after the last bar that the rule keeps
    expect_guides(panel, x=axes.x, vertical=cuts)
    assert not curves


def _likelihoods(run, figure):
    table = run.tables["axes_likelihoods"]
    criteria = {"BIC (lower is better)": ("BIC", -1), "Held-out log-likelihood": ("held-out log-likelihood", 1)}
    assert [panel.left.title for panel in figure.panels] == list(criteria)
    for panel, (column, sign) in zip(figure.panels, criteria.values(), strict=True):
        axes, values = _names_and_numbers(panel), table[column].reset_index(drop=True).dropna()
        assert axes.x.labels == list(table.index)
        (curve,) = panel.take("curves")
        expect_curve(curve, axes, values.index, values)
        expect_dots_on(panel, [curve])
        expect_guides(panel, x=axes.x, vertical=[(sign * values).idxmax()])


def _lying_bars(panel, values):
    """Returns the bars by name, and the axes."""
    axes = Axes(panel.bottom.numbers(), panel.left.names())
    assert axes.x.slope > 0, "values grow to the right"
    return expect_bars(panel, axes.y, axes.x, values, horizontal=True), axes


def _expect_two_colours(bars, stands_out):
    """The bars that stand out have one colour, and the others have a paler one."""
    chosen = {bar.fill for name, bar in bars.items() if stands_out[name]}
    others = {bar.fill for name, bar in bars.items() if not stands_out[name]}
    assert len(chosen) <= 1 and len(others) <= 1
    assert all(rgb(strong).sum() < rgb(pale).sum() for strong in chosen for pale in others)


def ranked_bars(run, figure):
    """The largest values of the table whose title the figure has, on each axis of the plane."""
    (table,) = [run.tables[key] for key in run.exported_tables() if run.sheet_title(key) == figure.title]
    by_axis = list(table.columns) == run.axes
    for panel, column in zip(figure.panels, run.plane if by_axis else table.columns[:1], strict=True):
        values = table[column].fillna(0)
        bars, axes = _lying_bars(panel, values)
        assert_allclose(values[list(bars)], values.nlargest(_RANKED_BARS))
        expect_guides(panel, x=axes.x, vertical=[values.mean()])
        if not np.isclose(values, values.mean()).any():
            _expect_two_colours(bars, values > values.mean())
        if by_axis:
            expect_axis_title(run, axes.x.title, column)
        else:
            assert axes.x.title == column
    if len(table) > _RANKED_BARS:
        assert f"The {_RANKED_BARS} largest of {len(table)}." in figure.legends.caption


def loading_bars(run, figure):
    (panel,), values = figure.panels, run.tables["loadings"][run.axes[0]]
    bars, axes = _lying_bars(panel, values)
    assert list(bars) == list(values.abs().sort_values(ascending=False).index)
    _expect_two_colours(bars, values.abs() >= _SALIENT)
    expect_axis_title(run, axes.x.title, run.axes[0])


def _expect_whiskers(panel, axes, values, margins):
    whiskers = {axes.y.name(line.centre[1]): axes.x.value(line.points[:, 0]) for line in panel.take("curves")}
    assert set(whiskers) == set(values.index)
    for name, ends in whiskers.items():
        assert_allclose(ends, values[name] + margins[name] * np.array([-1, 1]), atol=axes.x.tolerance, rtol=0)


def coefficients(run, figure):
    (panel,), table = figure.panels, run.tables["standardised_coefficients"]
    bars, axes = _lying_bars(panel, table["estimate"])
    assert list(bars) == list(table["estimate"].abs().sort_values(ascending=False).index)
    errors = int(re.search(r"± (\d) standard error", figure.legends.caption)[1])
    _expect_whiskers(panel, axes, table["estimate"], errors * table["standard error"])
    looks = {(table["estimate"][name] > 0, bar.fill) for name, bar in bars.items()}
    assert len(looks) == len(dict(looks)) == len({colour for _, colour in looks}), "each sign has its own colour"
    expect_guides(panel, x=axes.x, vertical=[0])


def held_out_errors(run, figure):
    (panel,), table = figure.panels, run.tables["comparison"]
    bars, axes = _lying_bars(panel, table["held-out error"])
    assert list(bars) == list(table.index) and "± 1 standard error" in figure.legends.caption
    _expect_whiskers(panel, axes, table["held-out error"], table["standard error"])
    _expect_two_colours(bars, table.index.to_series() == table["held-out error"].idxmin())


def neighbours_kept(run, figure):
    (panel,), values = figure.panels, run.tables["comparison"]["neighbours kept (%)"]
    bars, _ = _lying_bars(panel, values)
    assert list(bars) == list(values.index)
    _expect_two_colours(bars, values.index.to_series() == values.idxmax())


def _keyed_curves(figure, axes, x, lines):
    """`lines` gives the heights of the curve of each key."""
    (panel,) = figure.panels
    curves = panel.take("curves")
    expect_dots_on(panel, curves)
    for text, heights in lines.items():
        curve = take_keyed(curves, figure.legends.keys[text])
        expect_curve(curve, axes, x, heights)
    assert not curves


def steps(run, figure):
    (panel,), table = figure.panels, run.tables["steps"]
    axes = _names_and_numbers(panel)
    assert axes.x.labels == list(table.index)
    _keyed_curves(figure, axes, range(len(table)), {"R²": table["R²"], "Adjusted": table["adjusted R²"]})
    expect_guides(panel, y=axes.y, horizontal=[run.values["cross_validated_r2"]])


def training(run, figure):
    (panel,), table = figure.panels, run.tables["training"]
    axes, curves = Axes.of_numbers(panel), panel.take("curves")
    for text, column in (("Training rows", "training"), ("Validation rows", "validation")):
        known = table.dropna(subset=column)
        key = figure.legends.keys[text]
        # A long curve is drawn in pieces, each of which starts where the last one ended.
        pieces = [curve for curve in curves if (curve.stroke, curve.dashed) == (key.colour, key.dashed)]
        pieces[0].points = np.vstack([pieces[0].points, *(piece.points[1:] for piece in pieces[1:])])
        expect_curve(pieces[0], axes, known["epoch"], known[column])
    expect_guides(panel, x=axes.x, vertical=table["epoch"][table["kept"] == 1])


def _along_variables(figure, variables, lines):
    """Variables are at their names, or on a scale when their names are numbers such as wavelengths."""
    (panel,) = figure.panels
    if panel.bottom.title:
        axes, x = Axes.of_numbers(panel), [float(re.search(r"\d+", name)[0]) for name in variables]
    else:
        axes, x = _names_and_numbers(panel), range(len(variables))
        assert axes.x.labels == list(variables)
    expect_inside(panel, np.vstack([curve.points for curve in panel.marks["curves"]]))
    _keyed_curves(figure, axes, x, lines)
    expect_guides(panel, y=axes.y, horizontal=[0])


def loading_curves(run, figure):
    table = run.tables["column_coordinates"]
    axes = {text: text.partition(" (")[0] for text in figure.legends.keys}
    assert set(run.plane) <= set(axes.values())
    for text, axis in axes.items():
        expect_axis_title(run, text, axis)
    _along_variables(figure, table.index, {text: table[axis] for text, axis in axes.items()})


def spectra(run, figure):
    (panel,), table = (
        figure.panels,
        run.data.loc[run.tables["row_coordinates"].index, run.tables["column_coordinates"].index],
    )
    axes, places = Axes.of_numbers(panel), [float(re.search(r"[\d.]+", name)[0]) for name in table.columns]
    for curve, (_, heights) in zip(panel.take("curves"), table.iterrows(), strict=True):
        expect_curve(curve, axes, places, heights)


def residual_curves(run, figure):
    table = run.tables["outlier_residuals"]
    _along_variables(figure, table.columns, dict(table.iterrows()))


def dendrogram(run, figure):
    """In the table, a leaf's inertia is the height at which it joins the leaf before it."""
    (panel,), table = figure.panels, run.tables["cluster_tree"]
    axes = _names_and_numbers(panel)
    assert axes.x.labels == list(table.index)
    (guide,) = panel.take("guides")
    branches = [(axes.place([rank, 0]), [rank]) for rank in range(len(table))]  # the top of each, and its leaves

    def take_branch(foot):
        nearest = min(range(len(branches)), key=lambda at: np.linalg.norm(branches[at][0] - foot))
        top, leaves = branches.pop(nearest)
        assert_allclose(top, foot, atol=0.1, err_msg="a branch stands on nothing")
        return leaves

    above_the_cut = 0
    for fork in panel.take("curves"):
        left, right = take_branch(fork.points[0]), take_branch(fork.points[-1])
        assert left[-1] + 1 == right[0]
        height = axes.y.value(fork.points[1:3, 1])
        assert_allclose(height, table["inertia"].iloc[right[0]], atol=axes.y.tolerance, rtol=0)
        branches.append((fork.points[1:3].mean(axis=0), left + right))
        above_the_cut += fork.points[1, 1] < guide.position
    assert len(branches) == 1
    count = run.values.get("clusters", table["suggested clusters"].iloc[0])
    assert above_the_cut + 1 == count and f" {count:.0f} clusters" in figure.legends.caption
