"""Arrays and JSON in a zip. Nothing in it is ever run, and what is read is checked."""

import json
import math
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from acpgui.base.progress import Tick

Json = dict[str, Any]
_Value = TypeVar("_Value")
_RUN_BYTES = 1 << 22


def require(holds: object) -> None:
    if not holds:
        raise ValueError("inconsistent project")


def of_type(kind: type[_Value], value: object) -> _Value:
    if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
        raise TypeError(f"{kind.__name__} expected")
    return value


@dataclass(frozen=True)
class Archive:
    zipped: zipfile.ZipFile
    tick: Tick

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

    def get(self, name: str, kind: str) -> NDArray[Any]:
        """`kind` is numpy's letter for the type that is expected."""
        with self.zipped.open(name) as stream:
            require(npy.read_magic(stream) == (1, 0))
            shape, by_column, dtype = npy.read_array_header_1_0(stream)
            size = math.prod(shape) * dtype.itemsize
            require(
                dtype.kind == kind and not by_column and size == self.zipped.getinfo(name).file_size - stream.tell()
            )
            cells = np.empty(size, dtype=np.uint8)
            for start in range(0, size, _RUN_BYTES):  # reading to the end has the zip check its checksum
                self.tick(start / size)
                cells[start : start + _RUN_BYTES] = np.frombuffer(stream.read(_RUN_BYTES), dtype=np.uint8)
        return cells.view(dtype).reshape(shape)

    def put_json(self, name: str, content: object) -> None:
        with self.zipped.open(name, "w", force_zip64=True) as stream:
            # In pieces, because one call on a million names would hold up the window.
            pieces = json.JSONEncoder(allow_nan=False).iterencode(content)
            while text := "".join(piece for _, piece in zip(range(20_000), pieces, strict=False)):
                self.tick(0)
                stream.write(text.encode())
