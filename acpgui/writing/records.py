"""A table as lines of cells, the same for every kind of export."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from acpgui.analysis.points import ROW_POINTS, SUPPLEMENTARY_ROW_POINTS
from acpgui.analysis.result import Result
from acpgui.analysis.table import Listed, Table
from acpgui.base.messages import tr
from acpgui.data.column import Column
from acpgui.data.ids import FROM_RESULT
from acpgui.data.vocabulary import ROW_ROLE_TITLES, Kind, RowRole
from acpgui.stats.arrays import Integers

Cell = str | float | None
_RUN_CELLS = 20_000
_SHORTEST_RUN = 100  # lines; each column of each run has a cost


def run_length(width: int) -> int:
    """How many lines to handle at once, few enough to keep the window responsive."""
    return max(_RUN_CELLS // max(width, 1), 1)


def data_cells(column: Column, rows: Integers) -> list[Cell]:
    values = column.values[rows]
    if column.kind is not Kind.NUMERIC:
        cells = np.full(len(rows), None)
        cells[values >= 0] = column.levels[values[values >= 0]]
        return cells.tolist()
    cells, whole = values.astype(object), (values % 1 == 0) & (np.abs(values) < 1e15)
    cells[whole] = values[whole].astype(np.int64).astype(object)
    cells[np.isnan(values)] = [column.unread.get(row) for row in rows[np.isnan(values)].tolist()]
    return cells.tolist()


def _added(name: str, *content: Any) -> Column:
    return Column(FROM_RESULT + name, name, *content)


@dataclass(frozen=True, eq=False)
class DataRecords:
    """Some rows of the data, with the user's edits."""

    columns: Sequence[Column]
    rows: Integers

    @classmethod
    def with_scores(cls, result: Result) -> "DataRecords":
        """Every row, followed by its number in the source, its part, its coordinates and its cluster."""
        dataset, sample = result.dataset, result.sample
        scores, parts = np.full((result.axes, len(dataset)), np.nan), np.full(len(dataset), RowRole.EXCLUDED)
        for points, rows, role in (
            (ROW_POINTS, sample.active_rows, RowRole.ACTIVE),
            (SUPPLEMENTARY_ROW_POINTS, sample.supplementary_rows, RowRole.SUPPLEMENTARY),
        ):
            if rows.size:
                scores[:, rows], parts[rows] = result.table(points.coordinates).values.T, role
        titles = np.array([str(ROW_ROLE_TITLES[role]) for role in RowRole], dtype=object)
        added = [
            _added(tr("Source row"), Kind.NUMERIC, np.where(dataset.source_rows > 0, dataset.source_rows, np.nan)),
            _added(tr("Role"), Kind.CATEGORICAL, parts, titles),
            *(_added(str(name), Kind.NUMERIC, line) for name, line in zip(result.axis_names, scores, strict=True)),
        ]
        added += [replace(each, name=each.name.replace("Cluster", tr("Cluster"))) for each in result.derived.values()]
        return cls([*dataset.columns, *added], np.arange(len(dataset)))

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def formats(self) -> list[str]:
        return [""] * len(self.columns)

    @property
    def faint(self) -> list[float]:
        return [0] * len(self.columns)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[list[Cell]]:
        length = max(run_length(len(self.columns)), _SHORTEST_RUN)
        for start in range(0, len(self.rows), length):
            rows = self.rows[start : start + length]
            yield from map(list, zip(*(data_cells(column, rows) for column in self.columns), strict=True))


@dataclass(frozen=True, eq=False)
class Records:
    """A table of the active rows has a line for every row of the data, blank for the others.

    A score thus stays beside its own row when it is pasted next to the source.
    """

    result: Result
    table: Table

    @property
    def header(self) -> list[str]:
        numbered = [tr("Source row")] if self._numbered else []
        return [str(self.table.index_title), *numbered, *map(str, self.table.columns)]

    @property
    def formats(self) -> list[str]:
        return [*[""] * self._name_columns, *map(self.table.number_format, range(len(self.table.columns)))]

    @property
    def faint(self) -> list[float]:
        return [*[0] * self._name_columns, *(self.table.faint or [0] * len(self.table.columns))]

    @property
    def _name_columns(self) -> int:
        return 2 if self._numbered else 1

    @property
    def _numbered(self) -> bool:
        source = self.result.dataset.source
        return self.table.rows is not None and source.origin is not None and not source.found.transpose

    @property
    def _in_place(self) -> bool:
        return self.table.kind.index.lists is Listed.ACTIVE_ROWS

    def __len__(self) -> int:
        return len(self.result.dataset) if self._in_place else len(self.table.index)

    def __iter__(self) -> Iterator[list[Cell]]:
        dataset, values, rows = self.result.dataset, self.table.values, self.table.rows
        names = iter(self.table.index)
        if self._in_place and len(values) < len(dataset):
            spread = np.full((len(dataset), values.shape[1]), np.nan)
            spread[rows] = values
            values, rows, names = spread, np.arange(len(dataset)), iter(self.result.analysis.row_names(dataset))
        length = run_length(values.shape[1])
        for start in range(0, len(values), length):
            run = values[start : start + length]
            lines = np.where(np.isfinite(run), run.astype(object), np.array(None)).tolist()
            if self._numbered and rows is not None:
                numbers = dataset.source_rows[rows[start : start + length]].tolist()
                lines = [[number or None, *line] for number, line in zip(numbers, lines, strict=True)]
            for line in lines:
                yield [next(names), *line]
