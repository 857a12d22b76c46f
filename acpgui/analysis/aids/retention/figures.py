"""The scree plot, with the lines of the rules."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.eigenvalues import EIGENVALUES, SCREE_PLOT
from acpgui.analysis.aids.retention.rules import (
    AXES_RULES,
    AXES_THRESHOLDS,
    RULE_TITLES,
    THRESHOLD_COLUMNS,
    Rule,
    kept_by_each,
)
from acpgui.analysis.aids.retention.sentences import recommendation
from acpgui.analysis.places import THIRD_PANEL, Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.scree import scree_plot
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Curve, Figure, Guide, Key, Legend, Mark
from acpgui.figures.style import Style

AXES_RULES_SLOT = Slot(key="axes_rules", menu=Shelf.AXES, report=Shelf.AXES, workbook=True)
_THRESHOLD_COLOURS = {Rule.KAISER: palettes.GROUPS[3], Rule.BROKEN_STICK: palettes.GROUPS[2], Rule.PARALLEL: INK}


def _scree_with_chance(result: Result, style: Style) -> Figure:
    return _with_rules(result, style, [Rule.PARALLEL])


def _all_rules(result: Result, style: Style) -> Figure:
    figure = _with_rules(result, style, list(Rule))
    return replace(figure, key="axes_rules", title=Message("How many axes to keep"), captions=[recommendation(result)])


def _with_rules(result: Result, style: Style, rules: list[Rule]) -> Figure:
    figure, counts = scree_plot(result, style), kept_by_each(result)
    plot, spectrum = figure.plots[0], result.table(EIGENVALUES)
    assert plot.x.names is not None and isinstance(figure.legends[0], Legend)
    places, lines = np.arange(len(plot.x.names)), dict[Rule, np.ndarray]()
    if (limits := result.get(AXES_THRESHOLDS)) is not None:
        in_percent = plot.right is not None
        scale = spectrum.column("percent")[0] / spectrum.column("eigenvalue")[0] if in_percent else 1
        lines = {rule: limits.column(name)[places] * scale for rule, name in THRESHOLD_COLUMNS.items() if rule in rules}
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


SCREE_WITH_CHANCE = replace(SCREE_PLOT, build=_scree_with_chance, replaces=True)
RULES_FIGURE = FigureKind(
    slot=AXES_RULES_SLOT, title=Message("How many axes"), build=_all_rules, table=AXES_RULES, covers=THIRD_PANEL
)
