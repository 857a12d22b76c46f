"""The results as one workbook, formatted for reading."""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from openpyxl.drawing.image import Image

from acpgui import __version__
from acpgui.files.atomic import replacing
from acpgui.files.excel.charts import add_charts
from acpgui.files.excel.sheets import Book, Page
from acpgui.files.records import Records
from acpgui.model.figure import Figure
from acpgui.model.messages import tr
from acpgui.model.progress import stage
from acpgui.model.result import Result
from acpgui.stats.arrays import Tick

_ROW_PIXELS = 20


@dataclass(frozen=True, eq=False)
class Picture:
    figure: Figure
    png: bytes
    size: tuple[int, int]  # on the sheet, in pixels at 96 dpi


def write_workbook(path: Path, result: Result, pictures: Sequence[Picture], tick: Tick) -> None:
    with replacing(path, result.dataset.source) as stream, Book() as book:
        summary = book.page(tr("Summary"), [30, 110], grid=False)
        contents = [(_add_pictures(book, pictures), tr("The figures, as pictures."))]
        if charts := add_charts(book, result, {picture.figure.key: picture.figure for picture in pictures}):
            contents.append((charts, tr("Charts that can be edited in the spreadsheet.")))
        tables = [Records(result, table) for table in result.outputs.values() if table.exported]
        total, done = sum(len(records) * len(records.header) for records in tables), 0
        for records in tables:
            size = len(records) * len(records.header)
            titles = book.table(records, stage(tick, 0.9 * done / total, 0.9 * (done + size) / total))
            contents.append((titles[0], str(records.table.explanation)))
            contents += [(title, tr("Continued, because the table is longer than a sheet.")) for title in titles[1:]]
            done += size
        _fill_summary(summary, result, contents)
        book.save(stream)
        tick(1)


def _add_pictures(book: Book, pictures: Sequence[Picture]) -> str:
    page, row = book.page(tr("Figures"), [2], grid=False), 2
    for picture in pictures:
        image = Image(io.BytesIO(picture.png))
        image.width, image.height = picture.size
        page.sheet.add_image(image, f"B{row}")
        row += image.height // _ROW_PIXELS + 2
    return page.title


def _fill_summary(page: Page, result: Result, contents: Sequence[tuple[str, str]]) -> None:
    page.heading(tr("{method} of {name}", method=result.title, name=result.dataset.source.name), size=14)
    for title, text in (*result.description, (tr("Computed with"), f"acpgui {__version__}")):
        page.entry(str(title), str(text))
    if result.notices:
        page.heading(tr("Notes"))
        for notice in result.notices:
            page.entry(tr("Warning") if notice.warning else tr("Note"), str(notice.message))
    page.heading(tr("Sheets"))
    for title, explanation in contents:
        page.entry(title, explanation, link=True)
