"""The rows of tables as XML, streamed into the sheets that openpyxl writes, for a fraction of its cost."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl.utils import get_column_letter

from acpgui.base.progress import Tick, stage
from acpgui.base.text import writable
from acpgui.writing.records import Cell, run_length

_LONGEST_TEXT = 32_767
_LOOKS_ESCAPED = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # Excel reads _x0041_ as the letter A
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"})
_END_OF_ROWS = b"</sheetData>"
_MOST_PLAIN_ZIP_BYTES = 2**31 - 1
_CELL_BYTES = 64  # at most, apart from its text


@dataclass(frozen=True, eq=False)
class Body:
    """What goes under a sheet's header."""

    sheet: Any
    lines: Iterator[Sequence[Cell]]  # shared by the sheets of one table, which take them in turn
    count: int
    styles: Sequence[int]  # of each column
    text_length: int  # of a long line

    @property
    def cells(self) -> int:
        return self.count * len(self.styles)

    @property
    def is_huge(self) -> bool:
        return self.cells * _CELL_BYTES + self.count * self.text_length > _MOST_PLAIN_ZIP_BYTES

    def xml(self, tick: Tick) -> Iterator[bytes]:
        starts = [f'<c r="{get_column_letter(at + 1)}' for at in range(len(self.styles))]
        ends = [f'" s="{style}"' if style else '"' for style in self.styles]

        def row(number: str, line: Sequence[Cell]) -> str:
            cells = [
                f"{start}{number}{end}{_text(value)}"
                if isinstance(value, str)
                else f"{start}{number}{end}><v>{value!s}</v></c>"
                for start, end, value in zip(starts, ends, line, strict=True)
                if value is not None
            ]
            return f'<row r="{number}">{"".join(cells)}</row>'

        length = run_length(len(self.styles))
        for done in range(0, self.count, length):
            tick(done / self.count)
            run = islice(self.lines, min(length, self.count - done))
            yield "".join([row(str(number), line) for number, line in enumerate(run, done + 2)]).encode()


def storable(text: str) -> str:
    """Text as a cell can hold it."""
    text = (text if text.isprintable() else writable(text))[:_LONGEST_TEXT]
    return _LOOKS_ESCAPED.sub("_x005F_", text) if "_x" in text else text


def _text(text: str) -> str:
    if not text.isalnum() or len(text) > _LONGEST_TEXT:
        text = storable(text).translate(_ENTITIES)
    space = "" if text == text.strip() else ' xml:space="preserve"'
    return f' t="inlineStr"><is><t{space}>{text}</t></is></c>'


class WorkbookZip(ZipFile):
    """A workbook's file, which adds its body to each sheet as openpyxl stores it."""

    def __init__(self, stream: BinaryIO, bodies: Sequence[Body], tick: Tick) -> None:
        # Digits barely compress, so a higher level costs several times more for little gain.
        super().__init__(stream, "w", ZIP_DEFLATED, compresslevel=1)
        self._bodies, self._tick = bodies, tick
        self._done, self._cells = 0.0, max(sum(body.cells for body in bodies), 1)

    def write(self, filename: Any, arcname: Any = None, *args: Any, **options: Any) -> None:
        body = next((body for body in self._bodies if body.sheet.path == f"/{arcname}"), None)
        if body is None:
            super().write(filename, arcname, *args, **options)
            return
        start, self._done = self._done, self._done + body.cells / self._cells
        top, bottom = Path(filename).read_bytes().split(_END_OF_ROWS)
        with self.open(arcname, "w", force_zip64=body.is_huge) as member, ThreadPoolExecutor(1) as packer:
            # One run is compressed while the next is made.
            packing = packer.submit(member.write, top)
            for run in body.xml(stage(self._tick, start, self._done)):
                packing.result()
                packing = packer.submit(member.write, run)
            packing.result()
            member.write(_END_OF_ROWS + bottom)
