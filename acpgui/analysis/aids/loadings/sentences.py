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
    percent, common = scales.percents.sum(), scales.basis.axes.nature.common
    if common:
        yield Message("Together, the factors account for {percent:.1f} % of the variance.", percent=percent)
    else:
        yield Message("Together, the axes account for {percent:.1f} % of the variance.", percent=percent)
    if (crossed := np.flatnonzero(scales.crossed)).size:
        columns = _titles(scales, crossed)
        if common:
            yield Message("Loading on several factors: {columns}.", columns=columns)
        else:
            yield Message("Loading on several axes: {columns}.", columns=columns)
    if (loose := np.flatnonzero(scales.homes == scales.basis.kept)).size:
        columns = _titles(scales, loose)
        if common:
            yield Message("Loading on no factor: {columns}.", columns=columns)
        else:
            yield Message("Loading on no axis: {columns}.", columns=columns)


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
    if scales.basis.is_all_chance:
        yield Message("It does not beat chance, so read it with caution.")
    elif result.get(RELIABILITY):
        yield from _as_a_scale(scales, axis)


def _as_a_scale(scales: Scales, axis: int) -> Iterator[Message]:
    found = scales.reliabilities[axis]
    if found.items < _FEWEST_ITEMS:
        yield Plural(
            "It is the main loading of {count} variable, which is too few to trust it as a scale.",
            "It is the main loading of {count} variables, which is too few to trust it as a scale.",
            found.items,
        )
        return
    items, unlike = _titles(scales, scales.order[scales.homes[scales.order] == axis]), scales.have_unlike_scales(axis)
    alpha = found.standardised if unlike or np.isnan(found.alpha) else found.alpha
    if found.reversed:
        yield Message(
            "As a scale, {items} have a Cronbach's α of {alpha:.2f}, with {others} reversed.",
            items=items,
            alpha=alpha,
            others=_titles(scales, scales.items(axis)[scales.keys(axis) < 0]),
        )
    else:
        yield Message("As a scale, {items} have a Cronbach's α of {alpha:.2f}.", items=items, alpha=alpha)
    if unlike:
        yield Message("That is the standardised α: their spreads differ, so standardise them before adding them up.")
