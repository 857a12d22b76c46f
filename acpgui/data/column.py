"""One column of a table."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.base.errors import InputError
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, number, quoted
from acpgui.base.text import plain_number
from acpgui.data.ids import ColumnId
from acpgui.data.vocabulary import Kind, Transform
from acpgui.stats.arrays import Floats, Integers

Objects = NDArray[np.object_]
_NO_LEVELS = np.empty(0, dtype=object)
_ALL_READ: Mapping[int, str] = MappingProxyType({})
_UNLABELLED: Mapping[float, str] = MappingProxyType({})
_MOST_CODES = 12


@dataclass(frozen=True)
class Recoding:
    """What is done to a numeric column before it is analysed. Its cells stay as they were read."""

    missing_codes: tuple[float, ...] = ()
    blanks_are_zero: bool = False
    transform: Transform = Transform.NONE


AS_READ = Recoding()


@dataclass(frozen=True, eq=False)
class Column:
    id: ColumnId
    name: str
    kind: Kind
    values: NDArray[Any]  # numbers with NaN for a gap; for the other kinds, positions in `levels` with -1 for a gap
    levels: Objects = field(default_factory=lambda: _NO_LEVELS)
    unread: Mapping[int, str] = field(default_factory=lambda: _ALL_READ)  # by row: what stood in place of a number
    recoding: Recoding = AS_READ
    source_number: int = 0  # its column in the source, from 1; 0 when the source does not number them
    value_labels: Mapping[float, str] = field(default_factory=lambda: _UNLABELLED)  # what its codes stand for
    label: str = ""  # a longer wording than its name, such as the question that was asked

    @lazy
    def numbers(self) -> Floats:
        """A numeric column's values, once the missing codes and the meaning of blanks are applied."""
        if not (self.recoding.missing_codes or self.recoding.blanks_are_zero):
            return self.values
        numbers = np.where(np.isnan(self.values), 0, self.values) if self.recoding.blanks_are_zero else self.values
        numbers = np.where(np.isin(self.values, self.recoding.missing_codes), np.nan, numbers)
        numbers[list(self.unread)] = np.nan
        return numbers

    @lazy
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.numbers) if self.kind is Kind.NUMERIC else self.values < 0))

    @lazy
    def holds_codes(self) -> bool:
        """Whether its numbers are few and whole, as the answers to a closed question are."""
        if self.kind is not Kind.NUMERIC:
            return False
        values = self.numbers[~np.isnan(self.numbers)]
        return not (values % 1).any() and len(np.unique(values)) <= _MOST_CODES

    @property
    def code_titles(self) -> dict[float, str]:
        """Its value labels. Codes that share one are told apart by their numbers, so that none is lost."""
        uses = Counter(self.value_labels.values())
        return {
            code: text if uses[text] == 1 else f"{text} ({plain_number(code)})"
            for code, text in self.value_labels.items()
        }

    def as_categories(self) -> "Column":
        """A column of codes as their labels, in the order of the codes."""
        (values, codes), titles = np.unique(self.numbers, return_inverse=True), self.code_titles
        texts = [titles.get(value) or plain_number(value) for value in values[~np.isnan(values)].tolist()]
        recoded, levels = np.where(codes < len(texts), codes, -1).astype(np.int32), np.array(texts, dtype=object)
        return replace(self, kind=Kind.CATEGORICAL, values=recoded, levels=levels, unread=_ALL_READ, recoding=AS_READ)

    @property
    def title(self) -> str:
        """The name under which the column is analysed."""
        if self.recoding.transform is Transform.NONE:
            return self.name
        return f"{self.recoding.transform}({self.name})"

    def text(self, row: int) -> str:
        """The cell as it was read or typed."""
        value = self.values[row]
        if self.kind is not Kind.NUMERIC:
            return self.levels[value] if value >= 0 else ""
        return self.unread.get(row, "") if np.isnan(value) else plain_number(value)

    def shown(self, row: int, digits: int = 7) -> str:
        """The same to the eye: rounded, and with the language's decimal mark."""
        value = self.values[row]
        if self.kind is not Kind.NUMERIC:
            return self.text(row)
        if 1e-9 <= abs(value) < 1e-4:  # no exponent among its larger neighbours
            leading_zeros = -int(np.log10(abs(value)) // 1)
            return number(float(value), f".{digits - 1 + leading_zeros}f").rstrip("0").replace("−", "-")
        if value % 1 > 0:
            return number(float(value), f".{digits if abs(value) < 1e7 else 15}g").replace("−", "-")
        return self.text(row)

    def level_codes(self) -> tuple[list[str], Integers]:
        """Its cells as categories: their texts with "" last for a gap, and each row's position among them."""
        column = self.as_categories() if self.kind is Kind.NUMERIC else self
        return [*column.levels, ""], column.values % (len(column.levels) + 1)

    def on_rows(self, rows: Integers) -> "Column":
        """Those rows alone. The levels stay as they are."""
        ranks = {row: rank for rank, row in enumerate(rows.tolist())} if self.unread else {}
        unread = {ranks[row]: text for row, text in self.unread.items() if row in ranks}
        return replace(self, values=self.values[rows], unread=unread)


def require_numeric(column: Column) -> None:
    if column.kind is not Kind.NUMERIC:
        raise InputError(Message("The column {name} does not hold numbers.", name=quoted(column.name)))
