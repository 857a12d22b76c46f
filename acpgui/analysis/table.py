"""A table of results: its declaration, made once, and its values, computed when first asked for."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from acpgui.base.lazy import LazyNames, lazy
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message, Text, language, number, tr
from acpgui.data.rows import Names, RowNames
from acpgui.stats.arrays import Floats, Integers

if TYPE_CHECKING:
    import pandas as pd

# Number formats.
WHOLE, P_VALUE = ".0f", ".2e"
FLAG = "flag"  # 1 means yes
GENERAL = ".5g"  # for values in the user's own units

_WORKING_COPIES = 3  # of a table, while it is computed

# A table's values: either its columns by name, or all its lines with their cells in the declared order.
Cells = Mapping[str, ArrayLike] | ArrayLike
# The names of a table's lines, and its values.
Lines = tuple[Sequence[object], Cells]
# Gives a table's values once the axes have been multiplied by these (k,) signs.
Mirror = Callable[["Table", Floats], Cells]


class DeclarationError(LookupError):
    """An output is not what was declared. It is a fault in a method, never in the user's data."""


class Listed(Enum):
    """What a table has one line for."""

    ACTIVE_ROWS = auto()  # all of them, in order
    VARIABLES = auto()  # the active numeric ones, in order
    CATEGORIES = auto()  # the levels of the active variables, in order
    AXES = auto()  # the kept ones
    OTHER = auto()


@dataclass(frozen=True)
class Index:
    """The heading over the names of a table's lines, and what they stand for."""

    title: Message
    lists: Listed = Listed.OTHER


EACH_ROW = Index(Message("Individual"), Listed.ACTIVE_ROWS)
EACH_VARIABLE = Index(Message("Variable"), Listed.VARIABLES)
EACH_CATEGORY = Index(Message("Category"), Listed.CATEGORIES)
SOME_ROWS = Index(EACH_ROW.title)
SOME_VARIABLES = Index(EACH_VARIABLE.title)
SOME_CATEGORIES = Index(EACH_CATEGORY.title)
AXIS_NUMBERS = Index(Message("Axis"))


@dataclass(frozen=True)
class TableColumn:
    name: str  # by which the code reads it
    title: Text
    format: str = ""  # by default, the table's decimals


@dataclass(frozen=True, kw_only=True)
class Across:
    """A run of like columns whose titles come from the data: one for each axis, say, or for each variable."""

    axes: bool = False
    format: str = ""
    faint: float = 0  # the size under which a value is dimmed


BY_AXIS = Across(axes=True)


def mirror_columns(table: "Table", signs: Floats) -> Floats:
    """For a table with one column for each axis."""
    return table.values * signs


