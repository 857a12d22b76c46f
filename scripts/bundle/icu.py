"""Slims the Unicode data that Qt carries on Linux, the largest file of the bundle."""

import re
import struct
import subprocess
from itertools import accumulate
from pathlib import Path

from scripts.bundle import Entry

# Qt asks ICU to sort, change case, convert encodings and name time zones. These folders hold rules that it never
# asks for, and the names of currencies, languages, countries, units and zones in hundreds of languages.
_UNUSED = re.compile(
    rb"\w+/(brkitr|curr|lang|rbnf|region|translit|unit|zone)/(?!(en|fr|pool|res_index|root|supplementalData)[._])"
    rb"|\w+/translit/"
)
_ALIGNMENT = 16


def slimmed(files: list[Entry], folder: Path) -> list[Entry]:
    """Replaces the data library by a smaller one, made in `folder`."""
    return [
        (name, _rebuilt(Path(source), folder) if kind == "BINARY" and "libicudata." in name else source, kind)
        for name, source, kind in files
    ]


def _rebuilt(library: Path, folder: Path) -> str:
    folder.mkdir(parents=True, exist_ok=True)
    subprocess.run(["objcopy", "-O", "binary", "-j", ".rodata", library, folder / "whole.dat"], check=True)
    header, items = _unpacked((folder / "whole.dat").read_bytes())
    kept = {name: item for name, item in items.items() if not _UNUSED.match(name)}
    (folder / "slim.dat").write_bytes(header + _packed(kept))
    symbol = f"icudt{library.name.split('.')[2]}_dat"
    source = f"""
        .section .rodata
        .balign {_ALIGNMENT}
        .globl {symbol}
        .type {symbol}, %object
        {symbol}: .incbin "slim.dat"
        .size {symbol}, . - {symbol}
    """
    subprocess.run(["as", "-o", "slim.o"], input=source + "\n", text=True, cwd=folder, check=True)
    options = ["-shared", "-z", "noexecstack", "-soname", library.name]
    subprocess.run(["ld", *options, "-o", library.name, "slim.o"], cwd=folder, check=True)
    return str(folder / library.name)


def _unpacked(package: bytes) -> tuple[bytes, dict[bytes, bytes]]:
    """A package is a header, a count, the offsets of each item's name and content, the names, then the contents."""
    if package[12:17] != b"CmnD\x01":
        raise SystemExit("Qt's ICU data has a format that scripts/bundle/icu.py does not know.")
    (header_size,) = struct.unpack_from("=H", package)
    body = package[header_size:]
    (count,) = struct.unpack_from("=I", body)
    offsets = struct.unpack_from(f"={2 * count}I", body, 4)
    places = zip(offsets[::2], offsets[1::2], (*offsets[3::2], len(body)), strict=True)
    return package[:header_size], {body[name : body.index(0, name)]: body[start:end] for name, start, end in places}


def _packed(items: dict[bytes, bytes]) -> bytes:
    *name_offsets, end = accumulate((len(name) + 1 for name in items), initial=4 + 8 * len(items))
    padding = bytes(-end % _ALIGNMENT)  # each item is already padded
    *item_offsets, _ = accumulate(map(len, items.values()), initial=end + len(padding))
    table = (struct.pack("=II", *pair) for pair in zip(name_offsets, item_offsets, strict=True))
    names = (name + b"\0" for name in items)
    return b"".join((struct.pack("=I", len(items)), *table, *names, padding, *items.values()))
