"""One distinct name for each column, from the rows of a header."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from acpgui.base.messages import Message, names
from acpgui.data.cells.spelling import UNIT
from acpgui.data.notices import Notice
from acpgui.data.source import unnamed_column

_UNIT_CELL = re.compile(rf"[(\[].*[)\]]|(?:en |in )?(?:{UNIT})|-|units?|unités?|nb|n|count|[KVAN]|[0-9]", re.IGNORECASE)


# What survey tools write under a question that has no items, and for their own importers.
_FILLER = re.compile(r'(?:open-ended )?response|réponse(?: ouverte)?|\{"ImportId":.*\}', re.IGNORECASE)


def is_filler(text: str) -> bool:
    return bool(_FILLER.fullmatch(text))


def without_fillers(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The first row is kept whole: there, "Response" is a name."""
    return [list(rows[0]), *(["" if is_filler(text) else text for text in row] for row in rows[1:])]


def main_row(rows: Sequence[Sequence[str]]) -> int:
    """The row that best tells the columns apart, the briefest on a tie. A row of units comes last."""

    def merit(index: int) -> tuple[int, ...]:
        filled = [text for text in rows[index][:200] if text]
        units = sum(bool(_UNIT_CELL.fullmatch(text)) for text in filled)
        return units <= len(filled) / 2, len(set(rows[index][1:]) - {""}), len(filled), -sum(map(len, filled)), index

    best = max(range(len(rows)), key=merit)
    if best + 1 < len(rows) and merit(best + 1)[0] and _opens_groups(rows[best], rows[best + 1]):
        return best + 1
    # Short codes stay the names when a few of them repeat, and the row under them words each one.
    codes, words = merit(0), merit(best)
    return 0 if codes[0] and codes[2] >= words[2] and codes[1] >= 0.8 * words[1] and codes[3] > words[3] / 2 else best


def _opens_groups(upper: Sequence[str], lower: Sequence[str]) -> bool:
    """Whether some name above stands over several below, as a question does over its items."""
    pairs = zip(pairwise(upper), pairwise(lower), strict=True)
    return any(
        name and not after and all(items) and not any(map(_UNIT_CELL.fullmatch, items))
        for (name, after), items in pairs
    )


def combine(rows: Sequence[Sequence[str]]) -> list[str]:
    """The main row's names, completed from the other rows only where they are blank or repeated."""
    main = main_row(rows)
    combined = list(rows[main])
    for index in [*range(main - 1, -1, -1), *range(main + 1, len(rows))]:
        counts, group = Counter(combined), ""
        for column, (name, own) in enumerate(zip(combined, rows[index], strict=True)):
            group = own or group  # a group's name stands over its first column only
            if not name:
                combined[column] = own
            elif counts[name] > 1 and (extra := group if index < main else own) not in ("", name):
                combined[column] = f"{extra} {name}" if index < main else f"{name} {extra}"
    return combined


def long_labels(rows: Sequence[Sequence[str]], headings: Sequence[str]) -> list[str]:
    """For each column, the question that another row of the header gives it, if any."""
    main, labels = main_row(rows), [""] * len(headings)
    for index, row in enumerate(rows):
        filled = [text for text in row if text]
        if (
            index == main
            or not filled
            or np.mean([len(text) > 5 and not _UNIT_CELL.fullmatch(text) for text in filled]) < 0.25
        ):
            continue
        group = ""
        for column, (heading, own) in enumerate(zip(headings, row, strict=True)):
            group = own or group
            if index > main and len(set(filled)) > len(filled) / 2 and own != heading:
                labels[column] = labels[column] or own
            elif index < main and rows[main][column] and group not in heading:
                # A question stands over the first of its items only; a code's own wording stands over each.
                labels[column] = own if len(filled) > 0.9 * len(row) else f"{group} - {heading}"
    return labels


def start_of_twin(headings: Sequence[str]) -> int | None:
    """Where a second table with the same headings starts, after a blank column."""
    first = next((at for at, name in enumerate(headings) if name), 0)
    pair = headings[first : first + 2]
    return next(
        (at for at in range(first + 3, len(headings) - 1) if not headings[at - 1] and headings[at : at + 2] == pair),
        None,
    )


def distinct_names(header: Sequence[str], column_numbers: Sequence[int]) -> tuple[list[str], list[Notice]]:
    """Names the blank columns by their letter, and numbers the repeated ones."""
    given = set(header)
    if len(given) == len(header) and "" not in given:
        return list(header), []
    result: dict[str, None] = {}
    copies: Counter[str] = Counter()
    for name, number in zip(header, column_numbers, strict=True):
        base = candidate = name or str(unnamed_column(number))
        while candidate in result or (candidate != name and candidate in given):
            copies[base] += 1
            candidate = f"{base} ({copies[base] + 1})"
        result[candidate] = None
    notice = Notice(Message("Repeated column names were numbered: {columns}.", columns=names(copies)))
    return list(result), [notice] if copies else []
