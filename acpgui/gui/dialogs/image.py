"""Compresses an image by keeping a few principal directions, beside the original."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QDialogButtonBox, QGridLayout, QHBoxLayout, QSlider, QSpinBox, QVBoxLayout, QWidget

from acpgui.base.assets import RESOURCES
from acpgui.base.messages import Plural, tr
from acpgui.base.progress import Tick
from acpgui.gui import preferences
from acpgui.gui.dialogs.prompts import IMAGE_ENDINGS, PreviewDialog, ask_destination
from acpgui.gui.session.jobs import Jobs
from acpgui.gui.widgets.look import plain_label
from acpgui.gui.widgets.picture_view import PictureView
from acpgui.stats.compression import Compression, Pixels
from acpgui.writing.images import LONGEST_SIDE, Picture, read_image, write_image

_MOST_DIRECTIONS = 200
_FIRST_CHOICE = 20


class ImageView(PictureView):
    def show_pixels(self, pixels: Pixels) -> None:
        height, width, channels = pixels.shape
        kind = QImage.Format.Format_RGB888 if channels == 3 else QImage.Format.Format_Grayscale8
        pixels = np.ascontiguousarray(pixels)
        self.show_image(QImage(pixels.data, width, height, width * channels, kind).copy())


class ImageDialog(PreviewDialog):
    def __init__(self, parent: QWidget, path: Path) -> None:
        super().__init__(parent, tr("Image compression: {name}", name=path.name))
        self._path, self.jobs = path, Jobs(parent)  # it must outlive this window, for threads that end late
        self._compression: Compression | None = None
        self.original, self.rebuilt = ImageView(), ImageView()
        self.titles = plain_label(tr("Original"), bold=True), plain_label(bold=True)
        self.figures, self.remark = plain_label(tr("Computing…"), wrap=True), plain_label(wrap=True, muted=True)
        self.slider, self.count = QSlider(Qt.Orientation.Horizontal), QSpinBox()
        self.buttons.setStandardButtons(QDialogButtonBox.StandardButton.Close)
        self.save = self.buttons.addButton(tr("Save…"), QDialogButtonBox.ButtonRole.ActionRole)
        whole, pair, choice = QVBoxLayout(self), QGridLayout(), QHBoxLayout()
        for side, (title, view) in enumerate(zip(self.titles, (self.original, self.rebuilt), strict=True)):
            pair.addWidget(title, 0, side, Qt.AlignmentFlag.AlignHCenter)
            pair.addWidget(view, 1, side)
            pair.setColumnStretch(side, 1)
        pair.setRowStretch(1, 1)
        choice.addWidget(plain_label(tr("Directions kept")))
        for widget in (self.slider, self.count):
            widget.setAccessibleName(tr("Directions kept"))
            choice.addWidget(widget)
        whole.addLayout(pair, 1)
        whole.addLayout(choice)
        for part in (self.figures, self.remark, self.buttons):
            whole.addWidget(part)
        self._enable(False)
        self.resize(960, 560)
        self.slider.valueChanged.connect(self.count.setValue)
        self.count.valueChanged.connect(self.slider.setValue)
        self.count.valueChanged.connect(self._rebuild)
        self.save.clicked.connect(self._save)
        self.jobs.problem.connect(lambda why: self.figures.setText(str(why)))
        self.finished.connect(self._finish)

        def work(tick: Tick) -> tuple[Picture, Compression]:
            picture = read_image(path)
            return picture, Compression.of(picture.pixels, _MOST_DIRECTIONS, tick)

        self.jobs.start("read", None, work, self._opened)

    def _finish(self) -> None:
        for lane in list(self.jobs.running):
            self.jobs.drop(lane)

    def _enable(self, ready: bool) -> None:
        for widget in (self.slider, self.count, self.save):
            widget.setEnabled(ready)

    def _opened(self, found: tuple[Picture, Compression]) -> None:
        picture, compression = found
        self.original.show_pixels(picture.pixels)
        if picture.reduced:
            self.remark.setText(tr("The image was reduced to {size:,} pixels on its longer side.", size=LONGEST_SIDE))
        for widget in (self.slider, self.count):
            widget.setRange(1, compression.directions)
        self.count.setValue(_FIRST_CHOICE)
        self._compression = compression
        self._enable(True)
        self._rebuild()

    def _rebuild(self) -> None:
        compression, count = self._compression, self.count.value()
        if compression is None or "rebuild" in self.jobs.running:
            return  # the running one asks again when it lands, so the image follows a drag

        def show(pixels: Pixels) -> None:
            self.rebuilt.show_pixels(pixels)
            self.titles[1].setText(
                str(Plural("Rebuilt from {count} direction", "Rebuilt from {count} directions", count))
            )
            self.figures.setText(
                tr(
                    "Variance kept: {percent:.1f} %. Storage ratio: {ratio:.1f} to 1.",
                    percent=100 * compression.variance_kept(count),
                    ratio=compression.storage_ratio(count),
                )
            )
            if count != self.count.value():
                self._rebuild()

        self.jobs.start("rebuild", None, lambda _tick: compression.rebuilt(count), show)

    def _save(self) -> None:
        compression, count = self._compression, self.count.value()
        assert compression is not None

        def chosen(path: Path) -> None:
            self.jobs.start(
                path,
                None,
                lambda _tick: write_image(path, compression.rebuilt(count), self._path),
                lambda _nothing: self.remark.setText(tr("Saved: {path}", path=path)),
            )

        folder = preferences.usual_folder() if RESOURCES in self._path.parents else self._path.parent
        proposal = folder / f"{self._path.stem}-{count}.png"
        ask_destination(self, tr("Save the rebuilt image"), proposal, chosen, IMAGE_ENDINGS)
