"""What one column holds, at a glance."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.messages import Message, Plural, names, number
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers

_BINS = 24


@dataclass(frozen=True, eq=False)
class ColumnSummary:
    name: str
    lines: list[Message]
    counts: Integers  # the heights of its histogram


def _brief(value: float, digits: int) -> str:
    return number(float(value), ",.0f" if 10**digits / 2 <= abs(value) < 1e10 else f".{digits}g")


def summarise(column: Column) -> ColumnSummary:
    lines = [
        Message(
            "{count:,} values, {missing:,} missing", count=len(column.values) - column.missing, missing=column.missing
        )
    ]
    if column.kind is not Kind.NUMERIC:
        counts = np.bincount(column.values + 1, minlength=len(column.levels) + 1)[1:]
        commonest = np.argsort(-counts, kind="stable")[:_BINS]
        lines.append(Plural("{count:,} distinct value", "{count:,} distinct values", int(np.count_nonzero(counts))))
        lines.append(names(column.levels[commonest], len(counts), most=2))
        return ColumnSummary(column.name, lines, counts[commonest])
    values = column.numbers[~np.isnan(column.numbers)]
    if not values.size:
        return ColumnSummary(column.name, lines, np.zeros(0, dtype=int))
    low, high = values.min(), values.max()
    with np.errstate(over="ignore", invalid="ignore"):
        lines.append(
            Message("Mean {mean}, s.d. {deviation}", mean=_brief(values.mean(), 4), deviation=_brief(values.std(), 3))
        )
        bins = min(_BINS, max(5, round(2 * len(values) ** (1 / 3))))
        if 0 < high - low < _BINS and not (values[:1000] % 1).any():  # a bar for each whole number
            bins = round(high - low) + 1
        places = np.nan_to_num((values - low) / ((high - low) or 1) * bins).clip(0, bins - 1).astype(np.intp)
    lines.append(Message("From {low} to {high}", low=_brief(low, 5), high=_brief(high, 5)))
    return ColumnSummary(column.name, lines, np.bincount(places, minlength=bins))
