"""What the rows' weights stand for in tests and simulations."""

import re

import numpy as np

from acpgui.base.messages import Message, quoted
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.arrays import Floats

_FEWEST_INDIVIDUALS = 2.0  # a variance needs that many
_COUNT_NAMES = re.compile(
    r"(?<![a-z])(?:n|nb|nbre?|num|number|nombres?|counts?|fr[eé]q(?:uenc(?:y|ies|es?))?"
    r"|eff(?:ectifs?)?|cases|occurrences)(?![a-z])",
    re.IGNORECASE,
)


def shares_of(weights: Floats) -> Floats:
    """They sum to 1, even when the weights themselves are too large to be added."""
    scaled = weights / weights.max()
    return scaled / scaled.sum()


def effective_counts(shares: Floats) -> Floats:
    """They sum to Kish's effective size: that of an unweighted sample which would be as precise."""
    return shares * max(float(1 / (shares @ shares)), _FEWEST_INDIVIDUALS)


def individuals_of(weights: Floats, weights_as: str) -> Floats:
    """How many individuals each row is worth as evidence."""
    if weights_as == "sampling":
        return effective_counts(shares_of(weights))
    are_shares = weights.sum() < len(weights)
    return shares_of(weights) * len(weights) if are_shares else weights


def weights_notice(weights: Floats, weights_as: str, method: str, name: str) -> Notice:
    size = float(individuals_of(weights, weights_as).sum())
    if weights_as == "counts":
        message = Message("In tests and limits, the weighted rows count as {size:,.0f} individuals.", size=size)
        other = Remedy(Message("They are sampling weights"), Reanalyse(method, {"weights_as": "sampling"}))
        return Notice(message, other)
    message = Message(
        "The weights are taken as sampling weights: in tests, the {rows:,} rows are worth {size:,.0f} individuals.",
        rows=len(weights),
        size=size,
    )
    other = Remedy(Message("They count individuals"), Reanalyse(method, {"weights_as": "counts"}))
    if np.any(weights % 1):
        return Notice(message)
    if not _COUNT_NAMES.search(name):
        return Notice(message, other)
    doubt = Message(
        "{column} looks like a count of {total:,.0f} individuals, but is taken as sampling weights: "
        "in tests, the rows are worth only {size:,.0f}.",
        column=quoted(name),
        total=float(weights.sum()),
        size=size,
    )
    return Notice(doubt, other, warning=True)
