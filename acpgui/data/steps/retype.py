"""Reads columns as numbers, categories, text or dates."""

from dataclasses import replace

from acpgui.base.messages import Message, quoted
from acpgui.base.options import Option, Settings
from acpgui.data.cells.kinds import as_kind
from acpgui.data.dataset import Dataset
from acpgui.data.steps.kind import COLUMNS, StepKind, StepRun, column_names
from acpgui.data.vocabulary import KIND_TITLES, Kind, Role, natural_role

_AS = {
    Kind.NUMERIC: Message("Read as numbers"),
    Kind.CATEGORICAL: Message("Read as categories"),
    Kind.TEXT: Message("Read as text"),
    Kind.DATE: Message("Read as dates"),
}


def _apply(run: StepRun, settings: Settings) -> Dataset:
    kind, changed = Kind(settings["type"]), {}
    for position, column in run.columns(settings["columns"]).items():
        if column.kind is kind:
            continue
        retyped = as_kind(column, kind)
        if kind is Kind.NUMERIC and retyped.unread and retyped.missing == len(run.dataset):
            run.problems.append(Message("No cell of {name} can be read as a number.", name=quoted(column.name)))
        else:
            changed[position] = retyped
    roles = tuple(
        natural_role(kind) if position in changed and role is not Role.LABEL else role
        for position, role in enumerate(run.dataset.suggested_roles)
    )
    return replace(run.dataset.with_columns(changed), suggested_roles=roles) if changed else run.dataset


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    columns = column_names(dataset, settings["columns"])
    return Message("{what}: {columns}.", what=_AS[settings["type"]], columns=columns)


STEP = StepKind(
    "type",
    Message("Change a type"),
    (COLUMNS, Option("type", Message("Type"), Message("What the cells are read as."), str, None, KIND_TITLES)),
    _apply,
    _sentence,
    overwrites=True,
)
