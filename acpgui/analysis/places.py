"""Where an output stands among the others, in a menu, a report or the commentary.

Outputs are sorted by these numbers, and equal ones keep the order in which their method lists them. The numbers are
ten apart, so that an output can come just after the others of its kind, as with `Chapter.VARIABLES + 1`.
"""

from dataclasses import dataclass
from enum import IntEnum

from acpgui.base.messages import Message


class Chapter(IntEnum):
    """The order of the tables in a report."""

    DATA = 0  # up to OWN, tables are printed with the description of the data, ahead of the commentary
    OWN = 10  # the method's own results
    EIGENVALUES = 20
    CATEGORIES = 30
    VARIABLES = 40
    SUPPLEMENTARY = 50
    INDIVIDUALS = 60
    DETAILS = 70
    CLUSTERS = 80
    OUTLIERS = 90
    SELECTION = 100


class Shelf(IntEnum):
    """The order of the figures."""

    PANELS = 0
    OWN = 10  # the method's own figures
    AXES = 20
    OUTLIERS = 30
    CLUSTERS = 40
    MAPS = 50
    RANKINGS = 60
    DATA = 70


class Turn(IntEnum):
    """The order of the sentences within a section of the commentary."""

    MEANING = 0
    CAUTION = 10
    INDIVIDUALS = 20
    SUPPLEMENTARY = 30


@dataclass(frozen=True)
class Topic:
    """A section of the commentary. The overview comes first, then the axes, then the other topics by rank."""

    title: Message
    rank: int = 0


OVERVIEW = Topic(Message("Overview"))
BADLY_SHOWN = Topic(Message("What the plane shows badly"), rank=10)


@dataclass(frozen=True, kw_only=True)
class Slot:
    """The name of a figure and its places. Several methods may each draw their own figure in the same slot."""

    key: str  # names its file, and its settings in a project
    menu: int  # a Shelf: its place in the window's list, and among the workbook's pictures
    report: int | None = None  # a Shelf; None keeps it out of reports
    workbook: bool = False


# The window's three panels, which every method must fill.
FIRST_PANEL = Slot(key="individuals", menu=Shelf.PANELS, report=Shelf.PANELS + 1, workbook=True)
SECOND_PANEL = Slot(key="variables", menu=Shelf.PANELS + 1, report=Shelf.PANELS + 2, workbook=True)
THIRD_PANEL = Slot(key="scree", menu=Shelf.PANELS + 2, report=Shelf.PANELS, workbook=True)
PANELS = (FIRST_PANEL, SECOND_PANEL, THIRD_PANEL)
