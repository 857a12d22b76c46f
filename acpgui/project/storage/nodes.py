"""Checked reading of a project's JSON. Only what fails a check is damage: any other error is a bug, and says so."""

import math
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from acpgui.base.errors import InputError
from acpgui.base.options import Option, settle

Json = dict[str, Any]
_Value = TypeVar("_Value")
_Member = TypeVar("_Member", bound=Enum)
_LARGEST_WHOLE = 2**63 - 1


class DamageError(Exception):
    """The file is not what any version of acpgui writes."""


def require(holds: object) -> None:
    if not holds:
        raise DamageError


@dataclass(frozen=True)
class Node:
    """A value in the document, which is taken out as the type that is expected there."""

    value: Any

    def _of_type(self, kind: type[_Value]) -> _Value:
        require(type(self.value) is kind)
        return self.value

    def __getitem__(self, key: str) -> "Node":
        require(key in self)
        return Node(self.value[key])

    def __contains__(self, key: str) -> bool:
        return key in self._of_type(dict)

    def __iter__(self) -> Iterator["Node"]:
        return map(Node, self._of_type(list))

    def get(self, key: str, default: object = None) -> "Node":
        return Node(self._of_type(dict).get(key, default))

    def items(self) -> list[tuple[str, "Node"]]:
        return [(key, Node(value)) for key, value in self._of_type(dict).items()]

    def parts(self, count: int) -> list["Node"]:
        require(len(self._of_type(list)) == count)
        return list(self)

    def text(self) -> str:
        return self._of_type(str)

    def texts(self) -> list[str]:
        require(set(map(type, self._of_type(list))) <= {str})
        return self.value

    def flag(self) -> bool:
        return self._of_type(bool)

    def whole(self, below: int = _LARGEST_WHOLE) -> int:
        """From 0."""
        require(0 <= self._of_type(int) < below)
        return self.value

    def number(self, low: float = -sys.float_info.max, high: float = sys.float_info.max) -> float:
        require(type(self.value) in (int, float) and low <= self.value <= high and math.isfinite(self.value))
        return float(self.value)

    def member(self, kind: type[_Member]) -> _Member:
        require(any(type(self.value) is type(each.value) and self.value == each.value for each in kind))
        return kind(self.value)

    def one_of(self, known: Mapping[str, _Value]) -> _Value:
        require(self.text() in known)
        return known[self.value]

    def optional(self, read: Callable[["Node"], _Value]) -> _Value | None:
        return None if self.value is None else read(self)

    def settings(self, options: Sequence[Option]) -> dict[str, Any]:
        """Of options whose values are plain JSON."""
        try:
            return settle(options, self._of_type(dict))
        except InputError as error:
            raise DamageError from error
