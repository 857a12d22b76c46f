"""The side panel and the four linked panels."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter

from acpgui.analysis.views.catalogue import MAIN_FIGURES
from acpgui.gui import preferences
from acpgui.gui.figures.figure_panel import FigurePanel
from acpgui.gui.session.session import Session
from acpgui.gui.side.side_panel import SidePanel
from acpgui.gui.tables.panel import TablesPanel
from acpgui.gui.widgets.panel import Panel


class Workspace(QSplitter):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.side, self.tables = SidePanel(session), TablesPanel(session)
        self.figures = [FigurePanel(session, slot) for slot in range(len(MAIN_FIGURES))]
        self.panels: list[Panel] = [self.figures[0], self.figures[1], self.tables, self.figures[2]]
        self.enlarged: Panel | None = None
        self._grid, self._rows = QSplitter(Qt.Orientation.Vertical), (QSplitter(), QSplitter())
        for index, panel in enumerate(self.panels):
            self._rows[index // 2].addWidget(panel)
            panel.enlargeToggled.connect(partial(self.toggle_enlarged, panel))
        for row in self._rows:
            self._grid.addWidget(row)
        self.addWidget(self.side)
        self.addWidget(self._grid)
        self.setStretchFactor(1, 1)
        self.setContentsMargins(4, 4, 4, 0)
        for splitter in self._splitters:
            splitter.setChildrenCollapsible(False)
        self._share_room()
        for rank, splitter in enumerate(self._splitters):
            splitter.restoreState(preferences.state(f"splitter {rank}"))

    @property
    def _splitters(self) -> tuple[QSplitter, ...]:
        return self, self._grid, *self._rows

    def take_over(self, other: "Workspace") -> None:
        self.side.setCurrentIndex(other.side.currentIndex())
        self.tables.take_over(other.tables)
        self.toggle_enlarged(None if other.enlarged is None else self.panels[other.panels.index(other.enlarged)])

    def remember_layout(self) -> None:
        if self.isVisible() and self.enlarged is None:
            for rank, splitter in enumerate(self._splitters):
                preferences.remember(f"splitter {rank}", splitter.saveState())

    @property
    def focused(self) -> Panel:
        """The panel the user is working in."""
        widget = self.window().focusWidget()
        return next(
            (panel for panel in self.panels if widget and panel.isAncestorOf(widget)), self.enlarged or self.panels[0]
        )

    def toggle_enlarged(self, panel: Panel | None) -> None:
        self.enlarged = None if self.enlarged is panel else panel
        for each in self.panels:
            each.setVisible(self.enlarged in (None, each))
            each.show_enlarged(each is self.enlarged)
        for row in self._rows:
            row.setVisible(self.enlarged is None or row.isAncestorOf(self.enlarged))

    def reset_layout(self) -> None:
        self.toggle_enlarged(None)
        self._share_room()
        for slot in range(len(self.figures)):
            self._session.figures.show(slot)

    def _share_room(self) -> None:
        side = 18 * self.fontMetrics().height()
        self.setSizes([side, max(self.width() - side, 600)])
        self._grid.setSizes([6100, 3900])
        for row in self._rows:
            row.setSizes([5700, 4300])
