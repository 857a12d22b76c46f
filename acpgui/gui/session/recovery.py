"""Keeps a copy of unsaved work, and offers it back after a crash."""

import secrets
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from acpgui.base.messages import Message
from acpgui.base.progress import Tick
from acpgui.gui import preferences
from acpgui.gui.session.session import Session
from acpgui.project import storage
from acpgui.writing.abandoned import remove_abandoned_drafts
from acpgui.writing.atomic import PROJECT_ENDING

PAUSE_MS = 1500
_DUTY = 10  # a large table is copied at most a tenth of the time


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
    remove_abandoned_drafts(folder)
    with suppress(OSError):
        for path in sorted(folder.glob(f"*{PROJECT_ENDING}"), key=lambda path: -path.stat().st_mtime):
            if (slot := Slot.taken(path)) is not None:
                yield slot


class Autosave(QObject):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._warned = session, False
        self.slot: Slot | None = None
        self._timer = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._timer.timeout.connect(self._copy)
        for signal in (session.projectChanged, session.filing.changed, session.fitting.changed):
            signal.connect(self._follow)

    def adopt(self, slot: Slot | None) -> None:
        """Takes over a copy that holds the work now open."""
        self.discard()
        self.slot = slot
        self._follow()

    def release(self) -> Slot | None:
        """Gives up the copy, without deleting it."""
        self._timer.stop()
        self._session.jobs.drop(self)
        slot, self.slot = self.slot, None
        return slot

    def discard(self) -> None:
        if (slot := self.release()) is not None:
            slot.discard()

    def _follow(self) -> None:
        if not self._session.filing.is_modified:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _copy(self) -> None:
        if self in self._session.jobs.running:
            self._timer.start()
            return
        folder = preferences.data_folder() / "recovery"
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
        slot = self.slot = self.slot or Slot.taken(folder / f"{secrets.token_hex(8)}{PROJECT_ENDING}")
        if slot is None:
            self._failed(Message("Cannot write in {folder}.", folder=folder))
            return
        saved = self._session.filing.automatic_copy()

        def work(tick: Tick) -> float:
            start = time.monotonic()
            storage.save(slot.path, saved, tick)
            if self.slot is not slot and not slot.lock.isLocked():  # it was discarded as the copy landed
                slot.path.unlink(missing_ok=True)
            return time.monotonic() - start

        def done(seconds: float) -> None:
            self._timer.setInterval(max(PAUSE_MS, round(1000 * _DUTY * seconds)))

        self._session.jobs.start(self, None, work, done, self._failed)

    def _failed(self, why: Message) -> None:
        if not self._warned:
            self._warned = True
            self._session.problem.emit(Message("Your work is not being saved automatically. {cause}", cause=why))
