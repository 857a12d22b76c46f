"""A web page on A4 sheets."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import QFont, QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from acpgui.plot.pens import PLAIN


def html_as_pdf(html: str) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageLayout(
        QPageLayout(
            QPageSize(QPageSize.PageSizeId.A4),
            QPageLayout.Orientation.Portrait,
            QMarginsF(18, 18, 18, 18),
            QPageLayout.Unit.Millimeter,
        )
    )
    writer.setResolution(96)  # the page's sizes are in pixels at this resolution
    writer.setCreator("acpgui")
    document = QTextDocument()
    document.documentLayout().setPaintDevice(writer)
    document.setUseDesignMetrics(True)
    document.setDefaultFont(QFont(PLAIN.font().family(), 9))
    document.setHtml(html)
    document.setPageSize(QSizeF(writer.width(), writer.height()))
    writer.setTitle(document.metaInformation(QTextDocument.MetaInformation.DocumentTitle))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(document.pageCount()):
            if page:
                writer.newPage()
                painter.translate(0, -writer.height())
            document.drawContents(painter, QRectF(0, page * writer.height(), writer.width(), writer.height()))
    return bytes(buffer.data().data())
