"""A form made from declared options."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import Any, cast

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QLineEdit, QSpinBox, QWidget

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Text, number, tr
from acpgui.base.options import Option, Refers, Settings
from acpgui.base.text import plain_number
from acpgui.data.cells.entry import typed_number
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import Kind
from acpgui.gui.widgets.check_list import CheckList
from acpgui.gui.widgets.look import combo_box, fill_combo_box, plain_label, tip

_MOST_IN_A_BOX = 2000


class _Counter(QSpinBox):
    automatic: int | None = None  # what the data gave, from which the arrows then count

    def stepBy(self, steps: int) -> None:
        if self.value() == self.minimum() and self.automatic is not None:
            self.setValue(max(self.automatic + steps, self.minimum() + 1))
        else:
            super().stepBy(steps)

    def stepEnabled(self) -> QSpinBox.StepEnabledFlag:
        flags = super().stepEnabled()
        return flags if self.automatic is None else flags | QSpinBox.StepEnabledFlag.StepDownEnabled


class OptionsForm(QWidget):
    """Shows the settings it is given and reports the user's changes; it keeps none itself."""

    changed = Signal(str, object)
    refused = Signal(object)  # a Message

    def __init__(self, options: Sequence[Option], all_required: bool = False) -> None:
        """With `all_required`, an option that has no default must be given, and is never automatic."""
        super().__init__()
        self.options, self._all_required = options, all_required
        self.fields: dict[str, QWidget] = {}
        self.unread: set[str] = set()  # the options whose last text was refused
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(4)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for option in options:
            field = self.fields[option.name] = self._field(option)
            field.setToolTip(tip(option.explanation))
            field.setAccessibleName(str(option.title))
            if option.type is bool:
                self._form.addRow(field)
            else:
                label = plain_label(option.title)
                label.setToolTip(field.toolTip())
                self._form.addRow(label, field)

    def add_below(self, name: str, widget: QWidget) -> None:
        row = cast(tuple[int, object], self._form.getWidgetPosition(self.fields[name]))[0]
        self._form.insertRow(row + 1, widget)

    def show_settings(
        self,
        settings: Settings,
        chosen: Settings | None = None,
        choices: Mapping[str, Mapping[Any, Text]] | None = None,
    ) -> None:
        """`chosen` holds what the data gave for automatic options, and `choices` the lists that depend on the data."""
        settings = {option.name: option.default for option in self.options} | dict(settings)
        for option in self.options:
            field, value, found = self.fields[option.name], settings[option.name], (chosen or {}).get(option.name)
            entries = (choices or {}).get(option.name, option.choices)
            self._form.setRowVisible(field, option.applies(settings))
            if found is None:
                automatic = str(option.unset)
            else:
                automatic = tr(
                    "Automatic ({value})",
                    value=entries.get(found, number(found, ".4g") if isinstance(found, float) else found),
                )
            with QSignalBlocker(field):
                if isinstance(field, QComboBox):
                    offers_automatic = option.default is None and option.refers_to is None and not self._all_required
                    fill_combo_box(
                        field, ({None: automatic, **entries} if offers_automatic else entries).items(), value
                    )
                elif isinstance(field, CheckList):
                    field.show_entries(entries, value or ())
                elif isinstance(field, QCheckBox):
                    field.setChecked(value)
                elif isinstance(field, _Counter):
                    field.automatic = found if value is None and isinstance(found, int) else None
                    field.setSpecialValueText(automatic if option.default is None else "")
                    field.setValue(field.minimum() if value is None else value)
                elif isinstance(field, QLineEdit) and not field.isModified():
                    field.setText(_typed_form(value))
                    field.setPlaceholderText(automatic if option.default is None and not self._all_required else "")

    def _field(self, option: Option) -> QWidget:
        if option.refers_to is Refers.COLUMN and option.several:
            ticks = CheckList(option.title)
            ticks.changed.connect(lambda: self.changed.emit(option.name, ticks.ticked))
            return ticks
        if option.choices or option.refers_to is Refers.COLUMN:
            box = combo_box(option.title, characters=8)
            box.activated.connect(lambda: self.changed.emit(option.name, box.currentData()))
            return box
        if option.type is bool:
            check = QCheckBox(str(option.title))
            check.toggled.connect(lambda on: self.changed.emit(option.name, on))
            return check
        if option.type is int and not option.several:
            spin, low = _Counter(), int(option.bounds[0])
            spin.setRange(low - (option.default is None), int(min(option.bounds[1], 2**31 - 1)))
            spin.setKeyboardTracking(False)
            spin.valueChanged.connect(lambda value: self.changed.emit(option.name, value if value >= low else None))
            return spin
        line = QLineEdit()
        line.editingFinished.connect(lambda: self._typed(option, line))
        return line

    def _typed(self, option: Option, line: QLineEdit) -> None:
        if not line.isModified():
            return
        line.setModified(False)
        text = line.text().strip()
        try:
            value = option.checked(_parsed(option, text)) if text else option.default
        except InputError as error:
            self.unread.add(option.name)
            self.refused.emit(error.message)
        else:
            self.unread.discard(option.name)
            self.changed.emit(option.name, value)


def _parsed(option: Option, text: str) -> Any:
    if option.type is str:
        return text
    if not option.several:
        return typed_number(text)
    if option.type is int:
        return [int(each) if each.isdecimal() else each for each in re.split(r"[\s,;x×-]+", text) if each]
    # "99,999" could be one number or two, so a comma separates only when a space or a sign follows.
    pieces = re.split(r"[;\s]+|,(?=[\s-])", text)
    if unclear := next((piece for piece in pieces if re.search(r",\d\d", piece)), None):
        problem = Message(
            "Is {text} one code or two? Put a semicolon between codes, and use a decimal point.", text=unclear
        )
        raise InputError(problem)
    return [value for piece in pieces if not math.isnan(value := typed_number(piece))]


def _typed_form(value: Any) -> str:
    if isinstance(value, tuple | list):
        return (
            "; ".join(map(plain_number, value))
            if any(isinstance(each, float) for each in value)
            else " ".join(map(str, value))
        )
    return "" if value is None else number(value, ".12g") if isinstance(value, float | int) else value


def column_choices(dataset: Dataset, options: Iterable[Option]) -> dict[str, dict[ColumnId, Text]]:
    """What a form offers for the options that name columns."""
    choices: dict[str, dict[ColumnId, Text]] = {}
    for option in (option for option in options if option.refers_to is Refers.COLUMN):
        suitable = (each for each in dataset.columns if each.kind is Kind.NUMERIC or not option.numeric_only)
        choices[option.name] = {
            each.id: each.name for each in islice(suitable, None if option.several else _MOST_IN_A_BOX)
        }
    return choices
