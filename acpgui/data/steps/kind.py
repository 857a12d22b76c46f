"""What a kind of step declares, and what it is given when it runs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from acpgui.base.messages import Message, listing, names, quoted
from acpgui.base.options import Option, Refers, Settings
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import Kind, Role
from acpgui.stats.arrays import Integers

MOST_NAMED = 100  # in a sentence: a report must say what was done, but not over pages

COLUMNS = Option(
    "columns",
    Message("Columns"),
    Message("The columns that the step changes."),
    str,
    None,
    several=True,
    refers_to=Refers.COLUMN,
)
NUMERIC_COLUMNS = replace(COLUMNS, numeric_only=True)


@dataclass(eq=False)
class StepRun:
    """Finds a step's columns and rows in the table as it now stands, and notes those that are not there."""

    dataset: Dataset
    problems: list[Message] = field(default_factory=list)

    def columns(self, ids: Sequence[ColumnId]) -> dict[int, Column]:
        """By position."""
        by_id = self.dataset.by_id
        if absent := [each for each in dict.fromkeys(ids) if each not in by_id]:
            lost = self.dataset.departed.column_names(absent)
            self.problems.append(Message("Columns that are no longer there: {columns}.", columns=lost))
        return {by_id[each]: self.dataset.columns[by_id[each]] for each in ids if each in by_id}

    def numeric_columns(self, ids: Sequence[ColumnId]) -> dict[int, Column]:
        found = self.columns(ids)
        if worded := [column.name for column in found.values() if column.kind is not Kind.NUMERIC]:
            self.problems.append(Message("Columns that do not hold numbers: {columns}.", columns=names(worded)))
        return {position: column for position, column in found.items() if column.kind is Kind.NUMERIC}

    def rows(self, ids: Integers) -> Integers:
        """The position of each, or −1."""
        positions = self.dataset.locate_rows(ids)
        if lost := self.dataset.departed.row_names(dict.fromkeys(ids[positions < 0].tolist())):
            self.problems.append(Message("Rows that cannot be found again: {rows}.", rows=lost))
        return positions


@dataclass(frozen=True, eq=False)
class StepKind:
    """Its form, its flags and its saved form follow from its options. One whose default is None must be given."""

    key: str
    title: Message
    options: tuple[Option, ...]
    apply: Callable[[StepRun, Settings], Dataset]  # gives the same dataset back if it has nothing to change
    sentence: Callable[[Dataset, Settings], Message]  # what it does to that table, in plain words
    # The columns that it takes when none is named.
    usual_columns: Callable[[Dataset], tuple[ColumnId, ...]] | None = None
    # Completes the settings from the table that the step is added to.
    complete: Callable[[Dataset, Settings], Settings] = lambda _dataset, settings: settings
    # Drops what no longer applies to that table. By default, the columns and rows that it lacks.
    trim: Callable[[Dataset, Settings], Settings] | None = None
    overwrites: bool = False  # for the same column, it replaces an earlier step of its kind
    has_form: bool = True
    combines_columns: bool = False  # each cell depends on others in its row, so no row may skip it

    @property
    def concerns_rows(self) -> bool:
        """Whether it is about particular rows, and so says nothing of new ones."""
        return any(option.refers_to in (Refers.ROW, Refers.TABLE) for option in self.options)

    def references(self, settings: Settings, kind: Refers) -> list[Any]:
        """The ids of the columns, or of the rows, that these settings name."""
        naming = (option for option in self.options if option.refers_to is kind)
        return [each for option in naming for each in option.items(settings[option.name])]


def column_names(dataset: Dataset, ids: Sequence[ColumnId]) -> Message:
    """For a sentence, which also stands when the columns are gone."""

    def name(each: ColumnId) -> Message:
        return quoted(dataset.column(each).name) if each in dataset.by_id else dataset.departed.column_names([each])

    return listing(map(name, ids), len(ids), MOST_NAMED)


def with_recoding(dataset: Dataset, columns: Mapping[int, Column], **changes: Any) -> Dataset:
    changed = {}
    for position, column in columns.items():
        if (recoding := replace(column.recoding, **changes)) != column.recoding:
            changed[position] = replace(column, recoding=recoding)
    return dataset.with_columns(changed)


def active_measurements(dataset: Dataset) -> tuple[ColumnId, ...]:
    """The numeric columns that would be active."""
    roles = zip(dataset.columns, dataset.suggested_roles, strict=True)
    return tuple(column.id for column, role in roles if role is Role.ACTIVE and column.kind is Kind.NUMERIC)
