"""The rules for the number of axes, and their tables."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.retention.ties import outside_ties
from acpgui.analysis.axes import Chance
from acpgui.analysis.table import AXIS_NUMBERS, WHOLE, Index, Lines, TableColumn, TableKind
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats
from acpgui.stats.permutations import padded
from acpgui.stats.retention import broken_stick, elbow, leading_run


class Rule(Enum):
    KAISER = Message("Kaiser")
    BROKEN_STICK = Message("Broken stick")
    INERTIA = Message("80 % of inertia")
    ELBOW = Message("Elbow")
    PARALLEL = Message("Parallel analysis")
    ADVISED = Message("Advised")


# The rules that set a limit for each eigenvalue, with their columns in the table of thresholds.
THRESHOLD_COLUMNS = {
    Rule.KAISER: "kaiser",
    Rule.BROKEN_STICK: "broken_stick",
    Rule.PARALLEL: "parallel",
    Rule.ADVISED: "advised",
}

AXES_RULES = TableKind(
    key="axes_rules",
    title=Message("How many axes: rules"),
    explanation=Message("The number of axes that each rule keeps, and the number that is advised."),
    index=Index(Message("Rule")),
    columns=(TableColumn("axes", Message("axes"), WHOLE),),
)
AXES_THRESHOLDS = TableKind(
    key="axes_thresholds",
    title=Message("How many axes: thresholds"),
    explanation=Message(
        "What an eigenvalue must exceed: the mean, a stick broken at random, 95 % of unrelated tables, "
        "or the limit behind the advice."
    ),
    index=AXIS_NUMBERS,
    columns=(
        TableColumn("eigenvalue", Message("eigenvalue")),
        *(TableColumn(name, rule.value) for rule, name in THRESHOLD_COLUMNS.items()),
    ),
)

OwnRules = Callable[[], Mapping[Message, float]]


@dataclass(frozen=True, eq=False)
class Rules:
    basis: Basis
    own: OwnRules  # those that a method adds, by title

    @property
    def chance(self) -> Chance:
        assert self.basis.axes.chance is not None
        return self.basis.axes.chance()

    @lazy
    def thresholds(self) -> dict[str, Floats]:
        eigenvalues, inertia = self.basis.spectrum.eigenvalues, self.basis.spectrum.inertia
        count, variables = len(eigenvalues), self.chance.variables
        kaiser = stick = np.full(count, np.nan)
        if variables is not None:
            pieces = max(int(min(variables, self.basis.table.size - 1)), count)
            kaiser, stick = np.full(count, inertia / variables), padded(inertia * broken_stick(pieces), count)
        return {
            "eigenvalue": eigenvalues,
            "kaiser": kaiser,
            "broken_stick": stick,
            "parallel": self.chance.simulated,
            "advised": np.where(np.isfinite(self.chance.limits), self.chance.limits, np.nan),
        }

    @lazy
    def counts(self) -> dict[Rule, float]:
        """What each of the usual rules keeps; NaN when it does not apply."""
        eigenvalues = self.basis.spectrum.eigenvalues
        reached = np.flatnonzero(eigenvalues.cumsum() >= 0.8 * self.basis.spectrum.inertia * (1 - 1e-12))

        def above(rule: Rule) -> float:
            limits = self.thresholds[THRESHOLD_COLUMNS[rule]]
            return np.nan if np.isnan(limits).all() else leading_run(eigenvalues, limits)

        return {
            Rule.KAISER: above(Rule.KAISER),
            Rule.BROKEN_STICK: above(Rule.BROKEN_STICK),
            Rule.INERTIA: reached[0] + 1 if reached.size else np.nan,
            Rule.ELBOW: elbow(eigenvalues),
            Rule.PARALLEL: above(Rule.PARALLEL),
        }

    @property
    def kept_by_most(self) -> int:
        """No more than the result offers unasked."""
        most = int(np.nanmedian(list(self.counts.values())))
        return most if self.basis.settings["axes"] else min(most, self.basis.kept)

    @property
    def goes_beyond_parallel(self) -> bool:
        """Whether some axes are advised because they stand out from what the earlier ones leave."""
        is_linear = self.chance.variables is not None and not self.basis.axes.nature.common
        return is_linear and self.chance.count > self.counts[Rule.PARALLEL]

    @lazy
    def vouched(self) -> dict[int, str]:
        """The axes that are too small to beat chance, but that a supplementary variable shows to be real."""
        if self.basis.axes.nature.factors or not self.chance.count:
            return {}
        return {axis: name for axis, name in outside_ties(self.basis).items() if axis >= self.chance.count}

    @property
    def rivals(self) -> dict[Message, float]:
        """Every rule but the advice, by title."""
        usual = {rule.value: count for rule, count in self.counts.items()}
        if self.goes_beyond_parallel:
            usual[Message("Parallel analysis of what is left")] = self.chance.count
        return {**usual, **self.own()}

    def lines(self) -> Lines:
        rivals = self.rivals
        return [*rivals, Rule.ADVISED.value], {"axes": [*rivals.values(), self.basis.advised]}
