"""Finds where the header ends and the data begins, from the first rows of a grid."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from acpgui.base.text import plain_number, tidy
from acpgui.data.cells.ratings import numbered
from acpgui.data.cells.spelling import DATE, is_gap, spell
from acpgui.data.column import Objects
from acpgui.reading.grid import Grid
from acpgui.reading.header import is_filler
from acpgui.stats.arrays import Floats

_HEAD_CELLS = 6_000
_JUDGED_COLUMNS = 150
_MOST_HEADER_ROWS = 4
_BARE = re.compile(r"-?[0-9]{1,15}(?:\.[0-9]+|,(?![0-9]{3}$)[0-9]+)?")


@dataclass(frozen=True)
class TableLayout:
    header: range  # rows of the grid; empty when there is no header
    first_data_row: int
    guessed: bool = False  # the first row is made of numbers, so it could be either a header or data


def cell_text(cell: object) -> str:
    return "" if cell is None else tidy(cell) if isinstance(cell, str) else plain_number(float(cell))  # type: ignore[arg-type]


class _Head:
    """The first rows, with each cell seen as a number, a word or nothing."""

    def __init__(self, grid: Grid) -> None:
        cells = grid.rows(0, int(np.clip(_HEAD_CELLS // grid.width, 60, 300))).cells()
        used = (column for column in range(grid.width) if any(cell not in (None, "") for cell in cells[:, column]))
        cells = cells[:, [column for column, _ in zip(used, range(_JUDGED_COLUMNS), strict=False)]]
        self.cells = cells
        readings = [_read(cell) for cell in cells.ravel().tolist()]
        self.values: Floats = np.array([value for value, _ in readings], dtype=float).reshape(cells.shape)
        self.texts: Objects = np.array([text for _, text in readings], dtype=object).reshape(cells.shape)
        self._read_worded_ends()
        self.numbers = ~np.isnan(self.values)
        self.filled = self.numbers | (self.texts != "")
        self.words = self.filled & ~self.numbers
        self.words[self.words] = [not _is_no_word(text) for text in self.texts[self.words]]
        self.row_numbers = grid.row_numbers[: len(cells)]
        counts = self.filled.sum(axis=1)
        # The width that most cells live in: titles and notes are narrow, however many there are.
        typical = np.quantile(counts, 0.5, weights=counts**3.0, method="inverted_cdf") if counts.any() else 0
        self.wide = counts >= max(0.6 * typical, min(2, typical))
        self.numeric = self.numbers[self.wide].sum(axis=0) >= np.maximum(self.words[self.wide].sum(axis=0), 1)
        self.number_counts = self.numbers[:, self.numeric].sum(axis=1)
        self.word_counts = self.words[:, self.numeric].sum(axis=1)
        self.is_data = (self.number_counts > 0) & (self.number_counts >= self.word_counts)

    def _read_worded_ends(self) -> None:
        """An answer such as "1 - Soft" comes back among numbers, which a heading such as "1. Age" does not."""
        among_numbers = np.count_nonzero(~np.isnan(self.values), axis=0) >= 2
        for text, uses in Counter(self.texts[np.isnan(self.values)].tolist()).items():
            if (answer := numbered(text)) and (uses > 2 or answer.is_a_degree):
                self.values[(self.texts == text) & (among_numbers | answer.is_a_degree)] = answer.number

    def is_heading(self, row: int) -> bool:
        """Words stand over most of the numeric columns, and are not one word repeated."""
        width = self.numeric.sum()
        distinct = len(set(self.texts[row, self.numeric & self.words[row]]))
        return bool(not self.is_data[row] and self.word_counts[row] >= width / 2 and distinct >= min(2, width))

    def touches_next(self, row: int) -> bool:
        return bool(self.row_numbers[row + 1] == self.row_numbers[row] + 1)


def _read(cell: float | str | None) -> tuple[float, str]:
    """A cell's value, and its text unless it is a bare number."""
    if not isinstance(cell, str):
        return np.nan if cell is None else cell, ""
    if _BARE.fullmatch(cell):
        return float(cell.replace(",", ".")), ""
    spelt = spell(text := tidy(cell))
    return spelt.value(".") if spelt else np.nan, text


