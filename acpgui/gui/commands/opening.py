"""The commands that bring data in."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Remedy, Show
from acpgui.data.source import Origin, Reading
from acpgui.gui import preferences
from acpgui.gui.commands.projects import Projects
from acpgui.gui.dialogs.prompts import IMAGE_ENDINGS, ask_image_file, ask_table_file
from acpgui.gui.dialogs.reading import ReadingDialog
from acpgui.gui.session.document import Document
from acpgui.gui.shell.banner import Banner
from acpgui.project import edits, merging, replay, storage
from acpgui.project.examples import Example
from acpgui.project.project import Project


def origin_in(content: QMimeData | None) -> Origin | None:
    """The file or the block of cells that was dropped or copied."""
    if content is None:
        return None
    files = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    if files:
        return files[0]
    return content.text() if {"\n", "\r"} & set(content.text().strip()) else None


class Opening:
    def __init__(self, window: QWidget, document: Document, banner: Banner, projects: Projects) -> None:
        self._window, self._document, self._banner, self._projects = window, document, banner, projects
        self.images: list[Path] = []  # those that are open

    def choose_file(self) -> None:
        ask_table_file(self._window, tr("Open"), preferences.usual_folder(), self.open, projects=True)

    def choose_image(self) -> None:
        ask_image_file(self._window, preferences.usual_folder(), self.open_image)

    def open_image(self, path: Path) -> None:
        from acpgui.gui.dialogs.image import ImageDialog

        dialog = ImageDialog(self._window, path)
        self.images.append(path)
        dialog.finished.connect(lambda: self.images.remove(path))
        dialog.show()

    def paste(self) -> None:
        if (origin := origin_in(QGuiApplication.clipboard().mimeData())) is None:
            self._document.problem.emit(Message("The clipboard holds no table. Copy a block of cells first."))
        else:
            self.open(origin)

    def open_example(self, example: Example) -> None:
        self.open(example.path, example=example)

    def open(self, origin: Origin, reading: Reading | None = None, example: Example | None = None) -> None:
        """The open work is replaced only once the new table has been read."""
        origin = origin.absolute() if isinstance(origin, Path) else origin
        if isinstance(origin, Path) and origin.suffix.lower() in IMAGE_ENDINGS:
            self.open_image(origin)
            return
        if isinstance(origin, Path) and storage.is_project(origin):
            self._open_project(origin)
            return

        def opened(dataset: Dataset) -> None:
            if isinstance(origin, Path) and example is None:
                preferences.remember_file(origin)
            # A pasted table is in no file yet.
            show = partial(
                self._document.open, storage.Saved(Project.of(dataset, example)), modified=isinstance(origin, str)
            )
            self._projects.unless_work_is_lost(show)

        def failed(why: Message) -> None:
            retry = partial(
                self._ask_reading, origin, reading or Reading(), tr("How to read the file"), partial(self.open, origin)
            )
            readable = not isinstance(origin, Path) or origin.is_file()
            self._banner.show_problem(why, *([(tr("Set how to read it…"), retry)] if readable else []))

        self._read(origin, reading or Reading(), opened, failed)

    def _open_project(self, path: Path) -> None:
        document = self._document

        def show(saved: storage.Saved) -> None:
            preferences.remember_file(path)
            document.open(saved, path)

        def read(saved: storage.Saved) -> None:
            def proceed() -> None:
                if asked and document.path == path and not document.is_modified:
                    self._open_project(path)  # saving first replaced the very file that was read
                else:
                    show(saved)

            asked = document.is_modified
            self._projects.unless_work_is_lost(proceed)

        self._document.jobs.start("read", Message("Reading…"), partial(storage.load, path), read)

    def replace_data(self) -> None:
        def chosen(path: Path) -> None:
            work = partial(replay.read_like, self._document.project, path, None)
            merge = partial(self._merge, Message("Run on another file"), replay.on_other_data)
            self._document.jobs.start("read", Message("Reading…"), work, merge)

        ask_table_file(self._window, tr("Run on another file"), preferences.usual_folder(), chosen)

    def _origin(self) -> Origin | None:
        if (origin := self._document.project.dataset.source.origin) is None:
            self._document.problem.emit(Message("This table came from a program, and has no file to read again."))
        return origin

    def change_reading(self) -> None:
        if (origin := self._origin()) is not None:
            self._ask_reading(
                origin, self._document.project.dataset.source.asked, tr("How to read the file"), self.reload
            )

    def reload(self, reading: Reading | None = None) -> None:
        title = Message("Reload") if reading is None else Message("Change the reading")
        if (origin := self._origin()) is not None:
            reading = reading or self._document.project.dataset.source.asked
            self._read(origin, reading, partial(self._merge, title, merging.reloaded))

    def add_supplementary_rows(self) -> None:
        title = tr("Add supplementary rows")

        def chosen(path: Path) -> None:
            source = self._document.project.dataset.source
            merge = partial(self._merge, Message("Add supplementary rows"), merging.append_supplementary_rows)
            # From the same workbook, it is another sheet that is meant.
            later = (
                source.sheets[source.sheets.index(str(source.found.sheet)) + 1 :]
                if source.sheets and path == source.origin
                else ()
            )
            self._ask_reading(
                path, Reading(sheet=next(iter(later), None)), title, lambda reading: self._read(path, reading, merge)
            )

        ask_table_file(self._window, title, preferences.usual_folder(), chosen)

    def apply_remedy(self, remedy: Remedy) -> None:
        if isinstance(remedy.change, Reading):
            self.reload(remedy.change)
        elif isinstance(remedy.change, Show):
            self._document.show_figure(1, remedy.change.figure)  # beside the map
            self._document.select(np.isin(np.arange(len(self._document.selection)), remedy.change.rows))
            self._document.commentaryWanted.emit()
        else:
            self._document.edit(remedy.title, partial(edits.apply_remedy, change=remedy.change), slow=True)

    def _merge(self, title: Message, merge: Callable[[Project, Dataset], Project], dataset: Dataset) -> None:
        self._document.edit(title, lambda project: merge(project, dataset), slow=True)

    def _ask_reading(self, origin: Origin, reading: Reading, title: str, chosen: Callable[[Reading], object]) -> None:
        dialog = ReadingDialog(self._window, self._document.jobs, origin, reading, title)
        dialog.chosen.connect(chosen)
        dialog.open()

    def _read(
        self,
        origin: Origin,
        reading: Reading,
        done: Callable[[Dataset], object],
        failed: Callable[[Message], object] | None = None,
    ) -> None:
        def work(tick: Tick) -> Dataset:
            from acpgui.reading.reader import read_table  # it loads here, off the UI thread

            return read_table(origin, reading, tick)

        self._document.jobs.start("read", Message("Reading…"), work, done, failed)