@dataclass(frozen=True, eq=False, kw_only=True)
class TableKind:
    """All that is known of a table before there is any data."""

    key: str  # its name in JSON, in `Result.tables` and as a CSV file
    title: Message
    explanation: Message
    index: Index
    across: Across | None = None
    columns: tuple[TableColumn, ...] = ()  # they follow those of `across`
    mirror: Mirror | None = None  # None when flipping an axis changes nothing in it
    decimals: int = 3  # shown; every digit is kept
    report: int | None = None  # a Chapter; None keeps it out of reports
    full_title: Message | None = None  # for reports, when `title` is shortened to name a sheet
    redundant: bool = False  # it repeats another table, so programs get it but workbooks and reports do not
    printed_lines: int = 60  # by the command line, when it is the result's first table

    def __post_init__(self) -> None:
        if len({column.name for column in self.columns}) < len(self.columns):
            raise DeclarationError(f"The table {self.key} declares a column twice.")

    def position(self, name: str) -> int:
        """Among the named columns."""
        for position, column in enumerate(self.columns):
            if column.name == name:
                return position
        raise DeclarationError(f"The table {self.key} declares no column {name}.")

    def with_column(self, name: str, **changes: Any) -> "TableKind":
        """For a column whose title or format depends on the data."""
        columns, position = list(self.columns), self.position(name)
        columns[position] = replace(columns[position], **changes)
        return replace(self, columns=tuple(columns))

    def table(
        self, index: Names, compute: Callable[[], Cells], *, across: Sequence[Text] = (), withheld: Text | None = None
    ) -> "Table":
        """`across` holds the titles of the run of like columns."""
        if across and self.across is None:
            raise DeclarationError(f"The table {self.key} declares no run of columns.")
        titles = [*across, *(column.title for column in self.columns)] if self.columns else across
        return Table(kind=self, index=index, columns=titles, compute=compute, withheld=withheld)

    def listed(self, build: Callable[[], Lines], *, withheld: Text | None = None) -> "Table":
        """A table whose lines are known only once it is built."""
        lines = cache(build)
        return self.table(LazyNames(lambda: lines()[0]), lambda: lines()[1], withheld=withheld)


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    kind: TableKind
    index: Names
    columns: Sequence[Text]  # their titles
    compute: Callable[[], Cells]
    withheld: Text | None = None  # why it does not go out with the others; empty when that needs no saying

    @property
    def title(self) -> Message:
        return self.kind.title

    @property
    def full_title(self) -> Message | None:
        return self.kind.full_title

    @property
    def explanation(self) -> Message:
        return self.kind.explanation

    @property
    def index_title(self) -> Message:
        return self.kind.index.title

    @property
    def mirror(self) -> Mirror | None:
        return self.kind.mirror

    @property
    def lists_axes(self) -> bool:
        return self.kind.index.lists is Listed.AXES

    @property
    def has_axis_columns(self) -> bool:
        return self.kind.across is not None and self.kind.across.axes

    @property
    def exported(self) -> bool:
        return self.withheld is None

    @property
    def rows(self) -> Integers | None:
        """The dataset's rows that its lines stand for, when they stand for rows."""
        return self.index.rows if isinstance(self.index, RowNames) else None

    @lazy
    def values(self) -> Floats:
        shape = len(self.index), len(self.columns)
        require_memory(_WORKING_COPIES * math.prod(shape))
        cells = self.compute()
        values = np.asarray(self._stacked(cells) if isinstance(cells, Mapping) else cells, dtype=float)
        if values.shape == (0,):  # an empty list of lines does not tell its width
            values = values.reshape(0, len(self.columns))
        if values.shape != shape:
            raise DeclarationError(f"The table {self.kind.key} has values of shape {values.shape}, not {shape}.")
        return values

    def _stacked(self, cells: Mapping[str, ArrayLike]) -> Floats:
        declared = [column.name for column in self.kind.columns]
        if set(cells) != set(declared):
            raise DeclarationError(f"The table {self.kind.key} has the columns {list(cells)}, not {declared}.")
        if any(np.shape(column) != (len(self.index),) for column in cells.values()):
            raise DeclarationError(f"The columns of the table {self.kind.key} do not all have one cell for each line.")
        return np.column_stack([cells[name] for name in declared])

    @property
    def _run_length(self) -> int:
        return len(self.columns) - len(self.kind.columns)

    @property
    def across(self) -> Floats:
        """The run of like columns, without the named ones."""
        return self.values[:, : self._run_length]

    def column(self, name: str) -> Floats:
        return self.values[:, self._run_length + self.kind.position(name)]

    def column_title(self, name: str) -> Text:
        return self.columns[self._run_length + self.kind.position(name)]

    def select(self, *names: str) -> Floats:
        """Those columns, side by side."""
        return np.column_stack([self.column(name) for name in names])

    def by_name(self) -> dict[str, Floats]:
        return {column.name: self.column(column.name) for column in self.kind.columns}

    @lazy
    def formats(self) -> Sequence[str]:
        """For each column; empty when the table's decimals serve for them all."""
        run = self.kind.across or Across()
        declared = [run.format] * self._run_length + [column.format for column in self.kind.columns]
        return [spec or f".{self.kind.decimals}f" for spec in declared] if any(declared) else ()

    @lazy
    def faint(self) -> Sequence[float]:
        """For each column, the size under which a value is dimmed; empty when none is."""
        if self.kind.across is None or not self.kind.across.faint:
            return ()
        return [self.kind.across.faint] * self._run_length + [0] * len(self.kind.columns)

    @lazy
    def _largest(self) -> float:
        return float(np.fmax.reduce(np.abs(self.values), axis=None, initial=0))

    @lazy
    def _column_formats(self) -> Sequence[str]:
        """Values of like size get the same decimals, so that they line up."""
        if GENERAL not in self.formats:
            return self.formats
        sizes = np.abs(np.nan_to_num(self.values[:200], posinf=0, neginf=0))
        largest, least = np.fmax.reduce(sizes, initial=0), np.fmin.reduce(sizes, where=sizes > 0, initial=np.inf)
        alike = (largest >= 1e-3) & (largest < 1e9) & (largest < 300 * least)
        decimals = np.maximum(0, 4 - np.floor(np.log10(np.where(alike, largest, 1))))
        if len(sizes) == len(self.values):
            decimals[~(sizes % 1 > 0).any(axis=0)] = 0
        return [
            f".{count:.0f}f" if spec == GENERAL and is_alike else spec
            for spec, count, is_alike in zip(self.formats, decimals.tolist(), alike.tolist(), strict=True)
        ]

    def computed(self) -> "Table":
        """Does now all the work that showing it needs."""
        _ = self._largest, self._column_formats
        return self

    def number_format(self, column: int) -> str:
        """Fixed decimals, unless they would show nothing of the table, or too much."""
        if self.formats:
            return self._column_formats[column]
        largest, decimals = self._largest, self.kind.decimals
        return f".{decimals}f" if not largest or 10 ** (1 - decimals) <= largest < 1e12 else ".3e"

    def text(self, line: int, column: int) -> str:
        value, spec = float(self.values[line, column]), self.number_format(column)
        if spec == FLAG:
            return tr("yes") if value == 1 else ""
        return "" if math.isnan(value) else number(value, spec)

    @lazy
    def _own_frame(self) -> "pd.DataFrame":
        return as_frame(self.values, self.index, self.columns)

    def frame(self) -> "pd.DataFrame":
        """While the table keeps a frame of its own, pandas copies the values only if the caller changes them."""
        return self._own_frame.copy(deep=False)


class Frames(Mapping[str, "pd.DataFrame"]):
    """Tables as DataFrames, each built when it is first asked for."""

    def __init__(self, tables: Mapping[str, Table]) -> None:
        self._tables = tables
        self._built: dict[str, pd.DataFrame] = {}

    def __getitem__(self, key: str) -> "pd.DataFrame":
        if key not in self._built:
            self._built[key] = self._tables[key].frame()
        return self._built[key]

    def __contains__(self, key: object) -> bool:
        return key in self._tables

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def __repr__(self) -> str:
        return f"<tables: {', '.join(self)}>"


def as_frame(values: Floats, names: Names, columns: Sequence[Text]) -> "pd.DataFrame":
    import pandas as pd

    with language("en"):  # programs rely on these headings
        index = names.for_pandas() if isinstance(names, RowNames) else list(names)
        return pd.DataFrame(values, index=index, columns=[str(column) for column in columns], copy=False)
