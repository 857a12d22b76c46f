"""What the commentary says of the factors."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.loadings.scales import Scales
from acpgui.analysis.aids.loadings.tables import RELIABILITY
from acpgui.analysis.points import LOADINGS
from acpgui.analysis.result import Result
from acpgui.analysis.views.phrases import top_values
from acpgui.base.messages import Message, Plural, names
from acpgui.data.vocabulary import SALIENT
from acpgui.stats.arrays import Integers

_MOST_LOADINGS = 12  # named in one sentence
_FEWEST_ITEMS = 3  # for a scale to be trusted


def _titles(scales: Scales, ranks: Integers) -> Message:
    return names(scales.basis.table.titles[at] for at in ranks.tolist())


def remarks_on_factors(scales: Scales) -> Iterator[Message]:
    yield Message("Together, the factors account for {percent:.1f} % of the variance.", percent=scales.percents.sum())
    if (crossed := np.flatnonzero(scales.crossed)).size:
        yield Message("Loading on several factors: {columns}.", columns=_titles(scales, crossed))
    if (loose := np.flatnonzero(scales.homes == scales.basis.kept)).size:
        yield Message("Loading on no factor: {columns}.", columns=_titles(scales, loose))


def describe_factor(scales: Scales, result: Result, axis: int) -> Iterator[Message]:
    table = result.table(LOADINGS)
    loadings = table.values[:, axis]
    if (side := loadings >= SALIENT).any():
        yield Message(
            "Positive loadings: {variables}.", variables=top_values(table, loadings, side, most=_MOST_LOADINGS)
        )
    if (side := loadings <= -SALIENT).any():
        yield Message(
            "Negative loadings: {variables}.", variables=top_values(table, loadings, side, most=_MOST_LOADINGS)
        )
    if result.get(RELIABILITY):
        yield _as_a_scale(scales, axis)


def _as_a_scale(scales: Scales, axis: int) -> Message:
    found = scales.reliabilities[axis]
    if found.items < _FEWEST_ITEMS:
        return Plural(
            "It rests on {count} variable, which is too few to trust it.",
            "It rests on {count} variables, which is too few to trust it.",
            found.items,
        )
    items = _titles(scales, scales.order[scales.homes[scales.order] == axis])
    alpha = found.standardised if np.isnan(found.alpha) else found.alpha
    if not found.reversed:
        return Message("As a scale, {items} have a Cronbach's α of {alpha:.2f}.", items=items, alpha=alpha)
    others = _titles(scales, scales.items(axis)[scales.keys(axis) < 0])
    return Message(
        "As a scale, {items} have a Cronbach's α of {alpha:.2f}, with {others} reversed.",
        items=items,
        alpha=alpha,
        others=others,
    )
