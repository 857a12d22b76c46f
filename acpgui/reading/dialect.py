"""How the lines of a text file divide into fields."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

import numpy as np

from acpgui.base.text import tidy
from acpgui.data.cells.spelling import spell
from acpgui.data.source import SEPARATORS
from acpgui.reading.quotes import LINE_END, RETURN, with_standard_quotes

_SAMPLE_LINES = 25
_SAMPLE_FIELDS = 30
_WHOLE_LINE = re.compile(rb'"(?:[^"]|"")*+"')
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)

csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class Dialect:
    separator: str
    # A spreadsheet that opens a file with the wrong separator saves each line again as one quoted field.
    wrapped: bool = False

    def standard(self, lines: bytes) -> bytes:
        """Whole lines of UTF-8, with standard quotes, standard line ends and one separator between two fields."""
        if b"\r" in lines and _has_lone_returns(lines):
            lines = lines.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if self.wrapped:
            lines = b"\n".join(
                line[1:-1].replace(b'""', b'"') if _WHOLE_LINE.fullmatch(line) else line for line in lines.splitlines()
            )
        if self.separator == " ":
            lines = b"\n".join(b" ".join(line.split()) for line in lines.splitlines())
        return with_standard_quotes(lines if lines.endswith(b"\n") else lines + b"\n", self.separator)

    def records(self, text: str) -> Iterator[list[str]]:
        """The fields of a few lines, as a glance at a sample or at the clipboard needs them."""
        lines = self.standard(text.encode(errors="replace")).decode()
        return csv.reader(io.StringIO(lines, newline=""), delimiter=self.separator)


def _has_lone_returns(lines: bytes) -> bool:
    signs = np.frombuffer(lines, np.uint8)
    return lines.endswith(b"\r") or bool((signs[np.flatnonzero(signs == RETURN) + 1] != LINE_END).any())


def find_dialect(sample: str, separator: str | None) -> Dialect | None:
    """The dialect that gives the most regular rows and the most numbers; None when the lines do not divide."""
    declared = _DECLARATION.match(sample)
    separator = separator or (declared[1] if declared and declared[1] in SEPARATORS else None)
    lines = sample.encode(errors="replace").splitlines()[:200]
    candidates = [
        Dialect(each, wrapped)
        for wrapped in ((False, True) if any(map(_WHOLE_LINE.fullmatch, lines)) else (False,))
        for each in ([separator] if separator else SEPARATORS)
        if separator or each in sample
    ]
    tables = {each: [row for row in islice(each.records(sample), 1000) if any(row)] for each in candidates}
    if any(each.separator != " " and _is_headed_table(rows) for each, rows in tables.items()):
        candidates = [each for each in candidates if each.separator != " "]  # the spaces are inside its cells
    # Reading a file in another way than the usual one must be clearly better.
    scores = [_score(each, tables[each]) * (0.7 if each.wrapped else 1) for each in candidates]
    if not separator and not any(scores):
        return None
    return candidates[scores.index(max(scores))]


def _is_headed_table(rows: list[list[str]]) -> bool:
    """Nearly all the lines have as many fields, and the first of them is no row of numbers cut at their commas."""
    width, count = max(Counter(map(len, rows)).items(), key=lambda pair: pair[1], default=(0, 0))
    if width < 2 or count < 0.8 * len(rows):
        return False
    first = next(row for row in rows if len(row) == width)
    return not any(spell(word) for word in first[-1].split()[1:][-1:]) and not any(
        left[-1:].isdigit() and right[:1].isdigit() and " " in left + right for left, right in pairwise(first)
    )


def _score(dialect: Dialect, rows: list[list[str]]) -> float:
    swallowed = sum(field.count("\n") for row in rows for field in row if field.count("\n") > 3)
    cells_by_width: Counter[int] = Counter()
    for row in rows:
        cells_by_width[len(row)] += 1 if len(row) > 1 else 0
    width, count = cells_by_width.most_common(1)[0] if rows else (0, 0)
    if not count:
        return 0
    typical = [row for row in rows if len(row) == width][-_SAMPLE_LINES:]
    fields = [field for row in typical for field in row[:_SAMPLE_FIELDS] if field]
    numbers = sum(spell(tidy(field)) is not None for field in fields) / len(fields) if fields else 0
    regularity = count / (len(rows) + swallowed)
    if dialect.separator == " " and (regularity < 0.5 or numbers < 0.3):
        return 0  # prose
    if dialect.separator == "," and width == 2 and len(rows[0]) == 1 and count >= len(rows) - 1 and numbers == 1:
        return 0  # one column of numbers with decimal commas
    # Tabs and semicolons are rare inside a field; commas and spaces are not.
    undivided = sum(any(mark in field for mark in "\t;") for field in fields) / max(len(fields), 1)
    return regularity * (0.2 + numbers) * (1 - 0.9 * undivided) * {" ": 0.6, ",": 0.9}.get(dialect.separator, 1)
