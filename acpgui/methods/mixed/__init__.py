"""Multiple correspondence analysis, and factor analysis of mixed data (Pagès): both a PCA of indicator columns."""

from dataclasses import replace
from functools import partial

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import CATEGORIES, NUMBERS, Analysis
from acpgui.analysis.gaps import fill_gaps
from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import AXES, CLUSTERS, IMPUTE_AXES, MISSING, SEED, THOROUGH, WEIGHTS_AS
from acpgui.analysis.preparation import prepare
from acpgui.base.messages import Message
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.methods.mixed.checks import level_notices, require_room
from acpgui.methods.mixed.fitting import fit

_MERGE_RARE = Option(
    "merge_rare",
    Message("Merge under (%)"),
    Message("Within each variable, the rarest levels are merged until all hold this percent of the rows."),
    type=float,
    default=0.0,
    bounds=(0, 50),
)
_OWN_LEVEL = replace(
    MISSING,
    explanation=Message("A missing answer is a level of its own, unless its row is dropped."),
    default="level",
    choices={"level": Message("As a level"), "drop": MISSING.choices["drop"]},
)


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    table = prepare(dataset, analysis, settings)
    categories = (
        [levels.merged(settings["merge_rare"] / 100) for levels in table.categories]
        if settings["merge_rare"]
        else table.categories
    )
    count = sum(len(levels.titles) for levels in categories)
    require_room(categories, len(table.sample.weights))
    merged = sum(len(levels.titles) for levels in table.categories) - count
    table = fill_gaps(replace(table, categories=categories), settings, tick)
    return replace(table, notices=[*table.notices, *level_notices(dataset, analysis, table, merged=merged)])


MCA = Method(
    key="mca",
    variants=(
        Variant(Message("Multiple correspondences"), Message("MCA: for a survey whose answers are categories.")),
    ),
    options=(AXES, _OWN_LEVEL, _MERGE_RARE, WEIGHTS_AS, CLUSTERS, SEED, THOROUGH),
    fit=partial(fit, averaged=True),
    family=Family.CATEGORIES,
    prepare=_prepare,
    takes=CATEGORIES,
)
FAMD = Method(
    key="famd",
    variants=(
        Variant(Message("Mixed data"), Message("FAMD: for numbers and categories together, each counting equally.")),
    ),
    options=(AXES, MISSING, _MERGE_RARE, WEIGHTS_AS, CLUSTERS, IMPUTE_AXES, SEED, THOROUGH),
    fit=partial(fit, averaged=False),
    family=Family.CATEGORIES,
    prepare=_prepare,
    takes=NUMBERS | CATEGORIES,
)
