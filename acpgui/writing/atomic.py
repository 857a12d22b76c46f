"""Writes files so that a failure or a cancel never damages an earlier one, nor leaves part of a set."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, Self

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.writing.abandoned import draft_name, remove_abandoned_drafts

PROJECT_ENDING = ".acp"


def is_project_name(path: Path) -> bool:
    return path.suffix.lower() == PROJECT_ENDING


def require_not_among(target: Path, sources: Iterable[Path]) -> None:
    with suppress(OSError):  # writing to it will say what is wrong
        if any(target.exists() and path.exists() and target.samefile(path) for path in sources):
            message = Message(
                "{name} is the source of the data, and is never overwritten. Choose another name.",
                name=quoted(target.name),
            )
            raise InputError(message)


class Drafts:
    """Files written beside their targets. They all take their places once the block has ended well, or none does."""

    def __init__(self, sources: Iterable[Path], is_project: bool = False) -> None:
        """`sources` are the files that the data came from."""
        self._sources, self._is_project = list(sources), is_project
        self._drafts: dict[Path, Path] = {}  # with their targets

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        try:
            for draft, target in () if error_type else self._drafts.items():
                with _plain_errors(target):
                    _put_in_place(draft, target)
        finally:
            for draft in self._drafts:
                with suppress(OSError):
                    draft.unlink(missing_ok=True)

    @contextmanager
    def open(self, target: Path) -> Iterator[BinaryIO]:
        """From any thread."""
        with _plain_errors(target):
            self._require_replaceable(target)
            target = target.resolve()
            target.parent.mkdir(parents=True, exist_ok=True)
            if not self._drafts:
                remove_abandoned_drafts(target.parent)
            draft = target.with_name(draft_name(secrets.token_hex(6)))
            self._drafts[draft] = target
            with draft.open("xb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())

    def _require_replaceable(self, target: Path) -> None:
        name, real = quoted(target.name), target.resolve()
        require_not_among(target, self._sources)
        if (is_project_name(target) or is_project_name(real)) and not self._is_project:
            raise InputError(Message("{name} is the name of a project. Choose another for this file.", name=name))
        if not real.exists():
            return
        if real.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        # A renaming asks only the folder's leave.
        if not (real.stat().st_mode & 0o222 and os.access(real, os.W_OK)):
            raise InputError(Message("{name} is read-only. Choose another name.", name=name))
        # Windows refuses the renaming; elsewhere, only the lock file tells that the workbook is open.
        if any(real.with_name(lock).exists() for lock in (f"~${real.name}", f".~lock.{real.name}#")):
            raise PermissionError


@contextmanager
def replacing(target: Path, sources: Iterable[Path], is_project: bool = False) -> Iterator[BinaryIO]:
    """The same for one file."""
    with Drafts(sources, is_project) as drafts, drafts.open(target) as stream:
        yield stream


def _put_in_place(draft: Path, target: Path) -> None:
    if target.is_file():
        shutil.copymode(target, draft)
    draft.replace(target)
    with suppress(OSError):  # the new name outlasts a power cut too, where folders can be flushed
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


@contextmanager
def _plain_errors(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            Message("Cannot write {name}. {cause}", name=quoted(target.name), cause=_cause(error))
        ) from error


def _cause(error: OSError) -> Message:
    if isinstance(error, PermissionError):
        return Message(
            "It is open in Excel or another program, or its folder is read-only. Close it, or choose another place."
        )
    if error.errno == errno.ENOSPC:
        return Message("The disk is full.")
    return Message("{reason}.", reason=error.strerror)
