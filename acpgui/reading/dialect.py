"""How the lines of a text file divide into fields."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from acpgui.base.text import tidy
from acpgui.data.cells.spelling import spell
from acpgui.data.source import SEPARATORS

_SAMPLE_LINES = 25
_SAMPLE_FIELDS = 30
_WHOLE_LINE = re.compile(r'"(?:[^"]|"")*+"')
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)

csv.field_size_limit(1 << 30)


@dataclass(frozen=True)
class Dialect:
    separator: str
    # A spreadsheet that opens a file with the wrong separator saves each line again as one quoted field.
    wrapped: bool = False
    quoting: bool = True

    def unwrapped(self, text: str) -> str:
        if not self.wrapped:
            return text
        lines = io.StringIO(text, newline=None).read().split("\n")
        return "\n".join(line[1:-1].replace('""', '"') if _WHOLE_LINE.fullmatch(line) else line for line in lines)

    def records(self, text: str) -> Iterator[list[str]]:
        """The fields of each line of a text that is already unwrapped."""
        lines = io.StringIO(text, newline="")
        return csv.reader(
            map(str.strip, lines) if self.separator == " " else lines,
            delimiter=self.separator,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if self.quoting else csv.QUOTE_NONE,
        )


def find_dialect(sample: str, separator: str | None) -> Dialect | None:
    """The dialect that gives the most regular rows and the most numbers; None when the lines do not divide."""
    declared = _DECLARATION.match(sample)
    separator = separator or (declared[1] if declared and declared[1] in SEPARATORS else None)
    wrappings = (False, True) if any(map(_WHOLE_LINE.fullmatch, sample.splitlines()[:200])) else (False,)
    candidates = [
        Dialect(each, wrapped, quoting)
        for wrapped in wrappings
        for each in ([separator] if separator else SEPARATORS)
        # A quote that is never closed would swallow the rest of the file.
        for quoting in ((True, False) if sample.count('"') % 2 else (True,))
        if separator or each in sample
    ]
    # Reading a file in another way than the usual one must be clearly better.
    scores = [_score(each, sample) * (0.7 if each.wrapped or not each.quoting else 1) for each in candidates]
    if not separator and not any(scores):
        return None
    return candidates[scores.index(max(scores))]


def _score(dialect: Dialect, sample: str) -> float:
    rows = [row for row in islice(dialect.records(dialect.unwrapped(sample)), 1000) if any(row)]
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
