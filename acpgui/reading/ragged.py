"""Lines of text whose fields do not line up with the header."""

import re
from collections.abc import Sequence

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, listing
from acpgui.data.cells.sorting import Cells
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Integers

_NAME_WORDS = re.compile(r"(?:row_?)?names?|noms?|ids?|labels?|libellés?|samples?|échantillons?|individus?", re.I)


def header_is_one_short(header: Sequence[str], columns: Sequence[Cells]) -> bool:
    """Whether the first column holds row names that have no heading, as R writes them."""
    width = sum(map(bool, header))
    if not 0 < width < len(columns) or not all(header[:width]) or _NAME_WORDS.fullmatch(header[0]):
        return False
    first, beyond = columns[0], [cells.filled().mean() for cells in columns[width : width + 2]]
    if beyond[0] < 0.5 or max(beyond[1:], default=0) > 0.1 or (first.numbers % 1 > 0).any():
        return False
    names = [first.text(row) for row in range(min(len(first.numbers), 1000))]
    return len(set(names)) >= 0.9 * len(names)


def misaligned_rows(
    counts: Integers, header_count: int | None, columns: Sequence[Cells], row_numbers: Integers, separator: str | None
) -> tuple[tuple[int, ...], list[Notice]]:
    """The rows with more fields than the table, whose values may have slipped into the next column."""
    if not counts.any():
        return (), []
    usual = int(np.bincount(counts[counts > 0]).argmax())
    expected = header_count or usual
    if separator != "," and np.mean(counts[counts > 0] == usual) > 0.9:
        expected = max(expected, usual)  # columns with no name
    long = np.flatnonzero(sum(cells.filled() for cells in columns[expected:]))
    if len(long) > max(2, 0.3 * len(counts)):
        raise InputError(
            Message(
                "Many lines have more fields than the {expected} expected; the first is line {row}. "
                "The separator may also stand, without quotes, inside numbers or names.",
                expected=expected,
                row=row_numbers[long[0]],
            )
        )
    notices = []
    if long.size:
        message = Plural(
            "Line {rows} has more than {expected} fields, so its values may be out of line. It is excluded.",
            "Lines {rows} have more than {expected} fields, so their values may be out of line. They are excluded.",
            len(long),
            rows=listing(row_numbers[long], len(long)),
            expected=expected,
        )
        notices.append(Notice(message, warning=True))
    used = max((position + 1 for position, cells in enumerate(columns[:expected]) if not cells.is_blank()), default=0)
    if (short := np.flatnonzero((counts > 0) & (counts < min(used, usual)))).size:
        message = Plural(
            "Line {rows} has too few fields, or was cut short. Its last cells count as missing.",
            "Lines {rows} have too few fields, or were cut short. Their last cells count as missing.",
            len(short),
            rows=listing(row_numbers[short], len(short)),
        )
        notices.append(Notice(message, warning=True))
    return tuple(long.tolist()), notices
