"""Gives a column another name."""

from dataclasses import replace

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Option, Refers, Settings
from acpgui.base.text import tidy
from acpgui.data.dataset import Dataset
from acpgui.data.steps.kind import StepKind, StepRun, column_names


def _apply(run: StepRun, settings: Settings) -> Dataset:
    dataset, name = run.dataset, tidy(settings["name"])
    column = dataset.column(settings["column"])
    if name == column.name:
        return dataset
    if not name:
        raise InputError(Message("A column needs a name."))
    if name in dataset.by_name:
        raise InputError(Message("There is already a column {name}.", name=quoted(name)))
    return dataset.with_columns({dataset.by_id[column.id]: replace(column, name=name)})


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    column = column_names(dataset, [settings["column"]])
    return Message("{column} is renamed {name}.", column=column, name=quoted(settings["name"]))


STEP = StepKind(
    "rename",
    Message("Rename"),
    (
        Option("column", Message("Column"), Message("The column to rename."), str, None, refers_to=Refers.COLUMN),
        Option("name", Message("Name"), Message("Its new name."), str, None),
    ),
    _apply,
    _sentence,
    overwrites=True,
)
