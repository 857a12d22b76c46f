"""What the user should know about a reading or a result, with a one-click remedy where there is one."""

from dataclasses import dataclass, field

from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.ids import ColumnId
from acpgui.data.source import Reading
from acpgui.data.vocabulary import Kind, Role


@dataclass(frozen=True)
class Retype:
    columns: tuple[ColumnId, ...]
    kind: Kind


@dataclass(frozen=True)
class Reassign:
    columns: tuple[ColumnId, ...]
    role: Role


@dataclass(frozen=True)
class ZeroBlanks:
    columns: tuple[ColumnId, ...]


@dataclass(frozen=True)
class DeclareCodes:
    codes: tuple[tuple[ColumnId, float], ...]  # a column, and a value that means "missing" in it


@dataclass(frozen=True)
class Reanalyse:
    """Another method, other settings, or both."""

    method: str
    settings: Settings = field(default_factory=dict)
    active: tuple[ColumnId, ...] | None = None  # the only columns that stay active
    weights: ColumnId | None = None


@dataclass(frozen=True)
class AddStep:
    kind: str
    settings: Settings


@dataclass(frozen=True)
class MakeSupplementary:
    rows: tuple[int, ...]  # their ids


@dataclass(frozen=True)
class ShowPlane:
    axes: tuple[int, int]  # counted from 1


@dataclass(frozen=True)
class Show:
    """A figure that bears the notice out, and the rows to select."""

    figure: str
    rows: tuple[int, ...] = ()


@dataclass(frozen=True)
class Forget:
    """Gives up what was done to rows, columns and levels that the table no longer has."""


Mending = Retype | Reassign | ZeroBlanks | DeclareCodes | Reanalyse | AddStep | MakeSupplementary | ShowPlane | Forget


@dataclass(frozen=True)
class Remedy:
    title: Message
    change: Reading | Show | Mending


@dataclass(frozen=True)
class Notice:
    message: Message
    remedy: Remedy | None = None
    warning: bool = False  # the result may not be the one the user means
    minor: bool = False  # the window shows it only when asked


def not_found_again(message: Message) -> Notice:
    """It stands until what it names comes back, or the user gives that up."""
    return Notice(message, Remedy(Message("Go on without"), Forget()), warning=True)
