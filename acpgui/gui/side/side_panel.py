"""The tabs on the left: the variables with the method's options, the table's steps, and the style of the figures."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QTabWidget, QVBoxLayout, QWidget

from acpgui.analysis.method import Method
from acpgui.analysis.views.encoding import encodable
from acpgui.base.messages import Message, Text, tr
from acpgui.data.matrices import matrix_columns
from acpgui.data.vocabulary import Kind, Role
from acpgui.figures.style import NOTHING, STYLE_OPTIONS
from acpgui.gui.commands import menus
from acpgui.gui.session.session import Session
from acpgui.gui.side.preview_slider import PreviewSlider
from acpgui.gui.side.steps import StepsPanel
from acpgui.gui.side.variables import VariablesPanel
from acpgui.gui.widgets.look import plain_label, scrolled
from acpgui.gui.widgets.options_form import OptionsForm, column_choices
from acpgui.methods import METHODS

_ON_THE_TOOLBAR = ("x_axis", "y_axis", "colour")
_COLUMN_CHOICES = {"marker_size": (Kind.NUMERIC,), "marker_shape": (Kind.CATEGORICAL,)}


class SidePanel(QTabWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.tabBar().setAccessibleName(tr("Settings"))
        self.setUsesScrollButtons(False)  # the panel is then never narrower than its tabs
        self.variables = VariablesPanel(session)
        self.method_forms: dict[str, OptionsForm] = {}
        self.advanced_forms: dict[str, OptionsForm] = {}
        analysis = QWidget()
        column = QVBoxLayout(analysis)
        column.setContentsMargins(6, 6, 6, 6)
        column.addWidget(self.variables, 1)
        column.addWidget(plain_label(tr("Options"), bold=True))
        more = QWidget()
        rest = QVBoxLayout(more)
        rest.setContentsMargins(6, 6, 6, 6)
        self._columns = column, rest
        rest.addStretch()
        self.addTab(scrolled(analysis), tr("Variables"))
        self.steps = StepsPanel(session)
        self.addTab(self.steps, tr("Steps"))

        options = [
            replace(option, choices={NOTHING: ""}) if option.name in _COLUMN_CHOICES else option
            for option in STYLE_OPTIONS
            if option.name not in _ON_THE_TOOLBAR
        ]
        style = QWidget()
        column = QVBoxLayout(style)
        column.setContentsMargins(6, 6, 6, 6)
        self.style_forms = []
        for title, for_variables in ((tr("Individuals"), False), (tr("Variables"), True)):
            column.addWidget(plain_label(title, bold=True))
            form = OptionsForm([option for option in options if option.name.startswith("variable") == for_variables])
            form.changed.connect(
                lambda name, value: session.editor.restyle(Message("Change the style"), **{name: value})
            )
            self.style_forms.append(self._added(column, form))
            column.addSpacing(10)
        hints = tr(
            "Drag a label to move it. Click a variable to colour the map by it, a legend entry to hide its group, "
            "or a scree bar to keep that many axes. Right-click a figure for more."
        )
        column.addWidget(plain_label(hints, wrap=True, muted=True))
        column.addStretch()
        self.addTab(scrolled(style), tr("Style"))
        self.addTab(more, tr("Advanced"))
        session.projectChanged.connect(self._refresh)
        session.fitting.changed.connect(self._refresh)

    def _add_forms(self, method: Method) -> None:
        # What tells a method's variants apart is chosen in the list of methods.
        free = [option for option in method.options if option.name not in method.variants[0].settings]
        for forms, advanced in ((self.method_forms, False), (self.advanced_forms, True)):
            form = forms[method.key] = OptionsForm([option for option in free if option.advanced == advanced])
            form.changed.connect(lambda name, value: menus.set_option(self._session, name, value))
            self._added(self._columns[advanced], form, 0 if advanced else -1)
            for option in (option for option in form.options if option.slider):
                form.add_below(option.name, PreviewSlider(self._session, option))

    def _added(self, column: QVBoxLayout, form: OptionsForm, place: int = -1) -> OptionsForm:
        form.refused.connect(self._session.problem)
        form.refused.connect(self._refresh)
        column.insertWidget(place, form)
        return form

    def _refresh(self) -> None:
        project, result = self._session.project, self._session.result
        chosen = result.chosen if result and self._session.fitting.is_current else {}
        if project.analysis.method not in self.method_forms:
            self._add_forms(METHODS[project.analysis.method])
        options = METHODS[project.analysis.method].options
        columns = column_choices(project.dataset, options)
        settings = {option.name: option.default for option in options} | dict(project.choices.settings)
        settings["from_matrix"] = bool(matrix_columns(project.dataset))
        settings["weighted"] = Role.WEIGHT in project.analysis.roles
        for key, form in (*self.method_forms.items(), *self.advanced_forms.items()):
            form.setVisible(key == project.analysis.method)
            if key == project.analysis.method:
                form.show_settings(settings, chosen, columns)
        choices: dict[str, dict[Any, Text]] = {
            name: encodable(result, kinds) for name, kinds in _COLUMN_CHOICES.items()
        }
        for form in self.style_forms:
            form.show_settings(vars(project.style), choices=choices)
