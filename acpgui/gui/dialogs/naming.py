"""Names the axes, each beside the variables that make it."""

from PySide6.QtWidgets import QFormLayout, QLineEdit, QVBoxLayout, QWidget

from acpgui.analysis.axis_names import own_names, strongest, with_names
from acpgui.analysis.result import Result
from acpgui.base.messages import Message, number, tr
from acpgui.base.text import tidy
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import plain_label, scrolled

_MOST_AXES = 50
_HINTS = 5


class NamingDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, result: Result) -> None:
        super().__init__(parent, tr("Name the factors") if result.has_factors else tr("Name the axes"))
        self._session, self._result, names = session, result, own_names(result, session.project.style)
        self.fields = [QLineEdit(names.get(axis, "")) for axis in range(min(result.axes, _MOST_AXES))]
        page = QWidget()
        form = QFormLayout(page)
        for axis, (field, title) in enumerate(zip(self.fields, result.axis_names, strict=False)):
            field.setAccessibleName(str(title))
            hints = " · ".join(
                f"{name[:24]} {number(value, '.2f')}" for _, name, value in strongest(result, axis, _HINTS)
            )
            pair = QVBoxLayout()
            pair.setContentsMargins(0, 0, 0, 8)
            pair.setSpacing(1)
            pair.addWidget(field)
            pair.addWidget(plain_label(hints, wrap=True, muted=True))
            pair.addStretch()
            form.addRow(plain_label(title), pair)
        whole = QVBoxLayout(self)
        whole.addWidget(scrolled(page))
        whole.addWidget(self.buttons)
        self.resize(560, min(page.sizeHint().height() + 80, 600))
        self.fields[0].setFocus()

    def accept(self) -> None:
        names = {axis: tidy(field.text()) for axis, field in enumerate(self.fields)}
        self._session.editor.edit(
            Message("Name the axes"),
            lambda project: project.with_style(with_names(self._result, project.style, names)),
        )
        super().accept()
