"""What calamine does not tell, or tells slowly, about a zipped sheet: its merged cells and its uncomputed formulas."""

import io
import posixpath
import re
import zipfile
from dataclasses import dataclass
from xml.etree import ElementTree

from acpgui.files.reading import limits
from acpgui.files.reading.grid import column_number
from acpgui.model.errors import InputError
from acpgui.model.messages import Message

Cell = tuple[int, int]  # row and column, from 0
Area = tuple[Cell, Cell]

_MERGE = re.compile(rb'mergeCell ref="([A-Z]+)(\d+):([A-Z]+)(\d+)"')
# The end of a formula that is followed by no value, or by an empty one.
_BARE_FORMULA = re.compile(rb"(?:</f>|<f [^<>]*/>|<f/>)\s*(?:<v\s*/>|<v></v>)?\s*</c>")
_ADDRESS = re.compile(rb' r="([A-Z]+)(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


@dataclass
class Markup:
    merges: list[Area]
    bare_formulas: list[Cell]
    hidden: bool = False  # some rows or columns are


def check_unpacked_size(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if any(member.file_size > limits.MOST_UNPACKED_BYTES for member in archive.infolist()):
            raise InputError(Message("It unpacks to over {size} GB.", size=limits.MOST_UNPACKED_BYTES >> 30))


def scan_sheet(content: bytes, sheet: str) -> Markup | None:
    """None for a workbook that is not written in XML."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "content.xml" in archive.namelist():
            return Markup(_ods_merges(archive.read("content.xml"), sheet), [])
        if (path := _sheet_path(archive, sheet)) is None:
            return None
        markup, pending = Markup([], []), b""
        with archive.open(path) as stream:
            while more := stream.read(1 << 20):
                pending += more
                cut = max(pending.rfind(b"</row>"), 0)
                _scan(pending[:cut], markup)
                pending = pending[cut:]
        _scan(pending, markup)
        return markup


def _cell(letters: bytes, digits: bytes) -> Cell:
    return int(digits) - 1, column_number(letters.decode()) - 1


def _scan(xml: bytes, markup: Markup) -> None:
    markup.merges.extend((_cell(a, b), _cell(c, d)) for a, b, c, d in _MERGE.findall(xml))
    markup.hidden |= b' hidden="1"' in xml or b' hidden="true"' in xml
    if b"<f" not in xml:
        return
    for match in _BARE_FORMULA.finditer(xml):
        start = xml.rfind(b"<c ", 0, match.start())
        tag = xml[start : xml.find(b">", start)]
        # A formula that gave empty text is stored with that type and an empty value.
        if (address := _ADDRESS.search(tag)) and not (b't="str"' in tag and b"<v" in match[0]):
            markup.bare_formulas.append(_cell(*address.groups()))


def _sheet_path(archive: zipfile.ZipFile, sheet: str) -> str | None:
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
