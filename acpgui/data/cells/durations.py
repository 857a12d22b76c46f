"""Lengths of time, as seconds."""

import re

import numpy as np

from acpgui.base.text import folded
from acpgui.data.cells.sorting import Cells

_SECONDS = r"(?P<seconds>[0-9]{1,2}(?:[.,][0-9]+)?)"
_SPELLINGS = (
    re.compile(rf"(?:(?P<hours>[0-9]{{1,4}}):)?(?P<minutes>[0-9]{{1,3}}):(?=[0-5][0-9]){_SECONDS}"),
    re.compile(
        rf"(?P<hours>[0-9]{{1,3}}) ?h ?(?:(?P<minutes>[0-9]{{1,2}}) ?(?:min|mn|m|')? ?(?:{_SECONDS} ?(?:s|''|\")?)?)?"
    ),
    re.compile(rf"(?P<hours>)(?P<minutes>[0-9]{{1,3}}) ?(?:min|mn|m(?=.*s)|['’′]) ?(?:{_SECONDS} ?(?:s|''|[\"″])?)?"),
)
_LENGTH = re.compile(
    r"dur(?:at|ee)|temps|chrono|pace|allure|\blap|split|elapsed|delai|delay|latenc|sleep|sommeil|marathon|[0-9] ?k?m\b"
)
_CLOCK = re.compile(r"heure|hour|clock|stamp|start|\bend|debut|\bfin\b|date|arriv|depart|bed|wake|coucher|lever|of day")
_HOUR = 3600
_PROBE = 50


def seconds_in(text: str) -> float | None:
    """4:35 is read as minutes and seconds. Were it hours and minutes, only the unit would be wrong."""
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _SPELLINGS)), None)
    if match is None:
        return None
    hours, minutes, seconds = (
        float((match[part] or "0").replace(",", ".")) for part in ("hours", "minutes", "seconds")
    )
    return _HOUR * hours + 60 * minutes + seconds


def read_durations(cells: Cells, name: str | None) -> bool:
    """Times of day are left as they are, unless there is no `name` to judge by."""
    if cells.codes is None or not cells.is_word.any():
        return False
    probe = cells.texts[np.flatnonzero(cells.is_word)[:_PROBE]]
    if np.mean([seconds_in(text) is not None for text in probe]) < 0.5:
        return False
    # Beside these, a bare number could be in any unit.
    if (~np.isnan(cells.numbers)).any() and cells.unit not in ("s", "h", "min"):
        return False
    if cells.unit == "s":
        found = {at: seconds_in(cells.texts[at]) for at in np.flatnonzero(cells.is_word).tolist()}
    else:
        found = {at: seconds_in(text) for at, text in enumerate(cells.texts)}
    values = {at: seconds for at, seconds in found.items() if seconds is not None}
    if name is not None and not _are_lengths(folded(name), values, cells):
        return False
    cells.give_values(values)
    cells.unit = ""
    return True


def _are_lengths(name: str, values: dict[int, float], cells: Cells) -> bool:
    if _LENGTH.search(name):
        return True
    if _CLOCK.search(name):
        return False
    seconds = np.array(list(values.values()))
    measured = cells.codes[cells.codes >= 0]  # type: ignore[index, operator]
    in_order = len(measured) > 5 and (np.diff([values.get(at, 0) for at in measured[:1000].tolist()]) >= 0).all()
    # A logger's times run on from row to row, and few people work before seven.
    if in_order and name in ("time", "t"):
        return False
    is_short = all(cells.texts[at].count(":") == 1 for at in values)
    on_a_clock = seconds * 60 if is_short else seconds
    return bool(on_a_clock.max() < 7 * _HOUR or on_a_clock.max() >= 24 * _HOUR or (seconds % 1).any())
