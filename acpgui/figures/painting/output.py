"""A drawing on paper: as a picture, as PNG, SVG or PDF bytes, or on any paint device. Safe in any thread."""

import os
import sys
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QGuiApplication, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.figures.page import Page
from acpgui.figures.painting.drawing import Drawing
from acpgui.figures.painting.pens import LIGHT, TEXT_SIZE
from acpgui.figures.painting.viewport import View

MM_PER_INCH = 25.4
_MOST_PIXELS = 200_000_000
_PDF_RESOLUTION = 1200
_MOST_CLOUD_DPI = 600


def start_qt_without_display() -> None:
    """Fonts need a Qt application, though not a screen."""
    if QGuiApplication.instance() is None:
        if sys.platform == "linux":  # elsewhere the offscreen platform finds no fonts, and there is always a desktop
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QGuiApplication(["acpgui"])


@dataclass(frozen=True, eq=False)
class Sheet:
    """A drawing, the part of it in view, and the page it fills."""

    drawing: Drawing
    page: Page
    view: View | None = None

    @property
    def units_per_inch(self) -> float:
        return 72 * TEXT_SIZE / self.page.font_size

    @property
    def size(self) -> QSizeF:
        return QSizeF(self.page.width, self.page.height) * (self.units_per_inch / MM_PER_INCH)

    def paint(self, painter: QPainter, device_dpi: float, cloud_dpi: float | None = None) -> None:
        painter.scale(device_dpi / self.units_per_inch, device_dpi / self.units_per_inch)
        layout = self.drawing.lay_out(self.size, self.view)
        if not self.page.transparent:
            painter.fillRect(layout.canvas.adjusted(-1, -1, 1, 1), LIGHT.background())
        self.drawing.paint(
            painter, layout, LIGHT, min(cloud_dpi or self.page.dpi, _MOST_CLOUD_DPI) / self.units_per_inch
        )

    def image(self, dpi: float | None = None) -> QImage:
        dpi = dpi or self.page.dpi
        width, height = (round(side * dpi / MM_PER_INCH) for side in (self.page.width, self.page.height))
        if width * height > _MOST_PIXELS:
            raise InputError(
                Message(
                    "A picture of {width:,} × {height:,} pixels is too large. Lower the dpi, or use SVG or PDF.",
                    width=width,
                    height=height,
                )
            )
        image = QImage(width, height, QImage.Format.Format_ARGB32_Premultiplied)
        image.fill(0)
        with QPainter(image) as painter:
            self.paint(painter, dpi, dpi)
        image.setDotsPerMeterX(round(dpi * 1000 / MM_PER_INCH))
        image.setDotsPerMeterY(image.dotsPerMeterX())
        return image if self.page.transparent else image.convertToFormat(QImage.Format.Format_RGB32)

    def encoded(self, file_format: str) -> bytes:
        buffer = QBuffer()
        buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        if file_format == "png":
            self.image().save(buffer, "PNG")  # type: ignore[call-overload]
        elif file_format == "pdf":
            self._write_pdf(buffer)
        else:
            self._write_svg(buffer)
        return bytes(buffer.data().data())

    def _write_pdf(self, buffer: QBuffer) -> None:
        writer = QPdfWriter(buffer)
        millimetres = QSizeF(self.page.width, self.page.height)
        writer.setPageSize(QPageSize(millimetres, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
        writer.setPageMargins(QMarginsF())
        writer.setResolution(_PDF_RESOLUTION)
        writer.setTitle(self.drawing.title)
        writer.setCreator("acpgui")
        with QPainter(writer) as painter:
            painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
            self.paint(painter, _PDF_RESOLUTION)

    def _write_svg(self, buffer: QBuffer) -> None:
        generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # earlier versions cannot clip
        generator.setOutputDevice(buffer)
        # Ten device units to the millimetre, since the size must be whole.
        generator.setResolution(254)
        generator.setSize(QSize(round(10 * self.page.width), round(10 * self.page.height)))
        generator.setViewBox(QRectF(0, 0, 10 * self.page.width, 10 * self.page.height))
        generator.setTitle(self.drawing.title)
        generator.setDescription("acpgui")
        with QPainter(generator) as painter:
            self.paint(painter, 254)
