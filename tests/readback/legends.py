"""The legends, colour bars and captions of a drawn figure."""

from dataclasses import dataclass

import numpy as np

from readback.marks import Marker
from readback.scales import Scale
from readback.svg import Gradient, rgb

_NEAR_THE_BAR = 10  # drawing units, within which a text is one of a colour bar's ticks
_SAME_COLOUR = 8  # a distance between colours of 0 to 255 a channel; a gradient only approaches its ramp
_SAMPLES = 256


@dataclass(eq=False)
class Line:
    colour: str
    dashed: bool


@dataclass(eq=False)
class ColourBar:
    values: np.ndarray  # (n,) along the bar
    colours: np.ndarray  # (n, 3)

    @classmethod
    def of(cls, title, gradient: Gradient, ticks):
        along = int(np.abs(gradient.end - gradient.start).argmax())
        positions = [tick.centre[along] for tick in ticks]
        scale = Scale.of_numbers(title, positions, [tick.text for tick in ticks], precision=0.5)
        shares = np.linspace(0, 1, _SAMPLES)
        stops = np.array([rgb(colour) for colour in gradient.colours])
        colours = np.column_stack([np.interp(shares, gradient.offsets, channel) for channel in stops.T])
        return cls(scale.value(np.linspace(gradient.start[along], gradient.end[along], _SAMPLES)), colours)

    @property
    def tolerance(self):
        return 0.02 * np.ptp(self.values)

    def value(self, colour):
        """What a colour stands for; NaN if it is not on the bar."""
        distances = np.linalg.norm(self.colours - (rgb(colour) if isinstance(colour, str) else colour), axis=1)
        return self.values[distances.argmin()] if distances.min() < _SAME_COLOUR else np.nan


@dataclass(eq=False)
class Legends:
    keys: dict[str, Marker | Line]  # by their texts
    headed: dict[str, list[str]]  # the texts of the keys after each heading
    bars: dict[str, ColourBar]  # by their headings
    caption: str


def read_legends(items):
    """From what is painted after the last frame."""
    keys, headed, bars, captions = {}, {}, {}, []
    heading, items = "", list(items)
    while items:
        item = items.pop(0)
        if item.tag == "text" and item.bold:
            heading = item.text
        elif item.tag == "text":
            captions.append(item.text)
        elif item.gradient:
            ticks = []
            while items and _is_tick_of(item, items[0]):
                ticks.append(items.pop(0))
            bars[heading] = ColourBar.of(heading, item.gradient, ticks)
        else:
            text = items.pop(0).text
            keys[text] = Line(item.stroke, item.dashed) if item.is_a_segment else Marker.of(item)
            headed.setdefault(heading, []).append(text)
    return Legends(keys, headed, bars, " ".join(captions))


def _is_tick_of(bar, item):
    if item.tag != "text" or item.bold or any(letter.isalpha() for letter in item.text.replace("e", "")):
        return False
    return item.distance_to(np.clip(item.centre, bar.low, bar.high)) < _NEAR_THE_BAR
