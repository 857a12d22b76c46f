"""Finds and reads the table in a spreadsheet, a text file or a pasted block. The content decides, not the name."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, quoted, tr
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.base.text import folded
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.source import Origin, Reading, Source
from acpgui.data.vocabulary import Kind, Role
from acpgui.reading.assembly import assemble
from acpgui.reading.grid import Grid, NoTableError
from acpgui.reading.layout import cell_text
from acpgui.reading.matrices import plain_matrix
from acpgui.reading.preview import Preview
from acpgui.reading.text import read_text
from acpgui.reading.workbook import WORKBOOK_SIGNATURES, Workbook

_SPSS_SIGNATURES = b"$FL2@(#)", b"$FL3@(#)"
_ABOUT_THE_DATA = re.compile(
    r"meta ?d|^(?:notes?|read ?me|lisez.*|documentation|definitions?|dictionn?a.*|code ?book|sommaire|summary"
    r"|(?:liste des )?variables?.*|structure|contents?|cover|about|info(?:rmations?)?|sources?|legende?|flags?)$"
)
_PREVIEWED_ROWS = 2000


def read_table(origin: Origin, asked: Reading, tick: Tick = no_tick) -> Dataset:
    reader = _Reader(origin, asked, tick)
    dataset = reader.read()
    for grid in reader.grids:
        while grid.blocks:  # freed all at once, millions of strings would hold up the window's thread
            grid.blocks.pop()
    return dataset


def preview(origin: Origin, asked: Reading, rows: int, columns: int, tick: Tick = no_tick) -> Preview:
    """Reads only the start of a long file, and keeps that many of its rows and columns as they stand."""
    reader = _Reader(origin, asked, tick, None if asked.transpose else _PREVIEWED_ROWS + (asked.header_row or 0))
    outcome: Dataset | InputError
    try:
        outcome = reader.read()
        found = outcome.source.found
    except InputError as error:
        outcome, found = error, next((grid.found for grid in reader.grids), Reading())
    grid = next((grid for grid in reader.grids if grid.found.sheet == found.sheet), Grid([], np.arange(0), found))
    grid = grid.rows(0, rows)
    cells = [list(map(cell_text, row)) for row in grid.cells()[:, :columns]]
    numbers = grid.row_numbers.tolist(), grid.column_numbers[:columns].tolist()
    return Preview(cells, *numbers, reader.source.sheets, found, outcome)


def sheet_names(path: Path) -> tuple[str, ...]:
    """None for a file that is not a workbook, or cannot be read: reading it will say why."""
    with suppress(OSError, InputError), path.open("rb") as stream:
        if stream.read(8).startswith(WORKBOOK_SIGNATURES):
            stream.seek(0)
            return Workbook(stream).sheets
    return ()


class _Reader:
    def __init__(self, origin: Origin, asked: Reading, tick: Tick, most_rows: int | None = None) -> None:
        self.origin, self.asked, self.most_rows = origin, asked, most_rows
        self.source = Source(origin.name if isinstance(origin, Path) else tr("Pasted table"), origin, asked)
        self.grids: list[Grid] = []
        self._loading, self._assembling = stage(tick, 0, 0.7), stage(tick, 0.7, 1)

    def read(self) -> Dataset:
        origin = self.origin
        try:
            with (
                origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin.encode(errors="replace")) as stream
            ):
                signature = stream.read(8)
                stream.seek(0)
                if signature in _SPSS_SIGNATURES:
                    from acpgui.reading.spss import read_spss  # which loads pandas

                    return read_spss(stream, self.source, self._loading)
                return self._workbook(stream) if signature.startswith(WORKBOOK_SIGNATURES) else self._text(stream)
        except InputError as error:
            cause = error.message
        except FileNotFoundError:
            cause = Message("There is no such file: {path}", path=origin)
        except OSError as error:
            is_folder = isinstance(origin, Path) and origin.is_dir()
            cause = Message("It is a folder, not a file.") if is_folder else Message("{reason}.", reason=error.strerror)
        raise InputError(Message("Cannot read {name}. {cause}", name=quoted(self.source.name), cause=cause))

    def _table(self, grid: Grid) -> Dataset:
        self.grids.append(grid)
        return plain_matrix(assemble(grid, self.source, self._assembling), grid)

    def _text(self, stream: BinaryIO) -> Dataset:
        if self.asked.sheet is not None:
            raise InputError(Message("It is text, so it has no sheet {sheet}.", sheet=quoted(self.asked.sheet)))
        known = self.asked if isinstance(self.origin, Path) else replace(self.asked, encoding="utf-8")
        return self._table(read_text(stream, known, self._loading, self.most_rows))

    def _divided(self, grid: Grid) -> Grid:
        """A text file opened with the wrong separator and saved again has its lines whole, in the first column."""
        if grid.width != 1:
            return grid
        lines = np.full(grid.row_numbers[-1] if len(grid) else 0, "", dtype=object)
        lines[grid.row_numbers - 1] = [
            cell_text(cell) if not isinstance(cell, str) else cell for cell in grid.cells()[:, 0]
        ]
        try:
            divided = read_text(
                io.BytesIO("\n".join(lines).encode(errors="replace")),
                replace(self.asked, encoding="utf-8"),
                self._loading,
                None,
            )
        except NoTableError:
            return grid
        notice = Notice(Message("The sheet holds whole lines in one column. They were divided into fields."))
        return replace(divided, found=replace(divided.found, sheet=grid.found.sheet), notices=(*grid.notices, notice))

    def _workbook(self, stream: BinaryIO) -> Dataset:
        """The first visible sheet that holds data to analyse or, failing that, any table."""
        workbook = Workbook(stream)
        self.source = replace(self.source, sheets=workbook.sheets)
        lesser: list[Dataset] = []
        refusals: list[NoTableError] = []
        sheets = workbook.candidates(self.asked.sheet)
        for sheet in sorted(sheets, key=lambda name: bool(_ABOUT_THE_DATA.search(folded(name)))):
            measured = [each for each in lesser if len(each) >= 3 and Role.ACTIVE in each.suggested_roles]
            if measured and _ABOUT_THE_DATA.search(folded(sheet)):
                return measured[0]
            try:
                dataset = self._table(self._divided(workbook.read(sheet, self._loading, self.most_rows)))
            except NoTableError as error:
                refusals.append(error)
                continue
            categories = [column.kind for column in dataset.columns].count(Kind.CATEGORICAL)
            # A list of definitions is all categories too, but shorter than the values that it defines.
            is_survey = categories >= 3 and all(len(each) < len(dataset) for each in measured)
            if len(dataset) < 3 or (dataset.suggested_roles.count(Role.ACTIVE) < 2 and not is_survey):
                lesser.append(dataset)
                continue
            if skipped := sheets[: sheets.index(sheet)]:
                notice = Notice(Message("Earlier sheets hold too little to analyse: {sheets}.", sheets=names(skipped)))
                dataset = replace(dataset, notices=(notice, *dataset.notices))
            return dataset
        if lesser:
            return lesser[0]
        raise refusals[0] if len(refusals) == 1 else InputError(Message("None of its visible sheets holds a table."))
