"""A figure on screen. pyqtgraph's ViewBox pans and zooms it; the drawing is the one that files get."""

from collections.abc import Callable
from enum import Enum, auto

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, QSizeF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QFrame

from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Points, Subject
from acpgui.figures.painting import picking
from acpgui.figures.painting.drawing import Drawing, Layout
from acpgui.figures.painting.labels import PADDING, Label
from acpgui.figures.painting.pens import pen
from acpgui.figures.painting.viewport import View
from acpgui.gui.session.figures import DRAWING
from acpgui.gui.session.jobs import Jobs, window_first
from acpgui.gui.widgets.look import theme

_SETTLING_MS = 140
_JUMP = 150  # pixels
_DEEPEST_ZOOM = 1e-5
_WIDEST_ZOOM = 20.0
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_KEY_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, 1), Qt.Key.Key_Down: (0, -1)}


class Tool(Enum):
    PAN = auto()
    RECTANGLE = auto()
    LASSO = auto()


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    clicked = Signal(object, object)  # a target or None, and the modifiers
    enclosed = Signal(object, object)  # rows, and the modifiers
    hovered = Signal(object, QPoint)  # a target or None, and the pointer's place on the screen
    groupClicked = Signal(object)
    labelMoved = Signal(object, object)  # its key, and its centre's offset from its point
    cutChosen = Signal(float)  # a height in the data
    menuWanted = Signal(object, QPoint)

    drawing: Drawing | None = None
    figure_layout: Layout | None = None
    _picture: QImage | None = None
    _frame_due = False  # the view has moved since the picture was drawn

    def __init__(self, jobs: Jobs) -> None:
        super().__init__(background=None)
        self._jobs, self._lane = jobs, (DRAWING, self)
        self.tool = Tool.PAN
        self.view: View | None = None  # None shows everything
        self.message = ""
        self._moving = False
        self._press: QPointF | None = None
        self._trail: list[QPointF] = []  # of a drag that pyqtgraph does not handle
        self._held_label: Label | None = None
        self._box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._box.sigRangeChangedManually.connect(self._navigated)
        self.scene().addItem(self._box)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLING_MS)
        self._settling.timeout.connect(self._settle)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setViewportUpdateMode(self.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        self.setAcceptDrops(False)
        self.setMinimumSize(200, 140)

    @property
    def zoom(self) -> float:
        """Screen pixels to a drawing unit: the figure's text is a little smaller than the window's."""
        return float(max(11, self.fontInfo().pixelSize() - 2) / 12)

    @property
    def _cuts(self) -> bool:
        return self.drawing is not None and self.drawing.figure.cut_heights is not None

    def show_drawing(self, drawing: Drawing | None, view: View | None = None, message: str = "") -> None:
        self.drawing, self.message, self.figure_layout = drawing, message, None
        self.view = view
        self._picture = None if drawing is None else self._picture
        self._settle()

    def reset_view(self) -> None:
        self.view = None
        self._settle()

    def laid_out(self) -> Layout | None:
        """Draws at once what was left to a thread, for a click or a key that cannot wait."""
        if self._lane in self._jobs.running or self._frame_due:
            self._draw_now()
            self.viewport().update()
        return self.figure_layout

    def _settle(self) -> None:
        """The former picture stays until a thread has drawn the next."""
        self._moving = self._frame_due = False
        if self.drawing is None:
            self._jobs.drop(self._lane)
            self.viewport().update()
        else:
            render = self._renderer()
            self._jobs.start(self._lane, None, lambda _tick: render(), self._show_rendered)

    def _start_moving(self) -> None:
        self._moving = self._frame_due = True
        self._jobs.drop(self._lane)
        self._settling.start()
        self.viewport().update()

    def _navigated(self) -> None:
        if self.drawing is None or self.figure_layout is None:
            return
        (left, right), (bottom, top) = self._box.viewRange()
        plot = self.drawing.figure.plots[0]
        if _DEEPEST_ZOOM < (right - left) / abs(plot.x.high - plot.x.low) < _WIDEST_ZOOM:
            self.view = (left, right), (bottom, top) if plot.y.high > plot.y.low else (top, bottom)
        self._start_moving()

    def _draw_now(self) -> None:
        self._jobs.drop(self._lane)
        if self.drawing is not None:
            with window_first():
                self._keep(*self._renderer()())

    def _renderer(self) -> Callable[[], tuple[Layout, QImage]]:
        """Draws the figure as things stand now, from any thread."""
        drawing, view, size, colours = self.drawing, self.view, self.viewport().size(), theme()
        zoom, ratio, moving_from = self.zoom, self.devicePixelRatioF(), self.figure_layout if self._moving else None
        assert drawing is not None

        def render() -> tuple[Layout, QImage]:
            layout = drawing.lay_out(QSizeF(size) / zoom, view, moving_from)
            picture = QImage(size * ratio, QImage.Format.Format_RGB32)
            picture.fill(colours.background())
            with QPainter(picture) as painter:
                painter.scale(zoom * ratio, zoom * ratio)
                drawing.paint(painter, layout, colours, zoom * ratio, on_screen=True)
            picture.setDevicePixelRatio(ratio)
            return layout, picture

        return render

    def _show_rendered(self, rendered: tuple[Layout, QImage]) -> None:
        self._keep(*rendered)
        self.viewport().update()

    def _keep(self, layout: Layout, picture: QImage) -> None:
        self.figure_layout, self._picture, self._frame_due, zoom = layout, picture, False, self.zoom
        assert self.drawing is not None
        viewport, zoomable = layout.frames[0].viewport, self.drawing.figure.zoomable
        self._box.setGeometry(QRectF(viewport.frame.topLeft() * zoom, viewport.frame.size() * zoom))
        self._box.invertY(viewport.up[0] > viewport.up[1])
        self._box.setRange(xRange=viewport.across, yRange=sorted(viewport.up), padding=0)
        self._box.setMouseEnabled(zoomable, zoomable)

    def paintEvent(self, event: QEvent) -> None:
        if self._frame_due:
            self._draw_now()
        super().paintEvent(event)

    def drawBackground(self, painter: QPainter, _rect: QRectF) -> None:
        colours, whole = theme(), self.viewport().rect()
        painter.fillRect(whole, colours.background())
        if self._picture is None:
            painter.setPen(colours.colour(MUTED))
            painter.drawText(
                whole.adjusted(24, 8, -24, -8), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.message
            )
            return
        painter.drawImage(0, 0, self._picture)
        if len(self._trail) < 2 or self.figure_layout is None:
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(self.zoom, self.zoom)
        if self._cuts:
            frame, height = self.figure_layout.frames[0].viewport.frame, self._trail[-1].y()
            painter.setPen(pen(colours.colour(palettes.ACCENT), 1.5))
            painter.drawLine(QPointF(frame.left(), height), QPointF(frame.right(), height))
        elif (label := self._held_label) is not None:
            box = label.box(self.figure_layout.frames[0].viewport).translated(self._trail[-1] - self._trail[0])
            painter.fillRect(box, colours.background(0.9))
            label.face.draw(painter, box.left() + PADDING, box.center().y(), label.text, colours.colour(INK))
        else:
            painter.setPen(pen(colours.colour(palettes.MAIN), 1, dashed=True))
            painter.setBrush(colours.colour(palettes.MAIN, 0.1))
            painter.drawPolygon(self._outline(), Qt.FillRule.WindingFill)
        painter.restore()

    def _outline(self) -> QPolygonF:
        return QPolygonF(
            self._trail if self.tool is Tool.LASSO else QRectF(self._trail[0], self._trail[-1]).normalized()
        )

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.drawing is None or event is None:
            return
        if self.figure_layout is None:
            self._settle()
        else:
            self._start_moving()
            change = event.size() - event.oldSize()
            self._moving = abs(change.width()) + abs(change.height()) < _JUMP  # or the labels' places are no guide

    def viewportEvent(self, event: QEvent) -> bool:
        """Qt would hide the tooltip a second after the pointer stops, having none of its own to show."""
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.FontChange) and self.drawing is not None:
            self._settle()
        super().changeEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.laid_out() is not None:
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        layout, position = self.laid_out(), event.position() / self.zoom
        if layout is None or self.drawing is None or event.button() == Qt.MouseButton.RightButton:
            return
        if event.button() == Qt.MouseButton.LeftButton:
            self._press, self._held_label = position, None
            marks = self.drawing.figure.plots[0].marks
            has_rows = any(isinstance(mark, Points) and mark.subject is Subject.ROW for mark in marks)
            adding = bool(event.modifiers() & _ADDING)
            if self.tool is Tool.PAN or not has_rows:
                self._held_label = None if adding else picking.label_at(layout, position)
            if (
                self._cuts
                or self._held_label
                or (has_rows and (adding or self.tool is not Tool.PAN or not self.drawing.figure.zoomable))
            ):
                self._trail = [position]
                return
        super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position() / self.zoom
        if self._trail:
            self._trail.append(position)
            self.viewport().update()
            return
        super().mouseMoveEvent(event)
        if not event.buttons() and not self._moving and (layout := self.figure_layout) is not None:
            target = picking.target_at(layout, position)
            clickable = target is not None or picking.group_at(layout, position) is not None
            idle = Qt.CursorShape.ArrowCursor if self.tool is Tool.PAN else Qt.CursorShape.CrossCursor
            idle = Qt.CursorShape.SplitVCursor if self._cuts else idle
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if clickable else idle)
            self.hovered.emit(target, event.globalPosition().toPoint())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._trail:
            super().mouseReleaseEvent(event)
        press, position, layout = self._press, event.position() / self.zoom, self.figure_layout
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if press is not None and layout is not None:
            self._released(layout, press, position, event.modifiers())
        self._press, self._trail = None, []
        self.viewport().update()

    def _released(self, layout: Layout, press: QPointF, position: QPointF, modifiers: Qt.KeyboardModifier) -> None:
        farthest = max((point - press).manhattanLength() for point in (*self._trail, position))
        if self._cuts:
            if layout.frames[0].viewport.frame.contains(press):
                self.cutChosen.emit(layout.frames[0].viewport.data(position.x(), position.y())[1])
        elif farthest < QApplication.startDragDistance() / 2:
            if (group := picking.group_at(layout, position)) is not None:
                self.groupClicked.emit(group)
            else:
                self.clicked.emit(picking.target_at(layout, position), modifiers)
        elif self._held_label is not None and self._held_label.offset is not None:
            self.labelMoved.emit(self._held_label.key, (self._held_label.offset.center() + position - press).toTuple())
        elif self._trail:
            self._trail.append(position)
            self.enclosed.emit(picking.rows_within(layout, self._outline()), modifiers)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        layout = self.laid_out()
        if layout is not None and picking.group_at(layout, event.position() / self.zoom) is not None:
            self.mousePressEvent(event)
        else:
            self.reset_view()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if (layout := self.laid_out()) is not None:
            self.menuWanted.emit(picking.target_at(layout, QPointF(event.pos()) / self.zoom), event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.laid_out() is None or self.drawing is None or not self.drawing.figure.zoomable:
            event.ignore()
        elif key in _KEY_STEPS:
            rect = self._box.viewRect()
            self._box.translateBy(x=0.1 * rect.width() * _KEY_STEPS[key][0], y=0.1 * rect.height() * _KEY_STEPS[key][1])
            self._navigated()
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self._box.scaleBy((1.25, 1.25) if key == Qt.Key.Key_Minus else (0.8, 0.8))
            self._navigated()
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_0):
            self.reset_view()
        else:
            event.ignore()
