"""A workbook's cells, and its native charts with their references resolved."""

import re
import zipfile
from dataclasses import dataclass

from lxml import etree
from openpyxl.utils.cell import range_to_tuple

_ROW_HEIGHT = 15 * 12_700  # 15 points, in the file format's unit


@dataclass
class Series:
    kind: str  # barChart, lineChart or scatterChart
    title: str
    x: list  # or the categories
    y: list
    names: list  # in the first cell of each point's row
    hollow: bool
    colour: str | None
    is_a_label: bool  # it shows its title in place of a marker


@dataclass
class ChartAxis:
    title: str
    low: float | None
    high: float | None
    reversed: bool


@dataclass
class Chart:
    series: list[Series]
    x: ChartAxis
    y: ChartAxis


def lines_of(sheet):
    return [list(line) for line in sheet.iter_rows(values_only=True)]


def shown_text(cell):
    """What a cell's number format makes of its value, for the few formats that tables use."""
    value, code = cell.value, cell.number_format
    if value is None or isinstance(value, str):
        return value or ""
    if code.endswith(";;"):  # a word for positive values, and nothing for the others
        return code.strip('";') if value > 0 else ""
    decimals = len(re.fullmatch(r"General|0\.?(0*)(E\+00)?", code)[1] or "")
    return format(value, ".10g" if code == "General" else f".{decimals}{'e' if 'E' in code else 'f'}")


def restyled_cells(sheet):
    """The numbers that a conditional format applies to, by line and column from 0."""
    cells = set()
    for formatting in sheet.conditional_formatting:
        for rule in formatting.rules:
            low, high = map(float, rule.formula)
            wanted = {"between": True, "notBetween": False}[rule.operator]
            for cell in (cell for line in sheet[str(formatting.sqref)] for cell in line):
                if cell.value is not None and (low <= cell.value <= high) == wanted:
                    cells.add((cell.row - 1, cell.column - 1))
    return cells


def floating_spans(path):
    """For each sheet with pictures or charts, the top and bottom of each, in rows of the usual height."""
    sheets = []
    for content in read_members(path, "xl/drawings"):
        anchors = etree.fromstring(content)
        tops = [int(anchor.findtext("{*}from/{*}row")) for anchor in anchors]
        heights = [int(anchor.find("{*}ext").get("cy")) / _ROW_HEIGHT for anchor in anchors]
        sheets.append(sorted((top, top + height) for top, height in zip(tops, heights, strict=True)))
    return sheets


def read_members(path, folder):
    """The files in one folder of a workbook."""
    with zipfile.ZipFile(path) as archive:
        return [archive.read(name) for name in archive.namelist() if name.rpartition("/")[0] == folder]


def read_charts(path, book):
    charts = []
    for content in read_members(path, "xl/charts"):
        area = etree.fromstring(content).find(".//{*}plotArea")
        across, up = (each.get("val") for each in area.find(".//{*}axId").getparent().iterfind("{*}axId"))
        series = [_series(element, book) for element in area.iterfind("*/{*}ser")]
        charts.append(Chart(series, _axis(area, across), _axis(area, up)))
    return charts


def _value(element, path):
    found = element.find(path)
    return None if found is None else found.get("val")


def _axis(area, name):
    element = next(each for each in area if each.tag.endswith("Ax") and _value(each, "{*}axId") == name)
    low, high = (_value(element, f"{{*}}scaling/{{*}}{end}") for end in ("min", "max"))
    return ChartAxis(
        title="".join(text.text for text in element.iterfind("{*}title//{*}t")),
        low=None if low is None else float(low),
        high=None if high is None else float(high),
        reversed=_value(element, "{*}scaling/{*}orientation") == "maxMin",
    )


def _series(element, book):
    def cells(*tags):
        reference = next(filter(None, (element.findtext(f"{{*}}{tag}//{{*}}f") for tag in tags)))
        title, (left, top, right, bottom) = range_to_tuple(reference)
        return [cell for line in book[title].iter_rows(top, bottom, left, right) for cell in line]

    across, up = cells("xVal", "cat"), cells("yVal", "val")
    assert [cell.row for cell in across] == [cell.row for cell in up]
    return Series(
        kind=etree.QName(element.getparent()).localname,
        title=element.findtext("{*}tx/{*}v") or cells("tx")[0].value,
        x=[cell.value for cell in across],
        y=[cell.value for cell in up],
        names=[cell.parent.cell(cell.row, 1).value for cell in up],
        hollow=_value(element, "{*}marker/{*}spPr/{*}solidFill/{*}srgbClr") == "FFFFFF",
        colour=_value(element, "{*}marker/{*}spPr/{*}ln//{*}srgbClr"),
        is_a_label=_value(element, "{*}dLbls/{*}showSerName") == "1",
    )
