"""Tick boxes: columns that hold one mark or nothing. A blank there is an answer, not a gap."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from acpgui.base.text import folded
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind

UNTICKED = "(no)"
_TICK = re.compile(r"x|y|yes|oui|true|vrai|on|checked|selected|coche|[✓✔☑√]")
_BLOCK = 3  # so many side by side are the boxes of one question


def read_ticks(columns: Sequence[Column]) -> dict[int, Column]:
    """Those of the columns that are tick boxes, by position, each with its two levels."""
    boxes = {}
    for is_single, run in groupby(range(len(columns)), key=lambda at: _holds_one_mark(columns[at])):
        positions = list(run) if is_single else []
        for at in positions:
            if len(positions) >= _BLOCK or _says_ticked(columns[at]):
                boxes[at] = with_unticked(columns[at])
    numbers = [at for at in boxes if columns[at].kind is Kind.NUMERIC]
    others = (column for at, column in enumerate(columns) if at not in boxes and column.kind is Kind.NUMERIC)
    # In a table of counts whose zeros are left blank, a rare species is no box.
    if numbers and np.mean([column.missing > len(column.values) / 3 for column in others] or [False]) > 0.5:
        return {at: column for at, column in boxes.items() if at not in numbers}
    return boxes


def with_unticked(column: Column) -> Column:
    if column.kind is Kind.NUMERIC:
        labels = {0.0: UNTICKED, 1.0: "1"}
        return replace(column, values=(~np.isnan(column.values)).astype(float), value_labels=labels)
    values = np.where(column.values < 0, len(column.levels), column.values).astype(np.int32)
    return replace(column, kind=Kind.CATEGORICAL, values=values, levels=np.append(column.levels, UNTICKED))


def _holds_one_mark(column: Column) -> bool:
    if column.kind is not Kind.NUMERIC:
        return len(column.levels) == 1 and column.missing > 0
    first, second = column.values.item(0), column.values.item(-1)
    if first % 1 > 0 or abs(first - second) > 0 or column.unread or not 0 < column.missing < len(column.values):
        return False
    return bool(0 < np.nanmin(column.values) == np.nanmax(column.values) <= 50 and np.nanmin(column.values) % 1 == 0)


def _says_ticked(column: Column) -> bool:
    if column.kind is Kind.NUMERIC:
        return False
    mark = folded(column.levels[0])
    return bool(_TICK.fullmatch(mark)) or (len(mark) > 2 and mark in folded(f"{column.name} {column.label}"))


def is_tick_box(column: Column) -> bool:
    return UNTICKED in column.value_labels.values() or (len(column.levels) == 2 and UNTICKED in column.levels)


def as_tick_box(column: Column, known: Column) -> Column:
    """A few new rows may not be enough to show what their column is."""
    is_unread = not is_tick_box(column) and column.kind is Kind.NUMERIC is known.kind
    has_one_mark = (
        column.holds_codes and np.nanmin(column.values, initial=1) > 0 if is_unread else len(column.levels) == 1
    )
    return with_unticked(column) if has_one_mark else column