def _is_no_word(text: str) -> bool:
    # Error cells and values under a detection limit belong to the data.
    return is_gap(text) or text[0] in "<>≤≥" or (text[0] == "#" and text[-1] in "!?")


def find_layout(grid: Grid) -> TableLayout:
    head = _Head(grid)
    layout = _first_guess(head)
    while 0 < len(layout.header) < _MOST_HEADER_ROWS and _goes_on_with_the_header(head, layout.header):
        layout = TableLayout(range(layout.header.start, layout.header.stop + 1), layout.header.stop + 1)
    top = layout.header.start - 1
    if len(layout.header) == 1 and top >= 0 and head.touches_next(top) and _are_questions_over_items(head, top):
        return TableLayout(range(top, layout.header.stop), layout.first_data_row)
    return layout


def _goes_on_with_the_header(head: _Head, header: range) -> bool:
    """Whether the row under a header is more of it, though it stands over words, and not a first respondent."""
    row = header.stop
    if row + 2 >= len(head.texts) or head.numbers[row].any():
        return False
    if any(text.startswith("{") and is_filler(text) for text in head.texts[row : row + 2].ravel()):
        return True
    columns = [(texts[0], Counter(filter(None, texts[1:]))) for texts in head.texts[row:].T if texts[0]]
    if any(is_filler(text) and text not in below for text, below in columns):
        return True
    # Its words are found nowhere else, in columns whose other words all come back.
    novel = [text not in below for text, below in columns if below.total() >= max(10, 4 * len(below))]
    return (len(novel) >= 3 and all(novel)) or _are_questions_over_items(head, row - 1)


def _are_questions_over_items(head: _Head, row: int) -> bool:
    """The next row names the columns that this one leaves blank, and leaves blank a first one that is always filled."""
    upper, lower = head.words[row], head.words[row + 1]
    first = int(np.argmax(head.filled[row]))
    return bool(
        upper.sum() >= 2
        and (lower & ~head.filled[row])[first:].any()
        and not head.numbers[row : row + 2].any()
        and not head.filled[row + 1, first]
        and head.filled[row + 2 :, first].all()
    )


def _first_guess(head: _Head) -> TableLayout:
    if not head.is_data.any() or (head.is_data.sum() == 1 and head.numeric.mean() < 0.3 and head.is_data[0]):
        return _layout_of_words(head)
    heading, start, stop = _main_stretch(head)
    data = [row for row in range(start, stop) if head.is_data[row]]
    first_wide = next((row for row in data if head.wide[row]), data[0])
    below = [row for row in data if row > first_wide]
    titled = heading is not None and head.filled[heading, head.numeric].all()
    if below and _is_numeric_header(head, first_wide, below, titled):
        return _with_rows_around(head, first_wide, guessed=not head.words[first_wide, head.numeric].any())
    if heading is None:
        # Names that repeat, or leave most columns unnamed, are still a header when they sit on the data.
        above = first_wide - 1
        if above >= 0 and not head.is_data[above] and head.word_counts[above] and head.wide[above]:
            return _with_rows_around(head, above)
        while first_wide > 0 and head.is_data[first_wide - 1] and head.touches_next(first_wide - 1):
            first_wide -= 1
        return TableLayout(range(0), first_wide, guessed=True)
    return _with_rows_around(head, heading)


def _main_stretch(head: _Head) -> tuple[int | None, int, int]:
    """The first stretch between headings that holds a fair share of the numbers, and the heading above it."""
    headings = [row for row in range(len(head.texts)) if head.is_heading(row)]
    stretches = list(pairwise([-1, *headings, len(head.texts)]))
    weights = head.number_counts * head.is_data * np.where(head.wide, 1, 0.1)
    sizes = [weights[top + 1 : stop].sum() for top, stop in stretches]
    # Numbers above the first heading are more often export details than a table of their own.
    top, stop = next(
        (top, stop)
        for (top, stop), size in zip(stretches, sizes, strict=True)
        if size >= max(sizes) / (1.5 if top < 0 else 8) and size > 0
    )
    return (top if top >= 0 else None), top + 1, stop


