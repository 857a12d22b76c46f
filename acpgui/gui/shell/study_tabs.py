"""The tabs of a project's analyses, which appear once there are two."""

from functools import partial

from PySide6.QtCore import QPoint, QRect, QSignalBlocker
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QTabBar

from acpgui.base.messages import Message, tr
from acpgui.gui.dialogs.prompts import ask_text
from acpgui.gui.session.document import Document
from acpgui.gui.widgets.look import add_entry, menu_text, popup_menu, tool_button
from acpgui.project import studies


class StudyTabs(QTabBar):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setAccessibleName(tr("Analyses"))
        self.setExpanding(False)
        self.setTabsClosable(True)
        self.add_button = tool_button("add", tr("New analysis"), self.add)
        self.add_button.setParent(self)
        self.hide()
        self.tabCloseRequested.connect(self._close)
        self.currentChanged.connect(document.show_study)
        self.tabBarDoubleClicked.connect(lambda rank: self.rename() if rank >= 0 else self.add())
        document.projectChanged.connect(self._refresh)

    def add(self) -> None:
        self._document.edit(Message("New analysis"), studies.duplicate)

    def show_next(self) -> None:
        self.setCurrentIndex((self.currentIndex() + 1) % self.count())

    def remove(self) -> None:
        self._document.edit(Message("Delete the analysis"), studies.remove)

    def _close(self, rank: int) -> None:
        self.setCurrentIndex(rank)
        self.remove()

    def tabLayoutChange(self) -> None:
        super().tabLayoutChange()
        if self.count():
            last, size = self.tabRect(self.count() - 1), self.add_button.sizeHint()
            self.add_button.setGeometry(QRect(QPoint(last.right() + 4, last.center().y() - size.height() // 2), size))

    def rename(self) -> None:
        def named(name: str) -> None:
            self._document.edit(Message("Rename"), partial(studies.rename, name=name))

        project = self._document.project
        ask_text(
            self.window(),
            tr("Rename"),
            tr("Name of the analysis:"),
            studies.title(project, len(project.earlier)),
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
        project = self._document.project
        titles = list(map(menu_text, studies.titles(project)))
        with QSignalBlocker(self):
            if titles != [self.tabText(rank) for rank in range(self.count())]:
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
            self.setCurrentIndex(len(project.earlier))
        self.setVisible(len(titles) > 1 or bool(project.name))
