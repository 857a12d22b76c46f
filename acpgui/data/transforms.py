"""Logarithm, square root and rank of a column, in a form that applies to new rows too."""

from collections.abc import Callable

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.text import plain_number
from acpgui.data.column import Column
from acpgui.data.vocabulary import TRANSFORM_TITLES, Transform
from acpgui.stats.arrays import Floats

Transformer = Callable[[Floats], Floats]


def transformer(column: Column, active_values: Floats) -> Transformer:
    """The column's transform. Ranks are those of the active values; other values fall between them."""
    transform = column.recoding.transform
    if transform is Transform.NONE or np.isnan(active_values).all():
        return lambda values: values
    if transform is Transform.RANK:
        distinct, counts = np.unique(active_values[~np.isnan(active_values)], return_counts=True)
        mid_ranks = np.cumsum(counts) - (counts - 1) / 2
        return lambda values: np.interp(values, distinct, mid_ranks)

    def apply(values: Floats) -> Floats:
        outside = values[values <= 0 if transform is Transform.LOG else values < 0]
        if outside.size:
            raise InputError(
                Message(
                    "The transform {transform} cannot be applied to {column}, which holds {value}.",
                    transform=TRANSFORM_TITLES[transform],
                    column=quoted(column.name),
                    value=plain_number(outside[0]),
                )
            )
        return np.log(values) if transform is Transform.LOG else np.sqrt(values)

    return apply
