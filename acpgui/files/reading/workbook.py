"""A grid from a sheet of an xlsx, xlsm, xlsb, xls or ods workbook."""

import datetime
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import python_calamine as calamine

from acpgui.files.reading import limits
from acpgui.files.reading.grid import Block, Grid, Part
from acpgui.files.reading.sheet_xml import Area, Markup, check_unpacked_size, scan_sheet
from acpgui.model.errors import InputError, not_found
from acpgui.model.messages import Message, Plural, listing, quoted
from acpgui.model.notices import Notice
from acpgui.model.source import Reading, cell_address
from acpgui.stats.arrays import Tick

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FIRST_BLOCK_ROWS = 64
_BLOCK_CELLS = 100_000
_MOST_MERGED_CELLS = 1_000_000
_LOCKED = Message("It is protected by a password. Save a copy without one.")
_NUMBER_TYPES = {float, int, type(None)}


def is_workbook(stream: BinaryIO) -> bool:
    signature = stream.read(4)
    stream.seek(0)
    return signature in (_ZIP, _COMPOUND_FILE)


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise InputError(_LOCKED) from error
    except (InputError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        if "Cell limit exceeded" in str(error):
            problem = Message(
                "Its sheet spans over 100 million cells, most likely because of a stray cell far from the table. "
                "In the spreadsheet, Ctrl+End goes to that cell: delete it."
            )
        else:
            problem = Message(
                "It is damaged, cut short, locked by a password, or not a workbook ({detail}).", detail=str(error)[:200]
            )
        raise InputError(problem) from error


class Workbook:
    def __init__(self, stream: BinaryIO) -> None:
        self._content = stream.read()
        # Given bytes rather than a name, calamine reports a locked workbook as one of no known format.
        if self._content.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in self._content:
            raise InputError(_LOCKED)
        with _plain_errors():
            if self._content.startswith(_ZIP):
                check_unpacked_size(self._content)
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._content))
        tables = [sheet for sheet in self._book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
        self.sheets = tuple(sheet.name for sheet in tables)
        self._visible = [sheet.name for sheet in tables if sheet.visible == calamine.SheetVisibleEnum.Visible]

    def candidates(self, asked: str | None) -> list[str]:
        if asked is None:
            return self._visible
        if asked not in self.sheets:
            sheets = listing(map(quoted, self.sheets), len(self.sheets), 20)
            problem = Message("It has no sheet {name}, only {sheets}.", name=quoted(asked), sheets=sheets)
            raise not_found(problem, asked, self.sheets)
        return [asked]

    def read(self, name: str, tick: Tick, most_rows: int | None) -> Grid:
        zipped = self._content.startswith(_ZIP)
        with _plain_errors(), ThreadPoolExecutor(1) as pool:
            scan = pool.submit(scan_sheet, self._content, name) if zipped else None
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=not zipped)
            markup = scan.result() if scan else Markup(sheet.merged_cell_ranges, [])
            if markup is None:  # xlsb
                markup = Markup(self._book.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges, [])
        tick(0.6)
        if sheet.start is None or sheet.end is None:
            return Grid([], np.arange(0), Reading(sheet=name), _formula_notices(markup, 0))
        limits.check_size(sheet.height, sheet.width)
        # Rows come from the sheet's first one, but columns from the first that is used.
        rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), most_rows)
        filled = _filled_rows(rows, markup.merges, sheet.start[1])
        blocks, size = [], _FIRST_BLOCK_ROWS
        while batch := list(islice(filled, size)):
            tick(0.6 + 0.4 * batch[-1][0] / (sheet.end[0] + 1))
            block = Block.of([number for number, _ in batch], [row for _, row in batch])
            blocks.append(Block(block.row_numbers, [_plain(part) for part in block.columns]))
            size = max(_BLOCK_CELLS // sheet.width, _FIRST_BLOCK_ROWS)
        notices = _formula_notices(markup, sum(len(block.row_numbers) for block in blocks) * sheet.width)
        if markup.hidden:
            notices += (
                Notice(Message("The sheet has hidden or filtered rows or columns. They were read like the others.")),
            )
        return Grid(blocks, np.arange(sheet.start[1], sheet.end[1] + 1) + 1, Reading(sheet=name), notices)


def _filled_rows(rows: Iterator[list[Any]], merges: list[Area], left: int) -> Iterator[tuple[int, list[Any]]]:
    """The numbered rows that hold something. A cell merged downwards gives its value to each row it spans."""
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges[:_MOST_MERGED_CELLS]:
        if bottom > top and column >= left:
            spans.setdefault(top, []).append((column - left, bottom))
    carried: dict[int, tuple[int, Any]] = {}
    for index, row in enumerate(rows):
        if row and (row[0] is not None or row.count(None) < len(row)):
            for column, (bottom, value) in carried.items() if spans else ():
                if index <= bottom and row[column] is None:
                    row[column] = value
            for column, bottom in spans.get(index, ()):
                if column < len(row):
                    carried[column] = bottom, row[column]
            yield index + 1, row


def _plain(part: Part) -> Part:
    """A run of cells as floats if it can be, otherwise with dates, booleans and errors as text."""
    types = set(map(type, part))
    if types <= _NUMBER_TYPES:
        return part.astype(float)
    return part.copy() if types <= {str, *_NUMBER_TYPES} else np.array([plain_cell(cell) for cell in part], object)


def plain_cell(cell: Any) -> float | str | None:
    match cell:
        case bool() | np.bool_():
            return "TRUE" if cell else "FALSE"
        case None | str() | float():
            return cell
        case int() | np.integer() | np.floating():
            return float(cell)
        case calamine.CellError():
            return cell.value
        case datetime.timedelta():
            return f"{cell.total_seconds():.6f} s"
        case datetime.datetime() if cell.time() == datetime.time():
            return cell.date().isoformat()
    return str(cell)


def _formula_notices(markup: Markup, cells: int) -> tuple[Notice, ...]:
    count = len(markup.bare_formulas)
    if not count:
        return ()
    message = Plural(
        "{count:,} formula has no stored value and reads as blank: {cells}. "
        "Open the workbook in Excel or LibreOffice and save it, which computes it.",
        "{count:,} formulas have no stored value and read as blank: {cells}. "
        "Open the workbook in Excel or LibreOffice and save it, which computes them.",
        count,
        cells=listing((cell_address(row + 1, column + 1) for row, column in markup.bare_formulas), count, 5),
    )
    if count > cells / 2:
        raise InputError(message)
    return (Notice(message, warning=True),)
