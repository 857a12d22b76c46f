"""Moved labels: between what a style keeps, which goes by id, and what a figure draws, which goes by position."""

import numpy as np

from acpgui.analysis.result import Result
from acpgui.data.column import Column
from acpgui.figures.figure import LabelKey, Pins, Subject
from acpgui.figures.style import Anchor, Moves
from acpgui.stats.arrays import Integers

_CENTRES_PER_COLUMN = 1000  # more than a column that is drawn has levels


def _columns(result: Result) -> list[Column]:
    return [*result.dataset.columns, *result.derived.values()]


def centre_ids(result: Result, column: Column, codes: Integers) -> Integers:
    """The ids, in a figure, of the centres of those levels."""
    return _columns(result).index(column) * _CENTRES_PER_COLUMN + codes


def anchor_of(result: Result, label: LabelKey) -> Anchor:
    subject, position = Subject(label[0]), label[1]
    if subject is Subject.ROW:
        return Anchor(subject, int(result.dataset.row_ids[position]))
    if subject is Subject.CATEGORY:
        return Anchor(subject, result.levels[position].column, result.levels[position].title)
    if subject is Subject.CENTRE:
        rank, code = divmod(position, _CENTRES_PER_COLUMN)
        column = _columns(result)[rank]
        return Anchor(subject, column.id, column.levels[code])
    return Anchor(subject, result.dataset.columns[position].id)


def pins_of(result: Result, moves: Moves) -> Pins:
    """A label whose point this result lacks keeps its place in the style, for when the point comes back."""
    positions = {anchor: _position(result, anchor) for anchor in moves}
    return {(anchor.subject, at): moves[anchor] for anchor, at in positions.items() if at >= 0}


def _position(result: Result, anchor: Anchor) -> int:
    """−1 if it is not in the result."""
    if isinstance(anchor.id, int):
        return int(result.dataset.locate_rows(np.array([anchor.id]))[0])
    if anchor.subject is Subject.VARIABLE:
        return result.dataset.by_id.get(anchor.id, -1)
    if anchor.subject is Subject.CATEGORY:
        levels = [(level.column, level.title) for level in result.levels]
        return levels.index((anchor.id, anchor.level)) if (anchor.id, anchor.level) in levels else -1
    if (column := result.column(anchor.id)) is None:
        return -1
    return next(iter(centre_ids(result, column, np.flatnonzero(column.levels == anchor.level)).tolist()), -1)
