"""Text for users, translated when it is shown rather than when it is made."""

import gettext
import string
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import islice
from typing import Any

from acpgui.base.assets import RESOURCES

LANGUAGES = {"en": "English", "fr": "Français"}
_LONGEST = 1e12  # a smaller number is easier to read in full than with an exponent
_language = ContextVar("language", default="en")


@contextmanager
def language(code: str) -> Iterator[None]:
    """Messages turned into text within this block use that language."""
    token = _language.set(code)
    try:
        yield
    finally:
        _language.reset(token)


def set_language(code: str) -> None:
    """For this thread, and for the work that it starts."""
    _language.set(code)


def current_language() -> str:
    return _language.get()


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    return gettext.translation("acpgui", RESOURCES / "locale", [code], fallback=True)


def number(value: float, spec: str = ".6g") -> str:
    """A number with the current language's marks and a true minus sign."""
    # Translators: write this number with your thousands separator and your decimal mark.
    model = _catalogue(_language.get()).gettext("1,000.5")
    text = format(value, "z" + spec if isinstance(value, float) else spec)
    if spec.endswith("g") and "e+" in text and abs(value) < _LONGEST:
        text = format(value, ".0f")
    return text.translate({ord(","): model[1], ord("."): model[-2], ord("-"): "−"})


class _Formatter(string.Formatter):
    def get_field(self, field_name: str, args: Any, kwargs: Any) -> tuple[Any, str]:
        return kwargs[field_name], field_name  # a template from a project file reaches into nothing

    def format_field(self, value: Any, format_spec: str) -> str:
        return number(value, format_spec) if format_spec else str(value)


class Message:
    """A sentence with named fields, in `str.format`'s notation."""

    def __init__(self, template: str, /, **fields: object) -> None:
        self.template, self.fields = template, fields

    def _translated(self) -> str:
        return _catalogue(_language.get()).gettext(self.template)

    def __str__(self) -> str:
        return _Formatter().vformat(self._translated(), (), self.fields)

    def __repr__(self) -> str:
        return repr(str(self))


class Plural(Message):
    """A sentence whose form depends on its `count` field."""

    def __init__(self, singular: str, plural: str, count: int, /, **fields: object) -> None:
        super().__init__(singular, count=count, **fields)
        self.plural, self.count = plural, count

    def _translated(self) -> str:
        return _catalogue(_language.get()).ngettext(self.template, self.plural, self.count)


class Joined(Message):
    """Texts set end to end."""

    def __init__(self, separator: str, parts: Iterable[object]) -> None:
        super().__init__(separator)
        self.parts = tuple(parts)

    def __str__(self) -> str:
        return self.template.join(map(str, self.parts))


# Users' own words are plain strings, and are never looked up in a catalogue.
Text = str | Message


def tr(template: str, /, **fields: object) -> str:
    """A message, translated now."""
    return str(Message(template, **fields))


def listing(items: Iterable[object], count: int, most: int = 8, *, separator: str = ", ") -> Message:
    """The first few of `count` items, and how many more there are."""
    shown = Joined(separator, islice(items, most))
    if count <= most:
        return shown
    return Plural("{items} and {count:,} more", "{items} and {count:,} more", count - most, items=shown)


def quoted(name: str) -> Message:
    return Message("“{name}”", name=name if len(name) <= 60 else name[:59] + "…")


def names(items: Iterable[str], count: int | None = None, most: int = 8) -> Message:
    """A short list of quoted names."""
    if count is None:
        items = list(items)
        count = len(items)
    return listing(map(quoted, items), count, most)
