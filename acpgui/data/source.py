"""Where a table came from, and how it was read."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from acpgui.base.messages import Joined, Message, quoted
from acpgui.base.options import Option
from acpgui.data.vocabulary import Kind

Origin = Path | str  # a file, or pasted text

SEPARATORS = {
    "\t": Message("tabs"),
    ";": Message("semicolons"),
    ",": Message("commas"),
    "|": Message("vertical bars"),
    " ": Message("spaces"),
}
DECIMAL_MARKS = {".": Message("decimal point"), ",": Message("decimal comma")}
ENCODINGS = {
    "utf-8": Message("Unicode (UTF-8)"),
    "utf-16": Message("Unicode (UTF-16)"),
    "cp1252": Message("Western European (Windows)"),
    "mac-roman": Message("Western European (Mac)"),
    "cp850": Message("Western European (DOS)"),
    "cp1250": Message("Central European"),
    "cp1251": Message("Cyrillic"),
    "cp1253": Message("Greek"),
    "cp1254": Message("Turkish"),
    "cp1256": Message("Arabic"),
    "cp932": Message("Japanese"),
    "gb18030": Message("Chinese (simplified)"),
    "cp950": Message("Chinese (traditional)"),
    "cp949": Message("Korean"),
}
BELOW_LIMIT = {
    "half": Message("Half the limit"),
    "limit": Message("The limit"),
    "zero": Message("Zero"),
    "missing": Message("Missing"),
}
READING_OPTIONS = (
    Option("sheet", Message("Sheet"), Message("The sheet to read."), str, None),
    Option("range", Message("Range"), Message("The cells to read, such as B3:H40."), str, None),
    Option(
        "header_row",
        Message("Header row"),
        Message("The row that holds the names of the columns, or 0 if there is none."),
        int,
        None,
        bounds=(0, 1_000_000),
    ),
    Option("separator", Message("Separator"), Message("What divides a line into fields."), str, None, SEPARATORS),
    Option(
        "decimal",
        Message("Decimal mark"),
        Message("The decimal mark, in numbers such as 1,234 that can be read two ways."),
        str,
        None,
        DECIMAL_MARKS,
    ),
    Option("encoding", Message("Encoding"), Message("How the file stores accented letters."), str, None),
    Option("transpose", Message("Variables are in rows"), Message("Swap the rows and the columns."), bool, False),
    Option("keep_totals", Message("Keep total rows"), Message("Read totals and means as individuals."), bool, False),
    Option(
        "below_limit",
        Message("Under a limit"),
        Message("What a value under a detection limit, such as <0.2, is read as."),
        str,
        "half",
        BELOW_LIMIT,
    ),
)


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is None is worked out from its content."""

    sheet: str | None = None
    range: str | None = None  # such as "B3:H40"
    header_row: int | None = None  # as the spreadsheet numbers it; 0 when there is no header
    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    transpose: bool = False
    keep_totals: bool = False
    kinds: Mapping[str, Kind] = field(default_factory=dict)  # by column name
    below_limit: str = "half"


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    origin: Origin | None = None  # nothing for a DataFrame
    asked: Reading = field(default_factory=Reading)
    found: Reading = field(default_factory=Reading)
    sheets: tuple[str, ...] = ()
    index: Any = None  # a DataFrame's own, or a range if it has the default one
    frame: Any = None  # a view of that DataFrame: while it lives, pandas copies the cells before it changes any
    appended: tuple[Path, ...] = ()  # the files that gave supplementary rows

    @property
    def files(self) -> tuple[Path, ...]:
        return (self.origin, *self.appended) if isinstance(self.origin, Path) else self.appended

    def describe(self) -> Message:
        """The choices made in reading, as a phrase."""
        found, parts = self.found, list[Message]()
        if found.sheet is not None:
            parts.append(Message("Sheet {name}", name=quoted(found.sheet)))
        elif found.separator is not None:
            parts.append(Message("Text separated by {separator}", separator=SEPARATORS[found.separator]))
        if found.decimal == ",":
            parts.append(DECIMAL_MARKS[","])
        if found.encoding not in (None, "utf-8"):
            parts.append(Message("encoding {name}", name=ENCODINGS.get(str(found.encoding), found.encoding)))
        if found.range:
            parts.append(Message("cells {range}", range=found.range))
        if found.transpose:
            parts.append(Message("variables in rows"))
        elif found.header_row is not None:
            row = found.header_row
            parts.append(Message("header on row {row}", row=row) if row else Message("no header"))
        return Joined(", ", parts or [self.name])


def cell_address(row: int, column: int) -> str:
    """A spreadsheet's name for a cell, from its row and column numbers, both counted from 1."""
    return column_letters(column) + str(row)


def column_letters(column: int) -> str:
    # openpyxl's own stops at ZZZ, and text files can be wider.
    return column_letters((column - 1) // 26) + chr(65 + (column - 1) % 26) if column else ""


def unnamed_column(number: int) -> Message:
    return Message("Column {letter}", letter=column_letters(number))
