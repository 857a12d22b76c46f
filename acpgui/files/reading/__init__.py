"""Finds and reads the table in a spreadsheet, a text file or a pasted block. The content decides, not the name."""

import io
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from acpgui.files.reading.assembly import assemble
from acpgui.files.reading.grid import Grid, NoTableError
from acpgui.files.reading.text import read_text
from acpgui.files.reading.workbook import Workbook, is_workbook
from acpgui.model.dataset import Dataset
from acpgui.model.errors import InputError
from acpgui.model.messages import Message, names, quoted, tr
from acpgui.model.notices import Notice
from acpgui.model.progress import stage
from acpgui.model.source import Reading, Source
from acpgui.model.vocabulary import Kind
from acpgui.stats.arrays import Tick, no_tick

Origin = Path | str  # a file, or pasted text


def read_table(origin: Origin, asked: Reading, tick: Tick = no_tick, most_rows: int | None = None) -> Dataset:
    """The table that `origin` holds; with `most_rows`, only about that many of its first rows."""
    return _read(origin, asked, tick, most_rows, [])


def preview(origin: Origin, asked: Reading, rows: int, tick: Tick) -> tuple[Grid | None, Dataset | InputError]:
    """The first cells as they stand in the source, and the table or the error that they give."""
    seen: list[Grid] = []
    try:
        dataset = _read(origin, asked, tick, rows, seen)
    except InputError as error:
        return (seen[0] if seen else None), error
    return next(grid for grid in seen if grid.found.sheet == dataset.source.found.sheet), dataset


def _read(origin: Origin, asked: Reading, tick: Tick, most_rows: int | None, seen: list[Grid]) -> Dataset:
    source = Source(origin.name if isinstance(origin, Path) else tr("Pasted table"), origin, asked)
    try:
        with origin.open("rb") if isinstance(origin, Path) else io.BytesIO(origin.encode(errors="replace")) as stream:
            if is_workbook(stream):
                return _read_workbook(stream, source, tick, most_rows, seen)
            if asked.sheet is not None:
                raise InputError(Message("It is text, so it has no sheet {sheet}.", sheet=quoted(asked.sheet)))
            known = asked if isinstance(origin, Path) else replace(asked, encoding="utf_8")
            seen.append(read_text(stream, known, stage(tick, 0, 0.7), most_rows))
            return assemble(seen[0], source, stage(tick, 0.7, 1))
    except InputError as error:
        cause = error.message
    except FileNotFoundError:
        cause = Message("There is no such file: {path}", path=origin)
    except OSError as error:
        is_folder = isinstance(origin, Path) and origin.is_dir()
        cause = Message("It is a folder, not a file.") if is_folder else Message("{reason}.", reason=error.strerror)
    raise InputError(Message("Cannot read {name}. {cause}", name=quoted(source.name), cause=cause))


def _read_workbook(stream: BinaryIO, source: Source, tick: Tick, most_rows: int | None, seen: list[Grid]) -> Dataset:
    """The first visible sheet that holds data to analyse or, failing that, any table."""
    workbook = Workbook(stream)
    source = replace(source, sheets=workbook.sheets)
    lesser: list[Dataset] = []
    refusals: list[NoTableError] = []
    for sheet in workbook.candidates(source.asked.sheet):
        grid = workbook.read(sheet, stage(tick, 0, 0.7), most_rows)
        seen.append(grid)
        try:
            dataset = assemble(grid, source, stage(tick, 0.7, 1))
        except NoTableError as error:
            refusals.append(error)
            continue
        kinds = [column.kind for column in dataset.columns]
        if len(dataset) < 3 or (kinds.count(Kind.NUMERIC) < 2 and kinds.count(Kind.CATEGORICAL) < 3):
            lesser.append(dataset)
            continue
        if lesser:
            skipped = names(str(other.source.found.sheet) for other in lesser)
            notice = Notice(Message("Earlier sheets hold too little to analyse: {sheets}.", sheets=skipped))
            dataset = replace(dataset, notices=(notice, *dataset.notices))
        return dataset
    if lesser:
        return lesser[0]
    raise refusals[0] if len(refusals) == 1 else InputError(Message("None of its visible sheets holds a table."))
