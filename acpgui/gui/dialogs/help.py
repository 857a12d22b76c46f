"""The manual, from the same pages as docs/."""

from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialogButtonBox, QHBoxLayout, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from acpgui.base.assets import DOCS
from acpgui.base.messages import Message, current_language, tr
from acpgui.gui.dialogs.prompts import Dialog
from acpgui.gui.widgets.look import plain_label

PAGES = {
    "guide": Message("How to read a PCA"),
    "window": Message("The window"),
    "reading": Message("Reading files"),
    "projects": Message("Projects"),
    "exports": Message("Exports"),
    "methods": Message("Methods"),
    "advice": Message("The advice"),
    "factors": Message("Factor analysis and rotations"),
    "categories": Message("Counts and categories"),
    "models": Message("Other methods"),
    "differences": Message("Why do my numbers differ"),
    "scripting": Message("Command line and Python"),
}
_PICTURE_WIDTH = 560


def page_path(name: str) -> Path:
    translated = DOCS / current_language() / f"{name}.md"
    return translated if translated.exists() else DOCS / f"{name}.md"


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        path = Path(self.source().resolved(QUrl(url)).toLocalFile())
        if path.suffix != ".png":
            return super().loadResource(kind, url)
        ratio = self.devicePixelRatioF()
        image = QImage(str(path)).scaledToWidth(
            round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation
        )
        image.setDevicePixelRatio(ratio)
        return image


class HelpDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, tr("Help"))
        self._paths = [page_path(name) for name in PAGES]
        self.contents, self.page = QListWidget(), _Browser(openLinks=False)
        self.contents.addItems(list(map(str, PAGES.values())))
        self.remark = plain_label(tr("This page exists in English only."), muted=True)
        self.contents.setAccessibleName(tr("Contents"))
        self.contents.setWordWrap(True)
        self.contents.setSpacing(2)
        self.contents.setFixedWidth(15 * self.fontMetrics().height())
        self.page.setAccessibleName(tr("Help"))
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        whole, body = QVBoxLayout(self), QHBoxLayout()
        body.addWidget(self.contents)
        body.addWidget(self.page, 1)
        whole.addLayout(body)
        whole.addWidget(self.remark, alignment=Qt.AlignmentFlag.AlignRight)
        whole.addWidget(self.buttons)
        self.resize(1060, 660)
        self.contents.currentRowChanged.connect(lambda rank: self._show(QUrl.fromLocalFile(self._paths[rank])))
        self.page.anchorClicked.connect(self._follow)
        self.contents.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        """Only to the manual's own pages."""
        if (name := Path(link.path()).stem) in PAGES:
            self.contents.setCurrentRow(list(PAGES).index(name))

    def _show(self, url: QUrl) -> None:
        self.page.setSource(url, QTextDocument.ResourceType.MarkdownResource)
        self.remark.setVisible(current_language() != "en" and Path(url.toLocalFile()).parent == DOCS)
        text = self.page.document()
        text.setDocumentMargin(14)
        for table in (frame for frame in text.rootFrame().childFrames() if isinstance(frame, QTextTable)):
            look = table.format()
            look.setCellPadding(4)
            look.setBorderCollapse(True)
            look.setBottomMargin(10)
            table.setFormat(look)
        self.page.moveCursor(QTextCursor.MoveOperation.Start)
