"""A table of data. Rows are identified by position; names are for display."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.model.errors import InputError, not_found
from acpgui.model.lazy import LazyNames, lazy
from acpgui.model.messages import Message, Plural, number, quoted
from acpgui.model.notices import Notice
from acpgui.model.source import Source, cell_address
from acpgui.model.vocabulary import Kind, Role, Transform
from acpgui.stats.arrays import Floats, Integers

Objects = NDArray[np.object_]

_NO_LEVELS = np.empty(0, dtype=object)
_ALL_READ: Mapping[int, str] = MappingProxyType({})
_UNLABELLED: Mapping[float, str] = MappingProxyType({})
_MOST_CODES = 12
_NUMERIC = Kind.NUMERIC
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\u200b\ufeff]")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_DIGITS = re.compile("([0-9]{1,18})")
_ACCENTS = re.compile("[\u0300-\u036f]")


def tidy(text: str) -> str:
    """Text without padding, line breaks or invisible characters, and with its accents composed."""
    if text.isascii() and text.isprintable() and "  " not in text:
        return text.strip()
    return " ".join(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).split())


def are_tidy(texts: Iterable[str]) -> bool:
    """One look at many texts, which spares tidying each."""
    joined = "|".join(texts)
    return not (" " in joined and (" |" in joined or "| " in joined)) and tidy(joined) == joined


def writable(text: str) -> str:
    """Text without the characters that an Office file cannot hold."""
    return _NOT_XML.sub("\ufffd", text)


def folded(text: str) -> str:
    """Text without case or accents."""
    return (text if text.isascii() else _ACCENTS.sub("", unicodedata.normalize("NFD", text))).casefold()


def natural_key(text: str) -> tuple[int, float, list[str | int]]:
    """Sorts numbers by value, then words without regard to case or accents, with "site 2" before "site 10"."""
    if _NUMBER.fullmatch(text):
        return 0, float(text), []
    pieces = _DIGITS.split(folded(text))
    return 1, 0, [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def plain_number(value: float) -> str:
    """A number with the 15 digits that a spreadsheet shows."""
    return f"{value:.0f}" if float(value).is_integer() and abs(value) < 1e18 else f"{value:.15g}"


@dataclass(frozen=True)
class Recoding:
    """What is done to a numeric column before it is analysed. Its cells stay as they were read."""

    missing_codes: tuple[float, ...] = ()
    blanks_are_zero: bool = False
    transform: Transform = Transform.NONE
    weight: float = 1.0


_AS_READ = Recoding()


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    kind: Kind
    values: NDArray[Any]  # numbers with NaN for a gap; for the other kinds, positions in `levels` with -1 for a gap
    levels: Objects = field(default_factory=lambda: _NO_LEVELS)
    unread: Mapping[int, str] = field(default_factory=lambda: _ALL_READ)  # by row: what stood in place of a number
    recoding: Recoding = _AS_READ
    source_number: int = 0  # its column in the source, from 1; 0 when it is not from a sheet
    source_name: str = ""  # its name in the source, once it has been renamed
    value_labels: Mapping[float, str] = field(default_factory=lambda: _UNLABELLED)  # what its codes stand for

    @lazy
    def numbers(self) -> Floats:
        """A numeric column's values, once the missing codes and the meaning of blanks are applied."""
        if self.recoding is _AS_READ or not (self.recoding.missing_codes or self.recoding.blanks_are_zero):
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
        return replace(self, kind=Kind.CATEGORICAL, values=recoded, levels=levels, unread=_ALL_READ, recoding=_AS_READ)

    @classmethod
    def complete(cls, name: str, values: Floats, source_number: int = 0) -> "Column":
        """Numbers known to have no gap. A frozen dataclass's constructor would dominate the time of a wide table."""
        column = object.__new__(cls)
        vars(column).update(
            name=name, kind=_NUMERIC, values=values, numbers=values, missing=0, source_number=source_number
        )
        return column

    @property
    def title(self) -> str:
        """The name under which the column is analysed."""
        if self.recoding is _AS_READ or self.recoding.transform is Transform.NONE:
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
        if self.kind is Kind.NUMERIC and 1e-9 <= abs(value) < 1e-4:  # no exponent among its larger neighbours
            return (
                number(float(value), f".{digits - 1 - int(np.log10(abs(value)) // 1)}f").rstrip("0").replace("−", "-")
            )
        if self.kind is Kind.NUMERIC and value % 1 > 0:
            return number(float(value), f".{digits if abs(value) < 1e7 else 15}g").replace("−", "-")
        return self.text(row)


# The defaults that a dataclass cannot leave on its class, for `Column.complete`.
Column.levels, Column.unread, Column.value_labels = _NO_LEVELS, _ALL_READ, _UNLABELLED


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
        return [position for position, column in enumerate(self.columns) if column.recoding is not _AS_READ]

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


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of a dataset, whose columns are taken by name."""

    dataset: Dataset
    positions: Integers

    def column(self, name: str) -> Column:
        return self.dataset.columns[self.dataset.find(name)]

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
        """Every row that bears one of these names."""
        asked = [tidy(str(name)) for name in wanted]
        lookup = set(asked)
        found = {int(row): name for row, name in zip(self.rows, self, strict=True) if name in lookup}
        for name in lookup.difference(found.values()):
            raise not_found(Message("There is no row named {name}.", name=quoted(name)), name, self)
        return np.array(list(found), dtype=np.intp)


Names = Sequence[str] | RowNames | LazyNames


def require_numeric(column: Column) -> None:
    if column.kind is not Kind.NUMERIC:
        raise InputError(Message("The column {name} does not hold numbers.", name=quoted(column.name)))
