"""From what calamine has parsed to blocks of plain cells."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

import numpy as np
import python_calamine as calamine

from acpgui.data.cells.sorting import Part
from acpgui.reading import limits
from acpgui.reading.grid import Block, cell_array
from acpgui.reading.sheet_xml import Area, SheetCell
from acpgui.stats.arrays import Integers

_FIRST_BLOCK_ROWS = 64  # the header's words then leave the other blocks as floats
_BLOCK_CELLS = 100_000
_MOST_CELLS_AT_ONCE = 300_000
_WIDEST_GAP = 100
_MOST_MERGES = 1_000_000
_NUMBER_TYPES = {float, int, type(None)}


class PlacedBlock(NamedTuple):
    """Some rows that hold something."""

    row_numbers: Integers
    parts: dict[int, Part]  # by the sheet's column, from 0; blank ones are left out


def placed_blocks(sheet: calamine.CalamineSheet, has_top: bool = True) -> Iterator[PlacedBlock]:
    if sheet.start is None:
        return
    limits.check_size(sheet.height, sheet.width)
    top, left = sheet.start
    # The first way holds the interpreter until it is done; the second starts from the sheet's first row.
    rows = (
        sheet.to_python(preserve_errors=True, empty_as_none=True)
        if sheet.height * sheet.width <= _MOST_CELLS_AT_ONCE
        else islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), top, None)
    )
    filled = ((at, row) for at, row in enumerate(rows, top + 1) if row[0] is not None or row.count(None) < len(row))
    size = _FIRST_BLOCK_ROWS if has_top else 0
    while batch := list(islice(filled, size or max(_BLOCK_CELLS // sheet.width, _FIRST_BLOCK_ROWS))):
        cells, size = cell_array([row for _, row in batch]), 0
        used = np.not_equal(cells[0], np.array(None))
        used[~used] = np.not_equal(cells[:, ~used], np.array(None)).any(axis=0)
        numbers = np.array([number for number, _ in batch], dtype=np.int32)
        yield PlacedBlock(numbers, {left + at: _plain(cells[:, at]) for at in np.flatnonzero(used).tolist()})


def blank_out(placed: Sequence[PlacedBlock], cells: Sequence[SheetCell]) -> None:
    rows = defaultdict(list)
    for row, column in cells:
        rows[column].append(row + 1)
    for numbers, parts in placed:
        for column in parts.keys() & rows.keys():
            parts[column][np.isin(numbers, rows[column])] = np.nan


def joined(placed: Sequence[PlacedBlock], merges: Sequence[Area]) -> tuple[list[Block], Integers]:
    """The blocks with their columns in line, and the numbers of those columns."""
    used = sorted({column for each in placed for column in each.parts})
    # The blank columns that lead to a stray cell are not worth their cost.
    kept = [at for column, after in pairwise(used) for at in range(column, min(after, column + _WIDEST_GAP))] + used[
        -1:
    ]
    numbers = np.concatenate([each.row_numbers for each in placed])
    limits.check_size(len(numbers), len(kept))
    if (np.diff(numbers) <= 0).any():
        raise ValueError("rows out of order")
    columns = {at: [parts[at] if at in parts else np.full(len(rows), np.nan) for rows, parts in placed] for at in kept}
    spans: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in merges[:_MOST_MERGES]:
        if bottom > top and column in columns:
            spans.setdefault(column, []).append((top + 1, bottom + 1))
    for at, each in spans.items():
        columns[at] = _filled_down(columns[at], numbers, each)
    blocks = [Block(each.row_numbers, parts) for each, *parts in zip(placed, *columns.values(), strict=True)]
    return blocks, np.array(kept) + 1


def _filled_down(parts: list[Part], numbers: Integers, spans: list[tuple[int, int]]) -> list[Part]:
    """A cell merged downwards gives its value to each row it spans."""
    cells, last = np.concatenate(parts), int(numbers[-1])
    tops, bottoms = np.array([(min(top, last + 1), min(bottom, last)) for top, bottom in spans]).T
    starts, stops = np.searchsorted(numbers, tops), np.searchsorted(numbers, bottoms, "right")
    blank = (cells != cells) | np.equal(cells, np.array(None))
    for top, start, stop in np.column_stack([tops, starts, stops]).tolist():
        if start < stop and numbers[start] == top:
            cells[start:stop][blank[start:stop]] = cells[start]
    return np.split(cells, np.cumsum([len(part) for part in parts[:-1]], dtype=int))


def _plain(part: Part) -> Part:
    """A run of cells as floats if it can be, otherwise with dates, booleans and errors as text."""
    if (types := set(map(type, part))) <= _NUMBER_TYPES:
        return part.astype(float)
    return part.copy() if types <= {str, *_NUMBER_TYPES} else np.array([plain_cell(cell) for cell in part], object)


def plain_cell(cell: Any) -> float | str | None:
    match cell:
        case bool() | np.bool_():
            return "TRUE" if cell else "FALSE"
        case None | str() | float():
            return cell
        case int() | np.integer() | np.floating():
            return float(cell)
        case calamine.CellError():
            return cell.value
        case datetime.timedelta():
            return f"{cell.total_seconds():.6f} s"
        case datetime.datetime() if cell.time() == datetime.time():
            return cell.date().isoformat()
    return str(cell)
