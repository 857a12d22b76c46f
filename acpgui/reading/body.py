"""Which of the rows under the header are individuals, rather than notes, repeated headers or another table."""

import re
from collections.abc import Sequence

import numpy as np

from acpgui.base.messages import Message, Plural, listing
from acpgui.data.cells.sorting import Cells
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Integers, Mask

_NOTE = re.compile(r"[*#(`†]|.*(?::|\.$)|(?:source|notes?|nb|n\.b|remarque|export|généré|generated)\b", re.IGNORECASE)
_MOST_NOTE_ROWS = 500


class Census:
    """What each row holds, counted across the columns."""

    def __init__(self, columns: Sequence[Cells], row_numbers: Integers) -> None:
        self.columns, self.row_numbers = columns, row_numbers
        count = len(row_numbers)
        self.numeric: list[Cells] = []
        self.textual: list[Cells] = []
        self.filled, self.numbers, self.stray_words = np.zeros((3, count), dtype=np.int32)
        complete = 0  # columns with a number on every row need no counting
        for cells in columns:
            if cells.complete:
                complete += 1
                self.numeric.append(cells)
                continue
            has_number, words = ~np.isnan(cells.numbers), cells.words()
            numbers = np.count_nonzero(has_number)
            self.filled += cells.filled()
            if numbers > np.count_nonzero(words):
                self.numeric.append(cells)
                self.numbers += has_number
                self.stray_words += words
            elif np.count_nonzero(words) > count / 2:
                self.textual.append(cells)
        self.filled += complete
        self.numbers += complete

    def after_gap(self, row: int) -> bool:
        return row > 0 and bool(self.row_numbers[row] > self.row_numbers[row - 1] + 1 or not self.filled[row - 1])

    def texts(self, row: int) -> list[str]:
        return [cells.text(row) for cells in self.columns]


def individual_rows(census: Census, header: Sequence[Sequence[str]], whole: bool) -> tuple[Mask, list[Notice]]:
    """With `whole`, the user chose the range, so its last rows are not taken for notes."""
    keep, notices = census.filled > 0, list[Notice]()
    if not keep.any():
        return keep, notices
    end, repeats = len(keep), []
    headings = (census.stray_words > census.numbers) & (census.stray_words >= max(len(census.numeric) / 2, 2))
    for row in map(int, np.flatnonzero(headings)):
        if census.texts(row) in header:
            repeats.append(row)
        elif not whole and row >= 2 and _starts_a_table(census, row):
            end = row
            message = Message("Another table starts on row {row}, and was not read.", row=census.row_numbers[row])
            notices.append(Notice(message, warning=True))
            break
    keep[repeats], keep[end:] = False, False
    if repeats:
        rows = listing(census.row_numbers[repeats], len(repeats))
        notices.append(Notice(Message("The header is repeated, and was skipped, on rows {rows}.", rows=rows)))
    if whole:
        return keep, notices
    notes = [row for row in range(_start_of_notes(census, end), end) if keep[row]]
    lone = np.flatnonzero(keep & (census.filled == 1) & (census.numbers == 0)) if len(census.numeric) > 1 else ()
    notes = sorted({*notes, *(row for row in map(int, lone[:_MOST_NOTE_ROWS]) if _is_note(census, row))})
    if notes:
        keep[notes] = False
        message = Plural(
            "Row {rows} holds a note, not data, and was skipped.",
            "Rows {rows} hold notes, not data, and were skipped.",
            len(notes),
            rows=listing(census.row_numbers[notes], len(notes)),
        )
        notices.append(Notice(message))
    return keep, notices


def _starts_a_table(census: Census, row: int) -> bool:
    """A heading that a blank row, and perhaps a title, sets apart from the data above."""
    while row > 0 and not census.after_gap(row) and not census.numbers[row - 1]:
        row -= 1
    return census.after_gap(row)


def _start_of_notes(census: Census, end: int) -> int:
    """The first of the closing rows that hold no data, or that a blank row sets apart and are mostly empty."""
    typical = np.median(census.filled[: min(end, 10_000)])
    start = end
    for row in range(end - 1, max(end - _MOST_NOTE_ROWS, 0), -1):
        sparse = census.filled[row] < typical and census.filled[row] <= max(typical / 2, 2)
        if census.numeric and not census.numbers[row] and (sparse or census.stray_words[row]):
            is_note = census.after_gap(row) or _is_note(census, row)
        elif sparse and census.numbers[row] <= 1:
            first = next((text for text in census.texts(row) if text), "")
            is_note = bool(_NOTE.match(first)) or (
                census.after_gap(row) and bool(typical >= 5 or not census.numbers[row])
            )
        else:
            break
        if is_note:
            start = row
    return start


def _is_note(census: Census, row: int) -> bool:
    """Whether a row with no number is something else than an individual whose values are all missing."""
    if census.stray_words[row] or not census.textual or not all(cells.text(row) for cells in census.textual[:2]):
        return True
    text = census.textual[0].text(row)
    others = [census.textual[0].text(other) for other in np.flatnonzero(census.numbers[:200]).tolist()]
    longest = max(map(len, others), default=0)
    return len(text) > 1.5 * longest + 2 or (bool(_NOTE.match(text)) and not any(map(_NOTE.match, others)))
