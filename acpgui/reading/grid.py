"""The cells of a sheet or a text file, before anything is known of the table in them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.base.errors import InputError
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message, quoted
from acpgui.data.cells.sorting import Part
from acpgui.data.column import Objects
from acpgui.data.notices import Notice
from acpgui.data.source import Reading
from acpgui.stats.arrays import Integers

_RANGE = re.compile(r"([A-Z]{1,4})?(\d{1,9})?:([A-Z]{1,4})?(\d{1,9})?")


class NoTableError(InputError):
    """The cells hold no table."""


@dataclass(frozen=True, eq=False)
class Block:
    """Some rows that are not empty, stored by column."""

    row_numbers: Integers  # in the source, from 1
    columns: Sequence[Part]
    field_counts: Integers | None = None  # of each line of text, where they were counted

    def part(self, column: int) -> Part:
        return self.columns[column] if column < len(self.columns) else np.full(len(self.row_numbers), np.nan)

    def take(self, rows: slice | NDArray[Any]) -> "Block":
        counts = None if self.field_counts is None else self.field_counts[rows]
        return Block(self.row_numbers[rows], [part[rows] for part in self.columns], counts)


@dataclass(frozen=True, eq=False)
class Grid:
    blocks: list[Block]
    column_numbers: Integers  # in the source, from 1
    found: Reading
    notices: tuple[Notice, ...] = ()

    @lazy
    def row_numbers(self) -> Integers:
        return np.concatenate([np.empty(0, dtype=np.int32), *(block.row_numbers for block in self.blocks)])

    @lazy
    def field_counts(self) -> Integers:
        """How many fields each line has; 0 where they were not counted."""
        return np.concatenate(
            [np.zeros_like(b.row_numbers) if b.field_counts is None else b.field_counts for b in self.blocks]
        )

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def width(self) -> int:
        return len(self.column_numbers)

    def parts(self, column: int) -> list[Part]:
        return [block.part(column) for block in self.blocks]

    def rows(self, start: int, stop: int) -> "Grid":
        blocks, offset = [], 0
        for block in self.blocks:
            size = len(block.row_numbers)
            low, high = max(start - offset, 0), min(stop - offset, size)
            if low < high:
                blocks.append(block if high - low == size else block.take(slice(low, high)))
            offset += size
        return replace(self, blocks=blocks)

    def cells(self) -> Objects:
        """Every cell, as a (rows, columns) array of floats, strings and None."""
        cells = np.empty((len(self), self.width), dtype=object)
        offset = 0
        for block in self.blocks:
            rows = cells[offset : offset + len(block.row_numbers)]
            for column, part in enumerate(block.columns):
                rows[:, column] = part
            offset += len(rows)
        cells[cells != cells] = None
        return cells

    def transposed(self) -> "Grid":
        return replace(self, blocks=[Block(self.column_numbers, list(self.cells()))], column_numbers=self.row_numbers)

    def cropped(self, cell_range: str) -> "Grid":
        """The cells within a range such as B3:H40, B:H or 3:40."""
        match = _RANGE.fullmatch(re.sub(r"[\s$]", "", cell_range.upper()))
        if match is None:
            raise InputError(Message("{range} is not a range of cells such as B3:H40.", range=quoted(cell_range)))
        left, top, right, bottom = match.groups()
        first, last = np.searchsorted(self.row_numbers, [int(top or 1), int(bottom or 2**31 - 2) + 1])
        columns = slice(
            *np.searchsorted(self.column_numbers, [column_number(left or "A"), column_number(right or "ZZZZ") + 1])
        )
        blocks = [Block(block.row_numbers, block.columns[columns]) for block in self.rows(first, last).blocks]
        return replace(self, blocks=blocks, column_numbers=self.column_numbers[columns])


def cell_array(rows: Sequence[list[Any]]) -> Objects:
    """The short rows are completed with None."""
    width = max(map(len, rows), default=0)
    padded = (row if len(row) == width else row + [None] * (width - len(row)) for row in rows)
    return np.fromiter(chain.from_iterable(padded), object, len(rows) * width).reshape(len(rows), width)


def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
