"""What the commentary says of the number of axes."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.eigenvalues import EIGENVALUES
from acpgui.analysis.aids.retention.rules import RULE_TITLES, Rule, kept_by_each, kept_by_most
from acpgui.analysis.result import Result
from acpgui.base.messages import Joined, Message, Plural
from acpgui.figures.style import Style


def recommendation(result: Result) -> Message:
    counts = kept_by_each(result)
    if np.isnan(counts[Rule.PARALLEL]):
        return Plural(
            "Over its {total:,} computed axes, the scree plot bends after the first.",
            "Over its {total:,} computed axes, the scree plot bends after the first {count}.",
            int(counts[Rule.ELBOW]),
            total=len(result.table(EIGENVALUES).index),
        )
    if not counts[Rule.PARALLEL]:
        return Message("No axis carries more inertia than unrelated variables would give (parallel analysis).")
    if result.has_factors:
        return Plural(
            "Parallel analysis finds {count} factor that is stronger than chance would give.",
            "Parallel analysis finds {count} factors that are stronger than chance would give.",
            int(counts[Rule.PARALLEL]),
        )
    if kept_by_most(result) > counts[Rule.PARALLEL]:
        return Message(
            "Keep {fewest} to {most} axes: parallel analysis, which is strict, keeps {fewest}, "
            "and most rules at least {most}.",
            fewest=int(counts[Rule.PARALLEL]),
            most=kept_by_most(result),
        )
    return Plural(
        "Keep {count} axis: it carries more inertia than unrelated variables would give, and the next does not.",
        "Keep {count} axes: they carry more inertia than unrelated variables would give, and the next does not.",
        int(counts[Rule.PARALLEL]),
    )


def advice_on_axes(result: Result, _style: Style) -> Iterator[Message]:
    yield recommendation(result)
    counts = [(rule, count) for rule, count in zip(Rule, kept_by_each(result), strict=True) if not np.isnan(count)]
    each = (Message("{rule}: {count}", rule=RULE_TITLES[rule], count=int(count)) for rule, count in counts)
    yield Message("What each rule keeps. {rules}.", rules=Joined(", ", each))


def caution_on_axis(result: Result, axis: int) -> Iterator[Message]:
    advised = result.values["recommended_axes"]
    if axis < advised:
        return
    if advised and axis < kept_by_most(result):
        yield Message("Most rules keep it, though it does not beat chance in parallel analysis.")
    else:
        yield Message("It is not among the axes that beat chance, so read it with caution.")
