"""The options that several methods share."""

from acpgui.base.messages import Message
from acpgui.base.options import Option

MOST_CLUSTERS = 50
AXES = Option(
    "axes",
    Message("Axes kept"),
    Message("How many axes the tables and maps offer."),
    type=int,
    default=5,
    bounds=(1, 1000),
)
MISSING = Option(
    "missing",
    Message("Missing values"),
    Message("What is done with the empty cells of the active variables. Imputing predicts them by iterative PCA."),
    type=str,
    default="impute",
    choices={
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
    type=int,
    default=0,
    choices={
        0: Message("None"),
        "auto": Message("Automatic"),
        **{count: str(count) for count in range(2, MOST_CLUSTERS + 1)},
    },
)
IMPUTE_AXES = Option(
    "impute_axes",
    Message("Axes for imputation"),
    Message("How many axes predict the missing cells. By default, cross-validation decides."),
    type=int,
    default=None,
    bounds=(0, 100),
    applies=lambda settings: settings.get("missing", "impute") == "impute",
    advanced=True,
)
SEED = Option(
    "seed",
    Message("Random seed"),
    Message("Fixes the simulations, so that the same data always gives the same result."),
    type=int,
    default=0,
    bounds=(0, 2**31 - 1),
    advanced=True,
)
THOROUGH = Option(
    "thorough",
    Message("Export slow tables too"),
    Message("On a large table, also export the bootstrap, the reconstruction and other slow tables."),
    type=bool,
    default=False,
    advanced=True,
)
COMMON_OPTIONS = (AXES, MISSING, CLUSTERS, IMPUTE_AXES, SEED, THOROUGH)
