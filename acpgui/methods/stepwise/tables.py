"""The tables of a regression."""

from acpgui.analysis.places import Chapter
from acpgui.analysis.table import EACH_ROW, GENERAL, P_VALUE, SOME_VARIABLES, WHOLE, Index, TableColumn, TableKind
from acpgui.base.messages import Message

COEFFICIENTS = TableKind(
    key="coefficients",
    title=Message("Coefficients"),
    explanation=Message("The change in the target for one unit of each variable, the others being fixed."),
    index=SOME_VARIABLES,
    columns=(
        TableColumn("estimate", Message("estimate"), GENERAL),
        TableColumn("standard_error", Message("standard error"), GENERAL),
        TableColumn("t", "t", ".2f"),
        TableColumn("p_value", "p", P_VALUE),
    ),
    report=Chapter.OWN,
)
STANDARDISED_COEFFICIENTS = TableKind(
    key="standardised_coefficients",
    title=Message("Standardised coefficients"),
    explanation=Message(
        "The same in standard deviations. A variance inflation factor over 10 means strong collinearity."
    ),
    index=SOME_VARIABLES,
    columns=(
        TableColumn("estimate", Message("estimate"), ".3f"),
        TableColumn("standard_error", Message("standard error"), ".3f"),
        TableColumn("vif", Message("VIF"), ".2f"),
    ),
)
SELECTION_STEPS = TableKind(
    key="steps",
    title=Message("Steps"),
    explanation=Message("The variable that each step adds (+) or removes (−), and the model it leaves."),
    index=Index(Message("Change")),
    columns=(
        TableColumn("step", Message("step"), WHOLE),
        TableColumn("variables", Message("variables"), WHOLE),
        TableColumn("p_value", "p", P_VALUE),
        TableColumn("r2", "R²", ".4f"),
        TableColumn("adjusted_r2", Message("adjusted R²"), ".4f"),
    ),
    report=Chapter.OWN,
)
ROW_RESIDUALS = TableKind(
    key="row_residuals",
    title=Message("Fitted values and residuals"),
    explanation=Message(
        "Each row's target, its prediction, their difference, and that over the residual standard error."
    ),
    index=EACH_ROW,
    columns=(
        TableColumn("observed", "", GENERAL),  # takes the target's title
        TableColumn("fitted", Message("fitted"), GENERAL),
        TableColumn("residual", Message("residual"), GENERAL),
        TableColumn("standardised", Message("standardised residual"), ".2f"),
    ),
)
