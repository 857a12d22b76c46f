"""A table of data: as it was read, or as its steps have left it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from acpgui.base.errors import InputError, not_found
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, Plural, Text, listing, names, quoted
from acpgui.base.text import tidy
from acpgui.data.column import AS_READ, Column
from acpgui.data.ids import ColumnId, RowOrigin, first_name
from acpgui.data.notices import Notice
from acpgui.data.source import Source, cell_address
from acpgui.data.step import Step
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.stats.arrays import Floats, Integers


@dataclass(frozen=True)
class DepartedRow:
    label: str  # empty if it had none
    number: int  # what the window called it by, from 1


@dataclass(frozen=True, eq=False)
class Departed:
    """What an earlier reading of the source had and this one lacks, so that notices can name it."""

    rows: Mapping[int, DepartedRow] = field(default_factory=dict)  # only those that the project refers to
    columns: Mapping[ColumnId, str] = field(default_factory=dict)

    def column_names(self, ids: Iterable[ColumnId]) -> Message:
        return names(self.columns.get(each) or first_name(each) for each in ids)

    def row_names(self, ids: Iterable[int]) -> Message | None:
        """None if none of these rows has departed."""
        rows = [self.rows[each] for each in ids if each in self.rows]
        texts = (quoted(row.label) if row.label else Message("row {row}", row=row.number) for row in rows)
        return listing(texts, len(rows)) if rows else None


@dataclass(frozen=True, eq=False)
class Stage:
    """A step as it was run."""

    step: Step
    before: "Dataset"  # kept, so that a change runs only the steps that follow it
    sentence: Message
    problems: tuple[Message, ...]  # what it could not do


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    row_ids: Integers
    row_origins: Integers  # a RowOrigin for each row
    source_rows: Integers  # each row's number in the source, from 1; 0 when the source gives it none
    source: Source
    suggested_roles: tuple[Role, ...]
    suspect_rows: tuple[
        int, ...
    ] = ()  # they start excluded: their cells may be out of line, or they are no individuals
    notices: tuple[Notice, ...] = ()
    sample_size: int | None = None  # as stated beside a correlation matrix
    departed: Departed = field(default_factory=Departed)
    history: tuple[Stage, ...] = ()  # how it was made from the table as read
    block: Floats | None = None  # the numeric columns as one (p, n) array without gaps, if they came as one

    @classmethod
    def of(
        cls, columns: Sequence[Column], source: Source, roles: Sequence[Role], source_rows: Integers | None = None
    ) -> "Dataset":
        """A first reading."""
        count = len(columns[0].values)
        return cls(
            columns=tuple(columns),
            row_ids=np.arange(count, dtype=np.int64),
            row_origins=np.full(count, RowOrigin.SOURCE, dtype=np.int8),
            source_rows=np.zeros(count, dtype=np.int32) if source_rows is None else source_rows,
            source=source,
            suggested_roles=tuple(roles),
        )

    def __len__(self) -> int:
        return len(self.row_ids)

    def __repr__(self) -> str:
        return f"<Dataset {self.source.name}: {len(self)} rows, {len(self.columns)} columns>"

    @property
    def as_read(self) -> "Dataset":
        """Before any step."""
        return self.history[0].before if self.history else self

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(stage.step for stage in self.history)

    def keeps_places_of(self, earlier: "Dataset") -> bool:
        """Whether every row and column of an earlier state of the table is still at its position."""
        return self.row_ids is earlier.row_ids and self.column_ids[: len(earlier.columns)] == earlier.column_ids

    def with_columns(self, changed: Mapping[int, Column]) -> "Dataset":
        """Other columns at those positions."""
        if not changed:
            return self
        columns = tuple(changed.get(position, column) for position, column in enumerate(self.columns))
        return replace(self, columns=columns, block=None)

    def with_new_column(self, column: Column, role: Role) -> "Dataset":
        roles = (*self.suggested_roles, role)
        return replace(self, columns=(*self.columns, column), suggested_roles=roles, block=None)

    def with_notices(self, notices: Iterable[Notice]) -> "Dataset":
        return replace(self, notices=(*self.notices, *notices))

    @lazy
    def column_ids(self) -> list[ColumnId]:
        return [column.id for column in self.columns]

    @lazy
    def by_id(self) -> dict[ColumnId, int]:
        """Each column's position."""
        return dict(zip(self.column_ids, range(len(self.columns)), strict=True))

    @lazy
    def by_name(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    def ids_of(self, positions: Iterable[int]) -> tuple[ColumnId, ...]:
        return tuple(self.columns[position].id for position in positions)

    def column(self, wanted: ColumnId) -> Column:
        if wanted not in self.by_id:
            raise InputError(Message("There is no column {name}.", name=self.departed.column_names([wanted])))
        return self.columns[self.by_id[wanted]]

    def find(self, name: object) -> int:
        """The position of the column that a user means by that name."""
        name = tidy(str(name))
        if name in self.by_name:
            return self.by_name[name]
        alike = [position for known, position in self.by_name.items() if known.casefold() == name.casefold()]
        alike = alike or [position for position, column in enumerate(self.columns) if name and column.label == name]
        if len(alike) == 1:
            return alike[0]
        raise not_found(Message("There is no column {name}.", name=quoted(name)), name, self.by_name)

    def id_named(self, name: object) -> ColumnId:
        return self.columns[self.find(name)].id

    @lazy
    def _rows_by_id(self) -> Integers:
        if self.history and self.history[-1].before.row_ids is self.row_ids:
            return self.history[-1].before._rows_by_id
        return np.argsort(self.row_ids, kind="stable")

    def locate_rows(self, ids: Integers) -> Integers:
        """The position of each of these rows, or −1 if it is not here."""
        if not len(ids):
            return np.arange(0)
        ranks = np.searchsorted(self.row_ids, ids, sorter=self._rows_by_id)
        positions = self._rows_by_id[np.minimum(ranks, len(self) - 1)]
        return np.where(self.row_ids[positions] == ids, positions, -1)

    @lazy
    def gappy(self) -> list[int]:
        """The positions of the columns that have a gap."""
        suspects = range(len(self.columns)) if self.block is None else self.worded
        return [position for position in suspects if self.columns[position].missing]

    @lazy
    def recoded(self) -> list[int]:
        """The positions of the columns that have missing codes or a transform."""
        touched = (position for position, column in enumerate(self.columns) if column.recoding is not AS_READ)
        return [position for position in touched if self.columns[position].recoding != AS_READ]

    @lazy
    def worded(self) -> list[int]:
        """The positions of the columns that do not hold numbers."""
        numeric = Kind.NUMERIC  # looked up once: a table may have 100,000 columns
        return [position for position, column in enumerate(self.columns) if column.kind is not numeric]

    @property
    def suggested_label(self) -> Column | None:
        return self.columns[self.suggested_roles.index(Role.LABEL)] if Role.LABEL in self.suggested_roles else None

    def suggested_row_roles(self) -> Integers:
        roles = np.full(len(self), RowRole.ACTIVE, dtype=np.int8)
        roles[self.row_origins == RowOrigin.ADDED] = RowRole.SUPPLEMENTARY
        roles[list(self.suspect_rows)] = RowRole.EXCLUDED
        return roles

    def summary(self, active: int) -> Message:
        """How the table was read, and its size."""
        return Message(
            "{reading}: {rows}, {variables}.",
            reading=self.source.describe(),
            rows=Plural("{count:,} row", "{count:,} rows", len(self)),
            variables=Plural("{count:,} active variable", "{count:,} active variables", active),
        )

    def address(self, row: int, column: int) -> Text:
        """Where a cell stands in the source."""
        row_number, column_number = int(self.source_rows[row]), self.columns[column].source_number
        if not (row_number and column_number):
            return Message("row {row}", row=row + 1)
        if self.source.found.transpose:
            return cell_address(row=column_number, column=row_number)
        return cell_address(row=row_number, column=column_number)
