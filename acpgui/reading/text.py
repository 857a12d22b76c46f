"""A grid from delimited text. The first lines are kept as typed; pandas reads the others, a chunk on each core."""

import codecs
import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import BinaryIO

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.progress import Tick
from acpgui.data.cells.sorting import PLAIN_LINES, sort_cells
from acpgui.data.cells.spelling import spell
from acpgui.data.source import Reading
from acpgui.reading import limits
from acpgui.reading.dialect import Dialect, find_dialect
from acpgui.reading.grid import Block, Grid, NoTableError, cell_array
from acpgui.reading.parallel import in_parallel

_HEAD_BYTES = 1 << 16
_HEAD_LINES = 40
_WIDE_HEAD_BYTES, _WIDE_HEAD_LINES = 1 << 20, 12
_CHUNK_BYTES = 4 << 20
_GAPS = ["", "NA"]
_USUAL_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
_NOT_TEXT = Message("It is neither a workbook nor text that holds a table.")


def read_text(stream: BinaryIO, asked: Reading, tick: Tick, most_rows: int | None) -> Grid:
    encoding = asked.encoding or _encoding(stream)
    try:
        codec = codecs.lookup(encoding).name
        stream.seek(0)
        if codec.startswith(("utf-16", "utf-32")):  # chunks are cut at one-byte line ends
            stream, codec = io.BytesIO(stream.read().decode(codec).encode()), "utf-8"
        grid = _read(stream, codec, asked, tick, most_rows)
    except LookupError as error:
        raise InputError(Message("There is no encoding {name}.", name=quoted(encoding))) from error
    except UnicodeError as error:
        problem = Message("Part of its text is not in the encoding {name}. Choose another.", name=quoted(encoding))
        raise InputError(problem) from error
    return replace(grid, found=replace(grid.found, encoding=encoding))


def _encoding(stream: BinaryIO) -> str:
    # Accents can first appear far down a large file, and only lines that have some tell encodings apart.
    telling = next((chunk for chunk in _chunks(stream, _HEAD_BYTES) if not chunk.isascii() or b"\0" in chunk), b"")
    import chardet  # a workbook opens sooner without it

    encoding = chardet.detect(telling, include_encodings=_USUAL_ENCODINGS, max_bytes=len(telling) or 1)["encoding"]
    if encoding is None:
        raise InputError(_NOT_TEXT)
    return codecs.lookup(encoding).name.removesuffix("-sig")


def _read(stream: BinaryIO, codec: str, asked: Reading, tick: Tick, most_rows: int | None) -> Grid:
    size = stream.seek(0, io.SEEK_END)
    stream.seek(0)
    head = b""
    for chunk in _chunks(stream, _HEAD_BYTES):
        head += chunk
        enough = _HEAD_LINES if len(head) < _WIDE_HEAD_BYTES else _WIDE_HEAD_LINES
        if _count_lines(head) >= max(enough, most_rows or 0) or len(head) > limits.MOST_LINE_BYTES:
            break
    sample = head.decode(codec).removeprefix("\ufeff")
    _require_plain_text(sample)
    dialect = find_dialect(_first_lines(sample), asked.separator)
    if dialect is None:
        raise NoTableError(Message("Its lines have no tabs, semicolons or commas that divide them into columns."))
    first, next_row = _typed_block(dialect.unwrapped(sample), dialect)
    blocks, width = [first], len(first.columns)
    limits.check_size(len(first.row_numbers), width)
    if len(head) < size and most_rows is None:
        if limits.exceeds(2 * size * next_row / len(head), width):
            _count_before_reading(stream, width)
        stream.seek(len(head))
        reader = _ChunkReader.like(first, dialect, codec)
        # pandas has a cost for each column of each chunk, so a wide table takes larger ones.
        for block, lines in in_parallel(
            reader, _chunks(stream, int(np.clip(8000 * reader.width, _CHUNK_BYTES, 10 * _CHUNK_BYTES)))
        ):
            tick(stream.tell() / size)
            blocks.append(replace(block, row_numbers=block.row_numbers + next_row))
            next_row, width = next_row + lines, max(width, len(block.columns))
            limits.check_size(next_row, width)
    return Grid(blocks, np.arange(1, width + 1), Reading(separator=dialect.separator))


def _require_plain_text(sample: str) -> None:
    start = sample[:4096].lstrip()
    if not start:
        raise NoTableError(Message("It is empty."))
    if start.lower().startswith(("<!doctype", "<html", "<?xml", "<table", "<meta")):
        raise InputError(Message("It is a web page or XML. Open it in a spreadsheet and save it as xlsx or csv."))
    if start.startswith("%PDF") or sum(sign < " " and not sign.isspace() for sign in start) > 2 + len(start) / 50:
        raise InputError(_NOT_TEXT)


def _first_lines(sample: str) -> str:
    """Enough of the start to judge the dialect by, however wide the table."""
    if len(sample) <= 4 * _HEAD_BYTES:
        return sample
    return "".join(io.StringIO(sample, newline="").readlines()[:12])


def _count_lines(chunk: bytes) -> int:
    return chunk.count(b"\n") or chunk.count(b"\r")


def _count_before_reading(stream: BinaryIO, width: int) -> None:
    stream.seek(0)
    lines = 0
    while chunk := stream.read(_CHUNK_BYTES):
        lines += _count_lines(chunk)
        limits.check_size(lines, width)


