"""What a method declares, and what its fit hands back."""

from collections.abc import Callable, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.analysis import NUMBERS, Analysis
from acpgui.analysis.axes import Axes
from acpgui.analysis.gaps import complete_table
from acpgui.base.messages import Message, Text
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Floats

Convention = tuple[Message, Text]  # a line of the description of what was computed


@dataclass(frozen=True, eq=False, kw_only=True)
class Fit:
    axes: Axes
    aids: Sequence[AidMaker]  # they declare every table, figure and sentence; the tables are listed in this order
    conventions: Sequence[Convention]
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the options that were settled from the data
    notices: Sequence[Notice] = ()
    completed: ActiveTable | None = None  # when the method itself filled the gaps


Learned = Mapping[str, Floats]


@dataclass(frozen=True, eq=False, kw_only=True)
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


@dataclass(frozen=True, eq=False, kw_only=True)
class Method:
    key: str
    variants: tuple[Variant, ...]
    options: tuple[Option, ...]
    fit: Callable[[ActiveTable, Settings, Watch], Fit]
    family: Family = Family.MEASUREMENTS
    prepare: Callable[[Dataset, Analysis, Settings, Tick], ActiveTable] = complete_table
    takes: frozenset[Kind] = NUMBERS
    fits_draws: bool = False  # it cannot allow for the gaps itself, so it fits a table whose gaps hold random draws
    copies: float = 0  # of the active table, that its fit holds at once

    def variant(self, settings: Settings) -> Variant:
        """The entry that these settings belong to."""
        matching = (entry for entry in self.variants if entry.settings.items() <= settings.items())
        return next(matching, self.variants[0])
