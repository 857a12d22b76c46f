"""Cells copied from a spreadsheet. Its plain text has them as displayed; its richer forms hold their values."""

import csv
import io
import json
import math
import re
from contextlib import suppress
from dataclasses import dataclass

import lxml.etree

from acpgui.base.text import tidy
from acpgui.data.cells.entry import exact_text, unambiguous
from acpgui.data.cells.spelling import spell
from acpgui.reading.dialect import Dialect

_EXCEL = "{urn:schemas-microsoft-com:office:spreadsheet}"
_GUARD = re.compile(r"^'(?=[-+=@])")  # what keeps a copied text from running as a formula
_VALUE_ATTRIBUTES = ("x:num", "sdval", "data-sheets-value")
_MOST_SPAN = 1000
Values = dict[tuple[int, int], float]  # by line and column


@dataclass(frozen=True)
class Clipping:
    text: str
    html: str = ""
    spreadsheet_xml: bytes = b""

    def lines(self) -> list[list[str]]:
        """A number whose value is known is written so that it reads one way only."""
        lines = [[_GUARD.sub("", cell) for cell in line] or [""] for line in Dialect("\t").records(self.text)]
        values = _xml_values(self.spreadsheet_xml) or _html_values(self.html)
        if any(line >= len(lines) or column >= len(lines[line]) for line, column in values):
            return lines  # the forms do not show the same cells
        for (line, column), value in values.items():
            shown = tidy(lines[line][column])
            # Dates are stored as numbers too, and a column that is too narrow shows ####.
            if (spell(shown) and not re.fullmatch(r"0[0-9]+", shown)) or set(shown) == {"#"}:
                lines[line][column] = unambiguous(exact_text(value))
        return lines

    def as_text(self) -> str:
        if "\t" not in self.text:
            return self.text  # lines of a text file, whose separator is still to be found
        text = io.StringIO()
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(self.lines())
        return text.getvalue()


def _html_values(html: str) -> Values:
    """Excel, LibreOffice and Google Sheets each have their attribute."""
    if not any(name in html for name in _VALUE_ATTRIBUTES):
        return {}
    values, covered = Values(), set[tuple[int, int]]()
    document = lxml.etree.fromstring(html.encode(errors="replace"), lxml.etree.HTMLParser(encoding="utf-8"))
    for line, row in enumerate(document.iter("tr") if document is not None else ()):
        column = 0
        for cell in row.iterchildren("td", "th"):
            while (line, column) in covered:
                column += 1
            with suppress(ValueError, LookupError, TypeError):
                stated = next(filter(None, map(cell.get, _VALUE_ATTRIBUTES)), "")
                values[line, column] = float(json.loads(stated)["3"] if stated.startswith("{") else stated)
            height, width = (_count(cell.get(span), 1) for span in ("rowspan", "colspan"))
            covered |= {(line + down, column + across) for down in range(1, height) for across in range(width)}
            column += width
    return {place: value for place, value in values.items() if math.isfinite(value)}


def _xml_values(xml: bytes) -> Values:
    values, line = Values(), -1
    with suppress(lxml.etree.XMLSyntaxError, ValueError, TypeError):
        for row in lxml.etree.fromstring(xml.rstrip(b"\0")).iter(_EXCEL + "Row"):
            line, column = int(row.get(_EXCEL + "Index", line + 2)) - 1, -1
            for cell in row.iterchildren(_EXCEL + "Cell"):
                column = int(cell.get(_EXCEL + "Index", column + 2)) - 1
                if (data := cell.find(_EXCEL + "Data")) is not None and data.get(_EXCEL + "Type") == "Number":
                    values[line, column] = float(data.text)
                column += _count(cell.get(_EXCEL + "MergeAcross"), 0)
            line += _count(row.get(_EXCEL + "Span"), 0)
        return values
    return {}


def _count(text: str | None, usual: int) -> int:
    return min(int(text), _MOST_SPAN) if text and text.isdecimal() and len(text) < 10 else usual
