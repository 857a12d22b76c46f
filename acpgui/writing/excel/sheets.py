"""Sheets written row by row, in which users' text always stays text."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import chain, groupby, islice
from typing import Any, BinaryIO, Self

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.formatting.rule import Rule
from openpyxl.styles import Alignment, Font, PatternFill
from openpyxl.styles.differential import DifferentialStyle
from openpyxl.utils import get_column_letter, quote_sheetname
from openpyxl.worksheet.hyperlink import Hyperlink
from openpyxl.writer.excel import ExcelWriter

from acpgui.analysis.result import FLAG
from acpgui.base.messages import tr
from acpgui.base.progress import Tick
from acpgui.writing.excel.rows import Body, WorkbookZip, storable
from acpgui.writing.records import Cell, DataRecords, Records

MOST_ROWS, MOST_COLUMNS = 1_048_576, 16_384
_LONGEST_TITLE = 31
_NOT_IN_TITLES = re.compile(r"[\\/*?:\[\]]")
_BLUE = "1F4E79"
_FONT = "Calibri"


class Worksheet:
    def __init__(self, sheet: Any, widths: Sequence[float]) -> None:
        self.sheet, self.widths, self.rows = sheet, widths, 0
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width

    @property
    def title(self) -> str:
        return str(self.sheet.title)

    def cell(self, value: Cell = None, **style: Any) -> Any:
        cell: Any = WriteOnlyCell(self.sheet)
        for name, setting in style.items():
            setattr(cell, name, setting)
        if isinstance(value, str):
            # Given as a value, "=1+1" would become a formula, and "#N/A" an error.
            cell._value, cell.data_type = storable(value), "s"
        elif value is not None:
            # openpyxl rounds a float to 16 digits, and it takes 17 to get the same number back.
            cell._value, cell.data_type = str(value), "n"
        return cell

    def append(self, cells: Sequence[Any], height: float | None = None) -> None:
        self.rows += 1
        if height:
            self.sheet.row_dimensions[self.rows].height = height
        self.sheet.append(cells)

    def header(self, titles: Sequence[str]) -> None:
        style = {"font": Font(_FONT, 11, bold=True, color="FFFFFF"), "fill": PatternFill("solid", fgColor=_BLUE)}
        sides = chain(["left"], ["right"] * len(titles))
        self.append(
            [self.cell(title, alignment=Alignment(side), **style) for title, side in zip(titles, sides, strict=False)]
        )

    def dim(self, limits: Sequence[float], rows: int) -> None:
        """Greys the values under their column's limit. Doing it by number format loses minus signs in LibreOffice."""
        for limit, run in groupby(enumerate(limits, 1), key=lambda pair: pair[1]):
            if limit and rows:
                letters = [get_column_letter(column) for column, _ in run]
                grey = DifferentialStyle(Font(color="969696"))
                rule = Rule("cellIs", operator="between", formula=[str(-limit), str(limit)], dxf=grey)
                self.sheet.conditional_formatting.add(f"{letters[0]}2:{letters[-1]}{rows + 1}", rule)

    def heading(self, text: str, size: int = 12) -> None:
        if self.rows:
            self.append([])
        self.append([self.cell(text, font=Font(_FONT, size, bold=True, color=_BLUE))], height=1.6 * size)

    def entry(self, title: str, text: str, link: bool = False) -> None:
        wrapped = Alignment(vertical="top", wrap_text=True)
        font = Font(_FONT, 11, color="0563C1", underline="single") if link else Font(_FONT, 11, bold=True)
        first = self.cell(title, font=font, alignment=wrapped)
        if link:
            first.row, first.column = self.rows + 1, 1
            first.hyperlink = Hyperlink(ref="", location=f"{quote_sheetname(title)}!A1")
        lines = max(math.ceil(len(each) / width) for each, width in zip((title, text), self.widths, strict=False))
        self.append([first, self.cell(text, alignment=wrapped)], height=min(15 * max(lines, 1) + 1, 400))


class Book:
    def __init__(self) -> None:
        self._book = Workbook(write_only=True)
        self._book.properties.creator = "acpgui"
        self._bodies: list[Body] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        # openpyxl keeps each unfinished sheet in a temporary file until the program ends.
        for sheet in self._book.worksheets if error_type else ():
            with suppress(Exception):
                sheet.close()
            with suppress(Exception):
                sheet._writer.cleanup()  # type: ignore[attr-defined]

    def save(self, stream: BinaryIO, tick: Tick) -> None:
        with WorkbookZip(stream, self._bodies, tick) as archive:
            ExcelWriter(self._book, archive).write_data()
        tick(1)

    def page(self, title: str, widths: Sequence[float], grid: bool = True, part: int = 1) -> Worksheet:
        suffix = f" ({part})" if part > 1 else ""
        name = " ".join(_NOT_IN_TITLES.sub("", re.sub(r"\s?:", ",", title).replace("'", "’")).split())
        sheet = self._book.create_sheet(name[: _LONGEST_TITLE - len(suffix)] + suffix)
        sheet.sheet_view.showGridLines = grid
        sheet.sheet_properties.pageSetUpPr.fitToPage = True
        sheet.page_setup.fitToHeight = 0
        return Worksheet(sheet, widths)

    def table(self, title: str, records: Records | DataRecords) -> list[str]:
        """Gives a table as many sheets as it needs, and returns their titles. Its rows are written on saving."""
        header, lines, titles = records.header, iter(records), list[str]()
        first = list(islice(lines, 200))
        formats = list(map(_number_format, records.formats))
        lengths = [
            max((_shown_length(line[at], spec) for line in first), default=0) for at, spec in enumerate(records.formats)
        ]
        widths = [min(60, 3 + max(8, len(heading), length)) for heading, length in zip(header, lengths, strict=True)]
        lines, count, per_sheet = chain(first, lines), len(records), MOST_ROWS - 1
        for start in range(0, max(count, 1), per_sheet):
            page = self.page(title, widths, part=len(titles) + 1)
            titles.append(page.title)
            page.sheet.freeze_panes = "B2"
            page.header(header)
            page.dim(records.faint, min(per_sheet, count - start))
            styles = [page.cell(number_format=each).style_id for each in formats]
            self._bodies.append(Body(page.sheet, lines, min(per_sheet, count - start), styles, sum(lengths)))
        return titles


def _number_format(spec: str) -> str:
    if spec == FLAG:
        return f'"{tr("yes")}";;'
    return format(0.0, spec) if spec.endswith("f") else "0.00E+00" if spec.endswith("e") else "General"


def _shown_length(value: Cell, spec: str) -> int:
    if isinstance(value, float) and spec != FLAG:
        return min(len(format(value, spec or ".9g")), 18)
    return len(str(value or ""))
