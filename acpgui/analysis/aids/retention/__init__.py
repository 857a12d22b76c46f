"""How many axes to keep: the usual rules side by side, and one recommendation."""

from dataclasses import replace
from functools import partial

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.eigenvalues import SCREE_PLOT, axis_numbers
from acpgui.analysis.aids.retention.figures import rules_figure, scree_with_chance
from acpgui.analysis.aids.retention.rules import AXES_RULES, AXES_THRESHOLDS, OwnRules, Rules
from acpgui.analysis.aids.retention.sentences import UNSEEN_SHAPE, advice_on_axes, caution_on_axis
from acpgui.analysis.places import OVERVIEW, Turn
from acpgui.analysis.result import AnyPassage, AxisPassage, Findings, Passage
from acpgui.base.messages import Message
from acpgui.data.notices import Notice


def retention(basis: Basis, own_rules: OwnRules = dict) -> Aid:
    """For axes that come with their `chance`."""
    rules, index = Rules(basis, own_rules), axis_numbers(len(basis.spectrum.eigenvalues))
    passages: list[AnyPassage] = [Passage(OVERVIEW, partial(advice_on_axes, rules), Turn.CAUTION)]
    if not basis.axes.nature.factors:  # the nth factor is not the axis of the nth eigenvalue
        passages.append(AxisPassage(partial(caution_on_axis, rules), Turn.CAUTION))
    return Aid(
        tables=[AXES_RULES.listed(rules.lines), AXES_THRESHOLDS.table(index, lambda: rules.thresholds)],
        figures=[rules_figure(rules), replace(SCREE_PLOT, build=partial(scree_with_chance, rules), replaces=True)],
        passages=passages,
        findings=lambda: advised_findings(basis.advised, unseen_shape=rules.chance.unseen_shape),
    )


def advised_findings(advised: int, unseen_shape: bool = False) -> Findings:
    doubt = Message("No axis carries more inertia than unrelated variables would give. The maps may show only chance.")
    notices = [] if advised else [Notice(UNSEEN_SHAPE if unseen_shape else doubt, warning=True)]
    return Findings({"recommended_axes": advised}, notices)
