"""What the commentary says of the number of axes."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.retention.rules import Rule, Rules
from acpgui.analysis.result import Result
from acpgui.base.messages import Joined, Message, Plural, quoted
from acpgui.figures.style import Style
from acpgui.stats.retention import leading_run

UNSEEN_SHAPE = Message(
    "The rows lie on a curved shape, but no single axis stands out from chance. Try the later axes, or another gamma."
)


def recommendation(rules: Rules) -> Message:
    basis, advised = rules.basis, rules.basis.advised
    if basis.artefacts.first_axis_is_few_rows:
        return Message("No number of axes can be advised while so few rows make the first.")
    if rules.chance.unseen_shape:
        return UNSEEN_SHAPE
    if not advised:
        return Message("No axis carries more inertia than unrelated variables would give.")
    if advised < rules.chance.count:
        return Message("Keep 1 axis: the next ones beat chance, but only bend the same gradient.")
    beyond_parallel = advised > rules.counts[Rule.PARALLEL]
    if basis.axes.nature.common and beyond_parallel:
        return Message(
            "Keep {count} factors. Parallel analysis finds {fewer}, which leave more correlation unexplained than "
            "chance would.",
            count=advised,
            fewer=int(rules.counts[Rule.PARALLEL]),
        )
    if basis.axes.nature.common:
        return Plural(
            "Keep {count} factor: it is stronger than chance would give.",
            "Keep {count} factors: they are stronger than chance would give.",
            advised,
        )
    if advised > leading_run(basis.spectrum.eigenvalues, rules.chance.limits) < len(basis.spectrum.eigenvalues):
        return Message(
            "Keep {count} axes: the first ones are ordinary, but the last is far beyond chance.", count=advised
        )
    if rules.goes_beyond_parallel:
        return Message(
            "Keep {count} axes: each stands out from the inertia that the earlier ones leave, and the next does not.",
            count=advised,
        )
    if rules.chance.variables is not None and rules.kept_by_most > advised:
        return Message(
            "Keep {fewest} to {most} axes: the test against chance, which is strict, keeps {fewest}, "
            "and most rules at least {most}.",
            fewest=advised,
            most=rules.kept_by_most,
        )
    return Plural(
        "Keep {count} axis: it carries more inertia than unrelated variables would give, and the next does not.",
        "Keep {count} axes: they carry more inertia than unrelated variables would give, and the next does not.",
        advised,
    )


def advice_on_axes(rules: Rules, _result: Result, _style: Style) -> Iterator[Message]:
    yield recommendation(rules)
    if not rules.basis.artefacts.first_axis_is_few_rows:
        if rules.vouched:
            axes = (
                Message("{axis} ({column})", axis=rules.basis.axis_names[axis], column=quoted(name))
                for axis, name in rules.vouched.items()
            )
            yield Message(
                "Read also the smaller axes that a supplementary variable is tied to: {axes}.", axes=Joined(", ", axes)
            )
        counts = ((title, count) for title, count in rules.rivals.items() if not np.isnan(count))
        each = (Message("{rule}: {count}", rule=title, count=int(count)) for title, count in counts)
        yield Message("What each rule keeps. {rules}.", rules=Joined(", ", each))


def caution_on_axis(rules: Rules, _result: Result, axis: int) -> Iterator[Message]:
    if axis < rules.chance.count or rules.basis.artefacts.first_axis_is_few_rows:
        return
    if axis in rules.vouched:
        yield Message(
            "It holds little inertia, but its tie to {column} is beyond chance.", column=quoted(rules.vouched[axis])
        )
    elif rules.chance.count and axis < rules.kept_by_most:
        yield Message("Most rules keep it, though it does not beat chance.")
    else:
        yield Message("It is not among the axes that beat chance, so read it with caution.")
