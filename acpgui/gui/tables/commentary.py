"""The commentary, which follows the result, the plane and the selection while it is in view."""

from html import escape

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from acpgui.analysis.views.commentary import commentary
from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick
from acpgui.gui.session.session import COMMENTARY_LANE, Session


class CommentaryView(QTextBrowser):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName(tr("Commentary"))
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDocumentMargin(10)
        self.document().setDefaultStyleSheet("h4{margin:8px 0 2px 0} p{margin:2px 0}")
        for signal in (session.fitting.changed, session.figures.changed, session.selection.changed):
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
        result, selection = self._session.result, self._session.selection.rows
        if result is None or not self.isVisible():
            self._session.jobs.drop(COMMENTARY_LANE)
            self.clear()
            return
        style = self._session.project.style

        def write(_tick: Tick) -> str:
            return "".join(
                f"<h4>{escape(str(section.title))}</h4>"
                + "".join(f"<p>{escape(str(line))}</p>" for line in section.sentences)
                for section in commentary(result, style, selection)
            )

        self._session.jobs.start(COMMENTARY_LANE, Message("Writing the commentary…"), write, self.setHtml)
