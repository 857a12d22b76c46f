"""What a method declares, and what its fit hands back."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from acpgui.methods.preparation import ActiveTable
from acpgui.model.messages import Message, Text
from acpgui.model.notices import Notice
from acpgui.model.options import Option, Settings
from acpgui.stats.arrays import Columns, Floats, Tick
from acpgui.stats.decomposition import Decomposition

if TYPE_CHECKING:
    from acpgui.methods.aids.basis import Aid, Basis

MOST_CLUSTERS = 50
AXES = Option(
    "axes", Message("Axes kept"), Message("How many axes the tables and maps offer."), int, 5, bounds=(1, 1000)
)
MISSING = Option(
    "missing",
    Message("Missing values"),
    Message("What is done with the empty cells of the active variables. Imputing predicts them by iterative PCA."),
    str,
    "impute",
    {
        "impute": Message("Impute"),
        "mean": Message("Use the mean"),
        "zero": Message("Use zero"),
        "drop": Message("Drop the row"),
    },
)
CLUSTERS = Option(
    "clusters",
    Message("Clusters"),
    Message("How many groups of similar individuals to find on the kept axes, from 2 to 50, or auto."),
    int,
    0,
    {0: Message("None"), "auto": Message("Automatic"), **{count: str(count) for count in range(2, MOST_CLUSTERS + 1)}},
)
COMMON_OPTIONS = (
    AXES,
    MISSING,
    CLUSTERS,
    Option(
        "impute_axes",
        Message("Axes for imputation"),
        Message("How many axes predict the missing cells. By default, cross-validation decides."),
        int,
        None,
        bounds=(0, 100),
        applies=lambda settings: settings.get("missing", "impute") == "impute",
        advanced=True,
    ),
    Option(
        "seed",
        Message("Random seed"),
        Message("Fixes the simulations, so that the same data always gives the same result."),
        int,
        0,
        bounds=(0, 2**31 - 1),
        advanced=True,
    ),
    Option(
        "thorough",
        Message("Export slow tables too"),
        Message("On a large table, also export the bootstrap, the reconstruction and other slow tables."),
        bool,
        False,
        advanced=True,
    ),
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
    aids: "Sequence[Callable[[Basis], Aid]]" = ()  # those particular to the method
    linear: Decomposition | None = None  # when the axes are weighted sums of the variables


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
