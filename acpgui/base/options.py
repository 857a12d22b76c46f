"""A setting declared once: its form field, its flag, its check and its description all derive from this."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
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


@dataclass(frozen=True, eq=False)
class Option:
    name: str
    title: Message
    explanation: Message
    type: type  # bool, int, float, str, or tuple for several whole numbers
    default: Any  # None stands for "chosen from the data"
    choices: Mapping[Any, Text] = field(default_factory=dict)
    bounds: tuple[float, float] = (-math.inf, math.inf)
    applies: Callable[[Settings], bool] = lambda _settings: True
    advanced: bool = False  # kept off the first screen
    unset: Message = _AUTOMATIC  # what a form shows for None
    names_a_column: bool = False
    slider: Slider | None = None

    def checked(self, value: Any) -> Any:
        """The value in its declared type, or an error that names the option."""
        if value is None and self.default is None:
            return None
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
        elif self.type is tuple:
            each = replace(self, type=int, default=0)
            return tuple(map(each.checked, value if isinstance(value, list | tuple | np.ndarray) else [value]))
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

    def describe(self, value: Any) -> Text:
        if self.choices:
            return self.choices[value]
        if self.type is bool:
            return Message("yes") if value else Message("no")
        if isinstance(value, str | tuple):
            return value if isinstance(value, str) else ", ".join(map(str, value))
        return Message("automatic") if value is None else number(value, ".12g")


def settle(options: Sequence[Option], given: Settings) -> dict[str, Any]:
    """A checked value for every option: the given one, or the default."""
    known = [option.name for option in options]
    for name in given:
        if name not in known:
            raise not_found(Message("There is no option {name} here.", name=quoted(name)), name, known)
    return {option.name: option.checked(given.get(option.name, option.default)) for option in options}
