"""The kinds of column, and the parts that columns and rows can play."""

from enum import IntEnum, StrEnum

from acpgui.base.messages import Message

MOST_VARIABLES = 1000  # for the work that grows as their square
SALIENT = 0.3  # the size from which a loading is read


class Kind(StrEnum):
    NUMERIC = "numeric"
    CATEGORICAL = "categorical"
    TEXT = "text"
    DATE = "date"


class Role(StrEnum):
    ACTIVE = "active"
    SUPPLEMENTARY = "supplementary"
    LABEL = "label"
    WEIGHT = "weight"
    IGNORED = "ignored"


class RowRole(IntEnum):
    ACTIVE = 0
    SUPPLEMENTARY = 1
    EXCLUDED = 2


class Transform(StrEnum):
    NONE = "none"
    LOG = "log"
    SQRT = "sqrt"
    RANK = "rank"


KIND_TITLES = {
    Kind.NUMERIC: Message("Numbers"),
    Kind.CATEGORICAL: Message("Categories"),
    Kind.TEXT: Message("Text"),
    Kind.DATE: Message("Dates"),
}
ROLE_TITLES = {
    Role.ACTIVE: Message("Active"),
    Role.SUPPLEMENTARY: Message("Supplementary"),
    Role.LABEL: Message("Label"),
    Role.WEIGHT: Message("Weight"),
    Role.IGNORED: Message("Ignored"),
}
ROLE_EXPLANATIONS = {
    Role.ACTIVE: Message("An active variable builds the axes."),
    Role.SUPPLEMENTARY: Message("A supplementary variable is placed on the axes afterwards, without moving them."),
    Role.LABEL: Message("The label column names the rows."),
    Role.WEIGHT: Message("The weight column says how much each row counts."),
    Role.IGNORED: Message("An ignored column stays out of the analysis."),
}
ROW_ROLE_TITLES = {
    RowRole.ACTIVE: Message("Active"),
    RowRole.SUPPLEMENTARY: Message("Supplementary"),
    RowRole.EXCLUDED: Message("Excluded"),
}
TRANSFORM_TITLES = {
    Transform.NONE: Message("None"),
    Transform.LOG: Message("Logarithm"),
    Transform.SQRT: Message("Square root"),
    Transform.RANK: Message("Rank"),
}


def natural_role(kind: Kind) -> Role:
    return Role.ACTIVE if kind is Kind.NUMERIC else Role.SUPPLEMENTARY if kind is Kind.CATEGORICAL else Role.IGNORED
