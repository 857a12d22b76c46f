"""The tables of an MCA or a FAMD."""

from acpgui.analysis.places import Chapter
from acpgui.analysis.table import BY_AXIS, EACH_CATEGORY, SOME_VARIABLES, WHOLE, TableColumn, TableKind
from acpgui.base.messages import Message

BENZECRI = TableColumn("benzecri", Message("Benzécri percent"), ".2f")
GREENACRE = TableColumn("greenacre", Message("Greenacre percent"), ".2f")
VARIABLE_LINKS = TableKind(
    key="variable_links",
    title=Message("Variables: links"),
    explanation=Message(
        "The share of an axis's variance that each variable explains: r² for numbers, η² for categories."
    ),
    index=SOME_VARIABLES,
    across=BY_AXIS,
)
CATEGORY_SUMMARY = TableKind(
    key="category_summary",
    title=Message("Categories: summary"),
    explanation=Message("How many active individuals each level holds."),
    index=EACH_CATEGORY,
    columns=(
        TableColumn("individuals", Message("individuals"), WHOLE),
        TableColumn("percent", Message("percent"), ".1f"),
    ),
    report=Chapter.DATA + 1,
)