def _chunks(stream: BinaryIO, size: int) -> Iterator[bytes]:
    """Runs of whole lines, not cut inside a quoted field."""
    while chunk := stream.read(size):
        while True:
            cut = (chunk.rfind(b"\n") + 1) or (chunk.rfind(b"\r", 0, -1) + 1)
            # After a stray quote the count stays odd for ever, so the wait for an even one is bounded.
            if cut and (b'"' not in chunk or chunk.count(b'"', 0, cut) % 2 == 0 or cut > 8 * size):
                break
            if not cut and len(chunk) > limits.MOST_LINE_BYTES:
                raise InputError(Message("It has a line of over {size} MB.", size=limits.MOST_LINE_BYTES >> 20))
            if not (more := stream.read(max(len(chunk) // 4, 1024))):
                cut = len(chunk)
                break
            chunk += more
        if len(chunk) < size:  # the end of the file
            cut = len(chunk)
        stream.seek(cut - len(chunk), io.SEEK_CUR)
        yield chunk[:cut]


def _typed_block(text: str, dialect: Dialect) -> tuple[Block, int]:
    """The lines that are not blank, with their fields as strings, and the count of all lines."""
    rows = list(dialect.records(text))
    if dialect.separator == " ":
        _rejoin_names(rows)
    numbers = [number for number, row in enumerate(rows, 1) if any(map(str.strip, row))]
    limits.check_size(len(numbers), max(map(len, rows), default=0))
    filled = [rows[number - 1] for number in numbers]
    counts = np.array([len(row) for row in filled], dtype=np.int32)
    return Block(np.array(numbers, dtype=np.int32), list(cell_array(filled).T), counts), len(rows)


def _rejoin_names(rows: list[list[str]]) -> None:
    """Where spaces separate the fields, "New York" is one name, not two fields."""
    words = [len(list(takewhile(lambda field: not spell(field), row))) for row in rows]
    shapes = Counter(len(row) - count for row, count in zip(rows, words, strict=True) if 0 < count < len(row))
    if shapes:
        tail = shapes.most_common(1)[0][0]
        alike = [(row, count) for row, count in zip(rows, words, strict=True) if count and len(row) - count == tail]
        fewest = min(count for _, count in alike)
        for row, count in alike:
            row[: count - fewest + 1] = [" ".join(row[: count - fewest + 1])]


@dataclass(frozen=True)
class _ChunkReader:
    dialect: Dialect
    codec: str
    width: int
    decimal: str
    as_text: frozenset[int]  # the columns that pandas must leave as they are typed

    @classmethod
    def like(cls, first: Block, dialect: Dialect, codec: str) -> "_ChunkReader":
        """Learns from the lower half of the first lines which columns hold bare numbers."""
        assert first.field_counts is not None
        lower = first.take(slice(len(first.row_numbers) // 2, None))
        marks = Counter(mark for part in lower.columns[:100] if len(part) and (mark := sort_cells([part]).mark))
        decimal = marks.most_common(1)[0][0] if marks else "."

        def is_bare(lines: str) -> bool:
            return bool(PLAIN_LINES[decimal].fullmatch(lines)) and (bool(marks) or decimal not in lines)

        columns = ("\n".join(cell for cell in part if cell and cell != "NA") + "\n" for part in lower.columns)
        as_text = frozenset(position for position, lines in enumerate(columns) if not is_bare(lines))
        width = int(first.field_counts[-1]) if len(first.field_counts) else 0
        return cls(dialect, codec, width, decimal, as_text)

    def __call__(self, chunk: bytes) -> tuple[Block, int]:
        import pandas as pd

        codec = self.codec
        if self.dialect.wrapped:
            chunk, codec = self.dialect.unwrapped(chunk.decode(codec)).encode(), "utf-8"
        try:
            frame: pd.DataFrame = pd.read_csv(  # type: ignore[call-overload]  # the stubs refuse numbered columns
                io.BytesIO(chunk),
                sep=r"\s+" if self.dialect.separator == " " else self.dialect.separator,
                header=None,
                decimal=self.decimal,
                encoding="utf-8" if chunk.isascii() else codec,
                quoting=csv.QUOTE_MINIMAL if self.dialect.quoting else csv.QUOTE_NONE,
                converters=dict.fromkeys(self.as_text, str),  # with `dtype`, pandas makes a Series of every column
                keep_default_na=False,
                na_values={at: _GAPS for at in range(self.width) if at not in self.as_text} if self.as_text else _GAPS,
                skip_blank_lines=False,
                skipinitialspace=b'"' in chunk and b' "' in chunk,  # it slows pandas, and matters only before quotes
                low_memory=False,
            )
        except (pd.errors.ParserError, pd.errors.EmptyDataError):
            frame = pd.DataFrame()
        kinds = [dtype.kind for dtype in frame.dtypes]
        if len(kinds) != self.width or b"\0" in chunk or "b" in kinds:
            return _typed_block(chunk.decode(codec), self.dialect)  # irregular lines are read as typed
        numeric = [at for at, kind in enumerate(kinds) if kind != "O"]
        numbers = iter((frame if len(numeric) == len(kinds) else frame[numeric]).to_numpy(float).T)
        columns = [np.asarray(frame[at].array) if kind == "O" else next(numbers) for at, kind in enumerate(kinds)]
        return Block(np.arange(1, len(frame) + 1, dtype=np.int32), columns), len(frame)
