"""Exploratory factor analysis: `read` a spreadsheet, then `analyse` it. Importing this package loads no Qt."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from acpgui.api import InputError, analyse, commentary, language, read, replay, save

__version__ = "0.1.0"
__all__ = ["InputError", "analyse", "commentary", "language", "read", "replay", "save"]


def __getattr__(name: str) -> Any:
    # Deferred, so that the window appears without waiting for the readers.
    if name in __all__:
        from acpgui import api

        return getattr(api, name)
    raise AttributeError(f"module 'acpgui' has no attribute {name!r}")
