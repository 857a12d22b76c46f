"""The commentary, which follows the result, the plane and the selection while it is in view."""

from html import escape

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from acpgui.analysis.views.commentary import commentary
from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick
from acpgui.gui.session.document import Document


class CommentaryView(QTextBrowser):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.setAccessibleName(tr("Commentary"))
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDocumentMargin(10)
        self.document().setDefaultStyleSheet("h4{margin:8px 0 2px 0} p{margin:2px 0}")
        for signal in (document.resultChanged, document.figuresChanged, document.selectionChanged):
            signal.connect(self._refresh)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def copy(self) -> None:
        """The selected text, or all of it."""
        cursor = self.textCursor()
        if not cursor.hasSelection():
            self.selectAll()
        super().copy()
        self.setTextCursor(cursor)

    def _refresh(self) -> None:
        result, selection = self._document.result, self._document.selection
        if result is None or not self.isVisible():
            self._document.jobs.drop("commentary")
            self.clear()
            return
        style = self._document.project.style

        def write(_tick: Tick) -> str:
            return "".join(
                f"<h4>{escape(str(section.title))}</h4>"
                + "".join(f"<p>{escape(str(line))}</p>" for line in section.sentences)
                for section in commentary(result, style, selection)
            )

        self._document.jobs.start("commentary", Message("Writing the commentary…"), write, self.setHtml)
