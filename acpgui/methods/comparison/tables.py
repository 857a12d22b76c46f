"""The tables of a comparison."""

from acpgui.analysis.places import Chapter
from acpgui.analysis.table import SOME_ROWS, Across, Index, TableColumn, TableKind
from acpgui.base.messages import Message

SCORES_OF_METHODS = TableKind(
    key="comparison",
    title=Message("Comparison of methods"),
    explanation=Message(
        "The error in rebuilding rows left out of the fit, and the share of near neighbours that stay so."
    ),
    index=Index(Message("Method")),
    columns=(
        TableColumn("error", Message("held-out error"), ".4f"),
        TableColumn("standard_error", Message("standard error"), ".4f"),
        TableColumn("neighbours", Message("neighbours kept (%)"), ".1f"),
    ),
    report=Chapter.OWN,
)
ALIGNED_MAPS = TableKind(
    key="aligned_maps",
    title=Message("Aligned maps"),
    explanation=Message("Each method's first plane, brought to the same size and turned to resemble PCA's."),
    index=SOME_ROWS,
    across=Across(),
)
