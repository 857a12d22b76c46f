"""The commands that send figures to files, the clipboard or the printer."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtGui import QGuiApplication, QImage, QPageLayout, QPainter
from PySide6.QtWidgets import QWidget

from acpgui.analysis.views.catalogue import build_figure, exported_figures
from acpgui.base.messages import Message, names, tr
from acpgui.base.progress import Tick
from acpgui.figures.page import FORMATS
from acpgui.figures.painting.output import MM_PER_INCH, Sheet
from acpgui.figures.painting.viewport import View
from acpgui.gui import preferences
from acpgui.gui.commands.saving import Saving, in_export_language
from acpgui.gui.dialogs.prompts import ask_destination, ask_folder, confirm
from acpgui.writing import exports


class FigureExports:
    def __init__(self, saving: Saving, views: Callable[[], Mapping[str, View]]) -> None:
        """`views` gives the part of each figure that the user has zoomed in on."""
        self._saving, self.session, self._views = saving, saving.session, views
        self.page, self.file_format = preferences.page(), preferences.choice("figure format", FORMATS) or "png"

    def sheet_maker(self, key: str) -> Callable[[], Sheet]:
        """Builds the figure as things stand now, from any thread."""
        result, style, selection = self.session.result, self.session.project.style, self.session.selection.rows
        page, view = self.page, self._views().get(key)
        assert result is not None
        return lambda: exports.figure_sheet(build_figure(key, result, style), style, page, selection, view)

    def save(self, parent: QWidget, key: str, started: Callable[[], object]) -> None:
        result, make_sheet, file_format = self.session.result, self.sheet_maker(key), self.file_format
        assert result is not None

        def chosen(path: Path) -> None:
            self._saving.write(
                path, lambda tick: exports.export_figure(path, path.suffix[1:].lower(), make_sheet(), result, tick)
            )
            started()

        ask_destination(
            parent,
            tr("Save the figure"),
            self._saving.proposal(f"{key}.{file_format}"),
            chosen,
            [f".{each}" for each in FORMATS],
        )

    def save_all(self, parent: QWidget, started: Callable[[], object]) -> None:
        result, style, selection = self.session.result, self.session.project.style, self.session.selection.rows
        page, file_format, views = self.page, self.file_format, self._views()
        assert result is not None

        def write(folder: Path) -> None:
            self._saving.write(
                folder,
                lambda tick: exports.export_figures(folder, file_format, result, style, page, tick, selection, views),
            )
            started()

        def chosen(folder: Path) -> None:
            if taken := [
                name for key in exported_figures(result) if (folder / (name := f"{key}.{file_format}")).exists()
            ]:
                confirm(
                    parent,
                    tr("This folder already holds {files}.", files=names(taken)),
                    tr("Replace"),
                    lambda: write(folder),
                )
            else:
                write(folder)

        ask_folder(parent, tr("Save all figures in a folder"), self._saving.proposal("").parent, chosen)

    def copy(self, key: str) -> None:
        make_sheet = self.sheet_maker(key)

        def publish(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.session.informed.emit(Message("The figure was copied."))

        self.session.jobs.start(
            "copy", Message("Copying…"), in_export_language(lambda _tick: make_sheet().image()), publish
        )

    def print(self, parent: QWidget, key: str) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer, make_sheet = QPrinter(QPrinter.PrinterMode.HighResolution), self.sheet_maker(key)
        if self.page.width > max(self.page.height, 190):
            printer.setPageOrientation(QPageLayout.Orientation.Landscape)

        def work(_tick: Tick) -> None:
            sheet, room = make_sheet(), printer.pageRect(QPrinter.Unit.Millimeter)
            shrink = min(1, room.width() / sheet.page.width, room.height() / sheet.page.height)
            with QPainter(printer) as painter:
                spare = room.width() - shrink * sheet.page.width, room.height() - shrink * sheet.page.height
                painter.translate(*(side / 2 * printer.resolution() / MM_PER_INCH for side in spare))
                sheet.paint(painter, printer.resolution() * shrink)

        def printed(_nothing: None) -> None:
            self.session.informed.emit(Message("The figure was sent to the printer."))

        dialog = QPrintDialog(printer, parent)
        dialog.accepted.connect(
            lambda: self.session.jobs.start(printer, Message("Printing…"), in_export_language(work), printed)
        )
        dialog.exec()
