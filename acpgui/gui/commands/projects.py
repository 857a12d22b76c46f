"""The commands that save the project, and the questions that keep work from being lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDateTime, QLocale
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from acpgui.base.messages import Message, quoted, tr
from acpgui.gui import preferences
from acpgui.gui.commands.saving import Saving
from acpgui.gui.dialogs.prompts import ask_destination, ask_to_save, confirm
from acpgui.gui.session.recovery import Autosave, Slot
from acpgui.gui.session.session import Session
from acpgui.project import storage
from acpgui.project.home import Home
from acpgui.project.saved import Saved
from acpgui.project.script import as_python
from acpgui.writing.atomic import PROJECT_ENDING


class Projects:
    def __init__(self, window: QWidget, session: Session, saving: Saving) -> None:
        self._window, self._session, self._saving = window, session, saving
        self.autosave = Autosave(session)
        self.orphans: list[Slot] = []

    def save(self, then: Callable[[], object] | None = None) -> None:
        if (path := self._session.filing.path) is None:
            self.save_as(then)
        elif self._session.filing.is_outdated and path not in self._session.jobs.running:
            question = tr("{name} was saved again since this work was started from it.", name=quoted(path.name))
            confirm(self._window, question, tr("Replace"), partial(self._write, path, then))
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        proposal = self._saving.proposal("")
        proposal = self._session.filing.path or proposal.with_name(proposal.name.removesuffix("-") + PROJECT_ENDING)
        ask_destination(self._window, tr("Save the project"), proposal, lambda path: self._write(path, then))

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        session = self._session
        saved, history = session.filing.snapshot(), session.editor.history

        def done() -> None:
            preferences.remember_file(path)
            if session.editor.history is history:
                session.filing.mark_saved(saved, path)
            if then is not None:  # what was changed during a long save is still unsaved
                self.unless_work_is_lost(then)

        self._saving.write(path, partial(storage.save, path, saved), done, Message("Saving…"))

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        def ask() -> None:
            if self._session.filing.is_modified:
                ask_to_save(self._window, self._session.filing.title, partial(self.save, proceed), proceed)
            else:
                proceed()

        self._session.settle(ask)

    def copy_as_python(self) -> None:
        session = self._session
        project, path = session.project, None if session.filing.is_modified else session.filing.path
        stopped = session.result is not None and "stopped_by_hand" in session.result.chosen
        if session.result is not None:
            project = project.restyled(flipped=session.result.flips)

        def publish(lines: str) -> None:
            QGuiApplication.clipboard().setText(lines)
            session.informed.emit(Message("The lines of Python were copied."))

        session.jobs.start("copy", Message("Copying…"), lambda _tick: as_python(project, path, stopped), publish)

    def offer(self, orphans: list[Slot]) -> None:
        self.orphans = orphans
        if not orphans:
            self._session.offered.emit(None, [])
            return
        slot = orphans[0]
        moment = QDateTime.fromSecsSinceEpoch(int(slot.path.stat().st_mtime))
        message = Message(
            "acpgui stopped with unsaved work on {name}, of which there is a copy ({time}).",
            name=quoted(storage.title(slot.path)),
            time=QLocale().toString(moment, QLocale.FormatType.ShortFormat),
        )
        discard = partial(
            confirm, self._window, tr("That work will be lost."), tr("Discard"), partial(self._discard, slot)
        )
        self._session.offered.emit(
            message, [(tr("Recover it"), partial(self._recover, slot)), (tr("Discard…"), discard)]
        )

    def _discard(self, slot: Slot) -> None:
        slot.discard()
        self.offer([other for other in self.orphans if other is not slot])

    def _recover(self, slot: Slot) -> None:
        def show(saved: Saved) -> None:
            self._session.open(Home.of_copy(saved))
            self.autosave.adopt(slot)
            self.offer([other for other in self.orphans if other is not slot])

        self._session.jobs.start(
            "read",
            Message("Reading…"),
            partial(storage.load, slot.path),
            lambda saved: self.unless_work_is_lost(partial(show, saved)),
        )
