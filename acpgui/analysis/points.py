"""The tables that place points on the axes, which most methods give and the shared figures draw."""

from dataclasses import dataclass
from functools import partial

from acpgui.analysis.places import Chapter
from acpgui.analysis.table import (
    BY_AXIS,
    EACH_CATEGORY,
    EACH_ROW,
    EACH_VARIABLE,
    SOME_CATEGORIES,
    SOME_ROWS,
    SOME_VARIABLES,
    TableKind,
    mirror_columns,
)
from acpgui.base.messages import Message

_COS2 = Message("The quality of representation: the share of a point's distance to the centre that an axis shows.")
_CONTRIBUTION = Message("The share of an axis's variance that is due to each point, in percent.")
_CORRELATION = Message("How closely each variable follows each axis, from −1 to 1.")
_PLACE = Message("The centre of the active individuals of each category; in an MCA, over the root of the eigenvalue.")
_V_TEST = Message("How far a category stands from the centre, in standard errors; beyond ±2, chance is unlikely.")
_POSITION = Message("The position of each individual on each axis.")

_signed = partial(TableKind, across=BY_AXIS, mirror=mirror_columns)
_cos2 = partial(TableKind, across=BY_AXIS, explanation=_COS2)
_contributions = partial(TableKind, across=BY_AXIS, explanation=_CONTRIBUTION, decimals=2)


@dataclass(frozen=True, eq=False, kw_only=True)
class PointTables:
    """The tables of one kind of point. A result may have only some of them."""

    coordinates: TableKind
    cos2: TableKind
    contributions: TableKind | None = None
    correlations: TableKind | None = None
    supplementary: bool = False


ROW_CONTRIBUTIONS = _contributions(
    key="row_contributions", title=Message("Individuals: contributions"), index=EACH_ROW, report=Chapter.INDIVIDUALS
)
ROW_POINTS = PointTables(
    coordinates=_signed(
        key="row_coordinates",
        title=Message("Individuals: coordinates"),
        explanation=_POSITION,
        index=EACH_ROW,
        report=Chapter.INDIVIDUALS,
    ),
    cos2=_cos2(key="row_cos2", title=Message("Individuals: cos²"), index=EACH_ROW, report=Chapter.INDIVIDUALS + 1),
    contributions=ROW_CONTRIBUTIONS,
)

SUPPLEMENTARY_ROW_POINTS = PointTables(
    coordinates=_signed(
        key="supplementary_row_coordinates",
        title=Message("Suppl. individuals: coordinates"),
        full_title=Message("Supplementary individuals: coordinates"),
        explanation=_POSITION,
        index=SOME_ROWS,
        report=Chapter.INDIVIDUALS + 2,
    ),
    cos2=_cos2(key="supplementary_row_cos2", title=Message("Suppl. individuals: cos²"), index=SOME_ROWS),
    supplementary=True,
)

COLUMN_CORRELATIONS = _signed(
    key="column_correlations",
    title=Message("Variables: correlations"),
    explanation=_CORRELATION,
    index=EACH_VARIABLE,
    report=Chapter.VARIABLES,
)
COLUMN_CONTRIBUTIONS = _contributions(
    key="column_contributions", title=Message("Variables: contributions"), index=EACH_VARIABLE, report=Chapter.VARIABLES
)
LOADINGS = _signed(
    key="loadings",
    title=Message("Loadings"),
    explanation=Message("The weight of each axis in each variable."),
    index=EACH_VARIABLE,
)
COLUMN_POINTS = PointTables(
    coordinates=_signed(
        key="column_coordinates",
        title=Message("Variables: coordinates"),
        explanation=Message(
            "The position of each variable on each axis. For standardised numbers, it is their correlation."
        ),
        index=EACH_VARIABLE,
    ),
    cos2=_cos2(key="column_cos2", title=Message("Variables: cos²"), index=EACH_VARIABLE, report=Chapter.VARIABLES + 1),
    contributions=COLUMN_CONTRIBUTIONS,
    correlations=COLUMN_CORRELATIONS,
)

SUPPLEMENTARY_CORRELATIONS = _signed(
    key="supplementary_column_correlations",
    title=Message("Suppl. variables: correlations"),
    full_title=Message("Supplementary variables: correlations"),
    explanation=_CORRELATION,
    index=SOME_VARIABLES,
    report=Chapter.SUPPLEMENTARY,
)
SUPPLEMENTARY_COLUMN_POINTS = PointTables(
    coordinates=_signed(
        key="supplementary_column_coordinates",
        title=Message("Suppl. variables: coordinates"),
        explanation=Message("The position of each supplementary column of counts."),
        index=SOME_VARIABLES,
    ),
    cos2=_cos2(key="supplementary_column_cos2", title=Message("Suppl. variables: cos²"), index=SOME_VARIABLES),
    correlations=SUPPLEMENTARY_CORRELATIONS,
    supplementary=True,
)

CATEGORY_CONTRIBUTIONS = _contributions(
    key="category_contributions",
    title=Message("Categories: contributions"),
    index=EACH_CATEGORY,
    report=Chapter.CATEGORIES,
)
CATEGORY_V_TESTS = _signed(
    key="category_v_test", title=Message("Categories: v-tests"), explanation=_V_TEST, index=EACH_CATEGORY
)
CATEGORY_POINTS = PointTables(
    coordinates=_signed(
        key="category_coordinates",
        title=Message("Categories: coordinates"),
        explanation=_PLACE,
        index=EACH_CATEGORY,
        report=Chapter.CATEGORIES,
    ),
    cos2=_cos2(key="category_cos2", title=Message("Categories: cos²"), index=EACH_CATEGORY),
    contributions=CATEGORY_CONTRIBUTIONS,
)

SUPPLEMENTARY_V_TESTS = _signed(
    key="supplementary_category_v_test",
    title=Message("Suppl. categories: v-tests"),
    full_title=Message("Supplementary categories: v-tests"),
    explanation=_V_TEST,
    index=SOME_CATEGORIES,
    report=Chapter.SUPPLEMENTARY,
)
SUPPLEMENTARY_CATEGORY_POINTS = PointTables(
    coordinates=_signed(
        key="supplementary_category_coordinates",
        title=Message("Suppl. categories: coordinates"),
        explanation=_PLACE,
        index=SOME_CATEGORIES,
    ),
    cos2=_cos2(key="supplementary_category_cos2", title=Message("Suppl. categories: cos²"), index=SOME_CATEGORIES),
    supplementary=True,
)
