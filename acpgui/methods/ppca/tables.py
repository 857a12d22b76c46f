"""The tables of a probabilistic model."""

from acpgui.analysis.table import BY_AXIS, EACH_ROW, FLAG, GENERAL, P_VALUE, Across, Index, TableColumn, TableKind
from acpgui.base.messages import Message

AXES_LIKELIHOODS = TableKind(
    key="axes_likelihoods",
    title=Message("How many axes: likelihood"),
    explanation=Message(
        "The best number of axes has the lowest BIC, or the highest likelihood on rows left out of the fit."
    ),
    index=Index(Message("Axes")),
    columns=(
        TableColumn("likelihood", Message("log-likelihood"), ".2f"),
        TableColumn("bic", Message("BIC"), ".2f"),
        TableColumn("held_out", Message("held-out log-likelihood"), ".4f"),
    ),
)
ROW_LIKELIHOODS = TableKind(
    key="row_likelihoods",
    title=Message("Outliers: likelihood"),
    explanation=Message("How likely each row is under the model, and whether its distance exceeds the 99 % limit."),
    index=EACH_ROW,
    columns=(
        TableColumn("likelihood", Message("log-likelihood"), ".3f"),
        TableColumn("distance", Message("Mahalanobis distance²"), ".3f"),
        TableColumn("p_value", Message("p-value"), P_VALUE),
        TableColumn("outlier", Message("outlier"), FLAG),
    ),
)
ROW_STANDARD_ERRORS = TableKind(
    key="row_standard_errors",
    title=Message("Individuals: uncertainty"),
    explanation=Message("The posterior standard deviation of each coordinate. It grows when a row has gaps."),
    index=EACH_ROW,
    across=BY_AXIS,
)
SIMULATED_ROWS = TableKind(
    key="simulated_rows",
    title=Message("Simulated rows"),
    explanation=Message("New rows drawn at random from the model, in the variables' own units."),
    index=Index(Message("Draw")),
    across=Across(format=GENERAL),
)
