"""A setting declared once: its form field, its flag, its check and its description all derive from this."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from numbers import Integral, Real
from typing import Any

import numpy as np

from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Message, Text, listing, number, quoted

Settings = Mapping[str, Any]
_AUTOMATIC = Message("Automatic")


@dataclass(frozen=True)
class Slider:
    """Lets a positive number be dragged, on a logarithmic scale, around a value that the result gives."""

    centre: str  # the name of that value
    factors: tuple[float, ...]  # of the centre: the values that are previewed, increasing
    previews: str  # the table that holds a small map, in two columns, for each


class Refers(Enum):
    """What an option's value stands for. Users give a name; a project keeps the id."""

    COLUMN = auto()
    ROW = auto()
    TABLE = auto()  # the value is a dataset, which users give as a file


@dataclass(frozen=True, eq=False)
class Option:
    name: str
    title: Message
    explanation: Message
    type: type  # bool, int, float or str
    default: Any  # None stands for "chosen from the data"
    choices: Mapping[Any, Text] = field(default_factory=dict)
    bounds: tuple[float, float] = (-math.inf, math.inf)
    applies: Callable[[Settings], bool] = lambda _settings: True
    advanced: bool = False  # kept off the first screen
    unset: Message = _AUTOMATIC  # what a form shows for None
    several: bool = False  # the value is a tuple of that type; for rows, an array of ids
    refers_to: Refers | None = None
    numeric_only: bool = False  # of the columns, a form offers only those that hold numbers
    internal: bool = False  # the program sets it, so it has no flag and no field
    slider: Slider | None = None

    def checked(self, value: Any) -> Any:
        """The value in its declared type, or an error that names the option."""
        if (value is None and self.default is None) or self.refers_to is Refers.TABLE:
            return value
        if self.refers_to is Refers.ROW:
            return np.asarray(value, dtype=np.int64)
        if self.several:
            return tuple(map(self._checked_item, as_list(value)))
        return self._checked_item(value)

    def _checked_item(self, value: Any) -> Any:
        if self.choices:
            if value in list(self.choices):
                return value
            expected = Message("one of {choices}", choices=listing(self.choices, len(self.choices)))
        elif self.type is bool:
            if isinstance(value, bool | np.bool_):
                return bool(value)
            expected = Message("True or False")
        elif self.type is str:
            return str(value)
        else:
            low, high = self.bounds
            numeric = isinstance(value, Integral if self.type is int else Real) and not isinstance(value, bool)
            if numeric and low <= value <= high and math.isfinite(value):
                return self.type(value)
            expected = (
                Message("a whole number from {low:g} to {high:g}", low=low, high=high)
                if self.type is int
                else Message("a number from {low:g} to {high:g}", low=low, high=high)
            )
        raise InputError(
            Message(
                "The option {name} must be {expected}, not {value}.",
                name=quoted(self.name),
                expected=expected,
                value=quoted(str(value)),
            )
        )

    def items(self, value: Any) -> list[Any]:
        """What a value holds: nothing, one thing or several."""
        if value is None:
            return []
        return list(value) if self.several else [value]

    def converted(self, value: Any, convert: Callable[[Any], Any]) -> Any:
        """The value with each thing that it holds converted, as from a column's name to its id."""
        if value is None:
            return None
        return tuple(map(convert, as_list(value))) if self.several else convert(value)

    def describe(self, value: Any) -> Text:
        if self.several:
            return ", ".join(map(str, value))
        if self.choices:
            return self.choices[value]
        if self.type is bool:
            return Message("yes") if value else Message("no")
        if isinstance(value, str):
            return value
        return Message("automatic") if value is None else number(value, ".12g")


def as_list(given: object) -> list[Any]:
    """Where several things are expected, users may give one, or none."""
    if given is None:
        return []
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def settle(options: Sequence[Option], given: Settings) -> dict[str, Any]:
    """A checked value for every option: the given one, or the default."""
    known = [option.name for option in options]
    for name in given:
        if name not in known:
            raise not_found(Message("There is no option {name} here.", name=quoted(name)), name, known)
    return {option.name: option.checked(given.get(option.name, option.default)) for option in options}
