"""Arrays and JSON in a zip. Nothing in it is ever run, and what is read is checked."""

import json
import math
import tokenize
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from acpgui.base.progress import Tick
from acpgui.project.storage.nodes import DamageError, Node, require
from acpgui.stats.arrays import Integers

_RUN_BYTES = 1 << 22
_RUN_PIECES = 20_000
# What zipfile, json and numpy raise on bytes that are not theirs.
_UNREADABLE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(KeyError, ValueError, TypeError, SyntaxError, OverflowError, tokenize.TokenError),
)


@contextmanager
def _as_damage() -> Iterator[None]:
    """Only around those libraries' own calls."""
    try:
        yield
    except _UNREADABLE as error:
        raise DamageError from error


@dataclass(frozen=True)
class Archive:
    zipped: zipfile.ZipFile
    tick: Tick

    @classmethod
    def to_read(cls, stream: BinaryIO, tick: Tick) -> "Archive":
        with _as_damage():
            return cls(zipfile.ZipFile(stream), tick)

    def put(self, name: str, lines: Sequence[NDArray[Any]], dtype: str | None = None) -> str:
        """Writes arrays of one shape as the lines of one .npy file, without joining them in memory."""
        name, kind = f"{name}.npy", np.dtype(dtype or lines[0].dtype)
        shape = (len(lines), *(lines[0].shape if lines else (0,)))
        with self.zipped.open(name, "w", force_zip64=True) as stream:
            npy.write_array_header_1_0(
                stream, {"descr": npy.dtype_to_descr(kind), "fortran_order": False, "shape": shape}
            )
            for rank, line in enumerate(lines):
                self.tick(0.9 * rank / len(lines))
                stream.write(np.ascontiguousarray(line, kind).reshape(-1).view(np.uint8).data)
        return name

    def get(self, entry: Node, kind: str) -> NDArray[Any]:
        """The lines of the file that an entry names. `kind` is numpy's letter for the type that is expected."""
        name = entry.text()
        with _as_damage(), self.zipped.open(name) as stream:
            require(npy.read_magic(stream) == (1, 0))
            shape, by_column, dtype = npy.read_array_header_1_0(stream)
            size = math.prod(shape) * dtype.itemsize
            require(dtype.kind == kind and len(shape) > 1 and not by_column)
            require(size == self.zipped.getinfo(name).file_size - stream.tell())
            cells = np.empty(size, dtype=np.uint8)
            for start in range(0, size, _RUN_BYTES):  # reading to the end has the zip check its checksum
                self.tick(start / size)
                cells[start : start + _RUN_BYTES] = np.frombuffer(stream.read(_RUN_BYTES), dtype=np.uint8)
            return cells.view(dtype).reshape(shape)

    def integers(self, entry: Node, count: int | None = None, below: int | None = None) -> Integers:
        """A file of one line."""
        lines = self.get(entry, "i")
        require(lines.ndim == 2 and len(lines) == 1 and count in (None, lines.shape[1]))
        require(below is None or ((lines >= 0) & (lines < below)).all())
        return lines[0]

    def put_json(self, name: str, content: object) -> None:
        with self.zipped.open(name, "w", force_zip64=True) as stream:
            # In pieces, because one call on a million names would hold up the window.
            pieces = json.JSONEncoder(allow_nan=False).iterencode(content)
            while text := "".join(islice(pieces, _RUN_PIECES)):
                self.tick(0)
                stream.write(text.encode())

    def get_json(self, name: str) -> Node:
        with _as_damage():
            return Node(json.loads(self.zipped.read(name), parse_float=_finite, parse_constant=_finite))


def _finite(text: str) -> float:
    """No other number can be saved again."""
    require(math.isfinite(value := float(text)))
    return value
