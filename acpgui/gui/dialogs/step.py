"""Adds a step or changes one, through a form made from the options of its kind."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from acpgui.base.errors import InputError
from acpgui.base.flags import visible
from acpgui.base.messages import Message, tr
from acpgui.base.options import Refers, Settings, settle
from acpgui.data.dataset import Stage
from acpgui.data.preparing import new_step
from acpgui.data.steps.kind import StepKind
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.focus import finish_typing
from acpgui.gui.widgets.look import plain_label, shortened
from acpgui.gui.widgets.options_form import OptionsForm, column_choices
from acpgui.project import table_edits


class StepDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, kind: StepKind, settings: Settings, stage: Stage | None = None
    ) -> None:
        """With a `stage`, that step is changed; otherwise one is added."""
        super().__init__(parent, str(kind.title))
        self._session, self._kind, self._stage = session, kind, stage
        self._dataset = session.project.dataset if stage is None else stage.before
        self._settings = settle(kind.options, settings)
        options = [
            each for each in visible(kind.options) if each.refers_to in (None, Refers.COLUMN) and not each.advanced
        ]
        self.form, self.remark = OptionsForm(options, all_required=True), plain_label(wrap=True, muted=True)
        self._choices = column_choices(self._dataset, options)
        column = QVBoxLayout(self)
        for widget in (self.form, self.remark, self.buttons):
            column.addWidget(widget)
        self.setMinimumWidth(28 * self.fontMetrics().height())
        self.form.changed.connect(self._change)
        self.form.refused.connect(self._refuse)
        self.form.show_settings(self._settings, choices=self._choices)
        self._say_what_it_does()
        lines = [field for field in self.form.fields.values() if isinstance(field, QLineEdit)]
        for line in lines[:1]:
            line.setFocus()

    def _change(self, name: str, value: Any) -> None:
        self._settings[name] = value
        if not self.form.unread:
            self._say_what_it_does()

    def _refuse(self, why: Message) -> None:
        self.remark.setText(str(why))

    def _say_what_it_does(self) -> bool:
        """Returns whether the step has all that it needs."""
        try:
            sentence = self._kind.sentence(
                self._dataset, new_step(self._dataset, self._kind.key, self._settings).settings
            )
        except InputError:
            self.remark.clear()
            return False
        self.remark.setText(shortened(str(sentence)))
        return True

    def accept(self) -> None:
        finish_typing(self)
        if self.form.unread:
            return
        if not self._say_what_it_does():
            self.remark.setText(tr("Fill in every field first."))
            return
        if self._stage is None:
            change = partial(table_edits.add_step, key=self._kind.key, settings=self._settings)
        else:
            change = partial(table_edits.change_step, step=self._stage.step, settings=self._settings)
        self._session.editor.edit(self._kind.title, change, Effort.BY_ROW)
        super().accept()
