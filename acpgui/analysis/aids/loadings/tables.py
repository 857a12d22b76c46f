"""The tables of loadings, and of the factors that they define."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.loadings.scales import Scales
from acpgui.analysis.places import Chapter
from acpgui.analysis.points import COLUMN_CORRELATIONS, LOADINGS
from acpgui.analysis.table import (
    BY_AXIS,
    EACH_VARIABLE,
    FLAG,
    SOME_VARIABLES,
    WHOLE,
    Across,
    Cells,
    Index,
    Listed,
    Table,
    TableColumn,
    TableKind,
)
from acpgui.base.lazy import LazyNames
from acpgui.base.messages import Message
from acpgui.data.vocabulary import MOST_VARIABLES, SALIENT
from acpgui.stats.arrays import Floats

_EACH_FACTOR = Index(Message("Factor"), Listed.AXES)
_COMMUNALITY = TableColumn("communality", Message("communality"))


def _mirrored_run(table: Table, signs: Floats) -> Floats:
    return np.column_stack([table.across * signs, *table.by_name().values()])


def _mirrored_both_ways(table: Table, signs: Floats) -> Floats:
    return table.values * np.outer(signs, signs)


SORTED_LOADINGS = TableKind(
    key="sorted_loadings",
    title=Message("Loadings, sorted"),
    explanation=Message(
        "Each variable under the factor it loads most. Values under 0.3 are dimmed; two above that are flagged."
    ),
    index=SOME_VARIABLES,
    across=Across(axes=True, faint=SALIENT),
    columns=(_COMMUNALITY, TableColumn("crossed", Message("cross-loading"), FLAG)),
    mirror=_mirrored_run,
    report=Chapter.OWN,
)
_COMMUNALITIES = TableKind(
    key="communalities",
    title=Message("Communalities"),
    explanation=Message("The share of each variable's variance that the factors account for, and the share left."),
    index=EACH_VARIABLE,
    columns=(_COMMUNALITY, TableColumn("uniqueness", Message("uniqueness"))),
)
_VARIANCES = TableKind(
    key="factor_variance",
    title=Message("Variance by factor"),
    explanation=Message("The variance that each factor accounts for once rotated, and its share of the whole."),
    index=_EACH_FACTOR,
    columns=(
        TableColumn("variance", Message("variance"), ".3f"),
        TableColumn("percent", Message("percent"), ".2f"),
        TableColumn("cumulative", Message("cumulative percent"), ".2f"),
    ),
    report=Chapter.OWN,
)
FACTOR_CORRELATIONS = TableKind(
    key="factor_correlations",
    title=Message("Correlations between factors"),
    explanation=Message("Those of the model. Estimated scores correlate a little differently."),
    index=_EACH_FACTOR,
    across=BY_AXIS,
    mirror=_mirrored_both_ways,
    report=Chapter.OWN,
)
RELIABILITY = TableKind(
    key="reliability",
    title=Message("Cronbach's α"),
    explanation=Message(
        "For the variables that load most on each factor, by 0.3 or more. Those of the other sign are reversed."
    ),
    index=_EACH_FACTOR,
    columns=(
        TableColumn("items", Message("variables"), WHOLE),
        TableColumn("reversed", Message("reversed"), WHOLE),
        TableColumn("alpha", "α", ".3f"),
        TableColumn("standardised", Message("standardised α"), ".3f"),
    ),
    report=Chapter.OWN,
)
_STRUCTURE = replace(
    COLUMN_CORRELATIONS,
    title=Message("Structure"),
    explanation=Message(
        "The correlation of each variable with each factor. It differs from its loading when factors correlate."
    ),
)


def reading_tables(scales: Scales) -> list[Table]:
    basis, factors = scales.basis, scales.factors
    titles, factor_names = basis.table.titles, LazyNames(basis.axis_names.copy)

    def sorted_loadings() -> Floats:
        flags = np.where(scales.crossed, 1, np.nan)
        return np.column_stack([factors.pattern, factors.communalities, flags])[scales.order]

    def communalities() -> Cells:
        return {"communality": factors.communalities, "uniqueness": 1 - factors.communalities}

    def variances() -> Cells:
        return {"variance": factors.variances, "percent": scales.percents, "cumulative": scales.percents.cumsum()}

    tables = [
        basis.axis_table(SORTED_LOADINGS, [titles[at] for at in scales.order.tolist()], sorted_loadings),
        _COMMUNALITIES.table(titles, communalities),
        _VARIANCES.table(factor_names, variances),
    ]
    if scales.correlated:
        tables.append(basis.axis_table(FACTOR_CORRELATIONS, factor_names, factors.correlations.view))
    if basis.width <= MOST_VARIABLES:
        tables.append(RELIABILITY.table(factor_names, lambda: scales.reliabilities))
    return tables


def pattern_tables(scales: Scales) -> list[Table]:
    basis, factors = scales.basis, scales.factors
    # The structure of uncorrelated factors is their pattern.
    structure = replace(_STRUCTURE, redundant=not scales.correlated)
    return [
        basis.axis_table(structure, basis.table.titles, lambda: factors.structure),
        basis.axis_table(LOADINGS, basis.table.titles, factors.pattern.view),
    ]
