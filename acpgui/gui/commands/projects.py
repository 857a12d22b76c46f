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
from acpgui.gui.session.document import Document
from acpgui.gui.session.recovery import Autosave, Slot
from acpgui.gui.shell.banner import Banner
from acpgui.gui.widgets.focus import finish_typing
from acpgui.project import storage
from acpgui.project.script import as_python


class Projects:
    def __init__(self, window: QWidget, document: Document, banner: Banner, saving: Saving) -> None:
        self._window, self._document, self._banner, self._saving = window, document, banner, saving
        self.autosave = Autosave(document)
        self.orphans: list[Slot] = []

    def save(self, then: Callable[[], object] | None = None) -> None:
        finish_typing(self._window)
        if (path := self._document.path) is None:
            self.save_as(then)
        elif self._document.is_outdated and path not in self._document.jobs.running:
            question = tr("{name} was changed elsewhere since it was opened here.", name=quoted(path.name))
            confirm(self._window, question, tr("Replace"), partial(self._write, path, then))
        else:
            self._write(path, then)

    def save_as(self, then: Callable[[], object] | None = None) -> None:
        finish_typing(self._window)
        proposal = self._saving.proposal("")
        proposal = self._document.path or proposal.with_name(proposal.name.removesuffix("-") + storage.ENDING)
        ask_destination(self._window, tr("Save the project"), proposal, lambda path: self._write(path, then))

    def _write(self, path: Path, then: Callable[[], object] | None) -> None:
        document = self._document
        saved, history = document.snapshot(), document.history

        def done() -> None:
            preferences.remember_file(path)
            if document.history is history:
                document.mark_saved(saved, path)
            if then is not None:  # what was changed during a long save is still unsaved
                self.unless_work_is_lost(then)

        self._saving.write(path, partial(storage.save, path, saved), done, Message("Saving…"))

    def unless_work_is_lost(self, proceed: Callable[[], object]) -> None:
        finish_typing(self._window)
        if self._document.is_modified:
            ask_to_save(self._window, self._document.title, partial(self.save, proceed), proceed)
        else:
            proceed()

    def copy_as_python(self) -> None:
        document = self._document
        project, path = document.project, None if document.is_modified else document.path
        stopped = document.result is not None and "stopped_by_hand" in document.result.chosen
        if document.result is not None:
            project = project.restyled(flipped=document.result.flips)

        def publish(lines: str) -> None:
            QGuiApplication.clipboard().setText(lines)
            document.informed.emit(Message("The lines of Python were copied."))

        document.jobs.start("copy", Message("Copying…"), lambda _tick: as_python(project, path, stopped), publish)

    def offer(self, orphans: list[Slot]) -> None:
        self.orphans = orphans
        if not orphans:
            self._banner.show_offer(None)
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
        self._banner.show_offer(message, (tr("Recover it"), partial(self._recover, slot)), (tr("Discard…"), discard))

    def _discard(self, slot: Slot) -> None:
        slot.discard()
        self.offer([other for other in self.orphans if other is not slot])

    def _recover(self, slot: Slot) -> None:
        def show(saved: storage.Saved) -> None:
            self._document.open(saved, saved.home, modified=True)
            self.autosave.adopt(slot)
            self.offer([other for other in self.orphans if other is not slot])

        self._document.jobs.start(
            "read",
            Message("Reading…"),
            partial(storage.load, slot.path),
            lambda saved: self.unless_work_is_lost(partial(show, saved)),
        )
