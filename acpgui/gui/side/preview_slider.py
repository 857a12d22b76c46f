"""A slider that refits as it is dragged, under a strip of small maps that show where each place leads."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPolygonF
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from acpgui.analysis.views.previews import SmallMaps, small_maps
from acpgui.base.messages import Message, tr
from acpgui.base.options import Option
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED
from acpgui.figures.painting.pens import pen
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import theme, tip
from acpgui.methods import METHODS
from acpgui.project import edits

_STEPS = 20  # from one small map to the next


class MapStrip(QWidget):
    picked = Signal(int)

    def __init__(self, count: int) -> None:
        super().__init__()
        self._count, self.current = count, -1
        self.maps: SmallMaps | None = None
        self.setFixedHeight(3 * self.fontMetrics().height())
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.picked.emit(min(int(event.position().x() / self.width() * self._count), self._count - 1))

    def paintEvent(self, _event: QPaintEvent) -> None:
        width, colours = self.width() / self._count, theme()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for rank in range(self._count):
                frame = QRectF(rank * width, 0, width, self.height()).adjusted(1.5, 1.5, -1.5, -1.5)
                painter.setBrush(colours.background())
                painter.setPen(
                    pen(colours.colour(palettes.MAIN), 2)
                    if rank == self.current
                    else pen(colours.colour(MUTED, 0.5), 1)
                )
                painter.drawRect(frame)
                if self.maps is None:
                    continue
                points = self.maps.planes[rank] * [1, -1] * 0.44 * min(frame.width(), frame.height())
                points += [frame.center().x(), frame.center().y()]
                for code in np.unique(self.maps.colours).tolist():
                    painter.setPen(pen(colours.colour(self.maps.palette[code], 0.8), 1.6))
                    painter.drawPoints(
                        QPolygonF([QPointF(x, y) for x, y in points[self.maps.colours == code].tolist()])
                    )


class PreviewSlider(QWidget):
    def __init__(self, session: Session, option: Option) -> None:
        super().__init__()
        assert option.slider is not None
        self._session, self._option, self._declared = session, option, option.slider
        self._centre: float | None = None
        self._drag = Message("Change an option")
        self._waiting = False
        count = len(self._declared.factors)
        self.strip, self.slider = MapStrip(count), QSlider(Qt.Orientation.Horizontal)
        self.strip.setToolTip(tip(tr("The map for several values. Click one to choose it.")))
        self.slider.setRange(-_STEPS // 2, (count - 1) * _STEPS + _STEPS // 2)
        self.slider.setPageStep(_STEPS)
        self.slider.setAccessibleName(str(option.title))
        self.slider.setToolTip(tip(option.explanation))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.strip)
        column.addWidget(self.slider)
        self.strip.picked.connect(lambda rank: self.slider.setValue(rank * _STEPS))
        self.slider.sliderPressed.connect(self._start_drag)
        self.slider.sliderReleased.connect(self._end_drag)
        self.slider.valueChanged.connect(self._moved)
        session.fitting.changed.connect(self._refresh)
        session.idle.connect(self._follow_figures)
        self._refresh()

    @property
    def _ratio(self) -> float:
        return self._declared.factors[1] / self._declared.factors[0]

    def _start_drag(self) -> None:
        self._drag = Message("Change an option")

    def _end_drag(self) -> None:
        self._apply(self._drag) if self._waiting else self._follow_figures()

    def _moved(self) -> None:
        if not self.slider.isSliderDown():
            self._apply(Message("Change an option"))
        elif self._session.is_busy:  # a fit that is always replaced would never be seen
            self._waiting = True
        else:
            self._apply(self._drag)

    def _apply(self, title: Message) -> None:
        self._waiting = False
        if self._centre is not None and self._option in METHODS[self._session.project.analysis.method].options:
            factor = self._declared.factors[0] * self._ratio ** (self.slider.value() / _STEPS)
            value = None if math.isclose(factor, 1) else float(f"{self._centre * factor:.3g}")
            self._session.editor.amend(title, partial(edits.set_option, name=self._option.name, value=value))

    def _refresh(self) -> None:
        session = self._session
        if session.result is None or not session.fitting.is_current:
            return  # it stays, so that a value which fails can be dragged back
        chosen = session.result.chosen
        self._centre = chosen.get(self._declared.centre)
        self.setVisible(self._centre is not None)
        if self._centre is not None:
            place = math.log(chosen[self._option.name] / self._centre / self._declared.factors[0], self._ratio)
            self.strip.current = round(place)
            self.strip.update()
            if not self.slider.isSliderDown():
                with QSignalBlocker(self.slider):
                    self.slider.setValue(round(place * _STEPS))

    def _follow_figures(self) -> None:
        session = self._session
        result = session.result
        if session.is_busy:
            return
        if self._waiting:
            self._apply(self._drag)
        elif result is not None and self._declared.previews in result.outputs and not self.slider.isSliderDown():
            work = partial(small_maps, result, session.project.style, self._declared.previews)
            session.jobs.start(self, None, lambda _tick: work(), self._show_maps)

    def _show_maps(self, maps: SmallMaps) -> None:
        self.strip.maps = maps
        self.strip.update()
