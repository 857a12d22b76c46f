"""The results as one workbook, formatted for reading."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from openpyxl.drawing.image import Image
from openpyxl.worksheet.pagebreak import Break

from acpgui import __version__
from acpgui.analysis.result import Result
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Text, tr
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.figures.figure import Figure
from acpgui.writing.atomic import replacing
from acpgui.writing.excel.charts import add_charts
from acpgui.writing.excel.scoring import add_scoring
from acpgui.writing.excel.sheets import MOST_COLUMNS, Book, Worksheet
from acpgui.writing.records import DataRecords, Records
from acpgui.writing.text_tables import write_csv

_ROW_PIXELS = 20
_MOST_DATA_CELLS = 100_000  # a larger table is exported with its scores on its own


@dataclass(frozen=True, eq=False)
class SheetPicture:
    figure: Figure
    png: bytes
    size: tuple[int, int]  # on the sheet, in pixels at 96 dpi


def write_workbook(
    path: Path,
    result: Result,
    pictures: Sequence[SheetPicture],
    commentary: Sequence[tuple[Text, Sequence[Text]]],
    tick: Tick,
) -> None:
    """`commentary` holds titles, each with its sentences."""
    tables: list[tuple[str, str, Records | DataRecords]] = [
        (str(table.title), str(table.explanation), Records(result, table))
        for table in result.outputs.values()
        if table.exported and not table.kind.redundant
    ]
    if (
        len(result.dataset) * len(result.dataset.columns) <= _MOST_DATA_CELLS
        and len(result.dataset.columns) < MOST_COLUMNS / 2
    ):
        tables.append(
            (
                tr("Data with scores"),
                tr("The data as it was analysed, with each row's coordinates."),
                DataRecords.with_scores(result),
            )
        )
    with replacing(path, result.dataset.source.files) as stream, Book() as book:
        summary = book.page(tr("Summary"), [30, 110], grid=False)
        contents = [
            (_add_commentary(book, commentary), tr("The result in plain sentences.")),
            (_add_pictures(book, pictures), tr("The figures, as pictures.")),
        ]
        if charts := add_charts(book, result, {picture.figure.key: picture.figure for picture in pictures}):
            contents.append((charts, tr("Charts that can be edited in the spreadsheet.")))
        for rank, (title, explanation, records) in enumerate(tables):
            tick(0.1 * rank / len(tables))
            titles = book.table(title, records)
            contents.append((titles[0], explanation))
            contents += [(title, tr("Continued, because the table is longer than a sheet.")) for title in titles[1:]]
        if scoring := add_scoring(book, result):
            contents.append((scoring, tr("Formulas that place new rows on the axes.")))
        _fill_summary(summary, result, contents)
        book.save(stream, stage(tick, 0.1, 1))


def write_scored_data(path: Path, result: Result, decimal: str = ".", tick: Tick = no_tick) -> None:
    records = DataRecords.with_scores(result)
    if path.suffix.lower() == ".csv":
        write_csv(path, records, result.dataset.source, decimal, tick)
        return
    if len(records.header) > MOST_COLUMNS:
        raise InputError(
            Message("A sheet holds at most {limit:,} columns. Export this table as CSV.", limit=MOST_COLUMNS)
        )
    with replacing(path, result.dataset.source.files) as stream, Book() as book:
        book.table(tr("Data with scores"), records)
        book.save(stream, tick)


def _add_commentary(book: Book, commentary: Sequence[tuple[Text, Sequence[Text]]]) -> str:
    page = book.page(tr("Commentary"), [30, 110], grid=False)
    for title, sentences in commentary:
        for rank, sentence in enumerate(sentences):
            page.entry("" if rank else str(title), str(sentence))
        page.append([])
    return page.title


def _add_pictures(book: Book, pictures: Sequence[SheetPicture]) -> str:
    page, row = book.page(tr("Figures"), [2], grid=False), 2
    for picture in pictures:
        image = Image(io.BytesIO(picture.png))
        image.width, image.height = picture.size
        page.sheet.add_image(image, f"B{row}")
        row += image.height // _ROW_PIXELS + 2
        page.sheet.row_breaks.append(Break(id=row - 1))
    return page.title


def _fill_summary(page: Worksheet, result: Result, contents: Sequence[tuple[str, str]]) -> None:
    page.heading(tr("{method} of {name}", method=result.title, name=result.dataset.source.name), size=14)
    for title, text in (*result.description, (tr("Computed with"), f"acpgui {__version__}")):
        page.entry(str(title), str(text))
    if result.all_notices:
        page.heading(tr("Notes"))
        for notice in result.all_notices:
            page.entry(tr("Warning") if notice.warning else tr("Note"), str(notice.message))
    page.heading(tr("Sheets"))
    for title, explanation in contents:
        page.entry(title, explanation, link=True)
