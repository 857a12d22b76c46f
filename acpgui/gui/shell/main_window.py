"""The main window: it only puts the parts together."""

from functools import partial

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from acpgui.base.messages import Message, tr
from acpgui.gui import preferences
from acpgui.gui.commands.declarations import Commands
from acpgui.gui.commands.opening import Opening, origin_in
from acpgui.gui.commands.projects import Projects
from acpgui.gui.commands.remedies import follow_remedy
from acpgui.gui.commands.saving import Saving
from acpgui.gui.commands.sources import Sources
from acpgui.gui.dialogs.prompts import confirm
from acpgui.gui.session.jobs import Jobs
from acpgui.gui.session.session import Session
from acpgui.gui.shell.appearance import apply_language
from acpgui.gui.shell.banner import Banner
from acpgui.gui.shell.menu_bar import MenuTargets, build_menu_bar
from acpgui.gui.shell.panel_commands import PanelCommands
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
        session = self.session = Session(self)
        self._may_close = False
        self.banner, self.workspace, self.status = Banner(session), Workspace(session), StatusBar(session)
        self.saving, self.studies = Saving(self, session), StudyTabs(session)
        self.projects, self.sources = Projects(self, session, self.saving), Sources(self, session)
        self.opening = Opening(self, session, self.projects)
        self.panel_commands = PanelCommands(self.workspace, self.opening, self.saving)
        self.commands, self.toolbar = Commands(session), Toolbar(session)
        export_menu = build_menu_bar(self._parts(), self.commands)
        self.toolbar.add_commands(self.commands.actions, export_menu)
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
        self.banner.changeWanted.connect(self.commands.actions["reading"].trigger)
        self.banner.remedyWanted.connect(partial(follow_remedy, session, self.sources))
        session.typingMustEnd.connect(partial(finish_typing, self))
        for signal in (session.projectChanged, session.fitting.changed, session.filing.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _parts(self) -> MenuTargets:
        return MenuTargets(
            window=self,
            session=self.session,
            opening=self.opening,
            sources=self.sources,
            projects=self.projects,
            saving=self.saving,
            panel_commands=self.panel_commands,
            workspace=self.workspace,
            studies=self.studies,
            toolbar=self.toolbar,
            close_project=self.close_project,
            switch_language=lambda code: self.session.settle(partial(self.switch_language, code)),
        )

    def switch_language(self, code: str | None) -> None:
        """Widgets take their words when they are made, so a new window takes over."""
        if self.saving.is_busy:
            self.session.problem.emit(Message("A file is still being written. Change the language once it is done."))
            return
        apply_language(code)
        successor, copy = self._successor(), self.projects.autosave.release()
        successor.session.take_over(self.session)
        successor.projects.autosave.adopt(copy)
        successor.workspace.take_over(self.workspace)
        self._give_way_to(successor)

    def close_project(self) -> None:
        """A new window shows the welcome page, and so nothing of a large table stays in memory."""
        if self.saving.is_busy:
            self.session.problem.emit(Message("A file is still being written. Close the project once it is done."))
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

    def _refresh(self) -> None:
        session, actions = self.session, self.commands.actions
        self.commands.refresh()
        self.toolbar.setVisible(session.is_open)
        self._pages.setCurrentIndex(int(session.is_open))
        self.setWindowTitle(
            f"{session.filing.title.replace('[*]', '[*][*]')}[*] – acpgui" if session.is_open else "acpgui"
        )
        self.setWindowModified(session.filing.is_modified)
        if (history := session.editor.history) is not None:
            actions["undo"].setEnabled(history.undoable is not None or session.editor.is_behind)
            actions["redo"].setEnabled(history.redoable is not None)
            actions["undo"].setText(tr("&Undo: {edit}", edit=history.undoable) if history.undoable else tr("&Undo"))
            actions["redo"].setText(tr("&Redo: {edit}", edit=history.redoable) if history.redoable else tr("&Redo"))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if origin_in(event.mimeData()) is not None:
            # A move would have the spreadsheet delete the cells that were dragged from it.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if origin_in(event.mimeData()) is not None:
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opening.take(event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        self.session.typingMustEnd.emit()
        if self._may_close or not (self.saving.is_busy or self.session.filing.is_modified):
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
