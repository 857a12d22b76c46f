"""The scree plot, with the lines of the rules."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.aids.retention.rules import AXES_RULES, THRESHOLD_COLUMNS, Rule, Rules
from acpgui.analysis.aids.retention.sentences import recommendation
from acpgui.analysis.places import THIRD_PANEL, Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.scree import scree_plot
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Curve, Figure, Guide, Key, Legend, Mark
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.retention import leading_run

AXES_RULES_SLOT = Slot(key="axes_rules", menu=Shelf.AXES, report=Shelf.AXES, workbook=True)
_THRESHOLD_COLOURS = {Rule.KAISER: palettes.GROUPS[3], Rule.BROKEN_STICK: palettes.GROUPS[2], Rule.PARALLEL: INK}


def scree_with_chance(rules: Rules, result: Result, style: Style) -> Figure:
    figure, count = scree_plot(result, style), rules.chance.count
    points = _threshold_line(rules, figure, Rule.ADVISED)[: max(count + 2, 3)]  # it need only show the crossing
    figure = _with_lines(
        figure, [Curve(points, INK, 1.1, dashed=True)], [Key(Message("Chance"), INK, None, hollow=True)]
    )
    if count > leading_run(rules.basis.spectrum.eigenvalues, rules.chance.limits) and result.has_factors:
        caption = Message("Correlated factors can fall under the line: {count} are advised.", count=count)
        return replace(figure, captions=[*figure.captions, caption])
    return figure


def _all_rules(rules: Rules, result: Result, style: Style) -> Figure:
    figure = scree_plot(result, style)
    counts = {rule: int(count) for rule, count in rules.counts.items() if not np.isnan(count)}
    lines = {
        rule: Curve(_threshold_line(rules, figure, rule), colour, 1.1, dashed=True)
        for rule, colour in _THRESHOLD_COLOURS.items()
        if rule in counts
    }
    figure = _with_lines(figure, list(lines.values()), [])
    plot, marks, keys = figure.plots[0], list[Mark](), []
    for rule, count in counts.items():
        text = Message("{rule}: {count}", rule=rule.value, count=count)
        if rule in lines:
            keys.append(Key(text, lines[rule].colour, None, hollow=True))
        elif rule is Rule.ELBOW:
            marks.append(Guide(count - 0.5, vertical=True))
            keys.append(Key(text, MUTED, None, hollow=True))
        elif plot.right is not None and plot.x.names is not None:
            height = 80 * plot.y.high / plot.right.high
            marks.append(
                Curve(np.array([[-1, height], [len(plot.x.names), height]]), palettes.ACCENT, 0.8, dashed=True)
            )
            keys.append(Key(text, palettes.ACCENT, None, hollow=True))
    figure = _with_marks(figure, [*plot.marks, *marks], keys)
    return replace(figure, key="axes_rules", title=Message("How many axes to keep"), captions=[recommendation(rules)])


def _threshold_line(rules: Rules, figure: Figure, rule: Rule) -> Floats:
    plot = figure.plots[0]
    assert plot.x.names is not None
    scale = 1 if plot.right is None else 100 / rules.basis.spectrum.inertia  # the bars are then in percent
    heights = rules.thresholds[THRESHOLD_COLUMNS[rule]][: len(plot.x.names)] * scale
    return np.column_stack([np.arange(len(heights)), heights])[~np.isnan(heights)]


def _with_lines(figure: Figure, lines: Sequence[Curve], keys: Sequence[Key]) -> Figure:
    """The frame grows to hold them. The cumulative curve has the right axis, so it is stretched along."""
    plot = figure.plots[0]
    top = max([plot.y.high, *(1.05 * line.points[:, 1].max(initial=0) for line in lines)])
    marks = [
        replace(mark, points=mark.points * [1, top / plot.y.high]) if isinstance(mark, Curve) else mark
        for mark in plot.marks
    ]
    figure = replace(figure, plots=[replace(plot, y=replace(plot.y, high=top))])
    return _with_marks(figure, [*marks, *(line for line in lines if len(line.points))], keys)


def _with_marks(figure: Figure, marks: Sequence[Mark], more_keys: Sequence[Key]) -> Figure:
    legend = figure.legends[0]
    assert isinstance(legend, Legend)
    plot = replace(figure.plots[0], marks=marks)
    return replace(figure, plots=[plot], legends=[Legend("", [*legend.keys, *more_keys])])


def rules_figure(rules: Rules) -> FigureKind:
    return FigureKind(
        slot=AXES_RULES_SLOT,
        title=Message("How many axes"),
        build=partial(_all_rules, rules),
        table=AXES_RULES,
        covers=THIRD_PANEL,
    )
