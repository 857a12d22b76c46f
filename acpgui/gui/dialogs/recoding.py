"""Declares which values mean "missing", and whether blanks mean zero."""

import math
import re
from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QCheckBox, QFormLayout, QLineEdit, QWidget

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, tr
from acpgui.base.text import plain_number
from acpgui.data.vocabulary import Kind
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.session.document import Document
from acpgui.gui.widgets.look import combo_box, fill_combo_box, plain_label
from acpgui.project import edits


class MissingValuesDialog(Dialog):
    def __init__(self, parent: QWidget, document: Document, positions: Sequence[int]) -> None:
        super().__init__(parent, tr("Declare missing values"))
        self._document, columns = document, document.project.dataset.columns
        numeric = [position for position, column in enumerate(columns) if column.kind is Kind.NUMERIC]
        self._scopes = [positions, numeric] if positions else [numeric]
        titles = [names((columns[position].name for position in positions), most=3), Message("All numeric columns")]
        self.scope = combo_box(tr("Columns"), characters=26)
        fill_combo_box(self.scope, enumerate(titles[-len(self._scopes) :]), 0)
        recoding = columns[next(iter(self._scopes[0]), 0)].recoding
        self.codes = QLineEdit("; ".join(map(plain_number, recoding.missing_codes)), placeholderText="99; -999")
        self.zero = QCheckBox(tr("Blank cells mean zero"))
        self.zero.setChecked(recoding.blanks_are_zero)
        self._problem = plain_label(wrap=True)
        form = QFormLayout(self)
        form.addRow(tr("Columns"), self.scope)
        form.addRow(tr("Codes that mean missing"), self.codes)
        for widget in (self.zero, self._problem, self.buttons):
            form.addRow(widget)
        self.codes.setFocus()

    def accept(self) -> None:
        # "99,999" could be one code or two, so a comma separates only when a space or a sign follows.
        pieces = re.split(r"[;\s]+|,(?=[\s-])", self.codes.text())
        try:
            if unclear := next((piece for piece in pieces if re.search(r",\d\d", piece)), None):
                raise InputError(
                    Message(
                        "Is {text} one code or two? Put a semicolon between codes, and use a decimal point.",
                        text=unclear,
                    )
                )
            codes = tuple(code for piece in pieces if not math.isnan(code := edits.typed_number(piece)))
        except InputError as error:
            self._problem.setText(str(error))
            return
        columns = self._scopes[self.scope.currentIndex()]
        change = partial(edits.recode, columns=columns, missing_codes=codes, blanks_are_zero=self.zero.isChecked())
        self._document.edit(Message("Declare missing values"), change)
        super().accept()
