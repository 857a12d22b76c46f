"""A web page on A4 sheets."""

from PySide6.QtCore import QBuffer, QEventLoop, QIODevice, QMarginsF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from acpgui.figures.painting.pens import PLAIN

_ROOM_UNDER_A_HEADING, _FOOTER = 130, 30  # pixels
_FOOTER_PLACE = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom


def html_as_pdf(html: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageLayout(
        QPageLayout(
            QPageSize(QPageSize.PageSizeId.A4),
            QPageLayout.Orientation.Portrait,
            QMarginsF(18, 18, 18, 10),
            QPageLayout.Unit.Millimeter,
        )
    )
    writer.setResolution(96)  # the page's sizes are in pixels at this resolution
    writer.setCreator("acpgui")
    QEventLoop()  # gives this thread what the layout's timers need, or Qt prints warnings
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(QFont(PLAIN.font().family(), 9))
    document.setHtml(html)
    document.setPageSize(QSizeF(writer.width(), height := writer.height() - _FOOTER))
    _keep_headings_with_their_text(document)
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            document.drawContents(painter, QRectF(0, page * height, writer.width(), height))
            painter.restore()
            painter.setFont(document.defaultFont())
            painter.drawText(QRectF(0, height, writer.width(), _FOOTER), _FOOTER_PLACE, str(page + 1))
    return bytes(buffer.data().data())


def _keep_headings_with_their_text(document: QTextDocument) -> None:
    """Qt has no such rule. A heading needs room under it for an explanation and the start of a table."""
    layout, height = document.documentLayout(), document.pageSize().height()
    block: QTextBlock = document.begin()
    while block.isValid():
        look = block.blockFormat()
        document.pageCount()  # Qt lays out on demand, and loses blocks if it is asked for one before the whole
        if look.headingLevel() and height - layout.blockBoundingRect(block).top() % height < _ROOM_UNDER_A_HEADING:
            look.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
            QTextCursor(block).setBlockFormat(look)
            document.markContentsDirty(0, document.characterCount())
        block = block.next()
