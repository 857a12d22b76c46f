"""A panel that shows one of the figures, and turns what is done on it into edits and selections."""

from functools import partial
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QToolTip

from acpgui.analysis.options import MOST_CLUSTERS
from acpgui.analysis.result import Result
from acpgui.analysis.views.anchors import anchor_of
from acpgui.analysis.views.catalogue import available_figures
from acpgui.analysis.views.details import details
from acpgui.analysis.views.encoding import chosen_colour
from acpgui.base.messages import Message, Plural, tr
from acpgui.data.vocabulary import RowRole
from acpgui.figures.figure import Bars, Figure, LabelKey, Points, Subject
from acpgui.figures.painting.drawing import Drawing
from acpgui.figures.painting.picking import Target
from acpgui.figures.painting.viewport import View
from acpgui.gui.commands import menus
from acpgui.gui.figures.figure_view import FigureView, Tool
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import add_entry, combo_box, fill_combo_box, popup_menu, text_button, tip, tool_button
from acpgui.gui.widgets.panel import Panel
from acpgui.project import edits
from acpgui.stats.arrays import Integers


class FigurePanel(Panel):
    exportWanted = Signal(str)
    copyWanted = Signal(str)

    def __init__(self, session: Session, slot: int) -> None:
        super().__init__()
        self._session, self._slot = session, slot
        # The zoom of each figure and plane, for as long as its result lasts.
        self._zooms = WeakKeyDictionary[Result, dict[object, View | None]]()
        self._framing: tuple[dict[object, View | None], object] = {}, None
        self.view = FigureView(session.jobs)
        self.chooser = combo_box(tr("Figure"))
        self.chooser.setMinimumWidth(8 * self.fontMetrics().height())  # it may shrink with a narrow panel
        self.chooser.setToolTip(tip(tr("The figure that this panel shows.")))
        self.chooser.activated.connect(lambda: session.figures.show(slot, self.chooser.currentData()))
        self.tools = {
            tool: tool_button(name, title, partial(setattr, self.view, "tool", tool))
            for tool, name, title in (
                (Tool.PAN, "pan", tr("Drag to move the map or a label; scroll to zoom")),
                (Tool.RECTANGLE, "rectangle", tr("Select in a rectangle (Shift adds, Ctrl toggles)")),
                (Tool.LASSO, "lasso", tr("Select with a lasso (Shift adds, Ctrl toggles)")),
            )
        }
        group = QButtonGroup(self)
        for tool, button in self.tools.items():
            button.setCheckable(True)
            button.setChecked(tool is Tool.PAN)
            group.addButton(button)
        self._home = tool_button("home", tr("Reset the view (double-click)"), self.view.reset_view)
        self.export_button = tool_button("export", tr("Export this figure…"), lambda: self.exportWanted.emit(self.key))
        self.exclude_button = text_button("", self._exclude_flagged)
        self.arrange(
            [self.chooser, self.exclude_button], [*self.tools.values(), self._home, self.export_button], self.view
        )

        self.view.clicked.connect(self._clicked)
        self.view.enclosed.connect(self._select)
        self.view.hovered.connect(self._hovered)
        self.view.groupClicked.connect(self._toggle_group)
        self.view.labelMoved.connect(self._pin_label)
        self.view.menuWanted.connect(self._show_menu)
        session.figures.changed.connect(self._follow_figures)
        self.view.cutChosen.connect(self._cut_tree)
        session.fitting.changed.connect(self._follow_result)
        session.selection.changed.connect(self._follow_selection)

    @property
    def key(self) -> str:
        return self._session.figures.shown[self._slot]

    @property
    def figure(self) -> Figure | None:
        return self._session.figures.drawn.get(self.key)

    def _shows_rows(self, *kinds: type[Points | Bars]) -> bool:
        marks = self.figure.plots[0].marks if self.figure else ()
        return any(isinstance(mark, kinds) and mark.subject is Subject.ROW for mark in marks)

    def _follow_figures(self) -> None:
        drawing = self.view.drawing
        if drawing is None or drawing.figure is not self.figure:
            self._refresh()

    def _cut_tree(self, height: float) -> None:
        if self.figure is not None and self.figure.cut_heights is not None:
            count = 1 + int(np.count_nonzero(self.figure.cut_heights > height))
            menus.set_option(self._session, "clusters", min(count, MOST_CLUSTERS) if count > 1 else 0)

    def _exclude_flagged(self) -> None:
        if self.figure is not None and self.figure.flagged is not None:
            rows = self._session.project.dataset.row_ids[self.figure.flagged]
            menus.set_row_role(self._session, rows, RowRole.EXCLUDED, Message("Exclude the outliers"))

    def _follow_result(self) -> None:
        self.export_button.setEnabled(self._session.fitting.is_current and self.figure is not None)
        if self.figure is None:
            self._refresh()

    def _follow_selection(self) -> None:
        if self._shows_rows(Points, Bars):
            self._refresh()

    def _refresh(self) -> None:
        session, figure = self._session, self.figure
        keys = available_figures(session.result) if session.result else {}
        titles = {key: str(kind.title) for key, kind in keys.items()}
        if self.key not in titles:  # while there is no result, the panel keeps its name
            titles = {self.key: self.chooser.currentText() if self.chooser.currentData() == self.key else tr("Figure")}
        fill_combo_box(self.chooser, titles.items(), self.key)
        self.view.setAccessibleName(self.chooser.currentText())
        for button in self.tools.values():
            button.setVisible(self._shows_rows(Points))
        flagged = 0 if figure is None or figure.flagged is None else len(figure.flagged)
        self.exclude_button.setText(tr("Exclude {count:,}", count=flagged))
        self.exclude_button.setToolTip(
            tip(Plural("Exclude the outlier and refit", "Exclude the outliers and refit", flagged))
        )
        self.exclude_button.setVisible(flagged > 0)
        self._home.setVisible(figure is not None and figure.zoomable)
        self.export_button.setEnabled(session.fitting.is_current and figure is not None)
        zooms, framing = self._framing
        zooms[framing] = self.view.view
        if figure is None or session.result is None:
            self._framing = {}, None
            self.view.show_drawing(None, message=tr("No result.") if session.fitting.failure else tr("Computing…"))
            return
        zooms, framing = self._framing = self._zooms.setdefault(session.result, {}), (self.key, figure.plane)
        self.view.show_drawing(Drawing(figure, session.selection.rows, figure.pins, titled=False), zooms.get(framing))

    def _clicked(self, target: Target | None, modifiers: Qt.KeyboardModifier) -> None:
        session = self._session
        if target is None:
            if self._shows_rows(Points, Bars) and not modifiers and session.selection.rows.any():
                self._select(np.empty(0, dtype=int), modifiers)
            return
        subject, position = target
        if subject is Subject.ROW:
            self._select(np.array([position]), modifiers)
        elif subject is Subject.CATEGORY and (result := session.figures.source_of(self.key)) is not None:
            self._select(result.levels[position].rows(), modifiers)
        elif subject is Subject.AXIS and session.fitting.is_current:
            menus.set_option(session, "axes", position + 1)
        elif subject is Subject.VARIABLE and session.result is not None:
            column = session.result.dataset.columns[position].id
            again = chosen_colour(session.result, session.project.style) == column
            session.editor.restyle(Message("Colour"), colour=None if again else column)
            session.columnWanted.emit(position)

    def _select(self, rows: Integers, modifiers: Qt.KeyboardModifier) -> None:
        picked = np.zeros_like(self._session.selection.rows)
        picked[rows] = True
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            picked ^= self._session.selection.rows
        elif modifiers & Qt.KeyboardModifier.ShiftModifier:
            picked |= self._session.selection.rows
        self._session.selection.select(picked, self)

    def _hovered(self, target: Target | None, where: QPoint) -> None:
        result = self._session.fitting.named_result
        lines = details(result, self._session.project.style, *target) if target and result else []
        QToolTip.showText(
            where, tip(*lines).replace("<qt>", "<qt style='white-space:pre'>") if lines else "", self.view
        )

    def _toggle_group(self, group: tuple[str, str]) -> None:
        self._session.editor.restyle(
            Message("Hide or show a group"), hidden=self._session.project.style.hidden ^ {group}
        )

    def _pin_label(self, label: LabelKey, offset: tuple[float, float]) -> None:
        figure, result = self.figure, self._session.figures.source_of(self.key)
        if figure is not None and result is not None:
            change = partial(edits.move_label, figure=figure, anchor=anchor_of(result, label), offset=offset)
            self._session.editor.edit(Message("Move a label"), change)

    def _show_menu(self, target: Target | None, where: QPoint) -> None:
        session, figure, menu = self._session, self.figure, popup_menu(self)
        if figure is None:
            return
        if target is not None and target[0] is Subject.ROW and not session.selection.rows[target[1]]:
            self._select(np.array([target[1]]), Qt.KeyboardModifier.NoModifier)
        if target is not None and target[0] is Subject.VARIABLE:
            menus.add_column_entries(menu, session, [target[1]])
        elif self._shows_rows(Points, Bars) and session.selection.rows.any():
            menus.add_row_entries(menu, session)
        menu.addSeparator()
        if figure.plane[0] != figure.plane[1] or (session.result and session.result.has_factors):
            menus.add_axis_entries(menu, session)
        if figure.pins:
            add_entry(
                menu,
                tr("Put the labels back"),
                lambda: session.editor.edit(Message("Move a label"), partial(edits.put_labels_back, figure=figure)),
            )
        menu.addSeparator()
        if session.fitting.is_current:
            add_entry(menu, tr("Copy figure"), lambda: self.copyWanted.emit(self.key))
            add_entry(menu, tr("Export figure…"), lambda: self.exportWanted.emit(self.key))
        menu.popup(where)
