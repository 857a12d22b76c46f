"""Colours that colour-blind readers can tell apart. Groups also differ in lightness and in shape, for greyscale."""

import numpy as np

from acpgui.stats.arrays import Floats, Integers

# From Okabe and Ito's and Paul Tol's sets.
GROUPS = ("#0072B2", "#E69F00", "#882255", "#009E73", "#56B4E9", "#D55E00", "#332288", "#CC79A7", "#999933", "#555555")
MAIN = GROUPS[0]
PALE = "#A9CBE3"
ACCENT = "#D55E00"
ERROR, WARNING = "#D62728", GROUPS[1]
NO_VALUE = "#A0A0A0"
_STEPS = 128


def _ramp(*stops: str) -> tuple[str, ...]:
    channels = np.array([list(bytes.fromhex(stop[1:])) for stop in stops]).T
    places = np.linspace(0, len(stops) - 1, _STEPS)
    shades = np.array([np.interp(places, np.arange(len(stops)), channel) for channel in channels]).T
    return tuple("#" + bytes(shade).hex() for shade in shades.round().astype(np.uint8))


# Viridis (Smith and van der Walt), from light to dark, without the yellow that fades on white.
SEQUENTIAL = _ramp("#B5DE2B", "#6ECE58", "#35B779", "#1F9E89", "#26828E", "#31688E", "#3E4989", "#482878", "#440154")
# ColorBrewer's red and blue (Brewer).
DIVERGING = _ramp("#2166AC", "#67A9CF", "#D1E5F0", "#FAFAFA", "#FDDBC7", "#EF8A62", "#B2182B")


def shades(values: Floats, low: float, high: float) -> Integers:
    """Each value's position in a ramp; a missing value comes just after the last."""
    positions = np.clip((values - low) / ((high - low) or 1) * (_STEPS - 1), 0, _STEPS - 1).round()
    return np.nan_to_num(positions, nan=_STEPS).astype(np.uint8)
