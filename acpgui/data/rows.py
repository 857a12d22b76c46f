"""Some rows of a dataset: their cells, and their names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from acpgui.base.errors import InputError, not_found
from acpgui.base.lazy import LazyNames
from acpgui.base.messages import Message, quoted
from acpgui.base.text import tidy
from acpgui.data.column import Column, require_numeric
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a dataset, whose columns are taken by their exact names."""

    dataset: Dataset
    positions: Integers

    def column(self, name: str) -> Column:
        if name not in self.dataset.by_name:
            raise InputError(Message("There is no column {name}.", name=quoted(name)))
        return self.dataset.columns[self.dataset.by_name[name]]

    def numbers(self, name: str) -> Floats:
        column = self.column(name)
        require_numeric(column)
        return column.numbers[self.positions]


@dataclass(frozen=True, eq=False)
class RowNames:
    """The names of some rows, made only when asked for. A row with no label goes by its rank."""

    label: Column | None
    rows: Integers
    own_index: Any = None  # of the DataFrame whose rows these are, when it is what names them

    @classmethod
    def of(cls, dataset: Dataset, label: Column | None, rows: Integers | None = None) -> "RowNames":
        """By default, of every row."""
        index = dataset.source.index
        # A DataFrame's own index became its first column; the default one stands in for a missing label.
        index_names_rows = label is None if isinstance(index, range) else label is dataset.as_read.columns[0]
        return cls(label, np.arange(len(dataset)) if rows is None else rows, index if index_names_rows else None)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> str:
        row = int(self.rows[index])
        return (self.label.text(row) if self.label else "") or str(row + (self.own_index is None))

    def __iter__(self) -> Iterator[str]:
        if self.label is None:
            return map(str, (self.rows + (self.own_index is None)).tolist())
        if self.label.kind is not Kind.NUMERIC and not self.label.missing:
            return iter(self.label.levels[self.label.values[self.rows]])
        return map(self.__getitem__, range(len(self)))

    def for_pandas(self) -> Any:
        if self.own_index is not None:
            return self.rows if isinstance(self.own_index, range) else self.own_index[self.rows]
        return self.rows + 1 if self.label is None else list(self)

    def find(self, wanted: Sequence[object]) -> Integers:
        """Name after name, every row that bears it."""
        asked = [tidy(str(name)) for name in wanted]
        bearers: dict[str, list[int]] = {name: [] for name in asked}
        for row, name in zip(self.rows.tolist(), self, strict=True):
            if name in bearers:
                bearers[name].append(row)
        for name in (name for name in asked if not bearers[name]):
            raise not_found(Message("There is no row named {name}.", name=quoted(name)), name, self)
        return np.array([row for name in asked for row in bearers[name]], dtype=np.intp)


def row_in_words(label: Column | None, row: int) -> Message:
    """For a sentence: its label, or else its rank."""
    text = label.text(row) if label else ""
    return quoted(text) if text else Message("row {row}", row=row + 1)


Names = Sequence[str] | RowNames | LazyNames
