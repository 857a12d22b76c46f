"""What the user should know about a reading or a result, with a one-click remedy where there is one."""

from dataclasses import dataclass

from acpgui.model.messages import Message
from acpgui.model.source import Reading
from acpgui.model.vocabulary import Kind, Role


@dataclass(frozen=True)
class Retype:
    columns: tuple[int, ...]
    kind: Kind


@dataclass(frozen=True)
class Reassign:
    columns: tuple[int, ...]
    role: Role


@dataclass(frozen=True)
class ZeroBlanks:
    columns: tuple[int, ...]


@dataclass(frozen=True)
class DeclareCodes:
    codes: tuple[tuple[int, float], ...]  # a column, and a value that means "missing" in it


@dataclass(frozen=True)
class Remedy:
    title: Message
    change: Reading | Retype | Reassign | ZeroBlanks | DeclareCodes


@dataclass(frozen=True)
class Notice:
    message: Message
    remedy: Remedy | None = None
    warning: bool = False  # the result may not be the one the user means
