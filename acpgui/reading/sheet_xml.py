"""What calamine does not tell, or tells slowly, about a zipped sheet: its merged cells and its uncomputed formulas."""

import posixpath
import re
import zipfile
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from xml.etree import ElementTree

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.reading import limits
from acpgui.reading.grid import column_number

SheetCell = tuple[int, int]  # row and column, from 0
Area = tuple[SheetCell, SheetCell]

ROW_START = b'<row r="'
_RUN_BYTES = 1 << 20
_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
# The end of a formula that is followed by no value, or by an empty one.
_BARE_FORMULA = re.compile(rb"(?:</f>|<f [^<>]*/>|<f/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_VALUED_FORMULA = re.compile(rb"(?:</f>|<f [^<>]*/>|<f/>)\s*<v>([^<]+)</v>")
_PREFIX = re.compile(rb"<(/?)\w+:")
_SINGLE_QUOTES = re.compile(rb"='([^'<>]*)'")
_ROW = re.compile(rb'<row(?=[ />])(?:[^>]*? r="(\d+)")?')
_CELL = re.compile(rb'<c(?=[ />])(?:[^>]*? r="([A-Z]+)\d+")?[^>]*')
_RECOMPUTE = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_HIDDEN = re.compile(rb'hidden="(?:1|true)"(?=[ />])')
_ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    merges: list[Area] = field(default_factory=list)
    bare_formulas: list[SheetCell] = field(default_factory=list)
    hidden: bool = False  # some rows or columns are
    # The formulas stored as 0, for as long as all are and the workbook asks to be computed. Otherwise None.
    zero_formulas: list[SheetCell] | None = None
    last_row: int = -1  # of those scanned, for rows that do not state their number


def check_unpacked_size(archive: zipfile.ZipFile) -> None:
    if any(member.file_size > limits.MOST_UNPACKED_BYTES for member in archive.infolist()):
        raise InputError(Message("It unpacks to over {size} GB.", size=limits.MOST_UNPACKED_BYTES >> 30))


def scan_sheet(archive: zipfile.ZipFile, sheet: str) -> Markup | None:
    """None for a workbook that is not written in XML."""
    if "content.xml" in archive.namelist():
        return Markup(_ods_merges(archive.read("content.xml"), sheet))
    if (path := sheet_path(archive, sheet)) is None:
        return None
    markup = Markup()
    with archive.open(path) as stream:
        row_start = re.search(rb"<(?:\w+:)?row(?=[ />])", stream.read(_RUN_BYTES))
    for _ in scanned_runs(archive, path, _RUN_BYTES, markup, row_start[0] if row_start else b"<row"):
        pass
    return markup


def scanned_runs(
    archive: zipfile.ZipFile, path: str, size: int, markup: Markup, start: bytes = ROW_START
) -> Iterator[bytes]:
    """A sheet's XML, cut before the `start` of a row. What each run tells is added to `markup`."""
    pending: list[bytes | memoryview] = []
    markup.zero_formulas = [] if _RECOMPUTE.search(archive.read("xl/workbook.xml")) else None
    with archive.open(path) as stream:
        while more := stream.read(size):
            if (cut := more.rfind(start)) >= 0:
                yield _scanned(b"".join([*pending, memoryview(more)[:cut]]), markup)
                pending, more = [], more[cut:]
            pending.append(more)
    yield _scanned(b"".join(pending), markup)


def _cell(letters: bytes, digits: bytes) -> SheetCell:
    return int(digits) - 1, column_number(letters.decode()) - 1


def _scanned(run: bytes, markup: Markup) -> bytes:
    xml = _PREFIX.sub(rb"<\1", run) if _PREFIX.search(run, 0, 500) else run
    xml = _SINGLE_QUOTES.sub(rb'="\1"', xml) if b"'" in xml else xml
    # Looking for one letter is many times faster than for a word, and rows of numbers have none of these.
    if b"g" in xml:
        markup.merges.extend((_cell(a, b), _cell(c, d)) for a, b, c, d in _MERGE.findall(xml))
    markup.hidden = markup.hidden or (b"d" in xml and _HIDDEN.search(xml) is not None)
    if b"f" in xml and b"<f" in xml:
        _scan_formulas(xml, markup)
    if not xml.startswith(ROW_START):
        markup.last_row = next(reversed(_rows(xml, markup).values()), markup.last_row)
    return run


def _scan_formulas(xml: bytes, markup: Markup) -> None:
    rows = cache(lambda: list(_rows(xml, markup).items()))

    def place(position: int) -> tuple[SheetCell, bytes]:
        """The cell that a position is in, and its opening tag."""
        start = xml.rfind(b"<c", 0, position)
        tag = xml[start : xml.find(b">", start)]
        if address := _ADDRESS.search(tag):
            return _cell(*address.groups()), tag
        (start, row), column = rows()[bisect(rows(), (position,)) - 1], -1
        for cell in _CELL.finditer(xml, start, position):
            column = column_number(cell[1].decode()) - 1 if cell[1] else column + 1
        return (row, column), tag

    for match in _BARE_FORMULA.finditer(xml):
        cell, tag = place(match.start())
        # A formula that gave empty text is stored with that type and an empty value.
        if not (b't="str"' in tag and b"<v" in match[0]):
            markup.bare_formulas.append(cell)
    for match in _VALUED_FORMULA.finditer(xml):
        if markup.zero_formulas is None or match[1] != b"0":
            markup.zero_formulas = None
            break
        markup.zero_formulas.append(place(match.start())[0])


def _rows(xml: bytes, markup: Markup) -> dict[int, int]:
    """By where each row starts, its number from 0."""
    rows, row = {}, markup.last_row
    for match in _ROW.finditer(xml):
        row = rows[match.start()] = int(match[1]) - 1 if match[1] else row + 1
    return rows


def sheet_path(archive: zipfile.ZipFile, sheet: str) -> str | None:
    if not {"xl/workbook.xml", "xl/_rels/workbook.xml.rels"} <= set(archive.namelist()):
        return None
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    links = {v for each in sheets if each.get("name") == sheet for k, v in each.attrib.items() if k.endswith("}id")}
    for relation in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels")):
        path = posixpath.normpath(posixpath.join("/xl", relation.get("Target", "")))[1:]
        if relation.get("Id") in links and path in archive.namelist():
            return path
    return None


def _ods_merges(xml: bytes, sheet: str) -> list[Area]:
    if not re.search(rb'number-rows-spanned="(?!1")', xml):
        return []
    merges, row = [], 0
    tables = (
        table for table in ElementTree.fromstring(xml).iter(_TABLE + "table") if table.get(_TABLE + "name") == sheet
    )
    for line in next(tables).iter(_TABLE + "table-row"):
        column = 0
        for cell in line:
            if (span := int(cell.get(_TABLE + "number-rows-spanned", 1))) > 1:
                merges.append(((row, column), (row + span - 1, column)))
            column += int(cell.get(_TABLE + "number-columns-repeated", 1))
        row += int(line.get(_TABLE + "number-rows-repeated", 1))
    return merges
