"""The options that several methods share."""

from acpgui.base.messages import Message
from acpgui.base.options import Option

MOST_CLUSTERS = 50
USUAL_AXES = 5
AXES = Option(
    "axes",
    Message("Axes kept"),
    Message("How many axes the tables and maps offer. By default 5, or more if more may be worth reading."),
    type=int,
    default=None,
    bounds=(1, 1000),
)
MISSING = Option(
    "missing",
    Message("Missing values"),
    Message(
        "What is done with the empty cells of the active variables. Estimating allows for what they leave unknown; "
        "imputing, as missMDA does, makes the correlations look stronger."
    ),
    type=str,
    default="estimate",
    choices={
        "estimate": Message("Estimate"),
        "impute": Message("Impute (missMDA)"),
        "mean": Message("Use the mean"),
        "zero": Message("Use zero"),
        "drop": Message("Drop the row"),
    },
)
CLUSTERS = Option(
    "clusters",
    Message("Clusters"),
    Message(
        "How many groups of similar individuals to find on the kept axes, from 2 to 50. "
        "auto takes the cleanest division, and hcpc follows FactoMineR's rule."
    ),
    type=int,
    default=0,
    choices={
        0: Message("None"),
        "auto": Message("Automatic"),
        "hcpc": Message("As FactoMineR"),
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
    applies=lambda settings: settings.get("missing") == "impute",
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
WEIGHTS_AS = Option(
    "weights_as",
    Message("Weights are"),
    Message("Sampling weights adjust a sample, and add no evidence. Counts say how many individuals a row stands for."),
    type=str,
    default="sampling",
    choices={"sampling": Message("Sampling weights"), "counts": Message("Counts of individuals")},
    applies=lambda settings: bool(settings.get("weighted")),
)
OUTLIERS = Option(
    "outliers",
    Message("Outliers"),
    Message("Robust limits leave out the farthest rows, which could hide one another, and allow for strong skew."),
    type=str,
    default="robust",
    choices={"robust": Message("Robust"), "classical": Message("Classical")},
    advanced=True,
)
COMMON_OPTIONS = (AXES, MISSING, WEIGHTS_AS, CLUSTERS, IMPUTE_AXES, SEED, THOROUGH)
