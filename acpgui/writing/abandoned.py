"""Names unfinished files after their writer, so that those of a killed one can be told and removed."""

import os
import platform
import re
import time
import zlib
from contextlib import suppress
from pathlib import Path

_DRAFT = re.compile(r"\.acpgui-(?:(?P<machine>[0-9a-f]{8})-(?P<process>[0-9]{1,9})-)?[0-9a-f]+\.part")
_LONGEST_WRITING = 24 * 3600  # seconds


def _this_machine() -> str:
    """On a shared folder, another machine's process numbers mean nothing here."""
    return f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"


def draft_name(token: str) -> str:
    return f".acpgui-{_this_machine()}-{os.getpid()}-{token}.part"


def remove_abandoned_drafts(folder: Path) -> None:
    with suppress(OSError):
        for draft in folder.glob(".acpgui-*.part"):
            if _is_abandoned(draft):
                draft.unlink(missing_ok=True)


def _is_abandoned(draft: Path) -> bool:
    import psutil  # only once a draft has been found

    if (match := _DRAFT.fullmatch(draft.name)) is None:
        return False
    if match["machine"] == _this_machine() and not psutil.pid_exists(int(match["process"])):
        return True
    return draft.stat().st_mtime < time.time() - _LONGEST_WRITING
