"""A grid from a sheet of an xlsx, xlsm, xlsb, xls or ods workbook."""

import io
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

import numpy as np
import python_calamine as calamine

from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Message, Plural, listing, quoted
from acpgui.base.progress import Cancelled, Tick
from acpgui.data.notices import Notice
from acpgui.data.source import Reading, cell_address
from acpgui.reading import limits
from acpgui.reading.grid import Grid
from acpgui.reading.parallel import in_parallel
from acpgui.reading.pieces import Pieces
from acpgui.reading.sheet_cells import PlacedBlock, blank_out, joined, placed_blocks
from acpgui.reading.sheet_xml import Markup, check_unpacked_size, scan_sheet

_ZIP, _COMPOUND_FILE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
WORKBOOK_SIGNATURES = _ZIP, _COMPOUND_FILE
_LOCKED = Message("It is protected by a password. Save a copy without one.")


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except calamine.PasswordError as error:
        raise InputError(_LOCKED) from error
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit, MemoryError):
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
        content = stream.read()
        # Given bytes rather than a name, calamine reports a locked workbook as one of no known format.
        if content.startswith(_COMPOUND_FILE) and "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(_LOCKED)
        with _plain_errors():
            self._archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(_ZIP) else None
            if self._archive:
                check_unpacked_size(self._archive)
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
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
        with _plain_errors():
            markup, pieces = Markup(), Pieces.of(self._archive, name) if self._archive else None
            if pieces:
                runs = pieces.runs(markup, tick)
                placed = _first_rows(_in_pieces(pieces, name, runs), most_rows, lambda _: tick(0))
                deque(runs, maxlen=0)  # the merged cells are listed after the last row
            else:
                sheet, markup = self._parse(name)
                last = sheet.end[0] + 1 if sheet.end else 1
                placed = _first_rows(placed_blocks(sheet), most_rows, lambda row: tick(0.6 + 0.4 * row / last))
            blank_out(placed, markup.zero_formulas or ())
            blocks, numbers = joined(placed, markup.merges) if placed else ([], np.arange(0))
        grid = Grid(blocks, numbers, Reading(sheet=name))
        notices = _formula_notices(markup, len(grid) * grid.width)
        if markup.hidden and blocks:
            notices += (
                Notice(Message("The sheet has hidden or filtered rows or columns. They were read like the others.")),
            )
        return replace(grid.rows(0, most_rows or len(grid)), notices=notices)

    def _parse(self, name: str) -> tuple[calamine.CalamineSheet, Markup]:
        if self._archive:
            with ThreadPoolExecutor(1) as pool:
                scan = pool.submit(scan_sheet, self._archive, name)
                sheet = self._book.get_sheet_by_name(name, load_merged_cells=False)
            if markup := scan.result():
                return sheet, markup
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, Markup(sheet.merged_cell_ranges)


def _in_pieces(pieces: Pieces, name: str, runs: Iterator[bytes]) -> Iterator[PlacedBlock]:
    def parse(run: bytes) -> list[PlacedBlock]:
        book = calamine.CalamineWorkbook.from_filelike(pieces.workbook(run))
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        return list(placed_blocks(sheet, has_top=run.startswith(pieces.opening)))

    for blocks in in_parallel(parse, runs):
        yield from blocks


def _first_rows(
    blocks: Iterator[PlacedBlock], most_rows: int | None, report: Callable[[int], None]
) -> list[PlacedBlock]:
    taken, rows = [], 0
    for placed in blocks:
        report(int(placed.row_numbers[-1]))
        taken.append(placed)
        rows += len(placed.row_numbers)
        limits.check_size(rows, len(placed.parts))
        if most_rows and rows >= most_rows:
            break
    return taken


def _formula_notices(markup: Markup, cells: int) -> tuple[Notice, ...]:
    formulas = sorted([*markup.bare_formulas, *(markup.zero_formulas or ())])
    count = len(formulas)
    if not count:
        return ()
    message = Plural(
        "{count:,} formula has no stored value and reads as blank: {cells}. "
        "Open the workbook in Excel or LibreOffice and save it, which computes it.",
        "{count:,} formulas have no stored value and read as blank: {cells}. "
        "Open the workbook in Excel or LibreOffice and save it, which computes them.",
        count,
        cells=listing((cell_address(row + 1, column + 1) for row, column in formulas), count, 5),
    )
    if count > cells / 2:
        raise InputError(message)
    return (Notice(message, warning=True),)
