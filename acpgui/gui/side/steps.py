"""The table's steps, in plain words. Each can be switched off, changed or removed."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from acpgui.base.messages import Message, tr
from acpgui.data.dataset import Stage
from acpgui.data.steps import STEP_KINDS
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED
from acpgui.gui.dialogs.step import StepDialog
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import plain_label, shortened, text_button, theme, tip
from acpgui.project import table_edits


class StepsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._stages: tuple[Stage, ...] = ()
        self.source = plain_label(wrap=True, bold=True)
        self.hint = plain_label(
            tr(
                "What you do to the table is listed here: edited cells, names, types, missing codes, transforms, "
                "groups and added rows. It is done again when the file is reloaded."
            ),
            wrap=True,
            muted=True,
        )
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setAccessibleName(tr("Steps"))
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.change_button = text_button(tr("Change…"), self._change)
        self.remove_button = text_button(tr("Remove"), self._remove)

        column, buttons = QVBoxLayout(self), QHBoxLayout()
        column.setContentsMargins(6, 6, 6, 6)
        buttons.addWidget(self.change_button)
        buttons.addWidget(self.remove_button)
        buttons.addStretch()
        for widget in (self.source, self.hint, self.list):
            column.addWidget(widget)
        column.addLayout(buttons)

        self.list.itemChanged.connect(self._switch)
        self.list.itemActivated.connect(lambda: self._change())
        self.list.currentRowChanged.connect(self._enable_buttons)
        QShortcut(QKeySequence.StandardKey.Delete, self.list, self._remove, context=Qt.ShortcutContext.WidgetShortcut)
        session.projectChanged.connect(self._refresh)

    @property
    def _current(self) -> Stage | None:
        return self._stages[rank] if 0 <= (rank := self.list.currentRow()) < len(self._stages) else None

    def _refresh(self) -> None:
        dataset, rank = self._session.project.dataset, self.list.currentRow()
        self.source.setText(shortened(dataset.source.name, 60))
        self.hint.setVisible(not dataset.history)
        with QSignalBlocker(self.list):
            if dataset.history != self._stages:
                self._stages = dataset.history
                self.list.clear()
                for number, stage in enumerate(self._stages, 1):
                    self.list.addItem(_item(number, stage))
                self.list.setCurrentRow(min(rank, len(self._stages) - 1))
            for line, stage in enumerate(self._stages):  # a tick that was refused goes back
                self.list.item(line).setCheckState(
                    Qt.CheckState.Checked if stage.step.enabled else Qt.CheckState.Unchecked
                )
        self._enable_buttons()

    def _enable_buttons(self) -> None:
        stage = self._current
        self.change_button.setEnabled(stage is not None and STEP_KINDS[stage.step.key].has_form)
        self.remove_button.setEnabled(stage is not None)

    def _switch(self, item: QListWidgetItem) -> None:
        step, enabled = self._stages[self.list.row(item)].step, item.checkState() is Qt.CheckState.Checked
        title = Message("Switch a step on") if enabled else Message("Switch a step off")
        change = partial(table_edits.switch_step, step=step, enabled=enabled)
        # The edit refills the list, which must not happen while Qt is still handling this item.
        QTimer.singleShot(0, self, partial(self._session.editor.edit, title, change, Effort.BY_ROW))

    def _change(self) -> None:
        if (stage := self._current) is not None and (kind := STEP_KINDS[stage.step.key]).has_form:
            StepDialog(self.window(), self._session, kind, stage.step.settings, stage).open()

    def _remove(self) -> None:
        if (stage := self._current) is not None:
            change = partial(table_edits.remove_step, step=stage.step)
            self._session.editor.edit(Message("Remove a step"), change, Effort.BY_ROW)


def _item(number: int, stage: Stage) -> QListWidgetItem:
    lines = [f"{number}. {stage.sentence}", *map(str, stage.problems)]
    item = QListWidgetItem("\n".join(map(shortened, lines)))
    item.setToolTip(tip(*(shortened(line, 1000) for line in lines)))
    if stage.problems:
        item.setBackground(theme().colour(palettes.WARNING, 0.2))
    if not stage.step.enabled:
        item.setForeground(theme().colour(MUTED))
    return item
