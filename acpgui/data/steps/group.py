"""Names some rows, in a column of categories that the first such step adds."""

import numpy as np

from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Option, Refers, Settings
from acpgui.base.text import tidy
from acpgui.data.cells.entry import with_levels
from acpgui.data.cells.kinds import as_kind
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_STEP, ColumnId
from acpgui.data.rows import RowNames
from acpgui.data.steps.kind import MOST_NAMED, StepKind, StepRun
from acpgui.data.vocabulary import Kind, Role


def _apply(run: StepRun, settings: Settings) -> Dataset:
    dataset, column_id = run.dataset, FROM_STEP + settings["into"]
    if column_id not in dataset.by_id:
        dataset = dataset.with_new_column(_ungrouped(dataset, column_id, settings), Role.SUPPLEMENTARY)
    rows = run.rows(settings["rows"])
    rows = rows[rows >= 0]
    column = as_kind(dataset.column(column_id), Kind.CATEGORICAL)
    column = with_levels(column, rows, [tidy(settings["name"])], np.zeros(len(rows), dtype=np.intp))
    return dataset.with_columns({dataset.by_id[column_id]: column})


def _ungrouped(dataset: Dataset, column_id: ColumnId, settings: Settings) -> Column:
    name, others = tidy(settings["into"]), tidy(settings["others"])
    while not name or name in dataset.by_name:
        name += "*"
    codes = np.full(len(dataset), 0 if others else -1, dtype=np.int32)
    return Column(column_id, name, Kind.CATEGORICAL, codes, np.array([others] if others else [], dtype=object))


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    rows = dataset.locate_rows(settings["rows"])
    rows = rows[rows >= 0]
    members = names(RowNames.of(dataset, dataset.suggested_label, rows[:MOST_NAMED]), len(rows))
    if not settings["name"]:
        return Message("In no group: {rows}.", rows=members)
    return Plural(
        "The group {name} holds {count:,} row: {rows}.",
        "The group {name} holds {count:,} rows: {rows}.",
        len(rows),
        name=quoted(settings["name"]),
        rows=members,
    )


STEP = StepKind(
    "group",
    Message("Save as a group"),
    (
        Option("name", Message("Name"), Message("The name of the group."), str, None),
        Option("rows", Message("Rows"), Message("Its members."), int, None, several=True, refers_to=Refers.ROW),
        Option("into", Message("Column"), Message("The column of groups."), str, "Group", advanced=True),
        Option("others", Message("The other rows"), Message("What the rows in no group are called."), str, "Others"),
    ),
    _apply,
    _sentence,
)
