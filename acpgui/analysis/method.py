"""What a method declares, and what its fit hands back."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING, Any

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import NUMBERS, Analysis
from acpgui.analysis.gaps import complete_table
from acpgui.analysis.result import axis_name
from acpgui.base.messages import Message, Text
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import Decomposition

if TYPE_CHECKING:
    from acpgui.analysis.aids.basis import Aid, Basis


@dataclass(frozen=True, eq=False)
class Spectrum:
    eigenvalues: Floats
    inertia: float  # what the percentages are of
    corrected: Floats | None = None  # (m, 2) an MCA's percents, by Benzécri and by Greenacre


# The coordinates of some rows and, where that has a meaning, their squared distances to the centre.
Placed = tuple[Floats, Floats | None]


@dataclass(frozen=True, eq=False)
class Fit:
    """The k axes that a method found for n rows."""

    coordinates: Floats  # (n, k)
    distances: Floats | None  # (n,) None when the axes do not share out an inertia; NaN when it is indefinite
    project: Callable[[Columns], Placed]  # for other rows
    conventions: Sequence[tuple[Message, Text]]
    spectrum: Spectrum | None = None
    tables: Mapping[str, Floats] = field(default_factory=dict)  # those with one column for each axis, by name
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the options that were settled from the data
    notices: Sequence[Notice] = ()
    aids: "Sequence[Callable[[Basis], Aid]]" = ()
    linear: Decomposition | None = None  # when the axes are its own
    rebuild: Callable[[Floats], Floats] | None = None  # from (m, k) coordinates to (m, p) rows in their own units
    axis_name: Callable[[int], Message] = axis_name
    shares: Floats | None = None  # in percent, when they are not the spectrum's
    dilation: Floats | None = None  # (k,) from a category's centre to its place, when the two differ
    place_columns: "Callable[[Basis], Mapping[str, Floats]] | None" = None  # supplementary ones, if not by correlation
    signed: bool = True  # whether an axis may be flipped
    completed: ActiveTable | None = None  # when the method itself filled the gaps


Learned = Mapping[str, Floats]


@dataclass(frozen=True, eq=False)
class Watch:
    """How a fit is followed and steered."""

    tick: Tick = no_tick
    show: Callable[[Fit], None] | None = None  # takes what a long training has found so far
    stopped: Callable[[], bool] = lambda: False  # the training should end now, with its best state
    learned: MutableMapping[str, Learned] = field(default_factory=dict)  # trained models, by fingerprint


class Family(Enum):
    """A heading in the list of methods."""

    MEASUREMENTS = Message("Measurements")
    CATEGORIES = Message("Counts and categories")
    BEYOND = Message("Curved structure")
    PREDICTION = Message("Prediction")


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
    fit: Callable[[ActiveTable, Settings, Watch], Fit]
    family: Family = Family.MEASUREMENTS
    prepare: Callable[[Dataset, Analysis, Settings, Tick], ActiveTable] = complete_table
    takes: frozenset[Kind] = NUMBERS
    copies: float = 0  # of the active table, that its fit holds at once

    def variant(self, settings: Settings) -> Variant:
        """The entry that these settings belong to."""
        matching = (entry for entry in self.variants if entry.settings.items() <= settings.items())
        return next(matching, self.variants[0])
