"""Keeps a copy of unsaved work, and offers it back after a crash."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from acpgui.base.messages import Message
from acpgui.base.progress import Tick
from acpgui.gui import preferences
from acpgui.gui.session.document import Document
from acpgui.project import storage

PAUSE_MS = 1500
_DUTY = 10  # a large table is copied at most a tenth of the time
_DAY = 24 * 3600


@dataclass(frozen=True, eq=False)
class Slot:
    """A copy's place. Its lock tells other instances that its owner is alive."""

    path: Path
    lock: QLockFile

    @classmethod
    def taken(cls, path: Path) -> "Slot | None":
        lock = QLockFile(str(path.with_suffix(".lock")))
        lock.setStaleLockTime(0)  # only the owner's death frees it
        return cls(path, lock) if lock.tryLock(0) else None

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink(missing_ok=True)
        self.lock.unlock()


def orphans() -> Iterator[Slot]:
    """The copies whose owners died, the latest first. Each is now held by this instance."""
    folder = preferences.data_folder() / "recovery"
    with suppress(OSError):
        for draft in folder.glob(".*.part"):  # left by a kill in mid-copy
            if draft.stat().st_mtime < time.time() - _DAY:
                draft.unlink()
        for path in sorted(folder.glob(f"*{storage.ENDING}"), key=lambda path: -path.stat().st_mtime):
            if (slot := Slot.taken(path)) is not None:
                yield slot


class Autosave(QObject):
    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document, self._warned = document, False
        self.slot: Slot | None = None
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._copy)
        for signal in (document.projectChanged, document.savedChanged, document.resultChanged):
            signal.connect(self._follow)

    def adopt(self, slot: Slot | None) -> None:
        """Takes over a copy that holds the work now open."""
        self.discard()
        self.slot = slot
        self._follow()

    def release(self) -> Slot | None:
        """Gives up the copy, without deleting it."""
        self._timer.stop()
        self._document.jobs.drop(self)
        slot, self.slot = self.slot, None
        return slot

    def discard(self) -> None:
        if (slot := self.release()) is not None:
            slot.discard()

    def _follow(self) -> None:
        if not self._document.is_modified:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _copy(self) -> None:
        if self in self._document.jobs.running:
            self._timer.start()
            return
        folder = preferences.data_folder() / "recovery"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        slot = self.slot = self.slot or Slot.taken(folder / f"{secrets.token_hex(8)}{storage.ENDING}")
        if slot is None:
            self._failed(Message("Cannot write in {folder}.", folder=folder))
            return
        saved = replace(self._document.snapshot(), home=self._document.path)

        def work(tick: Tick) -> float:
            start = time.monotonic()
            storage.save(slot.path, saved, tick)
            if self.slot is not slot and not slot.lock.isLocked():  # it was discarded as the copy landed
                slot.path.unlink(missing_ok=True)
            return time.monotonic() - start

        def done(seconds: float) -> None:
            self._timer.setInterval(max(PAUSE_MS, round(1000 * _DUTY * seconds)))

        self._document.jobs.start(self, None, work, done, self._failed)

    def _failed(self, why: Message) -> None:
        if not self._warned:
            self._warned = True
            self._document.problem.emit(Message("Your work is not being saved automatically. {cause}", cause=why))
