"""What one piece of text says: a number as people write it, a gap, or a date."""

import math
import re
from typing import NamedTuple

from acpgui.base.text import folded

_TO_ASCII = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    **dict.fromkeys(map(ord, "−–‐‑‒"), ord("-")),
    **dict.fromkeys(map(ord, "’ʼ"), ord("'")),
}
_CURRENCY = r"(?:US|CA|C|A|R)?\$|[€£¥₹₩₽₺]|EUR|USD|GBP|CHF|CAD|MAD|TND|DZD|F?CFA|XOF"
_MEASURE = r"[kcdmµμn]?(?:m[23²³]?|g|[lL]|s|mol|Pa|W|Wh|Hz|J|cal)|ha|min|h|t|ppm|ppb|bar|lbs?|oz|ft|mi|mph|rpm|dB"
_DURATION = r"ans?|jours?|mois|years?|yrs?|days?|months?|sec|pts?|points?|euros?"
UNIT = rf"%|‰|°[CF]?|[kM]€|{_CURRENCY}|(?:{_MEASURE}|{_DURATION})(?:/\w+)?"
_NUMBER = re.compile(
    rf"'?(?P<bracket>\()?(?P<sign>[-+])? ?(?P<currency>{_CURRENCY})? ?(?P<inner_sign>-)?"
    r"(?P<digits>[0-9][0-9.,' ]{0,400}?|[.,][0-9]+)(?P<exponent>[eE][-+]?[0-9]+)?"
    rf"(?P<trailing_sign>-)?(?: ?(?:±|\+/-) ?[0-9.,]+)? ?(?P<unit>{UNIT})?(?(bracket)\))"
)
# What statistical offices write after a value: Eurostat's letters, which come in alphabetical order, or a note's mark.
_FLAG = r" (?=[a-z])b?c?d?e?f?m?n?p?r?s?u?z?| ?(?:\*{1,3}|[†‡]|\([a-zA-Z]{1,2}\)|\[[a-zA-Z0-9]{1,3}\])| [EPR]"
_FLAGGED = re.compile(rf"(.*?[0-9%]|:|\.\.+|-)(?:{_FLAG}|(?:(?<=[.,][0-9])|(?<=[.,][0-9]{{2}}))[bepru])")
_DIGITS = {
    mark: re.compile(
        rf"([0-9]*|[1-9][0-9]{{0,2}}([{other} '])[0-9]{{3}}(?:\2[0-9]{{3}})*|[1-9][0-9]?(?:,[0-9]{{2}})+,[0-9]{{3}})"
        rf"(?:[{mark}]([0-9]*))?"
    )
    for mark, other in (".,", ",.")
}
_GAPS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "none", "nil", "missing", "unknown"}
    | {"not available", "not measured", "no data", "(blank)", "-", "--", "---", "–", "—", ".", "..", "...", "…", "?"}
    | {"??", "/", ":", "_", "nd", "n.d.", "n.d", "n/d", "nr", "n.r.", "nc", "n.c.", "nsp", "s.o.", "s/o", "manquant"}
    | {"manquante", "inconnu", "inconnue", "vide", "(vide)", "non disponible", "non renseigné", "non mesuré"}
)
_NO_ANSWER = re.compile(
    r"(?:i )?(?:do ?n[o']?t|can ?n?[o']?t) (?:know|say|choose|remember)|dk|no (?:opinion|answer|response)"
    r"|not applicable|(?:i )?(?:would |'d )?(?:prefer|rather) not (?:to )?(?:say|answer)|refus(?:e|ed|al)?"
    r"|does not apply|not asked|na|non[- ]reponse|n/a"
    r"|(?:je )?ne sai[st] pas|nsp+|(?:je )?ne [sm]e prononce pas|sans (?:opinion|avis|reponse|objet)|pas d'avis"
    r"|(?:non|pas) (?:concerne|applicable|repondu)(?:e|\(e\))?|(?:je )?(?:prefere ne pas|ne souhaite pas) repondre"
)
# Among words, "None", "absent" or "Na" can be real categories.
GAPS_AMONG_WORDS = frozenset(
    {"NA", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "n.d.", "?", "."}
)
_MONTH = r"(?:jan|f[eé][bv]|mar|a[pv]r|ma[iy]|jui?n|jui?l|ao[uû]|aug|sep|oct|nov|d[eé]c)[a-zéû]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m|z|[-+]\d\d:?\d\d)?"
DATE = re.compile(
    rf"(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?|\d{{4}}-[01]\d|[01]\d/\d{{4}}"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ](?:\d\d?, )?\d\d(?:\d\d)?)(?:[T ]{_TIME})?|{_TIME}",
    re.IGNORECASE,
)


class Spelt(NamedTuple):
    """A number's value under each decimal mark, NaN where it cannot be read that way."""

    with_point: float
    with_comma: float
    unit: str
    flagged: bool = False

    def value(self, mark: str) -> float:
        """The reading with that mark if there is one, otherwise the other."""
        first, second = (self.with_point, self.with_comma) if mark == "." else (self.with_comma, self.with_point)
        return second if math.isnan(first) else first

    @property
    def mark(self) -> str | None:
        """The decimal mark that this spelling proves, if any."""
        return "," if math.isnan(self.with_point) else "." if math.isnan(self.with_comma) else None


def spell(text: str) -> Spelt | None:
    """The number in a tidied text, if that is all it holds."""
    match = _NUMBER.fullmatch(text if text.isascii() else text.translate(_TO_ASCII))
    if match is None:
        flagged = _FLAGGED.fullmatch(text) if len(text) < 40 else None
        spelt = spell(flagged[1]) if flagged else None
        return spelt._replace(flagged=True) if spelt and not spelt.flagged else None
    bracket, sign, currency, inner_sign, digits, exponent, trailing_sign, unit = match.groups()
    minuses = bool(bracket) + (sign == "-") + bool(inner_sign) + bool(trailing_sign)
    if minuses > 1:
        return None
    values = [_value(digits.rstrip(), mark, exponent or "") * (-1 if minuses else 1) for mark in ".,"]
    if currency in ("$", "US$", "£") and math.isfinite(values[0]):
        values[1] = values[0] if values[0] == values[1] else math.nan  # $2,000 is never two dollars
    return Spelt(values[0], values[1], currency or unit or "") if any(map(math.isfinite, values)) else None


def is_gap(text: str) -> bool:
    """Whether a tidied text, standing among numbers, says that a value is missing."""
    if not text or text.lower() in _GAPS or text.startswith("N/A - ") or is_no_answer(text):
        return True
    return (flagged := _FLAGGED.fullmatch(text)) is not None and flagged[1] in _GAPS


def is_no_answer(text: str) -> bool:
    """Whether it says "Don't know", "Refused" or the like, which is no step of a scale."""
    words = folded(text).translate(_TO_ASCII).strip("(). ")
    return len(words) < 60 and all(map(_NO_ANSWER.fullmatch, re.split(r" ?/ ?(?!a$)|, | or | ou ", words)))


def _value(digits: str, mark: str, exponent: str) -> float:
    match = _DIGITS[mark].fullmatch(digits)
    if match is None or (exponent and match[2]):
        return math.nan
    whole = match[1].replace(match[2] or ",", "")
    return float(f"{whole or 0}.{match[3] or 0}{exponent}")
