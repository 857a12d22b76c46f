"""Sets the page and the wording of a figure, with a preview drawn exactly as the file will be."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QBrush, QColor, QImage, QPainter
from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from acpgui.analysis.views.catalogue import available_figures, wordings
from acpgui.base.messages import LANGUAGES, Message, current_language, tr
from acpgui.base.progress import Tick
from acpgui.figures.page import PAGE_OPTIONS, PAGE_PRESETS
from acpgui.figures.painting.output import MM_PER_INCH, Sheet
from acpgui.gui import preferences
from acpgui.gui.commands.figure_exports import FigureExports
from acpgui.gui.commands.saving import in_export_language
from acpgui.gui.dialogs.prompts import PreviewDialog
from acpgui.gui.widgets.look import combo_box, fill_combo_box, plain_label
from acpgui.gui.widgets.options_form import OptionsForm
from acpgui.gui.widgets.picture_view import PictureView

_Rendered = tuple[QImage, dict[tuple[str, str], str]]  # with the titles that can be reworded


class PagePreview(PictureView):
    margin = 12

    def paint_behind(self, painter: QPainter, area: QRectF) -> None:
        painter.fillRect(self.rect(), QColor("#8A8F96"))
        painter.fillRect(area, QColor("white"))
        painter.fillRect(area, QBrush(QColor("#DDDDDD"), Qt.BrushStyle.DiagCrossPattern))  # seen where transparent


class FigureExportDialog(PreviewDialog):
    def __init__(self, parent: QWidget, exports: FigureExports, key: str) -> None:
        super().__init__(parent, tr("Export figures"))
        self._exports, self._session = exports, exports.session
        assert self._session.result is not None
        keys = available_figures(self._session.result)
        self.figure, self.preset, self.format = (
            combo_box(name, 22) for name in (tr("Figure"), tr("Size"), tr("Format"))
        )
        fill_combo_box(
            self.figure, [(each, kind.title) for each, kind in keys.items()], key if key in keys else next(iter(keys))
        )
        formats = {"png": tr("PNG picture"), "svg": tr("SVG drawing"), "pdf": tr("PDF drawing")}
        fill_combo_box(self.format, formats.items(), exports.file_format)
        self.language = combo_box(tr("Language"), 22)
        fill_combo_box(
            self.language, LANGUAGES.items(), preferences.choice("export language", LANGUAGES) or current_language()
        )
        self.page_form = OptionsForm(PAGE_OPTIONS)
        self.preview = PagePreview()
        self.remark = plain_label(wrap=True, muted=True)
        self.wordings = [QLineEdit() for _ in range(3)]
        self._worded: list[tuple[str, str]] = []

        form = self.page_form.layout()
        assert isinstance(form, QFormLayout)
        for row, (title, widget) in enumerate(
            (
                (tr("Figure"), self.figure),
                (tr("Language"), self.language),
                (tr("Format"), self.format),
                (tr("Size"), self.preset),
            )
        ):
            form.insertRow(row, title, widget)
        for index, title in enumerate((tr("Title"), tr("Horizontal axis"), tr("Vertical axis"))):
            form.addRow(title, self.wordings[index])
            self.wordings[index].setAccessibleName(title)
            self.wordings[index].textEdited.connect(self._reword)
        self.page_form.setFixedWidth(24 * self.fontMetrics().height())
        left, body, whole = QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        left.addWidget(self.page_form)
        left.addWidget(self.remark)
        left.addStretch()
        body.addLayout(left)
        body.addWidget(self.preview, 1)
        whole.addLayout(body, 1)
        whole.addWidget(self.buttons)
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.commands = {}
        for name, title, action in (
            ("copy", tr("Copy"), lambda: exports.copy(self.key)),
            ("print", tr("Print…"), lambda: exports.print(self, self.key)),
            ("all", tr("Save all figures…"), lambda: exports.save_all(self, self.accept)),
            ("save", tr("Save…"), lambda: exports.save(self, self.key, self.accept)),
        ):
            button = self.commands[name] = self.buttons.addButton(title, QDialogButtonBox.ButtonRole.ActionRole)
            button.clicked.connect(self._keep_wording)
            button.clicked.connect(action)
        self.commands["save"].setDefault(True)
        self.resize(1120, 640)

        self._typing = QTimer(self, singleShot=True, interval=400)
        self._typing.timeout.connect(self._keep_wording)
        self._pending: dict[tuple[str, str], str] = {}
        self.figure.activated.connect(self._choose_figure)
        self.language.activated.connect(self._choose_language)
        self.format.activated.connect(self._choose_format)
        self.preset.activated.connect(self._choose_preset)
        self.page_form.changed.connect(self._change_page)
        self.page_form.refused.connect(self._say)
        self.preview.resized.connect(self._refresh)
        self._session.informed.connect(self._say)
        self._session.problem.connect(self._say)
        self.finished.connect(self._finish)

    @property
    def key(self) -> str:
        return str(self.figure.currentData())

    def _say(self, message: Message) -> None:
        self.remark.setText(str(message))

    def _finish(self) -> None:
        self._keep_wording()
        self._session.jobs.drop("page")
        preferences.remember_page(self._exports.page)
        preferences.remember("figure format", self._exports.file_format)

    def _choose_figure(self) -> None:
        self._keep_wording()
        self._refresh()

    def _choose_language(self) -> None:
        code = self.language.currentData()
        preferences.remember("export language", None if code == current_language() else code)
        self._keep_wording()
        self._worded = []
        self._refresh()

    def _choose_format(self) -> None:
        self._exports.file_format = self.format.currentData()
        self._refresh()

    def _choose_preset(self, index: int) -> None:
        if index < len(PAGE_PRESETS):
            self._exports.page = replace(PAGE_PRESETS[index][1], transparent=self._exports.page.transparent)
        self._refresh()

    def _change_page(self, name: str, value: Any) -> None:
        self._exports.page = replace(self._exports.page, **{name: value})
        self._refresh()

    def _reword(self) -> None:
        self._pending |= {
            slot: line.text() for slot, line in zip(self._worded, self.wordings, strict=False) if line.isModified()
        }
        self._typing.start()

    def _keep_wording(self) -> None:
        if self._pending:
            wording, self._pending = {**self._session.project.style.wording, **self._pending}, {}
            self._session.editor.restyle(Message("Reword a figure"), wording=wording)
            self._refresh()

    def _refresh(self) -> None:
        page = self._exports.page
        presets = [(index, title) for index, (title, _) in enumerate(PAGE_PRESETS)]
        current = next(
            (at for at, (_, each) in enumerate(PAGE_PRESETS) if each == replace(page, transparent=False)), -1
        )
        fill_combo_box(self.preset, [*presets, (-1, tr("Custom"))], current)
        self.page_form.show_settings(vars(page))
        width, height = (round(side * page.dpi / MM_PER_INCH) for side in (page.width, page.height))
        is_picture = self._exports.file_format == "png"
        self.remark.setText(tr("{width:,} × {height:,} pixels", width=width, height=height) if is_picture else "")
        room = self.preview.room * self.devicePixelRatioF()
        dpi = max(10, MM_PER_INCH * min(room.width() / page.width, room.height() / page.height))
        self._session.jobs.start(
            "page", None, in_export_language(partial(_render, self._exports.sheet_maker(self.key), dpi)), self._show
        )

    def _show(self, rendered: _Rendered) -> None:
        image, texts = rendered
        self.preview.show_image(image)
        if list(texts) != self._worded:
            self._worded = list(texts)
            for line, text in zip(self.wordings, [*texts.values(), None, None], strict=False):
                line.setText("" if text is None else str(text))
                line.setEnabled(text is not None)
                line.setCursorPosition(0)


def _render(make_sheet: Callable[[], Sheet], dpi: float, _tick: Tick) -> _Rendered:
    sheet = make_sheet()
    return sheet.image(dpi), {slot: str(text) for slot, text in wordings(sheet.drawing.figure).items()}
