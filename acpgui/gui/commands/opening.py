"""The commands that open a table, a project or an image."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from acpgui.base.messages import Message, tr
from acpgui.base.progress import Tick, ambient_tick
from acpgui.data.dataset import Dataset
from acpgui.data.source import Origin, Reading
from acpgui.gui import preferences
from acpgui.gui.commands.clipboard import clipping_in
from acpgui.gui.commands.projects import Projects
from acpgui.gui.dialogs.prompts import IMAGE_ENDINGS, ask_image_file, ask_table_file
from acpgui.gui.dialogs.reading import ask_reading
from acpgui.gui.session.session import Session
from acpgui.project import storage
from acpgui.project.examples import Example
from acpgui.project.first_look import first_project
from acpgui.project.home import Home
from acpgui.project.saved import Saved
from acpgui.writing.abandoned import remove_abandoned_drafts
from acpgui.writing.atomic import is_project_name


def origin_in(content: QMimeData | None) -> Origin | None:
    """The file or the block of cells that was dropped or copied."""
    if content is None:
        return None
    files = [Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()]
    if files:
        return files[0]
    return content.text() if {"\n", "\r"} & set(content.text().strip()) else None


def read_off_the_ui_thread(origin: Origin, reading: Reading) -> Dataset:
    from acpgui.reading.reader import read_table  # it loads here, so the window appears without it

    return read_table(origin, reading, ambient_tick.get())


class Opening:
    def __init__(self, window: QWidget, session: Session, projects: Projects) -> None:
        self._window, self._session, self._projects = window, session, projects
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
        self.take(QGuiApplication.clipboard().mimeData())

    def take(self, content: QMimeData | None) -> None:
        """What was dropped or copied."""
        if content is None or (origin := origin_in(content)) is None:
            self._session.problem.emit(Message("The clipboard holds no table. Copy a block of cells first."))
        elif isinstance(origin, Path):
            self.open(origin)
        else:
            clipping = clipping_in(content)
            self._session.jobs.start("read", Message("Reading…"), lambda _tick: clipping.as_text(), self.open)

    def open_example(self, example: Example) -> None:
        self.open(example.path, example=example)

    def open(self, origin: Origin, reading: Reading | None = None, example: Example | None = None) -> None:
        """The open work is replaced only once the new table has been read."""
        origin = origin.absolute() if isinstance(origin, Path) else origin
        if isinstance(origin, Path) and origin.suffix.lower() in IMAGE_ENDINGS:
            self.open_image(origin)
            return
        if isinstance(origin, Path) and is_project_name(origin):
            self._open_project(origin)
            return

        def opened(dataset: Dataset) -> None:
            if isinstance(origin, Path) and example is None:
                preferences.remember_file(origin)
            project = first_project(dataset) if example is None else example.project(dataset)
            home = Home(None, Saved(project), None, behind=isinstance(origin, str))  # a pasted table is in no file yet
            self._projects.unless_work_is_lost(partial(self._session.open, home))

        def failed(why: Message) -> None:
            if isinstance(origin, Path) and not origin.is_file():
                self._session.problem.emit(why)
                return
            dialog = partial(ask_reading, self._window, self._session.jobs, origin, reading or Reading())
            retry = partial(dialog, tr("How to read the file"), partial(self.open, origin))
            self._session.problemWithWayOut.emit(why, (tr("Set how to read it…"), retry))

        work = partial(read_off_the_ui_thread, origin, reading or Reading())
        self._session.jobs.start("read", Message("Reading…"), lambda _tick: work(), opened, failed)

    def _open_project(self, path: Path) -> None:
        session = self._session

        def show(saved: Saved) -> None:
            preferences.remember_file(path)
            session.open(Home.at(path, saved))

        def read(saved: Saved) -> None:
            def proceed() -> None:
                if asked and session.filing.path == path and not session.filing.is_modified:
                    self._open_project(path)  # saving first replaced the very file that was read
                else:
                    show(saved)

            asked = session.filing.is_modified
            self._projects.unless_work_is_lost(proceed)

        def work(tick: Tick) -> Saved:
            remove_abandoned_drafts(path.parent)  # a kill in mid-save leaves one beside the project
            return storage.load(path, tick)

        session.jobs.start("read", Message("Reading…"), work, read)
