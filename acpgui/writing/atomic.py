"""Writes files so that a failure or a cancel never damages an earlier one."""

import errno
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.data.source import Source


@contextmanager
def replacing(target: Path, source: Source) -> Iterator[BinaryIO]:
    """A stream to a file beside `target`, which takes its place once the block has ended well."""
    name, draft = quoted(target.name), None
    try:
        if any(target.exists() and path.exists() and target.samefile(path) for path in source.files):
            raise InputError(
                Message("{name} is the source of the data, and is never overwritten. Choose another name.", name=name)
            )
        target = target.resolve()
        # A renaming asks only the folder's leave.
        if target.exists() and not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
            raise InputError(Message("{name} is read-only. Choose another name.", name=name))
        # Windows refuses the renaming below; elsewhere, only the lock file tells that the workbook is open.
        if target.exists() and any(
            target.with_name(lock).exists() for lock in (f"~${target.name}", f".~lock.{target.name}#")
        ):
            raise PermissionError
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".acpgui-{secrets.token_hex(6)}.part")
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
        with suppress(OSError):  # the new name outlasts a power cut too, where folders can be flushed
            folder = os.open(target.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)
    except OSError as error:
        raise InputError(Message("Cannot write {name}. {cause}", name=name, cause=_cause(error))) from error
    finally:
        if draft is not None:
            with suppress(OSError):
                draft.unlink(missing_ok=True)


def _cause(error: OSError) -> Message:
    if isinstance(error, PermissionError):
        return Message(
            "It is open in Excel or another program, or its folder is read-only. Close it, or choose another place."
        )
    if error.errno == errno.ENOSPC:
        return Message("The disk is full.")
    return Message("{reason}.", reason=error.strerror)
