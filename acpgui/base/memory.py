"""Refuses work that would not fit in memory, before the machine starts to swap."""

from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message

_SLIGHT = 100e6  # bytes


def free_bytes() -> int:
    import psutil

    return psutil.virtual_memory().available


def require_memory(numbers: float, advice: Message | None = None) -> None:
    """For that many numbers of 8 bytes at once."""
    if 8 * numbers > _SLIGHT and 8 * numbers > (free := free_bytes()):
        problem = Message(
            "This needs about {needed:,.1f} GB of memory, and only {free:,.1f} GB is free.",
            needed=8 * numbers / 1e9,
            free=free / 1e9,
        )
        raise InputError(Joined(" ", [problem, advice or Message("Close other programs, or use a smaller table.")]))
