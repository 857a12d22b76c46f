"""Lays a figure out on a canvas of a given size, and paints it."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from acpgui.base.messages import tr
from acpgui.figures.figure import INK, MUTED, Arrows, Bars, Curve, Figure, Guide, Paths, Pins, Points, Tiles
from acpgui.figures.painting import legends, marks
from acpgui.figures.painting.clouds import CloudPainter
from acpgui.figures.painting.frames import Frame, draw_axes, draw_grid, fit_frame, home_view
from acpgui.figures.painting.labels import Labelling, draw_labels, label_plot
from acpgui.figures.painting.paths import draw_paths
from acpgui.figures.painting.pens import PLAIN, SMALL, TITLE, Theme
from acpgui.figures.painting.viewport import View
from acpgui.stats.arrays import Mask

_PADDING = 6.0
_TITLE_HEIGHT = 22.0
_CAPTION_HEIGHT = 13.0


@dataclass(frozen=True, eq=False)
class Layout:
    canvas: QRectF
    frames: Sequence[Frame]
    labellings: Sequence[Labelling]  # one for each frame
    legend: Sequence[legends.Entry]
    caption: Sequence[str]  # its lines
    caption_corner: QPointF  # top right


class Drawing:
    """A figure with a selection and the labels the user moved, ready to be laid out at any size."""

    def __init__(
        self, figure: Figure, selection: Mask | None = None, pins: Pins | None = None, titled: bool = True
    ) -> None:
        self.figure, self.pins = figure, pins or {}
        self.selection = selection if selection is not None and selection.any() else None
        self.title = str(figure.title) if titled else ""
        every_mark = [mark for plot in figure.plots for mark in plot.marks]
        self._clouds = {mark: CloudPainter(mark, self.selection) for mark in every_mark if isinstance(mark, Points)}
        counted = [
            mark for mark in every_mark if isinstance(mark, Points | Arrows) and mark.naming and mark.naming.counted
        ]
        self._labellable = sum(len(mark.ids) for mark in counted) if len(figure.plots) == 1 else 0

    def lay_out(self, size: QSizeF, view: View | None = None, moving_from: Layout | None = None) -> Layout:
        """With `moving_from`, the labels keep the places they had there, which is much faster."""
        canvas = QRectF(QPointF(), size)
        area = canvas.adjusted(_PADDING, _PADDING + _TITLE_HEIGHT * bool(self.title), -_PADDING, -_PADDING)
        beside = bool(self.figure.legends) and self._legend_goes_beside(area)
        if beside:
            entries = legends.in_a_column(self.figure.legends, min(170, 0.27 * area.width()), area.height() - 10)
        else:
            entries = legends.in_rows(self.figure.legends, area.width())
        room = legends.extent(entries)
        area.adjust(0, 0, -room.width() - 6 if beside else 0, 0 if beside else -room.height() - 3 * bool(entries))

        # The count of labels is known only once they are placed, so its room is kept for the longest wording.
        longest = self._caption(self._labellable, self._labellable + 1) if self._labellable else self._caption(0, 0)
        frames = self._frames(area, view)
        spare = (frames[-1].viewport.frame.width() - PLAIN.width(str(frames[-1].plot.x.title))) / 2 - 8
        shares_a_line = SMALL.width(longest) <= spare and bool(str(frames[-1].plot.x.title))
        caption_width = canvas.width() - 2 * _PADDING
        caption_height = (
            0 if shares_a_line or not longest else _CAPTION_HEIGHT * len(SMALL.wrapped(longest, caption_width))
        )
        if caption_height:
            area.adjust(0, 0, 0, -caption_height)
            frames = self._frames(area, view)

        if moving_from is None:
            labellings = [label_plot(frame.plot, frame.viewport, self.selection, self.pins) for frame in frames]
        else:
            labellings = [
                old.following(frame.viewport) for old, frame in zip(moving_from.labellings, frames, strict=True)
            ]
        caption = self._caption(sum(label.counted for label in labellings[0].labels), labellings[0].in_view)
        inner = frames[-1].viewport.frame
        right, bottom = max(frame.outer.right() for frame in frames), max(frame.outer.bottom() for frame in frames)
        if beside:
            shift = QPointF(right + 6, frames[0].viewport.frame.top() - 2)
            shift.setY(max(min(shift.y(), area.bottom() - room.height()), area.top()))
        else:
            shift = QPointF(
                max(_PADDING, min(inner.center().x(), canvas.width() - _PADDING - room.width() / 2) - room.width() / 2),
                bottom + 3,
            )
        if shares_a_line:
            corner = QPointF(inner.right(), bottom - _CAPTION_HEIGHT - 1)
        else:
            end = min(max(right - 8, _PADDING + SMALL.width(longest)), canvas.right() - _PADDING)
            corner = QPointF(end, bottom + 1 + (0 if beside else room.height() + 3 * bool(entries)))
        lines = SMALL.wrapped(caption, caption_width) if caption else []
        return Layout(canvas, frames, labellings, [entry.moved(shift) for entry in entries], lines, corner)

    def _legend_goes_beside(self, area: QRectF) -> bool:
        plot = self.figure.plots[0]
        if plot.right is not None or not plot.framed or any(isinstance(mark, Bars) for mark in plot.marks):
            return False
        wanted = abs((plot.x.high - plot.x.low) / (plot.y.high - plot.y.low)) if plot.equal_scales else 1.0
        # Beside, unless the plot needs the width more than the height.
        return area.width() - 110 >= min(wanted, plot.widest, 1.5) * (area.height() - 45)

    def _caption(self, labelled: int, in_view: int) -> str:
        count = [tr("{labelled:,} of {total:,} labelled", labelled=labelled, total=in_view)] * (labelled < in_view)
        return " ".join([*map(str, self.figure.captions), *count])

    def _frames(self, area: QRectF, view: View | None) -> list[Frame]:
        plots = self.figure.plots
        rows, columns = (1 + max(plot.cell[side] for plot in plots) for side in (0, 1))
        width, height = area.width() / columns, area.height() / rows

        def fitted(margins: QMarginsF | None) -> list[Frame]:
            cells = (
                QRectF(area.left() + plot.cell[1] * width, area.top() + plot.cell[0] * height, width, height)
                for plot in plots
            )
            return [
                fit_frame(plot, cell, view or home_view(plot), margins) for plot, cell in zip(plots, cells, strict=True)
            ]

        frames = fitted(None)
        if len(frames) == 1:
            return frames
        if not plots[0].equal_scales:
            sides = (QMarginsF.left, QMarginsF.top, QMarginsF.right, QMarginsF.bottom)
            return fitted(QMarginsF(*(max(side(frame.margins) for frame in frames) for side in sides)))
        # Frames of one size share one scale. Only the outer ones have titles, whose room comes off the whole.
        inner = QMarginsF(min(f.margins.left() for f in frames), 4, 4, min(f.margins.bottom() for f in frames))
        extra = (
            max(f.margins.left() for f in frames) - inner.left(),
            max(f.margins.bottom() for f in frames) - inner.bottom(),
        )
        width, height = (area.width() - extra[0]) / columns, (area.height() - extra[1]) / rows
        shared = []
        for plot in plots:
            row, column = plot.cell
            titles = QMarginsF(extra[0] * (column == 0), 0, 0, extra[1] * (row == rows - 1))
            cell = QRectF(area.left() + extra[0] + column * width, area.top() + row * height, width, height)
            shared.append(fit_frame(plot, cell.marginsAdded(titles), home_view(plot), inner + titles))
        return shared

    def paint(
        self, painter: QPainter, layout: Layout, theme: Theme, pixel_ratio: float, on_screen: bool = False
    ) -> None:
        """Paints in drawing units, of which each is `pixel_ratio` pixels on the device. The paper is the caller's."""
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing)
        if self.title:
            title = TITLE.elided(self.title, layout.canvas.width() - 2 * _PADDING)
            first = layout.frames[0].viewport.frame
            left = min(first.left(), layout.canvas.right() - _PADDING - TITLE.width(title))
            TITLE.draw(painter, left, first.top() - 5 - _TITLE_HEIGHT / 2, title, theme.colour(INK))
        for frame, labelling in zip(layout.frames, layout.labellings, strict=True):
            draw_grid(painter, frame, theme)
            painter.save()
            painter.setClipRect(frame.viewport.frame, Qt.ClipOperation.IntersectClip)
            self._paint_marks(painter, frame, theme, pixel_ratio, on_screen)
            painter.restore()
            draw_labels(painter, labelling.labels, frame.viewport, theme, self.selection)
            draw_axes(painter, frame, theme)
        legends.draw_legends(painter, layout.legend, theme)
        for index, line in enumerate(layout.caption):
            corner = layout.caption_corner
            SMALL.draw(painter, corner.x(), corner.y() + (index + 0.5) * _CAPTION_HEIGHT, line, theme.colour(MUTED), 1)

    def _paint_marks(self, painter: QPainter, frame: Frame, theme: Theme, pixel_ratio: float, on_screen: bool) -> None:
        viewport = frame.viewport
        for mark in frame.plot.marks:
            match mark:
                case Points():
                    self._clouds[mark].draw(painter, viewport, theme, pixel_ratio, on_screen)
                case Arrows():
                    marks.draw_arrows(painter, mark, viewport, theme)
                case Bars():
                    marks.draw_bars(painter, mark, viewport, theme, self.selection)
                case Curve():
                    marks.draw_curve(painter, mark, viewport, theme)
                case Guide():
                    marks.draw_guide(painter, mark, viewport, theme)
                case Paths():
                    draw_paths(painter, mark, viewport.frame, theme)
                case Tiles():
                    marks.draw_tiles(painter, mark, viewport)
        for mark in frame.plot.marks:
            if isinstance(mark, Bars):
                curves = [each for each in frame.plot.marks if isinstance(each, Curve)]
                marks.draw_bar_texts(painter, mark, curves, viewport, theme)
