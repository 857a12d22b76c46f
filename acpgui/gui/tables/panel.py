"""The panel that holds the data table and the result tables."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QStackedWidget, QTabBar

from acpgui.analysis.result import Table
from acpgui.base.messages import tr
from acpgui.gui.session.session import Session
from acpgui.gui.tables.commentary import CommentaryView
from acpgui.gui.tables.data import DataTable
from acpgui.gui.tables.linked import LinkedTable
from acpgui.gui.tables.results import ResultTable
from acpgui.gui.widgets.look import combo_box, fill_combo_box, tip, tool_button
from acpgui.gui.widgets.panel import Panel


class TablesPanel(Panel):
    exportWanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.key, self._method = "", ""
        self.data, self.results = DataTable(session), ResultTable(session)
        self.commentary = CommentaryView(session)
        self._profile: Table | None = None
        self.tabs, self._pages = QTabBar(), QStackedWidget()
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setAccessibleName(tr("Tables"))
        for title, page in (
            (tr("Data"), self.data),
            (tr("Results"), self.results),
            (tr("Commentary"), self.commentary),
        ):
            self.tabs.addTab(title)
            self._pages.addWidget(page)
        self.chooser = combo_box(tr("Result table"), characters=20)
        self.chooser.setMinimumWidth(4 * self.fontMetrics().height())  # it gives way to the tabs in a narrow panel
        self.chooser.activated.connect(self._choose)
        self._copy = tool_button("copy", tr("Copy, to paste in a spreadsheet"), self.copy)
        self._export = tool_button("export", tr("Export this table as CSV…"), self.exportWanted.emit)
        self.arrange([self.tabs, self.chooser], [self._copy, self._export], self._pages)
        self.tabs.currentChanged.connect(self._refresh)
        session.fitting.changed.connect(self._follow_selection)
        session.projectChanged.connect(self._refresh)
        session.commentaryWanted.connect(lambda: self.tabs.setCurrentIndex(self._pages.indexOf(self.commentary)))
        session.selection.changed.connect(self._follow_selection)

    @property
    def page(self) -> LinkedTable | CommentaryView:
        return (self.data, self.results, self.commentary)[self.tabs.currentIndex()]

    @property
    def outputs(self) -> dict[str, Table]:
        """The result's tables, and the selection's while there is one."""
        result = self._session.fitting.named_result
        return {**result.outputs, **({"selection_profile": self._profile} if self._profile else {})} if result else {}

    def copy(self) -> None:
        self._session.settle(self.page.copy, with_result=self.page is not self.data)

    def take_over(self, other: "TablesPanel") -> None:
        self.key, self._method = other.key, other._method
        self.tabs.setCurrentIndex(other.tabs.currentIndex())

    def _follow_selection(self) -> None:
        result, selection = self._session.result, self._session.selection.rows
        self._profile = (
            result.profile(selection) if result and selection.any() and result.sample.active_rows.size else None
        )
        if result and result.method != self._method:  # each method starts on its main table
            self.key, self._method = "", result.method
        self._refresh()

    def _choose(self) -> None:
        self.key = self.chooser.currentData()
        self._refresh()

    def _refresh(self) -> None:
        outputs, on_results = self.outputs, self.page is self.results
        if outputs and self.key not in outputs:
            self.key = next(iter(outputs))
        fill_combo_box(self.chooser, [(key, table.title) for key, table in outputs.items()], self.key)
        for index, table in enumerate(outputs.values()):
            self.chooser.setItemData(index, tip(table.explanation), Qt.ItemDataRole.ToolTipRole)
        self.chooser.setToolTip(self.chooser.currentData(Qt.ItemDataRole.ToolTipRole) or "")
        self._pages.setCurrentWidget(self.page)
        self.chooser.setVisible(on_results)
        self._export.setVisible(self.page is not self.commentary)
        self._export.setEnabled(self._session.fitting.failure is None or not on_results)
        self.results.show_table(outputs.get(self.key) if on_results else None)
