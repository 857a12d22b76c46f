"""Draws points: one marker each while they are few, and as one binned picture when they are many."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from acpgui.base.lazy import lazy
from acpgui.figures.figure import INK, Points, Shape, Subject
from acpgui.figures.painting.pens import Theme, draw_marker, pen
from acpgui.figures.painting.viewport import Viewport
from acpgui.stats.arrays import Integers, Mask

MOST_MARKERS_ON_SCREEN = 3000
MOST_MARKERS_IN_A_FILE = 30_000
_SHAPES = tuple(Shape)
_PLAIN, _DIMMED, _SELECTED = range(3)
_RUN = 1 << 16  # points binned at a time, to stay in the processor's cache
_DIMMED_ALPHA = {False: 0.35, True: 0.55}  # by whether the paper is dark
# A lone point is pale and a pile of them is solid, so that density shows.
_OPACITIES = np.concatenate([[0], np.linspace(0.5, 1, 7)])


class CloudPainter:
    """Keeps what can be reused from one frame to the next."""

    def __init__(self, mark: Points, selection: Mask | None) -> None:
        self.mark = mark
        self.selected = selection[mark.ids] if selection is not None and mark.subject is Subject.ROW else None

    def draw(self, painter: QPainter, viewport: Viewport, theme: Theme, pixel_ratio: float, on_screen: bool) -> None:
        """`pixel_ratio` is the number of device pixels to a drawing unit."""
        mark, most = self.mark, MOST_MARKERS_ON_SCREEN if on_screen else MOST_MARKERS_IN_A_FILE
        # The points are shuffled, so the first of them tell cheaply that too many are in view.
        head = slice(0, 8 * most)
        if (
            len(viewport.inside(mark.x[head], mark.y[head])) > most
            or len(shown := viewport.inside(mark.x, mark.y)) > most
        ):
            self._draw_binned(painter, viewport, theme, min(pixel_ratio, 1.5) if on_screen else pixel_ratio)
        else:
            self._draw_markers(painter, viewport, theme, shown, pixel_ratio if on_screen and len(shown) > 300 else None)

    def _draw_markers(
        self, painter: QPainter, viewport: Viewport, theme: Theme, shown: Integers, sprites: float | None
    ) -> None:
        mark, states = self.mark, np.full(len(shown), _PLAIN)
        if self.selected is not None:
            shown = shown[np.argsort(self.selected[shown], kind="stable")]
            states = np.where(self.selected[shown], _SELECTED, _DIMMED)
        shapes = np.zeros(len(shown), dtype=int) if mark.shapes is None else mark.shapes[shown]
        sizes = np.round(mark.size * (np.ones(len(shown)) if mark.sizes is None else mark.sizes[shown]) * 2) / 2
        columns = viewport.x(mark.x[shown]), viewport.y(mark.y[shown]), mark.colours[shown], shapes, sizes, states
        for x, y, colour, shape, size, state in zip(*(column.tolist() for column in columns), strict=True):
            look = mark.palette[colour], shape, size, state, mark.hollow, mark.emphasised, theme
            if sprites is None:
                _draw_point(painter, x, y, *look)
            else:
                image, half = _sprite(sprites, *look)
                painter.drawImage(QPointF(x - half, y - half), image)

    @lazy
    def _compact(self) -> tuple[NDArray[np.float32], NDArray[np.float32], NDArray[np.uint16]]:
        """Positions, and a key for each point: its colour, under bits that decide which of two neighbours shows."""
        precedence = np.resize(np.tile(np.arange(1, 128, dtype=np.uint16), 500), len(self.mark.x))
        keys = precedence << 8 | self.mark.colours.astype(np.uint16)
        if self.selected is not None:
            keys |= self.selected.astype(np.uint16) << 15
        return self.mark.x.astype(np.float32), self.mark.y.astype(np.float32), keys

    def _draw_binned(self, painter: QPainter, viewport: Viewport, theme: Theme, ratio: float) -> None:
        frame = viewport.frame
        width, height = math.ceil(frame.width() * ratio), math.ceil(frame.height() * ratio)
        keys, counts = self._binned(viewport, ratio, width, height)
        total = int(counts.sum())
        radius = max(1, round(ratio * (1.0 if total > 20_000 else 1.7)))
        keys = _dilated(keys, radius)
        # The density is read on a logarithmic scale whose top depends on how many points share the frame.
        top = max(4.0, 12 * total / counts.size)
        levels = np.minimum(1 + 6 * np.log(np.arange(256).clip(1)) / np.log(top), 7).astype(np.uint16)
        density = _dilated(levels.take(np.minimum(counts, 255)), radius)
        shade = (keys & 0xFF) | (keys >> 15) << 8 | (density * (keys > 0)) << 9
        pixels = self._colour_table(theme).take(shade)
        image = QImage(pixels.data, width, height, 4 * width, QImage.Format.Format_ARGB32_Premultiplied)
        painter.drawImage(QRectF(frame.left(), frame.top(), width / ratio, height / ratio), image.copy())

    def _binned(self, viewport: Viewport, ratio: float, width: int, height: int) -> tuple[NDArray[np.uint16], Integers]:
        """For each pixel, the key of the point that shows there, and how many points it holds."""
        x, y, keys = self._compact
        across, up = (np.float32(scale * ratio) for scale in viewport.scales)
        # A border of one pixel receives the points out of view.
        left, top = np.float32(viewport.across[0] - 1 / across), np.float32(viewport.up[1] - 1 / up)
        cells = np.empty(len(x), dtype=np.intp)
        for start in range(0, len(x), _RUN):
            run = slice(start, start + _RUN)
            rows = np.clip((y[run] - top) * up, 0, height + 1).astype(np.int32)
            rows *= width + 2
            rows += np.clip((x[run] - left) * across, 0, width + 1).astype(np.int32)
            cells[run] = rows
        canvas = np.zeros((height + 2) * (width + 2), dtype=np.uint16)
        canvas[cells] = keys
        if self.selected is not None:
            canvas[cells[self._selected_points]] = keys[self._selected_points]
        counts = np.bincount(cells, minlength=len(canvas))
        return canvas.reshape(height + 2, -1)[1:-1, 1:-1], counts.reshape(height + 2, -1)[1:-1, 1:-1]

    @lazy
    def _selected_points(self) -> Integers:
        assert self.selected is not None
        return np.flatnonzero(self.selected)

    def _colour_table(self, theme: Theme) -> NDArray[np.uint32]:
        """Premultiplied pixels, by density, selection and colour."""
        colours = np.zeros((256, 4))
        colours[: len(self.mark.palette)] = np.array([theme.colour(name).getRgb() for name in self.mark.palette])
        dimming = np.array([1 if self.selected is None else _DIMMED_ALPHA[theme.dark], 1]) * (
            0.6 if self.mark.hollow else 1
        )
        channels = (_OPACITIES[:, None, None, None] * dimming[:, None, None] * colours).astype(np.uint32)
        red, green, blue, alpha = channels.reshape(-1, 4).T
        return np.asarray(alpha << 24 | red << 16 | green << 8 | blue)


def _dilated(grid: NDArray[np.uint16], radius: int) -> NDArray[np.uint16]:
    """Grows each pixel into an octagon of that radius, the larger value winning."""
    for step in range(radius):
        grown = grid.copy()
        np.maximum(grown[:, 1:], grid[:, :-1], out=grown[:, 1:])
        np.maximum(grown[:, :-1], grid[:, 1:], out=grown[:, :-1])
        source = grown.copy() if step % 2 else grid
        np.maximum(grown[1:], source[:-1], out=grown[1:])
        np.maximum(grown[:-1], source[1:], out=grown[:-1])
        grid = grown
    return grid


def _draw_point(
    painter: QPainter,
    x: float,
    y: float,
    name: str,
    shape: int,
    size: float,
    state: int,
    hollow: bool,
    emphasised: bool,
    theme: Theme,
) -> None:
    colour = theme.colour(name, _DIMMED_ALPHA[theme.dark] if state == _DIMMED else 1.0 if emphasised or state else 0.9)
    if state == _SELECTED:
        painter.setPen(pen(theme.colour(INK), 1.1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(QPointF(x, y), 0.6 * size + 1.8, 0.6 * size + 1.8)
    if emphasised:  # a rim of paper sets it off from its own group
        draw_marker(painter, x, y, _SHAPES[shape], size, theme.background(), pen(theme.background(0.9), 4))
    if hollow:
        fill, edge = theme.background(0.85), pen(colour, 1.3)
    else:
        fill, edge = colour, pen(theme.colour(INK), 1.2) if emphasised else pen(theme.background(0.7), 0.4)
    draw_marker(painter, x, y, _SHAPES[shape], size, fill, edge)


@lru_cache(maxsize=4096)
def _sprite(
    ratio: float, name: str, shape: int, size: float, state: int, hollow: bool, emphasised: bool, theme: Theme
) -> tuple[QImage, float]:
    side = math.ceil((1.5 * size + 6) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(ratio)
    image.fill(0)
    half = side / ratio / 2
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        _draw_point(painter, half, half, name, shape, size, state, hollow, emphasised, theme)
    return image, half
