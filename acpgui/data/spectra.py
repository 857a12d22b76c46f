"""Recognises the columns of a spectrum by their names."""

import re
from collections.abc import Sequence

import numpy as np

_FEWEST_POINTS = 20
_PLACE = re.compile(
    r"(?P<before>(?:x|w|wl|wave(?:length|number)?|l|λ|lambda|nm|nir|mir|ir|abs|a|r|ppm|m/?z)?)[ ._]?"
    r"(?P<number>[0-9]+(?:[.,][0-9]+)?)[ ._]?(?P<after>(?:nm|µm|cm-1|cm⁻¹|1/cm|ppm)?)",
    re.IGNORECASE,
)


def spectrum_columns(names: Sequence[str]) -> list[int]:
    """The positions of many names that are places on one scale, in order, and neither ranks, ages nor years."""
    return list(spectrum_places(names))


def spectrum_places(names: Sequence[str]) -> dict[int, float]:
    """The same, each with its wavelength or other place."""
    if len(names) < _FEWEST_POINTS or not _PLACE.fullmatch(names[len(names) // 2]):
        return {}
    matches = {position: match for position, name in enumerate(names) if (match := _PLACE.fullmatch(name))}
    places = np.array([float(match["number"].replace(",", ".")) for match in matches.values()])
    if len(places) < max(_FEWEST_POINTS, len(names) / 2) or len(set(np.sign(np.diff(places)))) > 1:
        return {}
    has_unit, are_whole = bool(matches[len(names) // 2]["after"]), not (places % 1).any()
    are_years = places.min() >= 1800 and places.max() <= 2100
    is_spectrum = has_unit or not (are_whole and (places.min() < 100 or are_years))
    return dict(zip(matches, places.tolist(), strict=True)) if is_spectrum else {}
