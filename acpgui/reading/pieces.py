"""A long xlsx sheet as several small workbooks, which calamine parses side by side and which can be cancelled."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

from acpgui.base.progress import Tick
from acpgui.reading.sheet_xml import ROW_START, Markup, scanned_runs, sheet_path

_PIECE_BYTES = 2 << 20
_PIECE_ROWS = 128  # each column of each piece has a cost, so a wide sheet takes larger ones
_SAMPLE_BYTES = 1 << 18
_UNREAD = re.compile(r"xl/(?:worksheets|media|drawings|charts|theme|pivotCache|embeddings)/|xl/calcChain")
_END = b"</sheetData></worksheet>"


@dataclass(frozen=True)
class Pieces:
    archive: zipfile.ZipFile
    path: str
    opening: bytes  # the sheet's XML before its first row
    shell: bytes  # the workbook without its sheets
    size: int

    @classmethod
    def of(cls, archive: zipfile.ZipFile, sheet: str) -> "Pieces | None":
        """None for a sheet that is short, or whose rows do not start with their number."""
        if (path := sheet_path(archive, sheet)) is None:
            return None
        shared = [each for each in archive.infolist() if each.filename != path and not _UNREAD.match(each.filename)]
        with archive.open(path) as stream:
            opening, found, rows = stream.read(_SAMPLE_BYTES).partition(b"<sheetData>")
        if not rows.lstrip().startswith(ROW_START):
            return None
        # The styles and the shared strings are parsed again with each piece.
        size = max(
            _PIECE_BYTES, 6 * sum(each.file_size for each in shared), _PIECE_ROWS * len(rows) // rows.count(ROW_START)
        )
        if archive.getinfo(path).file_size < 1.5 * size:
            return None
        shell = io.BytesIO()
        with zipfile.ZipFile(shell, "w") as copy:
            for each in shared:
                copy.writestr(each.filename, archive.read(each))
        return cls(archive, path, opening + found, shell.getvalue(), size)

    def runs(self, markup: Markup, tick: Tick) -> Iterator[bytes]:
        """Runs of whole rows. `markup` is complete once the last has been taken."""
        done, total = 0, self.archive.getinfo(self.path).file_size
        for run in scanned_runs(self.archive, self.path, self.size, markup):
            tick(done / total)
            done += len(run)
            yield run

    def workbook(self, run: bytes) -> io.BytesIO:
        stream = io.BytesIO(self.shell)
        with zipfile.ZipFile(stream, "a") as copy, copy.open(self.path, "w") as member:
            if not run.startswith(self.opening):
                member.write(self.opening)
            member.write(run)
            if run.rstrip().endswith((b"</row>", b"/>", b"<sheetData>")):  # the last run has its own ending
                member.write(_END)
        stream.seek(0)
        return stream
