"""How many axes to keep: the usual rules side by side, and one recommendation."""

from functools import cache, partial

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.eigenvalues import axis_numbers
from acpgui.analysis.aids.retention.chance import Chance, chance_spectrum, is_slow_to_simulate
from acpgui.analysis.aids.retention.figures import RULES_FIGURE, SCREE_WITH_CHANCE
from acpgui.analysis.aids.retention.rules import AXES_RULES, AXES_THRESHOLDS, Rule, rule_counts, thresholds
from acpgui.analysis.aids.retention.sentences import advice_on_axes, caution_on_axis
from acpgui.analysis.places import OVERVIEW, Turn
from acpgui.analysis.result import AnyPassage, AxisPassage, Findings, Passage
from acpgui.base.messages import Message
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats


def linear_retention(basis: Basis, spreads: Floats) -> Aid:
    """`spreads` are the deviations of the variables as they were analysed."""

    @cache
    def chance() -> Floats:
        gappy = basis.table.sample.filled and basis.width <= MOST_VARIABLES
        observed, size = basis.evidence if gappy else (None, basis.table.size)
        eigenvalues, seed = basis.spectrum.eigenvalues, basis.settings["seed"]
        return chance_spectrum(eigenvalues, spreads, observed=observed, size=size, seed=seed)()

    return retention(basis, chance)


def retention(basis: Basis, chance: Chance | None = None) -> Aid:
    """Without a simulation of chance, only two rules apply."""
    withheld = basis.unless_slow(chance is not None and is_slow_to_simulate(basis.width, basis.table.size))
    rules = AXES_RULES.listed(lambda: rule_counts(basis, chance), withheld=withheld)
    tables = [rules]
    if chance is not None:
        index = axis_numbers(len(basis.spectrum.eigenvalues))
        tables.append(AXES_THRESHOLDS.table(index, partial(thresholds, basis, chance), withheld=withheld))
    if withheld is not None:  # neither the first screen nor the commentary waits for a long simulation
        return Aid(tables=tables, figures=[RULES_FIGURE])

    def findings() -> Findings:
        advised = int(rules.column("axes")[Rule.ELBOW if chance is None else Rule.PARALLEL])
        doubt = Message(
            "No axis carries more inertia than unrelated variables would give. The maps may show only chance."
        )
        return Findings({"recommended_axes": advised}, [] if advised else [Notice(doubt, warning=True)])

    figures = [RULES_FIGURE]
    passages: list[AnyPassage] = [Passage(OVERVIEW, advice_on_axes, Turn.CAUTION)]
    if chance is not None:
        figures.append(SCREE_WITH_CHANCE)
        if not basis.axes.nature.factors:  # the nth factor is not the axis of the nth eigenvalue
            passages.append(AxisPassage(caution_on_axis, Turn.CAUTION))
    return Aid(tables=tables, figures=figures, passages=passages, findings=findings)
