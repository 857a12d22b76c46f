"""Users' texts: tidied, compared and sorted."""

import re
import unicodedata
from collections.abc import Iterable

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DIGITS = re.compile("([0-9]{1,18})")
_ACCENTS = re.compile("[\u0300-\u036f]")


def tidy(text: str) -> str:
    """Text without padding, line breaks or invisible characters, and with its accents composed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def are_tidy(texts: Iterable[str]) -> bool:
    """One look at many texts, which spares tidying each."""
    joined = "|".join(texts)
    return not (" " in joined and (" |" in joined or "| " in joined)) and tidy(joined) == joined


def writable(text: str) -> str:
    """Text without the characters that an Office file cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def folded(text: str) -> str:
    """Text without case or accents."""
    return (text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))).casefold()


def natural_key(text: str) -> tuple[int, float, list[str | int]]:
    """Sorts numbers by value, then words without regard to case or accents, with "site 2" before "site 10"."""
    if _NUMBER.fullmatch(text):
        return 0, float(text), []
    pieces = _DIGITS.split(folded(text))
    return 1, 0, [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def plain_number(value: float) -> str:
    """A number with the 15 digits that a spreadsheet shows."""
    return f"{value + 0.0:.0f}" if float(value).is_integer() and abs(value) < 1e18 else f"{value:.15g}"
