"""A picture, as large as its widget allows."""

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget


class PictureView(QWidget):
    resized = Signal()

    image: QImage | None = None
    margin = 0

    @property
    def room(self) -> QSizeF:
        return QSizeF(self.size()) - QSizeF(2, 2) * self.margin

    def show_image(self, image: QImage) -> None:
        self.image = image
        self.update()

    def paint_behind(self, painter: QPainter, area: QRectF) -> None:
        """`area` is where the picture goes."""

    def resizeEvent(self, _event: QResizeEvent) -> None:
        self.resized.emit()

    def paintEvent(self, _event: QPaintEvent) -> None:
        size = (
            QSizeF(self.image.size()).scaled(self.room, Qt.AspectRatioMode.KeepAspectRatio) if self.image else QSizeF()
        )
        area = QRectF(QPointF(), size.expandedTo(QSizeF(0, 0)))
        area.moveCenter(QRectF(self.rect()).center())
        with QPainter(self) as painter:
            self.paint_behind(painter, area)
            if self.image is not None:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(area, self.image)
