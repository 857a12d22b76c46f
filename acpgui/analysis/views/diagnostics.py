"""The figures that help to judge a result: the rules for the number of axes, the outliers and the clusters' tree."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.axis_rules import RULE_TITLES, Rule
from acpgui.analysis.result import Result, Table
from acpgui.analysis.views.charts import scree_plot
from acpgui.analysis.views.commentary import recommendation
from acpgui.analysis.views.individuals import marker_size
from acpgui.base.messages import Message, Plural, Text
from acpgui.figures import palettes
from acpgui.figures.figure import (
    INK,
    MUTED,
    Axis,
    Curve,
    Figure,
    Guide,
    Key,
    Legend,
    Mark,
    Naming,
    Plot,
    Points,
    Shape,
    Subject,
)
from acpgui.figures.style import NOTHING, Style
from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.significance import limit_multiples

_THRESHOLD_COLOURS = {Rule.KAISER: palettes.GROUPS[3], Rule.BROKEN_STICK: palettes.GROUPS[2], Rule.PARALLEL: INK}


def scree_with_advice(result: Result, style: Style) -> Figure:
    """The scree plot with the line of chance, unless that is long to simulate."""
    thresholds = result.outputs.get("axes_thresholds")
    return (
        _with_rules(result, style, [Rule.PARALLEL]) if thresholds and thresholds.exported else scree_plot(result, style)
    )


def axes_rules(result: Result, style: Style) -> Figure:
    figure = _with_rules(result, style, list(Rule))
    return replace(figure, key="axes_rules", title=Message("How many axes to keep"), captions=[recommendation(result)])


def _with_rules(result: Result, style: Style, rules: list[Rule]) -> Figure:
    figure, counts = scree_plot(result, style), result.outputs["axes_rules"].values[:, 0]
    plot, spectrum = figure.plots[0], result.outputs["eigenvalues"].values
    assert plot.x.names is not None and isinstance(figure.legends[0], Legend)
    places, lines = np.arange(len(plot.x.names)), dict[Rule, np.ndarray]()
    if "axes_thresholds" in result.outputs:
        scale = 1 if plot.right is None else spectrum[0, 1] / spectrum[0, 0]  # the bars are then percents
        percents = result.outputs["axes_thresholds"].values[places, 1:] * scale
        lines = {rule: line for rule, line in zip(_THRESHOLD_COLOURS, percents.T, strict=True) if rule in rules}
    top = max([plot.y.high, *(1.05 * np.nanmax(line, initial=0) for line in lines.values())])
    marks: list[Mark] = [
        replace(m, points=m.points * [1, top / plot.y.high]) if isinstance(m, Curve) else m for m in plot.marks
    ]
    keys = list(figure.legends[0].keys)
    for rule in (rule for rule in rules if not np.isnan(counts[rule])):
        count = int(counts[rule])
        text: Text = Message("{rule}: {count}", rule=RULE_TITLES[rule], count=count)
        if rule in lines:
            points = np.column_stack([places, lines[rule]])[~np.isnan(lines[rule])]
            points = points if len(rules) > 1 else points[: max(count + 2, 3)]  # alone, it need only show the crossing
            marks.append(Curve(points, _THRESHOLD_COLOURS[rule], 1.1, dashed=True))
            keys.append(Key(text if len(rules) > 1 else Message("Chance"), _THRESHOLD_COLOURS[rule], None, hollow=True))
        elif rule is Rule.INERTIA:
            if plot.right is None:
                continue
            marks.append(
                Curve(
                    np.array([[-1, 80], [len(places), 80]]) * [1, top / plot.right.high],
                    palettes.ACCENT,
                    0.8,
                    dashed=True,
                )
            )
            keys.append(Key(text, palettes.ACCENT, None, hollow=True))
        else:
            marks.append(Guide(count - 0.5, vertical=True))
            keys.append(Key(text, MUTED, None, hollow=True))
    return replace(figure, plots=[replace(plot, y=replace(plot.y, high=top), marks=marks)], legends=[Legend("", keys)])


def outlier_plot(result: Result, style: Style) -> Figure:
    values = result.values
    t2, q, beyond = np.nan_to_num(result.outputs["row_distances"].values).T
    limits = np.array([values["t2_limit"], values["q_limit"]])
    excess = limit_multiples(np.column_stack([t2, q]), limits)
    guides = [Guide(limit, side == 0, palettes.ACCENT) for side, limit in enumerate(limits) if not np.isnan(limit)]
    others = result.outputs.get("supplementary_row_distances")
    outside = np.empty((0, 2)) if others is None else np.nan_to_num(others.values[:, :2])
    right, top = (1.12 * (each or 1) for each in np.nanmax(np.vstack([[t2.max(), q.max()], limits, outside]), axis=0))
    across = Plural("T² on {count} axis", "T² on {count} axes", int(values["outlier_axes"]))
    frame = Plot(Axis(across, -0.02 * right, right), Axis(Message("Residual Q"), -0.02 * top, top), guides)
    figure = flagged_rows(result, style, frame, (t2, q), np.where(excess > 0.7, excess, np.nan), beyond > 0)
    return figure if others is None else _with_supplementary_rows(figure, others, limit_multiples(outside, limits))


def _with_supplementary_rows(figure: Figure, table: Table, excess: Floats) -> Figure:
    plot, legend, active = figure.plots[0], figure.legends[0], figure.plots[0].marks[-1]
    assert isinstance(active, Points) and active.naming and isinstance(legend, Legend) and table.rows is not None
    x, y, flags = np.nan_to_num(table.values).T
    naming, flags = replace(active.naming, texts=table.index, priority=excess), flags.astype(np.uint8)
    points = replace(active, ids=table.rows, x=x, y=y, colours=flags, shapes=flags, hollow=True, naming=naming)
    keys = [*legend.keys, Key(Message("Supplementary"), MUTED, hollow=True)]
    return replace(figure, plots=[replace(plot, marks=[*plot.marks, points])], legends=[Legend("", keys)])


def flagged_rows(
    result: Result, style: Style, frame: Plot, places: tuple[Floats, Floats], priority: Floats, flagged: Mask
) -> Figure:
    """The active rows in a frame that holds their limits, with the outliers marked."""
    order = np.random.default_rng(0).permutation(len(flagged))
    rows, flags = result.sample.active_rows[order], flagged[order].astype(np.uint8)
    labelled = priority[order] if style.labels != NOTHING else np.full(len(rows), np.nan)
    naming = Naming(result.analysis.row_names(result.dataset, rows), labelled, 20, 20)
    x, y = (side[order] for side in places)
    palette = (palettes.MAIN, palettes.ACCENT)
    points = Points(Subject.ROW, rows, x, y, palette, flags, flags, size=marker_size(len(rows)), naming=naming)
    keys = [Key(Message("Outlier"), palettes.ACCENT, Shape.TRIANGLE)]
    if frame.marks:
        keys.append(Key(Message("99 % limit"), palettes.ACCENT, None, hollow=True))
    plot = replace(frame, marks=[*frame.marks, points])
    return Figure("outliers", Message("Outliers"), [plot], [Legend("", keys)], flagged=np.sort(rows[flags > 0]))


def dendrogram(result: Result, _style: Style) -> Figure:
    table = result.outputs["cluster_tree"]
    _, gains, clusters, suggested = table.values.T
    heights = np.sort(gains[1:])[::-1]
    count = min(int(result.values.get("clusters", suggested[0])), len(gains))
    cut = (heights[count - 2] + (heights[count - 1] if count <= len(heights) else 0)) / 2
    curves: list[Mark] = []

    def branch(first: int, stop: int, colour: str = MUTED) -> tuple[float, float]:
        """Draws the leaves from `first` to `stop`, and returns the place of their top."""
        if stop - first == 1:
            return first, 0
        split = first + 1 + int(np.argmax(gains[first + 1 : stop]))
        height = gains[split]
        if colour == MUTED and height < cut and not np.isnan(clusters[first]):
            main = np.bincount(clusters[first:stop].astype(int), table.values[first:stop, 0]).argmax()
            colour = palettes.GROUPS[(main - 1) % len(palettes.GROUPS)]
        (left, left_height), (right, right_height) = branch(first, split, colour), branch(split, stop, colour)
        curves.append(
            Curve(np.array([[left, left_height], [left, height], [right, height], [right, right_height]]), colour, 1.3)
        )
        return (left + right) / 2, height

    branch(0, len(gains))
    plot = Plot(
        Axis("", -0.8, len(gains) - 0.2, list(table.index)),
        Axis(Message("Inertia"), 0, 1.06 * heights[0]),
        [*curves, Guide(cut, False, palettes.ACCENT)],
    )
    caption = Message(
        "Ward's tree, before k-means. Cut at {count} clusters; {suggested} suggested.",
        count=count,
        suggested=int(suggested[0]),
    )
    if "clusters" not in result.values:
        caption = Message("Ward's tree. The line is the suggested cut, into {count} clusters.", count=count)
    return Figure("dendrogram", Message("Dendrogram"), [plot], captions=[caption], cut_heights=heights)
