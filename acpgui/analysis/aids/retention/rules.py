"""The rules for the number of axes, and their tables."""

from enum import IntEnum

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.retention.chance import Chance, padded
from acpgui.analysis.result import Result
from acpgui.analysis.table import AXIS_NUMBERS, WHOLE, Index, Lines, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats
from acpgui.stats.retention import broken_stick, elbow, leading_run


class Rule(IntEnum):
    """A rule for the number of axes, and its line in the table of rules."""

    KAISER = 0
    BROKEN_STICK = 1
    INERTIA = 2
    ELBOW = 3
    PARALLEL = 4


RULE_TITLES = {
    Rule.KAISER: Message("Kaiser"),
    Rule.BROKEN_STICK: Message("Broken stick"),
    Rule.INERTIA: Message("80 % of inertia"),
    Rule.ELBOW: Message("Elbow"),
    Rule.PARALLEL: Message("Parallel analysis"),
}
# The rules that set a limit for each eigenvalue, with their columns in the table of thresholds.
THRESHOLD_COLUMNS = {Rule.KAISER: "kaiser", Rule.BROKEN_STICK: "broken_stick", Rule.PARALLEL: "parallel"}

AXES_RULES = TableKind(
    key="axes_rules",
    title=Message("How many axes: rules"),
    explanation=Message("The number of axes that each rule keeps. Parallel analysis is the most reliable."),
    index=Index(Message("Rule")),
    columns=(TableColumn("axes", Message("axes"), WHOLE),),
)
AXES_THRESHOLDS = TableKind(
    key="axes_thresholds",
    title=Message("How many axes: thresholds"),
    explanation=Message(
        "What an eigenvalue must exceed: the mean, a stick broken at random, or 95 % of unrelated tables."
    ),
    index=AXIS_NUMBERS,
    columns=(
        TableColumn("eigenvalue", Message("eigenvalue")),
        *(TableColumn(name, RULE_TITLES[rule]) for rule, name in THRESHOLD_COLUMNS.items()),
    ),
)


def thresholds(basis: Basis, chance: Chance) -> dict[str, Floats]:
    eigenvalues, inertia = basis.spectrum.eigenvalues, basis.spectrum.inertia
    rank = int(min(basis.width, basis.table.size - 1))
    return {
        "eigenvalue": eigenvalues,
        "kaiser": np.full(len(eigenvalues), inertia / max(rank, 1)),
        "broken_stick": padded(inertia * broken_stick(max(rank, len(eigenvalues))), len(eigenvalues)),
        "parallel": chance(),
    }


def rule_counts(basis: Basis, chance: Chance | None) -> Lines:
    eigenvalues = basis.spectrum.eigenvalues
    reached = np.flatnonzero(eigenvalues.cumsum() >= 0.8 * basis.spectrum.inertia * (1 - 1e-12))
    found = {Rule.INERTIA: reached[0] + 1 if reached.size else np.nan, Rule.ELBOW: elbow(eigenvalues)}
    if chance is not None:
        limits = thresholds(basis, chance)
        found |= {rule: leading_run(eigenvalues, limits[name]) for rule, name in THRESHOLD_COLUMNS.items()}
    return [RULE_TITLES[rule] for rule in Rule], {"axes": [found.get(rule, np.nan) for rule in Rule]}


def kept_by_each(result: Result) -> Floats:
    """By Rule, the number of axes that it keeps; NaN when it does not apply."""
    return result.table(AXES_RULES).column("axes")


def kept_by_most(result: Result) -> int:
    return int(np.nanmedian(kept_by_each(result)))
