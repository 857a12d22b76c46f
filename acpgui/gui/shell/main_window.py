"""The main window: it only puts the parts together."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QGuiApplication
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from acpgui.base.messages import Message, tr
from acpgui.figures.painting.viewport import View
from acpgui.gui import preferences
from acpgui.gui.commands.declarations import Commands
from acpgui.gui.commands.figure_exports import FigureExports
from acpgui.gui.commands.opening import Opening, origin_in
from acpgui.gui.commands.projects import Projects
from acpgui.gui.commands.saving import Saving
from acpgui.gui.dialogs.prompts import confirm
from acpgui.gui.figures.export_dialog import FigureExportDialog
from acpgui.gui.figures.figure_panel import FigurePanel
from acpgui.gui.session.document import Document
from acpgui.gui.session.jobs import Jobs
from acpgui.gui.shell.appearance import apply_language
from acpgui.gui.shell.banner import Banner
from acpgui.gui.shell.menu_bar import build_menu_bar
from acpgui.gui.shell.status_bar import StatusBar
from acpgui.gui.shell.study_tabs import StudyTabs
from acpgui.gui.shell.toolbar import Toolbar
from acpgui.gui.shell.welcome import Welcome
from acpgui.gui.shell.workspace import Workspace
from acpgui.gui.widgets.focus import finish_typing, move_focus
from acpgui.gui.widgets.look import recolour_icons, scrolled


class MainWindow(QMainWindow):
    replaced = Signal(object)  # by another window, which carries on the work

    def __init__(self) -> None:
        super().__init__()
        document = self.document = Document(self)
        self._may_close = False
        self.banner, self.workspace, self.status = Banner(document), Workspace(document), StatusBar(document)
        self.saving, self.studies = Saving(self, document), StudyTabs(document)
        self.projects = Projects(self, document, self.banner, self.saving)
        self.opening = Opening(self, document, self.banner, self.projects)
        self.figure_exports = FigureExports(self.saving, self._zoomed_views)
        self.commands = Commands(document)
        self.toolbar = Toolbar(document, self.commands.actions, build_menu_bar(self))
        self.welcome = Welcome(self.commands.actions, preferences.recent_files())

        self._pages, centre = QStackedWidget(), QWidget()
        self._pages.addWidget(scrolled(self.welcome))
        self._pages.addWidget(self.workspace)
        column = QVBoxLayout(centre)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.studies)
        column.addWidget(self.banner)
        column.addWidget(self._pages, 1)
        self.setCentralWidget(centre)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.setAcceptDrops(True)
        self.resize((self.screen().availableSize() - QSize(8, 40)).boundedTo(QSize(1600, 1000)))
        self.was_placed = self.restoreGeometry(preferences.state("geometry"))

        self.welcome.exampleWanted.connect(self.opening.open_example)
        self.welcome.fileWanted.connect(self.opening.open)
        self.banner.changeWanted.connect(self.opening.change_reading)
        self.banner.remedyWanted.connect(self.opening.apply_remedy)
        self.workspace.tables.exportWanted.connect(self._export_table)
        for panel in self.workspace.figures:
            panel.exportWanted.connect(self.export_figure)
            panel.copyWanted.connect(self.figure_exports.copy)
        for signal in (document.projectChanged, document.resultChanged, document.savedChanged):
            signal.connect(self._refresh)
        self._refresh()

    @property
    def figure_key(self) -> str:
        """The figure the user is working in."""
        panel = self.workspace.focused
        shown = panel.key if isinstance(panel, FigurePanel) else ""
        return shown if shown in self.document.figures else self.document.shown_figures[0]

    def export_figure(self, key: str | None = None) -> None:
        FigureExportDialog(self, self.figure_exports, key or self.figure_key).open()

    def copy(self) -> None:
        if self.workspace.focused is self.workspace.tables:
            self.workspace.tables.page.copy()
        elif self.document.is_current:
            self.figure_exports.copy(self.figure_key)

    def paste(self) -> None:
        table = self.workspace.tables.data
        if self.focusWidget() is table and table.currentIndex().isValid():
            table.paste(QGuiApplication.clipboard().text())
        else:
            self.opening.paste()

    def switch_language(self, code: str | None) -> None:
        """Widgets take their words when they are made, so a new window takes over."""
        if self.saving.is_busy:
            self.document.problem.emit(Message("A file is still being written. Change the language once it is done."))
            return
        apply_language(code)
        successor, copy = self._successor(), self.projects.autosave.release()
        successor.document.take_over(self.document)
        successor.projects.autosave.adopt(copy)
        successor.workspace.take_over(self.workspace)
        self._give_way_to(successor)

    def close_project(self) -> None:
        """A new window shows the welcome page, and so nothing of a large table stays in memory."""
        if self.saving.is_busy:
            self.document.problem.emit(Message("A file is still being written. Close the project once it is done."))
        else:
            self.projects.unless_work_is_lost(lambda: self._give_way_to(self._successor()))

    def _successor(self) -> "MainWindow":
        self._remember_layout()
        return MainWindow()

    def _give_way_to(self, successor: "MainWindow") -> None:
        successor.projects.offer(self.projects.orphans)
        successor.show()
        for path in self.opening.images:
            successor.opening.open_image(path)
        self.replaced.emit(successor)
        self.close_now()
        self.deleteLater()

    def _remember_layout(self) -> None:
        preferences.remember("geometry", self.saveGeometry())
        self.workspace.remember_layout()

    def focusNextPrevChild(self, forward: bool) -> bool:
        parts = [self.toolbar, self.studies, self.banner, self.welcome, self.workspace.side, *self.workspace.panels]
        return move_focus([*parts, self.status], forward)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            recolour_icons(self)
        super().changeEvent(event)

    def _export_table(self) -> None:
        tables = self.workspace.tables
        self.saving.data() if tables.page is tables.data else self.saving.table(tables.key, tables.outputs[tables.key])

    def _zoomed_views(self) -> dict[str, View]:
        return {panel.key: panel.view.view for panel in reversed(self.workspace.figures) if panel.view.view is not None}

    def _refresh(self) -> None:
        document, actions = self.document, self.commands.actions
        self.commands.refresh()
        self.toolbar.setVisible(document.is_open)
        self._pages.setCurrentIndex(int(document.is_open))
        self.setWindowTitle(f"{document.title.replace('[*]', '[*][*]')}[*] – acpgui" if document.is_open else "acpgui")
        self.setWindowModified(document.is_modified)
        if (history := document.history) is not None:
            actions["undo"].setEnabled(history.undoable is not None)
            actions["redo"].setEnabled(history.redoable is not None)
            actions["undo"].setText(tr("&Undo: {edit}", edit=history.undoable) if history.undoable else tr("&Undo"))
            actions["redo"].setText(tr("&Redo: {edit}", edit=history.redoable) if history.redoable else tr("&Redo"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if origin_in(event.mimeData()) is not None:
            # A move would have the spreadsheet delete the cells that were dragged from it.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if (origin := origin_in(event.mimeData())) is not None:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opening.open(origin)

    def closeEvent(self, event: QCloseEvent) -> None:
        finish_typing(self)
        if self._may_close or not (self.saving.is_busy or self.document.is_modified):
            self._remember_layout()
            for jobs in self.findChildren(Jobs):
                jobs.close()
            self.projects.autosave.discard()
            return
        event.ignore()
        close = partial(self.projects.unless_work_is_lost, self.close_now)
        if self.saving.is_busy:
            confirm(self, tr("A file is still being written."), tr("Stop it and quit"), close)
        else:
            close()

    def close_now(self) -> None:
        self._may_close = True
        self.close()
