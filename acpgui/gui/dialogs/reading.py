"""Sets how a file is read, with a live preview of its cells and of the table they give."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QAbstractItemView, QHBoxLayout, QTableView, QVBoxLayout, QWidget

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.data.source import ENCODINGS, READING_OPTIONS, Origin, Reading, column_letters
from acpgui.data.vocabulary import KIND_TITLES, Kind
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED
from acpgui.gui.dialogs.prompts import PreviewDialog
from acpgui.gui.session.jobs import Jobs
from acpgui.gui.widgets.look import add_entry, plain_label, popup_menu, theme
from acpgui.gui.widgets.options_form import OptionsForm
from acpgui.reading.preview import Preview

_ROWS, _COLUMNS = 60, 60


class ReadingDialog(PreviewDialog):
    chosen = Signal(object)  # a Reading

    def __init__(self, parent: QWidget, jobs: Jobs, origin: Path | str, reading: Reading, title: str) -> None:
        super().__init__(parent, title)
        self._jobs, self._origin, self.reading = jobs, origin, reading
        self.preview = Preview([], [], [], (), Reading(), None)

        def applies(name: str, _settings: object) -> bool:
            workbook = bool(self.preview.sheets)
            return {
                "sheet": workbook,
                "separator": not workbook,
                "encoding": not workbook and isinstance(origin, Path),
            }.get(name, True)

        lists: dict[str, Any] = {"sheet": {"": ""}, "encoding": ENCODINGS}
        self.form = OptionsForm(
            [
                replace(each, choices=lists.get(each.name, each.choices), applies=partial(applies, each.name))
                for each in READING_OPTIONS
            ]
        )
        self.form.setFixedWidth(24 * self.fontMetrics().height())
        self.cells, self.table = _preview_table(tr("Cells")), _preview_table(tr("Table"))
        self.verdict = plain_label(wrap=True)
        self.verdict.setFixedWidth(self.form.width())
        left, right, body, whole = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        left.addWidget(self.form)
        left.addSpacing(10)
        left.addWidget(self.verdict)
        left.addStretch()
        for text, view in (
            (tr("The first cells of the file. Click a row's number to make it the header."), self.cells),
            (tr("The table they give. Click a column's heading to change its type."), self.table),
        ):
            right.addWidget(plain_label(text, muted=True))
            right.addWidget(view)
        body.addLayout(left)
        body.addLayout(right, 1)
        whole.addLayout(body)
        whole.addWidget(self.buttons)
        self.resize(1080, 620)
        self.form.changed.connect(self._change)
        self.cells.verticalHeader().sectionClicked.connect(
            lambda line: self._change("header_row", self.preview.row_numbers[line])
        )
        self.table.horizontalHeader().sectionClicked.connect(self._offer_kinds)
        self.accepted.connect(lambda: self.chosen.emit(self.reading))
        self.finished.connect(lambda: jobs.drop("preview"))
        self._read()

    def _change(self, name: str, value: Any) -> None:
        # What was set for one sheet says nothing of another.
        self.reading = Reading(sheet=value) if name == "sheet" else replace(self.reading, **{name: value})
        self._read()

    def _read(self) -> None:
        origin, reading = self._origin, self.reading

        def work(tick: Tick) -> Preview:
            from acpgui.reading.reader import preview

            return preview(origin, reading, _ROWS, _COLUMNS, tick)

        self._show_settings()
        self.verdict.setText(tr("Reading…"))
        self._jobs.start("preview", None, work, self._show, lambda why: self.verdict.setText(str(why)))

    def _show_settings(self) -> None:
        sheets = {name: name for name in self.preview.sheets}
        self.form.show_settings(vars(self.reading), vars(self.preview.found), {"sheet": sheets})

    def _show(self, preview: Preview) -> None:
        self.preview, outcome = preview, preview.outcome
        self._show_settings()
        self.ok.setEnabled(isinstance(outcome, Dataset))
        used = (
            set(outcome.source_rows.tolist()) if isinstance(outcome, Dataset) and not self.reading.transpose else None
        )

        def cell_look(line: int, _column: int) -> tuple[QColor | None, QColor | None]:
            number = preview.row_numbers[line]
            if used is not None and number == preview.found.header_row:
                return None, theme().colour(palettes.MAIN, 0.22)
            return theme().colour(MUTED, 0.7) if used is not None and number not in used else None, None

        _fill(
            self.cells, preview.cells, list(map(column_letters, preview.column_numbers)), preview.row_numbers, cell_look
        )
        if not isinstance(outcome, Dataset):
            self.verdict.setText(str(outcome) if isinstance(outcome, InputError) else "")
            _fill(self.table, [], [], [], cell_look)
            return
        columns, rows = outcome.columns[:_COLUMNS], range(min(len(outcome), _ROWS))
        _fill(
            self.table,
            [[column.shown(row) for column in columns] for row in rows],
            [f"{column.name}\n{KIND_TITLES[column.kind]} ▾" for column in columns],
            outcome.source_rows[:_ROWS].tolist(),
            lambda row, at: (None, theme().colour(palettes.ERROR, 0.3) if row in columns[at].unread else None),
        )
        lines = [
            Message("{reading}.", reading=outcome.source.describe()),
            *(notice.message for notice in outcome.notices[:4]),
        ]
        self.verdict.setText("\n\n".join(map(str, lines)))

    def _offer_kinds(self, section: int) -> None:
        if not isinstance(dataset := self.preview.outcome, Dataset):
            return
        column, menu, header = dataset.columns[section], popup_menu(self), self.table.horizontalHeader()
        for kind in Kind:
            change = partial(self._change, "kinds", {**self.reading.kinds, column.name: kind})
            add_entry(menu, KIND_TITLES[kind], change, column.kind is kind)
        corner = header.rect().bottomLeft()
        corner.setX(header.sectionViewportPosition(section))
        menu.popup(header.mapToGlobal(corner))


def ask_reading(
    parent: QWidget, jobs: Jobs, origin: Origin, reading: Reading, title: str, chosen: Callable[[Reading], object]
) -> None:
    dialog = ReadingDialog(parent, jobs, origin, reading, title)
    dialog.chosen.connect(chosen)
    dialog.open()


def _preview_table(name: str) -> QTableView:
    view = QTableView()
    view.setAccessibleName(name)
    view.setModel(QStandardItemModel(view))
    view.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
    view.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
    view.setWordWrap(False)
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().height() + 5)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    return view


def _fill(
    view: QTableView,
    texts: list[list[str]],
    headings: list[str],
    numbers: list[int],
    look: Callable[[int, int], tuple[QColor | None, QColor | None]],
) -> None:
    """`look` gives a cell's text colour and background."""
    model = view.model()
    assert isinstance(model, QStandardItemModel)
    model.clear()
    for line, row in enumerate(texts):
        items = [QStandardItem(text) for text in row]
        for column, item in enumerate(items):
            for colour, role in zip(
                look(line, column), (Qt.ItemDataRole.ForegroundRole, Qt.ItemDataRole.BackgroundRole), strict=True
            ):
                item.setData(colour, role)
        model.appendRow(items)
    model.setHorizontalHeaderLabels(headings)
    model.setVerticalHeaderLabels(list(map(str, numbers)))
