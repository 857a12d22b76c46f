"""Divides lines of text into fields. Every line of a file goes through here, and so through polars."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np
import polars as pl

from acpgui.data.cells.sorting import PLAIN_LINES, PROOF, Part, sort_cells
from acpgui.data.cells.spelling import spell
from acpgui.reading import limits
from acpgui.reading.dialect import Dialect
from acpgui.reading.grid import Block, cell_array
from acpgui.reading.quotes import LINE_END, QUOTE
from acpgui.stats.arrays import Integers

_TEXT, _WHOLE, _DECIMAL = pl.String(), pl.Int64(), pl.Float64()
_MOST_EXACT = 1e15
_JUDGED_COLUMNS = 100
_SAME_LENGTH = re.compile(r"(?:[0-9]{3,}\n)*")


@dataclass(frozen=True)
class FieldReader:
    """Fields stay as they were typed, for `data.cells` to read.

    The exception is a shortcut: polars converts a column's bare numbers where they can mean nothing else.
    """

    dialect: Dialect
    codec: str
    types: Sequence[pl.DataType] = ()
    decimal: str = "."

    def after(self, first: Block) -> "FieldReader":
        """Learns from the lower half of the first lines which columns hold bare numbers."""
        lower = first.take(slice(len(first.row_numbers) // 2, None))
        judged = (sort_cells([part]).mark for part in lower.columns[:_JUDGED_COLUMNS] if len(part))
        decimal = next((mark for mark, _ in Counter(filter(None, judged)).most_common()), ".")
        return replace(self, types=[_type_of(part, decimal) for part in lower.columns], decimal=decimal)

    def __call__(self, chunk: bytes) -> Block:
        """One row for each line, the blank ones included."""
        lines = self.dialect.standard(chunk if chunk.isascii() else chunk.decode(self.codec).encode())
        counts = _field_counts(lines, ord(self.dialect.separator))
        width = int(counts.max())
        limits.check_size(len(counts), width)
        numbers = np.arange(1, len(counts) + 1, dtype=np.int32)
        if self.dialect.separator == " " and counts.min() < width:
            return _with_names_rejoined(Block(numbers, self._texts(lines, width), counts))
        types = [*self.types[:width], *[_TEXT] * (width - len(self.types))]
        if set(types) == {_TEXT}:
            return Block(numbers, self._texts(lines, width), counts)
        parts = self._at_once(lines, types)
        if parts is None:
            parts = list(map(self._converted, self._frame(lines, [_TEXT] * width), types))
        return Block(numbers, parts, counts)

    def _frame(self, lines: bytes, types: Sequence[pl.DataType], decimal: str = ".") -> pl.DataFrame:
        schema, separator = {str(at): each for at, each in enumerate(types)}, self.dialect.separator
        gaps = {name: "NA" for name, each in schema.items() if each is not _TEXT} if b"A" in lines else None
        # Under a heading of ours, the first line decides nothing and is read as any other.
        return pl.read_csv(
            separator.join(schema).encode() + b"\n" + lines,
            separator=separator,
            schema=schema,
            null_values=gaps or None,
            empty_string_is_null=False,
            decimal_comma=decimal == ",",
        )

    def _texts(self, lines: bytes, width: int) -> list[Part]:
        return [column.to_numpy() for column in self._frame(lines, [_TEXT] * width)]

    def _at_once(self, lines: bytes, types: Sequence[pl.DataType]) -> list[Part] | None:
        """None if some cell is not what its column has held so far."""
        if self.decimal == "," and (b"." in lines or self.dialect.separator == ","):
            return None  # polars would take the point of 1.234 for a decimal mark too
        try:
            frame = self._frame(lines, types, self.decimal)
        except pl.exceptions.ComputeError:
            return None
        parts = [
            column.to_numpy() if each is _TEXT else _floats(column, each)
            for column, each in zip(frame, types, strict=True)
        ]
        return None if any(part is None for part in parts) else parts  # type: ignore[return-value]

    def _converted(self, texts: pl.Series, wanted: pl.DataType) -> Part:
        if wanted is not _TEXT and not (self.decimal == "," and texts.str.contains(".", literal=True).any()):
            bare = texts.str.replace(",", ".", literal=True) if self.decimal == "," else texts
            numbers = bare.cast(wanted, strict=False)
            if numbers.null_count() == texts.is_in(["", "NA"]).sum() and (part := _floats(numbers, wanted)) is not None:
                return part
        return texts.to_numpy()


def _floats(numbers: pl.Series, of_type: pl.DataType) -> Part | None:
    """None for whole numbers so long that they are codes."""
    values = np.asarray(numbers.to_numpy(), dtype=float)
    return None if of_type is _WHOLE and (np.abs(values) >= _MOST_EXACT).any() else values


def _type_of(part: Part, decimal: str) -> pl.DataType:
    filled = [cell for cell in part if cell and cell != "NA"]
    lines = "".join(cell + "\n" for cell in filled)
    if not PLAIN_LINES[decimal].fullmatch(lines):
        return _TEXT
    if decimal in lines:
        return _DECIMAL if PROOF[decimal].search(lines) else _TEXT
    # Digits that are all of one length may turn out to be codes, once one starts with a zero.
    return _TEXT if _SAME_LENGTH.fullmatch(lines) and len(set(map(len, filled))) <= 1 else _WHOLE


def _field_counts(lines: bytes, separator: int) -> Integers:
    """polars completes a short line without a word."""
    signs = np.frombuffer(lines, np.uint8)
    ends, cuts = np.flatnonzero(signs == LINE_END), np.flatnonzero(signs == separator)
    if b'"' in lines:
        quotes = np.flatnonzero(signs == QUOTE)
        ends, cuts = (places[np.searchsorted(quotes, places) % 2 == 0] for places in (ends, cuts))
    return (np.diff(np.searchsorted(cuts, ends), prepend=0) + 1).astype(np.int32)


def _with_names_rejoined(block: Block) -> Block:
    """Where spaces separate the fields, "New York" is one name, not two fields."""
    assert block.field_counts is not None
    lines = zip(*block.columns, strict=True)
    rows = [list(line[:count]) for line, count in zip(lines, block.field_counts.tolist(), strict=True)]
    words = [len(list(takewhile(lambda field: not spell(field), row))) for row in rows]
    shapes = Counter(len(row) - count for row, count in zip(rows, words, strict=True) if 0 < count < len(row))
    if shapes:
        tail = shapes.most_common(1)[0][0]
        alike = [(row, count) for row, count in zip(rows, words, strict=True) if count and len(row) - count == tail]
        fewest = min(count for _, count in alike)
        for row, count in alike:
            row[: count - fewest + 1] = [" ".join(row[: count - fewest + 1])]
    counts = np.array([len(row) for row in rows], dtype=np.int32)
    return Block(block.row_numbers, list(cell_array(rows).T), counts)
