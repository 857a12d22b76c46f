"""The tabs of a project's analyses, which appear once there are two."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, QSignalBlocker
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QTabBar

from acpgui.base.messages import Message, tr
from acpgui.gui.dialogs.prompts import ask_text
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import add_entry, menu_text, popup_menu, tip, tool_button
from acpgui.project import studies


class StudyTabs(QTabBar):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._ids: list[int] = []  # of the study on each tab
        self.setAccessibleName(tr("Analyses"))
        self.setExpanding(False)
        self.setTabsClosable(True)
        self.add_button = tool_button("add", tr("New analysis"), self.add)
        self.add_button.setParent(self)
        self.hide()
        self.tabCloseRequested.connect(self._close)
        self.currentChanged.connect(self._show)
        self.tabBarDoubleClicked.connect(lambda rank: self.rename() if rank >= 0 else self.add())
        session.projectChanged.connect(self._refresh)

    def add(self) -> None:
        self._session.settle(partial(self._session.editor.edit, Message("New analysis"), studies.duplicate))

    def show_next(self) -> None:
        self.setCurrentIndex((self.currentIndex() + 1) % self.count())

    def remove(self) -> None:
        self._close(self.currentIndex())

    def _close(self, rank: int) -> None:
        self._session.editor.edit(Message("Delete the analysis"), studies.remove, study=self._ids[rank])

    def _show(self, rank: int) -> None:
        self._session.settle(partial(self._session.editor.show_study, self._ids[rank]))

    def tabLayoutChange(self) -> None:
        super().tabLayoutChange()
        if self.count():
            last, size = self.tabRect(self.count() - 1), self.add_button.sizeHint()
            self.add_button.setGeometry(QRect(QPoint(last.right() + 4, last.center().y() - size.height() // 2), size))

    def rename(self) -> None:
        def named(name: str) -> None:
            self._session.editor.edit(Message("Rename"), partial(studies.rename, name=name), study=study)

        project, rank = self._session.project, self.currentIndex()
        study = self._ids[rank]
        ask_text(
            self.window(),
            tr("Rename"),
            tr("Name of the analysis:"),
            studies.title(project, rank),
            named,
        )

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (rank := self.tabAt(event.pos())) >= 0:
            self.setCurrentIndex(rank)
        menu = popup_menu(self)
        for title, action in (
            (tr("New analysis"), self.add),
            (tr("Rename…"), self.rename),
            (tr("Delete the analysis"), self.remove),
        ):
            add_entry(menu, title, action)
        menu.popup(event.globalPos())

    def _refresh(self) -> None:
        project = self._session.project
        titles = list(map(menu_text, studies.titles(project)))
        with QSignalBlocker(self):
            if titles != [self.tabText(rank) for rank in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(project.current)
        self._ids = [study.id for study in project.studies]
        for rank, study in enumerate(project.studies):
            self.setTabToolTip(rank, tip(project.tables[study.table].source.name))
        self.setVisible(len(titles) > 1 or bool(project.study.name))
