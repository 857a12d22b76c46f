"""Command-line flags from declared options."""

import argparse
from collections.abc import Iterable
from typing import Any

from acpgui.base.options import Option, Refers

_PLACEHOLDERS = {Refers.COLUMN: "COLUMN", Refers.ROW: "LABEL", Refers.TABLE: "FILE"}
_UNSEEN_CHARACTERS = {"tab": "\t", "space": " "}


def add_flags(parser: argparse._ActionsContainer, options: Iterable[Option]) -> None:
    """A flag that is not typed gives None."""
    for option in visible(options):
        explanation = str(option.explanation).replace("%", "%%")
        parser.add_argument(flag_of(option), help=explanation, **_parsing(option))


def visible(options: Iterable[Option]) -> list[Option]:
    return [option for option in options if not option.internal]


def flag_of(option: Option) -> str:
    return "--" + option.name.replace("_", "-")


def typed_flags(flags: argparse.Namespace, options: Iterable[Option]) -> dict[str, Any]:
    return {option.name: value for option in options if (value := getattr(flags, option.name, None)) is not None}


def _parsing(option: Option) -> dict[str, Any]:
    count = "+" if option.several else None
    if option.refers_to is not None:
        return {"nargs": count, "metavar": _PLACEHOLDERS[option.refers_to]}
    if option.type is bool:
        return {"action": argparse.BooleanOptionalAction if option.default else "store_true", "default": None}
    if "\t" in option.choices:
        return {"type": lambda text: _UNSEEN_CHARACTERS.get(text, text)}
    if option.type is int and option.choices:  # a number, or a word such as "auto"
        return {"type": lambda text: int(text) if text.isdecimal() else text}
    return {"type": option.type, "nargs": count, "choices": list(map(str, option.choices)) or None}
