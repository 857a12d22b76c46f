"""The toolbar: the choices made most often."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox, QLineEdit, QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from acpgui.analysis.views.encoding import chosen_colour, encodable
from acpgui.base.messages import Message, quoted, tr
from acpgui.data.vocabulary import Kind
from acpgui.figures.style import NOTHING
from acpgui.gui.session.session import Session
from acpgui.gui.shell.method_box import MethodBox
from acpgui.gui.widgets.look import combo_box, fill_combo_box, icon, plain_label, tip
from acpgui.project.search import find_columns, find_rows
from acpgui.stats.arrays import Mask


class Toolbar(QToolBar):
    def __init__(self, session: Session) -> None:
        super().__init__(tr("Toolbar"))
        self._session = session
        self.setMovable(False)
        self.toggleViewAction().setVisible(False)
        self.setIconSize(QSize(18, 18))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._after_commands = self.addSeparator()
        self.method, self.colour = MethodBox(session), combo_box(tr("Colour"), characters=13)
        self.axes = combo_box(tr("Horizontal axis"), 2), combo_box(tr("Vertical axis"), 2)
        for title, box in (
            (tr("Method"), self.method),
            (tr("Axes"), self.axes[0]),
            ("×", self.axes[1]),
            (tr("Colour"), self.colour),
        ):
            label = plain_label(title)
            label.setContentsMargins(4 if title == "×" else 12, 0, 4, 0)
            self.addWidget(label)
            self.addWidget(box)
        self.ellipses = QCheckBox(tr("Ellipses"))
        self.addSeparator()
        self.ellipses.setToolTip(
            tip(tr("Draw around each coloured group the ellipse that holds 95 % of its individuals."))
        )
        self.ellipses.clicked.connect(
            lambda on: session.editor.restyle(Message("Ellipses"), outline="ellipse" if on else NOTHING)
        )
        self.addWidget(self.ellipses)
        spring = QWidget()
        spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(spring)
        self.search = QLineEdit(placeholderText=tr("Find a row"), clearButtonEnabled=True)
        self.search.setAccessibleName(tr("Find a row"))
        self.search.setMaximumWidth(200)
        self.addWidget(self.search)

        self.colour.activated.connect(
            lambda: session.editor.restyle(Message("Colour"), colour=self.colour.currentData())
        )
        for side, box in enumerate(self.axes):
            box.activated.connect(partial(self._choose_axis, side))
        self.search.returnPressed.connect(self._find)
        session.projectChanged.connect(self._refresh)
        session.fitting.changed.connect(self._refresh)

    def add_commands(self, actions: Mapping[str, QAction], export_menu: QMenu) -> None:
        """Those that it shares with the menu bar."""
        actions["open"].setIconText(tr("Open"))
        self.insertAction(self._after_commands, actions["open"])
        self.export = QToolButton()
        self.export.setText(tr("Export"))
        self.export.setIcon(icon("export"))
        self.export.setToolButtonStyle(self.toolButtonStyle())
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.export.setMenu(export_menu)
        self.insertWidget(self._after_commands, self.export)
        for name in ("save", "undo", "redo"):
            self.insertAction(self._after_commands, actions[name])
            button = self.widgetForAction(actions[name])
            assert isinstance(button, QToolButton)
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)

    def _refresh(self) -> None:
        project, result = self._session.project, self._session.result
        self.ellipses.setChecked(project.style.outline in ("ellipse", "confidence"))
        if self._session.editor.history and not (
            self._session.editor.history.undoable or self._session.editor.history.redoable or result
        ):
            self.search.clear()  # another table was opened
        count = result.axes if result and result.signed else 0
        for box, axis in zip(self.axes, project.style.plane(count), strict=True):
            fill_combo_box(box, [(each, str(each + 1)) for each in range(count)], axis)
            box.setEnabled(count > 1)
        colour = chosen_colour(result, project.style) if result else None
        fill_combo_box(self.colour, encodable(result, (Kind.CATEGORICAL, Kind.NUMERIC), colour).items(), colour)
        self.colour.setEnabled(result is not None)

    def _choose_axis(self, side: int, axis: int) -> None:
        plane = list(self._session.project.style.plane(self.axes[0].count()))
        if plane[1 - side] == axis:
            plane.reverse()
        plane[side] = axis
        self._session.editor.restyle(Message("Change the plane"), x_axis=plane[0] + 1, y_axis=plane[1] + 1)

    def _find(self) -> None:
        session, project, text = self._session, self._session.project, self.search.text()

        def found(rows: Mask) -> None:
            if session.project.dataset.row_ids is not project.dataset.row_ids:
                return
            if rows.any():
                session.selection.select(rows)
            elif columns := find_columns(session.project, text):
                session.columnWanted.emit(columns[0])
            else:
                session.informed.emit(Message("No row or variable is named {name}.", name=quoted(text)))

        if text.strip():
            session.jobs.start("find", Message("Searching…"), partial(find_rows, project, text), found)
