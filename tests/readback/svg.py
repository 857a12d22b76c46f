"""An SVG file as a flat list of shapes and texts, in the order in which they are painted.

Lengths are in the figure's own units, of which the text is 12 high, from the top left of the page.
"""

import base64
import io
import re
from dataclasses import dataclass

import numpy as np
from lxml import etree
from PIL import Image
from PySide6.QtGui import QFont, QFontMetricsF

WHITE = "#ffffff"
_NUMBER = re.compile(r"-?\d*\.?\d+(?:e[-+]?\d+)?")
_MIDDLE_OF_TEXT = 0.35  # above the baseline, in font sizes
_LETTER_GAP = 1.5  # separate texts are never as close as this


@dataclass(eq=False)
class Shape:
    tag: str
    points: np.ndarray  # (n, 2) its vertices; two opposite corners for a rectangle, an ellipse or a picture
    fill: str | None
    stroke: str | None
    dashed: bool
    stroke_width: float
    clip: str | None  # the name of the frame that it is clipped to
    gradient: "Gradient | None" = None
    pixels: np.ndarray | None = None

    @property
    def low(self):
        return self.points.min(axis=0)

    @property
    def high(self):
        return self.points.max(axis=0)

    @property
    def centre(self):
        return (self.low + self.high) / 2

    @property
    def is_a_segment(self):
        return self.tag == "polyline" and len(self.points) == 2


@dataclass(eq=False)
class Text:
    text: str
    start: np.ndarray  # at half the letters' height
    end: np.ndarray
    size: float
    bold: bool
    colour: str
    clip: str | None
    tag = "text"

    @property
    def centre(self):
        return (self.start + self.end) / 2

    @property
    def angle(self):
        """In degrees, anticlockwise."""
        across, down = self.end - self.start
        return round(np.degrees(np.arctan2(-down, across)))

    def overlaps(self, other):
        """For level texts."""
        same_line = abs(self.start[1] - other.start[1]) < _MIDDLE_OF_TEXT * (self.size + other.size)
        return same_line and self.start[0] < other.end[0] and other.start[0] < self.end[0]

    def distance_to(self, point):
        """From the box of a level text."""
        low, high = self.start - [0, self.size / 2], self.end + np.array([0, self.size / 2])
        return np.linalg.norm(point - np.clip(point, low, high))


@dataclass(eq=False)
class Gradient:
    start: np.ndarray
    end: np.ndarray
    offsets: list[float]
    colours: list[str]


@dataclass(eq=False)
class Drawing:
    title: str
    size: np.ndarray
    frames: dict[str, np.ndarray]  # the top left and bottom right corners of each
    items: list[Shape | Text]


def rgb(colour):
    return np.array(list(bytes.fromhex(colour[1:])), dtype=float)


def read_svg(path):
    root = etree.parse(path, etree.XMLParser(huge_tree=True)).getroot()
    unit = _numbers(root.find(".//{*}g[@transform]").get("transform"))[0]
    frames = {}
    for clip in root.iterfind(".//{*}clipPath"):
        corners = _numbers(clip[0].get("d")).reshape(-1, 2) / unit
        frames[clip.get("id")] = np.array([corners.min(axis=0), corners.max(axis=0)])
    items = _joined(_painted(root.find("{*}g"), {}, np.diag([1 / unit, 1 / unit, 1])))
    return Drawing(root.findtext("{*}title"), _numbers(root.get("viewBox"))[2:] / unit, frames, items)


def _joined(items):
    """A text is written in pieces where its script or its font changes."""
    joined = []
    for item in items:
        last = joined[-1] if joined else None
        if last and last.tag == item.tag == "text" and np.linalg.norm(item.start - last.end) < _LETTER_GAP:
            last.text, last.end = last.text + item.text, item.end
        else:
            joined.append(item)
    return joined


def _numbers(text):
    return np.array(_NUMBER.findall(text), dtype=float)


def _painted(element, inherited, matrix):
    look = {**inherited, **element.attrib}
    if element.get("transform"):
        matrix = matrix @ np.vstack([_numbers(element.get("transform")).reshape(3, 2).T, [0, 0, 1]])

    def place(points):
        return np.reshape(points, (-1, 2)) @ matrix[:2, :2].T + matrix[:2, 2]

    tag = etree.QName(element).localname
    if tag == "g":
        for child in element:
            yield from _painted(child, look, matrix)
    elif tag == "text":
        yield _text(element, look, place)
    else:
        yield _shape(element, tag, look, place)


def _reference(value):
    """The name in url(#name)."""
    return value[5:-1] if value and value.startswith("url(") else None


def _text(element, look, place):
    """Its length is measured in the font that the file names, as a viewer would measure it."""
    size, bold = float(look["font-size"]), int(look["font-weight"]) > 500
    font = QFont(look["font-family"])
    font.setPixelSize(round(size))
    font.setBold(bold)
    font.setItalic(look["font-style"] == "italic")
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    length = QFontMetricsF(font).horizontalAdvance(element.text)
    x, y = float(element.get("x")), float(element.get("y")) - _MIDDLE_OF_TEXT * size
    start, end = place([x, y, x + length, y])
    return Text(element.text, start, end, size, bold, look["fill"], _reference(look.get("clip-path")))


def _shape(element, tag, look, place):
    def attributes(*names):
        return np.array([float(element.get(name)) for name in names])

    if tag in ("rect", "image"):
        corner = attributes("x", "y")
        points = [corner, corner + attributes("width", "height")]
    elif tag in ("circle", "ellipse"):
        radii = attributes("r", "r") if tag == "circle" else attributes("rx", "ry")
        points = [attributes("cx", "cy") - radii, attributes("cx", "cy") + radii]
    else:
        points = _numbers(element.get("d" if tag == "path" else "points"))
    shape = Shape(
        tag,
        place(points),
        fill=None if look["fill"] == "none" else look["fill"],
        stroke=None if look["stroke"] == "none" else look["stroke"],
        dashed="stroke-dasharray" in look,
        stroke_width=float(look["stroke-width"]),
        clip=_reference(look.get("clip-path")),
    )
    if tag == "image":
        address = element.get("{http://www.w3.org/1999/xlink}href")
        shape.pixels = np.array(Image.open(io.BytesIO(base64.b64decode(address.partition(",")[2]))).convert("RGB"))
    elif name := _reference(shape.fill):
        ramp = element.getroottree().find(f".//{{*}}linearGradient[@id='{name}']")
        start, end = place([float(ramp.get(key)) for key in ("x1", "y1", "x2", "y2")])
        offsets = [float(stop.get("offset")) for stop in ramp]
        shape.gradient = Gradient(start, end, offsets, [stop.get("stop-color") for stop in ramp])
    return shape
