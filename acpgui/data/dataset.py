"""A table of data. Rows are identified by position; names are for display."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from acpgui.base.errors import not_found
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, Plural, quoted
from acpgui.base.text import tidy
from acpgui.data.column import AS_READ, Column
from acpgui.data.notices import Notice
from acpgui.data.source import Source, cell_address
from acpgui.data.vocabulary import Kind, Role
from acpgui.stats.arrays import Floats, Integers

_NUMERIC = Kind.NUMERIC


@dataclass(frozen=True, eq=False)
class Dataset:
    columns: tuple[Column, ...]
    source_rows: Integers  # each row's number in the source, from 1; 0 for a row added from elsewhere
    source: Source
    suggested_roles: tuple[Role, ...]
    suspect_rows: tuple[int, ...] = ()  # their cells may be out of line, so they start excluded
    notices: tuple[Notice, ...] = ()
    edited: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row and column: what the source has there
    altered: bool = False  # since it was read, in any way
    sample_size: int | None = None  # as stated beside a correlation matrix
    # The numeric columns as one (p, n) array without gaps, if they came as one. No edit carries it over.
    stack: Floats | None = field(default=None, init=False)

    def __len__(self) -> int:
        return len(self.source_rows)

    def __repr__(self) -> str:
        return f"<Dataset {self.source.name}: {len(self)} rows, {len(self.columns)} columns>"

    def with_stack(self, stack: Floats | None) -> "Dataset":
        dataset = replace(self)
        object.__setattr__(dataset, "stack", stack)
        return dataset

    @lazy
    def positions(self) -> dict[str, int]:
        return {column.name: position for position, column in enumerate(self.columns)}

    @lazy
    def gappy(self) -> list[int]:
        """The positions of the columns that have a gap."""
        return [position for position, column in enumerate(self.columns) if column.missing]

    @lazy
    def recoded(self) -> list[int]:
        return [position for position, column in enumerate(self.columns) if column.recoding is not AS_READ]

    @lazy
    def worded(self) -> list[int]:
        """The positions of the columns that do not hold numbers."""
        return [position for position, column in enumerate(self.columns) if column.kind is not _NUMERIC]

    def find(self, name: object) -> int:
        """The position of the column with that name."""
        name = tidy(str(name))
        if name in self.positions:
            return self.positions[name]
        alike = [position for known, position in self.positions.items() if known.casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0]
        raise not_found(Message("There is no column {name}.", name=quoted(name)), name, self.positions)

    def summary(self, active: int) -> Message:
        """How the table was read, and its size."""
        return Message(
            "{reading}: {rows}, {variables}.",
            reading=self.source.describe(),
            rows=Plural("{count:,} row", "{count:,} rows", len(self)),
            variables=Plural("{count:,} active variable", "{count:,} active variables", active),
        )

    def address(self, row: int, column: int) -> Message | str:
        """Where a cell stands in the source."""
        numbers = int(self.source_rows[row]), self.columns[column].source_number
        if not all(numbers):
            return Message("row {row}", row=row + 1)
        return cell_address(*numbers[::-1]) if self.source.found.transpose else cell_address(*numbers)
