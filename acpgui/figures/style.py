"""How the figures are drawn. Changing a style never refits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from acpgui.base.messages import Message
from acpgui.base.options import Option
from acpgui.data.ids import ColumnId
from acpgui.figures.figure import Offset, Subject

NOTHING, COS2, CONTRIBUTION = "none", "cos2", "contribution"


class Anchor(NamedTuple):
    """What a label names, in terms that outlast a reload: a row, a column, or one of a column's levels."""

    subject: Subject
    id: int | ColumnId
    level: str = ""


Moves = Mapping[Anchor, Offset]


@dataclass(frozen=True, eq=False)
class Style:
    x_axis: int = 1
    y_axis: int = 2
    # Each of these three is a column's id, NOTHING, COS2 or CONTRIBUTION. None lets the figure choose.
    colour: str | None = None
    marker_size: str | None = None
    marker_shape: str | None = None
    labels: str = "auto"
    label_count: int = 10
    label_cos2: float = 0.5
    centres: bool = True
    outline: str = NOTHING
    variable_colour: str = NOTHING
    variable_count: int = 30
    flipped: frozenset[int] = frozenset()  # axes, from 0
    axis_names: Mapping[int, str] = field(default_factory=dict)
    axis_marks: Mapping[int, Mapping[str, float]] = field(
        default_factory=dict
    )  # each named axis's main loadings, by id
    hidden: frozenset[tuple[ColumnId, str]] = frozenset()  # levels
    moves: Mapping[tuple[str, tuple[int, int]], Moves] = field(default_factory=dict)  # by figure and plane
    wording: Mapping[tuple[str, str], str] = field(
        default_factory=dict
    )  # by (figure, "title", or "x" or "y" and the axis)

    def plane(self, kept_axes: int) -> tuple[int, int]:
        """The two axes to draw, from 0. With a single axis, the second does not exist."""
        x, y = self.x_axis - 1, self.y_axis - 1
        return (x, y) if max(x, y) < kept_axes and x != y else (0, 1)


COLUMN_STYLES = ("colour", "marker_size", "marker_shape")  # the fields that may name a column
_MEASURES = {NOTHING: Message("None"), COS2: Message("cos²"), CONTRIBUTION: Message("Contribution")}
STYLE_OPTIONS = (
    Option("x_axis", Message("Horizontal axis"), Message("The axis drawn across."), int, 1, bounds=(1, 1000)),
    Option("y_axis", Message("Vertical axis"), Message("The axis drawn upwards."), int, 2, bounds=(1, 1000)),
    Option(
        "colour",
        Message("Colour"),
        Message("What colours the individuals: a column, cos2, contribution or none."),
        str,
        None,
    ),
    Option(
        "marker_size",
        Message("Size"),
        Message("What sets the size of the markers: a numeric column, cos2, contribution or none."),
        str,
        None,
    ),
    Option(
        "marker_shape",
        Message("Shape"),
        Message("The category that sets the shape of the markers, or none. By default, shapes follow the colours."),
        str,
        None,
    ),
    Option(
        "labels",
        Message("Labels"),
        Message("Which individuals are named. When not all fit, those that contribute most come first."),
        str,
        "auto",
        {
            "auto": Message("Automatic"),
            "all": Message("All that fit"),
            "top": Message("Top contributors"),
            COS2: Message("Well represented"),
            "selection": Message("The selection"),
            NOTHING: Message("None"),
        },
    ),
    Option(
        "label_count",
        Message("How many"),
        Message("How many of the top contributors are named."),
        int,
        Style.label_count,
        bounds=(1, 1000),
        applies=lambda style: style["labels"] == "top",
    ),
    Option(
        "label_cos2",
        Message("cos² at least"),
        Message("The cos² on the plane above which an individual is named."),
        float,
        Style.label_cos2,
        bounds=(0, 1),
        applies=lambda style: style["labels"] == COS2,
    ),
    Option(
        "outline",
        Message("Outlines"),
        Message("What is drawn around each coloured group."),
        str,
        NOTHING,
        {
            NOTHING: Message("No outline"),
            "ellipse": Message("95 % of individuals"),
            "confidence": Message("95 % confidence of the mean"),
            "hull": Message("Convex hull"),
        },
    ),
    Option("centres", Message("Category centres"), Message("Mark and name the centre of each category."), bool, True),
    Option(
        "variable_colour", Message("Colour"), Message("What colours the variables' arrows."), str, NOTHING, _MEASURES
    ),
    Option(
        "variable_count",
        Message("Show at most"),
        Message("With more variables than this, only the best represented are drawn."),
        int,
        Style.variable_count,
        bounds=(2, 2000),
    ),
)
