"""A result out to files, with its figures: the same for the window and the command line."""

from collections.abc import Mapping
from itertools import count
from pathlib import Path

from acpgui.analysis.axis_names import named
from acpgui.analysis.result import Result
from acpgui.analysis.views.catalogue import build_figure, exported_figures, workbook_figures
from acpgui.analysis.views.commentary import commentary
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.figures.figure import Figure
from acpgui.figures.page import Page
from acpgui.figures.painting.drawing import Drawing
from acpgui.figures.painting.output import MM_PER_INCH, Sheet
from acpgui.figures.painting.paper import html_as_pdf
from acpgui.figures.painting.viewport import View
from acpgui.figures.style import Style
from acpgui.stats.arrays import Mask
from acpgui.stats.threads import in_threads
from acpgui.writing.atomic import Drafts, replacing
from acpgui.writing.blocks import REPORT_FORMATS, Illustration
from acpgui.writing.contents import report_blocks
from acpgui.writing.reports import report_docx, report_html

_REPORT_PAGE = Page(170, 106, 220, font_size=8)
_WORKBOOK_PAGE = Page(200, 150, 200, font_size=9)


def figure_sheet(
    figure: Figure, style: Style, page: Page, selection: Mask | None = None, view: View | None = None
) -> Sheet:
    """The selection shows only where the style labels it: a passing click must not end up in a journal."""
    shown = selection if style.labels == "selection" else None
    return Sheet(Drawing(figure, shown, figure.pins), page, view)


def export_figure(path: Path, file_format: str, sheet: Sheet, result: Result, tick: Tick = no_tick) -> None:
    content = sheet.encoded(file_format)
    with replacing(path, result.dataset.source.files) as stream:
        stream.write(content)
        tick(1)


def export_figures(
    folder: Path,
    file_format: str,
    result: Result,
    style: Style,
    page: Page,
    tick: Tick = no_tick,
    selection: Mask | None = None,
    views: Mapping[str, View] | None = None,
) -> None:
    """All of them, or none."""
    keys, done = exported_figures(result), count()

    def export(key: str) -> None:
        tick(next(done) / len(keys))
        sheet = figure_sheet(build_figure(key, result, style), style, page, selection, (views or {}).get(key))
        content = sheet.encoded(file_format)
        with drafts.open(folder / f"{key}.{file_format}") as stream:
            stream.write(content)

    with Drafts(result.dataset.source.files) as drafts:
        in_threads(export, keys)
        tick(1)


def export_workbook(
    path: Path, result: Result, style: Style, tick: Tick = no_tick, selection: Mask | None = None
) -> None:
    from acpgui.writing.excel.workbook import SheetPicture, write_workbook

    page = _WORKBOOK_PAGE
    size = round(page.width * 96 / MM_PER_INCH), round(page.height * 96 / MM_PER_INCH)

    def picture(key: str) -> SheetPicture:
        tick(0.02)
        figure = build_figure(key, result, style)
        return SheetPicture(figure, figure_sheet(figure, style, page, selection).encoded("png"), size)

    pictures = in_threads(picture, workbook_figures(result))
    sections = [(section.title, section.sentences) for section in commentary(result, style)]
    write_workbook(path, named(result, style), pictures, sections, stage(tick, 0.1, 1))


def export_report(
    path: Path, result: Result, style: Style, tick: Tick = no_tick, selection: Mask | None = None
) -> None:
    """The path's extension chooses Word, PDF or HTML."""
    ending = path.suffix.lower()
    if ending not in REPORT_FORMATS:
        raise InputError(Message("A report's name must end in one of {endings}.", endings=", ".join(REPORT_FORMATS)))

    numbers = count(1)

    def illustrate(key: str) -> Illustration:
        tick(0.5)
        sheet = figure_sheet(build_figure(key, result, style), style, _REPORT_PAGE, selection)
        caption = tr("Figure {number}. {title}", number=next(numbers), title=sheet.drawing.title)
        sheet.drawing.title = ""
        return Illustration(caption, sheet.encoded("png"), sheet.page.width, sheet.page.height)

    blocks = list(report_blocks(result, style, illustrate, selection))
    if ending == ".docx":
        content = report_docx(blocks)
    else:
        content = html_as_pdf(report_html(blocks, paged=True)) if ending == ".pdf" else report_html(blocks).encode()
    with replacing(path, result.dataset.source.files) as stream:
        stream.write(content)
        tick(1)
