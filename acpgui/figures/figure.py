"""A figure as plain values. Lengths are in drawing units, of which the text is 12 high."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np

from acpgui.base.messages import Text
from acpgui.data.rows import Names
from acpgui.stats.arrays import Floats, Integers

# Colours are "#rrggbb" as they appear on white, or one of these, which follow the theme.
INK, MUTED = "ink", "muted"


Offset = tuple[float, float]  # how far the user dragged a label's centre from its point
LabelKey = tuple[str, int]  # a mark's subject, and one of its ids
Pins = Mapping[LabelKey, Offset]


class Subject(StrEnum):
    """What the ids of a mark count."""

    ROW = "row"  # positions in the dataset
    VARIABLE = "variable"  # column positions in the dataset
    CENTRE = "centre"  # of a group; see `anchors.centre_ids`
    CATEGORY = "category"  # positions in the result's levels
    AXIS = "axis"
    OTHER = "other"  # nothing that can be picked


class Shape(StrEnum):
    CIRCLE = "o"
    TRIANGLE = "t1"
    SQUARE = "s"
    DIAMOND = "d"
    WEDGE = "t"
    CROSS = "+"
    STAR = "star"


@dataclass(frozen=True, eq=False)
class Naming:
    """The labels that a mark may carry."""

    texts: Names
    priority: Floats  # higher first; NaN for those that are labelled only when selected
    most: int = 1000
    most_in_a_crowd: int = 1000  # when there are more candidates in view than `most`
    essential: bool = False  # shown even where it has to cover points
    counted: bool = False  # the figure says how many are labelled
    of_selection: bool = True  # selected rows are labelled whatever their priority


@dataclass(frozen=True, eq=False)
class Points:
    subject: Subject
    ids: Integers
    x: Floats
    y: Floats
    palette: Sequence[str]
    colours: Integers  # positions in the palette
    shapes: Integers | None = None  # positions in Shape
    sizes: Floats | None = None  # factors of `size`
    size: float = 6.0
    hollow: bool = False
    emphasised: bool = False
    naming: Naming | None = None


@dataclass(frozen=True, eq=False)
class Arrows:
    """From the origin."""

    ids: Integers
    x: Floats
    y: Floats
    palette: Sequence[str]
    colours: Integers
    naming: Naming
    dashed: bool = False
    subject: Subject = Subject.VARIABLE


@dataclass(frozen=True, eq=False)
class Bars:
    """One at each whole position from 0."""

    subject: Subject
    ids: Integers
    values: Floats
    colours: Sequence[str]
    texts: Sequence[str] = ()
    horizontal: bool = False


@dataclass(frozen=True, eq=False)
class Curve:
    points: Floats  # (n, 2)
    colour: str
    width: float = 1.2
    filled: bool = False
    dashed: bool = False
    dotted: bool = False  # with a dot on each point


@dataclass(frozen=True)
class Guide:
    """A line across the whole frame."""

    value: float
    vertical: bool
    colour: str = MUTED


@dataclass(frozen=True, eq=False)
class Tiles:
    """A heat map whose cell (row, column) is centred on x = column, y = row."""

    values: Floats
    palette: Sequence[str]
    colours: Integers


@dataclass(frozen=True, eq=False)
class Paths:
    """A diagram that fills its frame. A zero draws no line."""

    variables: Sequence[str]
    factors: Sequence[str]
    loadings: Floats  # (p, k)
    correlations: Floats  # (k, k)
    colours: tuple[str, str]  # of positive and of negative values


Mark = Points | Arrows | Bars | Curve | Guide | Tiles | Paths


@dataclass(frozen=True, eq=False)
class Axis:
    title: Text
    low: float  # at the left or the bottom; it may exceed `high`
    high: float
    names: Sequence[str] | None = None  # for the whole positions from 0, in place of numbers
    tick_limit: float = float("inf")  # no tick beyond this size

    @classmethod
    def around(cls, title: Text, values: Floats, margin: float = 0.07) -> "Axis":
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        room = margin * (high - low) or 0.1 * abs(low) or 1
        return cls(title, low - room, high + room)


@dataclass(frozen=True, eq=False)
class Plot:
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    equal_scales: bool = False
    widest: float = float("inf")  # the frame's greatest width for its height, and the reverse
    right: Axis | None = None  # a second reading of the heights
    cell: tuple[int, int] = (0, 0)  # row and column among the figure's plots
    framed: bool = True


@dataclass(frozen=True)
class Key:
    """One entry of a legend. With no shape, it shows a line."""

    text: Text
    colour: str
    shape: Shape | None = Shape.CIRCLE
    size: float = 7.0
    hollow: bool = False  # or dashed, for a line
    group: tuple[str, str] | None = None  # the column's id and the level that a click hides or shows
    hidden: bool = False
    code: int = 0  # of its group, in the palette


@dataclass(frozen=True, eq=False)
class Legend:
    title: Text
    keys: Sequence[Key]


@dataclass(frozen=True, eq=False)
class ColourBar:
    title: Text
    low: float
    high: float
    palette: Sequence[str]


@dataclass(frozen=True, eq=False)
class Figure:
    key: str
    title: Text
    plots: Sequence[Plot]
    legends: Sequence[Legend | ColourBar] = ()
    captions: Sequence[Text] = ()
    plane: tuple[int, int] = (0, 0)  # the axes shown
    flagged: Integers | None = None  # rows that the user may wish to exclude
    cut_heights: Floats | None = None  # of a tree's merges: a cut under k of them gives k + 1 clusters
    pins: Pins = field(default_factory=dict)

    @property
    def is_a_map(self) -> bool:
        return len(self.plots) == 1 and self.plane[0] != self.plane[1] and self.plots[0].equal_scales

    @property
    def zoomable(self) -> bool:
        has_bars = any(isinstance(mark, Bars | Paths) for mark in self.plots[0].marks)
        return len(self.plots) == 1 and not has_bars and self.cut_heights is None
