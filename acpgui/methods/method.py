"""What a method declares, and what its fit hands back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from acpgui.methods.preparation import ActiveTable
from acpgui.model.messages import Message, Text
from acpgui.model.notices import Notice
from acpgui.model.options import Option, Settings
from acpgui.stats.arrays import Columns, Floats, Tick

AXES = Option(
    "axes", Message("Axes kept"), Message("How many axes the tables and maps offer."), int, 5, bounds=(1, 1000)
)
MISSING = Option(
    "missing",
    Message("Missing values"),
    Message("What is done with the empty cells of the active variables."),
    str,
    "mean",
    {"mean": Message("Fill with the mean"), "zero": Message("Fill with zero"), "drop": Message("Drop the row")},
)


@dataclass(frozen=True, eq=False)
class Fit:
    """The k axes that a method found for n rows and p variables."""

    eigenvalues: Floats
    inertia: float  # what the percentages are of
    coordinates: Floats  # (n, k)
    distances: Floats  # (n,) squared, to the centre; NaN where that has no meaning
    correlations: Floats  # (p, k)
    project: Callable[[Columns], tuple[Floats, Floats]]  # the coordinates and distances of other rows
    conventions: Sequence[tuple[Message, Text]]
    column_tables: Mapping[str, Floats] = field(default_factory=dict)  # (p, k), by table name
    chosen: Mapping[str, float] = field(default_factory=dict)  # the options that were settled from the data
    notices: Sequence[Notice] = ()


@dataclass(frozen=True, eq=False)
class Variant:
    """An entry in the window's list of methods."""

    title: Message
    summary: Message
    settings: Settings = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Method:
    key: str
    variants: tuple[Variant, ...]
    options: tuple[Option, ...]
    fit: Callable[[ActiveTable, Settings, Tick], Fit]

    def variant(self, settings: Settings) -> Variant:
        """The entry that these settings belong to."""
        matching = (entry for entry in self.variants if entry.settings.items() <= settings.items())
        return next(matching, self.variants[0])
