"""A result out to files, with its figures: the same for the window and the command line."""

from collections.abc import Mapping
from pathlib import Path

from acpgui.files.atomic import replacing
from acpgui.model.figure import Figure
from acpgui.model.page import Page
from acpgui.model.progress import stage
from acpgui.model.result import Result
from acpgui.model.style import Style
from acpgui.plot.drawing import Drawing
from acpgui.plot.output import MM_PER_INCH, Sheet, start_qt_without_display
from acpgui.plot.viewport import View
from acpgui.stats.arrays import Mask, Tick, no_tick
from acpgui.views.catalogue import MAIN_FIGURES, available_figures, build_figure
from acpgui.views.encoding import check_style

_WORKBOOK_PAGE = Page(200, 150, 200, 9)


def prepare_headless(result: Result, style: Style) -> None:
    check_style(result, style)
    start_qt_without_display()


def figure_sheet(
    figure: Figure, style: Style, page: Page, selection: Mask | None = None, view: View | None = None
) -> Sheet:
    """The selection shows only where the style labels it: a passing click must not end up in a journal."""
    shown = selection if style.labels == "selection" else None
    return Sheet(Drawing(figure, shown, style.pins(figure.key, figure.plane)), page, view)


def export_figure(path: Path, file_format: str, sheet: Sheet, result: Result, tick: Tick = no_tick) -> None:
    content = sheet.encoded(file_format)
    with replacing(path, result.dataset.source) as stream:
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
    keys = available_figures(result)
    for rank, key in enumerate(keys):
        sheet = figure_sheet(build_figure(key, result, style), style, page, selection, (views or {}).get(key))
        export_figure(
            folder / f"{key}.{file_format}", file_format, sheet, result, stage(tick, 0, (rank + 1) / len(keys))
        )


def export_workbook(
    path: Path, result: Result, style: Style, tick: Tick = no_tick, selection: Mask | None = None
) -> None:
    from acpgui.files.excel import Picture, write_workbook

    page, pictures = _WORKBOOK_PAGE, list[Picture]()
    size = round(page.width * 96 / MM_PER_INCH), round(page.height * 96 / MM_PER_INCH)
    for key in (key for key in available_figures(result) if key in MAIN_FIGURES):
        tick(0.03 * len(pictures))
        figure = build_figure(key, result, style)
        pictures.append(Picture(figure, figure_sheet(figure, style, page, selection).encoded("png"), size))
    write_workbook(path, result, pictures, stage(tick, 0.1, 1))
