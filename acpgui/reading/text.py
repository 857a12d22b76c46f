"""A grid from delimited text. The first lines give its dialect, and the others are read a chunk on each core."""

import codecs
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.progress import Tick
from acpgui.data.source import Reading
from acpgui.reading import limits
from acpgui.reading.dialect import find_dialect
from acpgui.reading.grid import Block, Grid, NoTableError
from acpgui.reading.parallel import in_parallel

_HEAD_BYTES = 1 << 16
_HEAD_LINES = 40
_WIDE_HEAD_BYTES, _WIDE_HEAD_LINES = 1 << 20, 12
_CHUNK_BYTES = 4 << 20
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"),
    *("cp1252", "cp1250", "cp1251", "gb18030", "cp932", "cp949"),
)
# Our users' files are mostly Western. At even odds, a list of départements is often taken for Czech: "Isčre".
_ODDS: dict[str | None, float] = {"Windows-1252": 2.5}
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
    if b"\0" not in telling:
        telling = b"".join(line for line in telling.splitlines(keepends=True) if not line.isascii())
    import chardet  # a workbook opens sooner without it

    guesses = chardet.detect_all(
        telling, ignore_threshold=True, include_encodings=_USUAL_ENCODINGS, max_bytes=len(telling) or 1
    )
    encoding = max(guesses, key=lambda guess: guess["confidence"] * _ODDS.get(guess["encoding"], 1))["encoding"]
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
    from acpgui.reading.fields import FieldReader  # a workbook opens sooner without polars

    first = FieldReader(dialect, "utf-8")(sample.encode())
    blocks, next_row, width = [_without_blank_lines(first)], len(first.row_numbers), len(first.columns)
    if len(head) < size and most_rows is None:
        if limits.exceeds(2 * size * next_row / len(head), width):
            _count_before_reading(stream, width)
        stream.seek(len(head))
        # Each column of each chunk has a cost, so a wide table takes larger ones.
        chunks = _chunks(stream, int(np.clip(8000 * width, _CHUNK_BYTES, 10 * _CHUNK_BYTES)))
        for block in in_parallel(FieldReader(dialect, codec).after(blocks[0]), chunks):
            tick(stream.tell() / size)
            blocks.append(replace(block, row_numbers=block.row_numbers + next_row))
            next_row, width = next_row + len(block.row_numbers), max(width, len(block.columns))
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


def _without_blank_lines(block: Block) -> Block:
    filled = [any(cell and cell.strip() for cell in line) for line in zip(*block.columns, strict=True)]
    return block.take(np.flatnonzero(filled))