def _is_numeric_header(head: _Head, row: int, below: list[int], titled: bool) -> bool:
    """Whether a row of numbers holds names, such as years or wavelengths. `titled`: full names stand above it."""
    columns = head.numbers[row] & head.numbers[below].any(axis=0)
    values, under = head.values[row, columns], head.values[below][:, columns]
    if not values.size:
        return False
    low, high = np.nanmin(under, axis=0), np.nanmax(under, axis=0)
    reach = np.maximum(high - low, 0.1 * np.abs(high))
    far = np.mean((values > high + reach) | (values < low - reach)) > 0.7
    whole = (values % 1 == 0).all()
    names = ~head.numeric & (head.filled[below].mean(axis=0) > 0.9)
    blank_corner = names.any() and not head.filled[row, names.argmax()]
    steps = np.diff(head.values[row, head.numbers[row]])
    ordered = steps.size > 0 and ((steps > 0).all() or (steps < 0).all())
    regular = ordered and steps.size >= 2 and np.ptp(steps) <= 0.02 * abs(steps[0])
    years = whole and ((values >= 1800) & (values <= 2100)).all()
    if titled:
        return bool(
            far and not _numbers_the_columns(head, row) and (regular or years) and (blank_corner or not names.any())
        )
    stray_words = (head.words[row] & head.numeric & ~head.words[below].any(axis=0)).sum()
    rounder = whole and np.nanmean(np.where(np.isnan(under), np.nan, under % 1 != 0)) > 0.5
    next_steps = np.diff(head.values[below[0], head.numbers[row]])
    return bool(
        stray_words >= 2
        or (stray_words and (ordered or far))
        or (blank_corner and (ordered or far))
        or (far and (years or (ordered and len(below) >= 5)))
        or (ordered and rounder and (regular or steps.size >= 4))
        or (regular and (years or steps.size >= 3) and not np.array_equal(steps, next_steps))
    )


def _with_rows_around(head: _Head, row: int, guessed: bool = False) -> TableLayout:
    """Adds to a header the group names that touch it from above, and the units that follow it."""
    top, bottom = row, row + 1
    while top > 0 and row - top < _MOST_HEADER_ROWS - 1 and head.touches_next(top - 1) and not head.is_data[top - 1]:
        # A title starts at the left edge; group names stand over the measurements.
        if not head.word_counts[top - 1] or (head.filled[top - 1].sum() == 1 and head.filled[top - 1, 0]):
            break
        top -= 1
    while bottom < len(head.texts) and head.word_counts[bottom] and not head.number_counts[bottom]:
        named = (head.words[bottom] & ~head.numeric).any()
        if bottom - row > 2 or (named and not head.is_heading(bottom) and head.numeric.sum() > 1):
            break
        bottom += 1
    if bottom < len(head.texts) and _numbers_the_columns(head, bottom):
        bottom += 1
    return TableLayout(range(top, bottom), bottom, guessed)


def _numbers_the_columns(head: _Head, row: int) -> bool:
    """A row such as (1) (2) (3), as official tables have under their header."""
    texts = list(map(cell_text, head.cells[row, head.filled[row]]))
    counted = len(texts) >= 3 and [text.strip("()") for text in texts] == [
        str(number + 1) for number in range(len(texts))
    ]
    return counted and (texts[0] == "(1)" or not head.numeric[head.filled[row]].all())


def _layout_of_words(head: _Head) -> TableLayout:
    """With no numbers to go by, the header is the first row about as full as the table."""
    counts = head.filled.sum(axis=1)
    row = int(np.argmax(head.wide & (counts >= np.median(counts[head.wide]) - 1)))
    dated = sum(bool(DATE.fullmatch(text)) for text in head.texts[row])
    return (
        TableLayout(range(0), row, guessed=True)
        if 0 < dated < counts[row] - 1
        else TableLayout(range(row, row + 1), row + 1)
    )
