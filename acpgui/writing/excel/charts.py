"""The scree plot and the individuals map as native charts, with the numbers they are drawn from."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from openpyxl.chart import BarChart, LineChart, Reference, ScatterChart, Series
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.layout import Layout, ManualLayout
from openpyxl.chart.legend import LegendEntry
from openpyxl.chart.marker import Marker
from openpyxl.chart.shapes import GraphicalProperties

from acpgui.analysis.places import FIRST_PANEL, THIRD_PANEL
from acpgui.analysis.result import Result, Use
from acpgui.base.messages import tr
from acpgui.base.text import tidy
from acpgui.figures.figure import Bars, Figure, Legend, Points, Subject
from acpgui.stats.arrays import Floats
from acpgui.writing.excel.sheets import Book, Worksheet

MOST_POINTS = 10_000
_MOST_NAMED = 12  # a spreadsheet lets labels overlap
_WIDTH, _HEIGHT = 24.0, 17.0  # cm
_PLOT_AREA = {"x": 0.08, "y": 0.11, "w": 0.74, "h": 0.76}
_SYMBOLS = ("circle", "triangle", "square", "diamond")
_BLUE, _ORANGE, _BLACK = "0072B2", "D55E00", "000000"


def add_charts(book: Book, result: Result, figures: Mapping[str, Figure]) -> str | None:
    """Returns the title of the sheet that holds them."""
    first, third = figures.get(FIRST_PANEL.key), figures.get(THIRD_PANEL.key)
    if first is None or not first.is_a_map:
        return None
    page, anchor = book.page(tr("Charts"), [22, 16, 16, 3]), "E2"
    spectrum = result.serving(Use.SPECTRUM)
    if spectrum is not None and third is not None and (count := _axis_bars(third)):
        percents = spectrum.select("percent", "cumulative")[:count]
        page.sheet.add_chart(_scree(page, percents, third), anchor)
        page.append([])
        anchor = "E24"
    page.sheet.add_chart(_map(page, first), anchor)
    return page.title


def _titled(chart: Any, figure: Figure) -> None:
    plot = figure.plots[0]
    for owner, title in ((chart, figure.title), (chart.x_axis, plot.x.title), (chart.y_axis, plot.y.title)):
        if text := tidy(str(title)):
            owner.title = text
            owner.title.overlay = False
    chart.x_axis.delete = chart.y_axis.delete = False
    chart.x_axis.majorGridlines = chart.y_axis.majorGridlines = None
    chart.x_axis.number_format = chart.y_axis.number_format = "General"
    chart.roundedCorners = False


def _column(page: Worksheet, column: int, first: int, last: int) -> Reference:
    return Reference(page.sheet, min_col=column, min_row=first, max_row=last)


def _axis_bars(figure: Figure) -> int:
    """How many axes a scree plot shows; 0 for any other figure."""
    marks = figure.plots[0].marks
    return sum(len(mark.ids) for mark in marks if isinstance(mark, Bars) and mark.subject is Subject.AXIS)


def _scree(page: Worksheet, percents: Floats, figure: Figure) -> BarChart:
    """`percents` holds each axis's own and cumulative ones."""
    count = len(percents)
    page.header([tr("Axis"), tr("Inertia (%)"), tr("Cumulative (%)")])
    for axis, values in enumerate(percents.tolist(), 1):
        page.append([page.cell(str(axis)), *(page.cell(value, number_format="0.00") for value in values)])
    bars: Any = BarChart(gapWidth=40)
    line = LineChart()
    for chart, column in ((bars, 2), (line, 3)):
        chart.add_data(_column(page, column, 1, count + 1), titles_from_data=True)
        chart.set_categories(_column(page, 1, 2, count + 1))
    bars.series[0].graphicalProperties.solidFill = _BLUE
    line.series[0].graphicalProperties.line.solidFill = _ORANGE
    line.series[0].smooth = False
    _titled(bars, figure)
    bars.y_axis.title = tr("Inertia (%)")
    bars.y_axis.title.overlay = False
    bars.y_axis.scaling.min, bars.y_axis.scaling.max = 0, 100
    bars.width, bars.height = _WIDTH, 10
    bars += line
    return bars


def _map(page: Worksheet, figure: Figure) -> ScatterChart:
    plot = figure.plots[0]
    chart: Any = ScatterChart(scatterStyle="lineMarker")
    clouds = [
        mark for mark in plot.marks if isinstance(mark, Points) and mark.subject in (Subject.ROW, Subject.VARIABLE)
    ]
    total = sum(len(mark.ids) for mark in clouds)
    keys = [key for legend in figure.legends if isinstance(legend, Legend) for key in legend.keys if key.group]
    row_groups = {key.code: str(key.text) for key in keys if key.colour.startswith("#")}
    if total > MOST_POINTS:
        page.append(
            [
                page.cell(
                    tr("A random {shown:,} of the {total:,} individuals are charted.", shown=MOST_POINTS, total=total)
                )
            ]
        )
    page.header([tr("Individual"), *(str(axis.title) for axis in (plot.x, plot.y))])
    named: list[tuple[float, int, str]] = []

    def series(first: int, last: int, title: str, marker: Marker) -> Any:
        points = Series(_column(page, 3, first, last), _column(page, 2, first, last), title=title)
        points.marker, points.graphicalProperties.line.noFill = marker, True
        chart.series.append(points)
        return points

    for mark in clouds:
        assert mark.naming is not None
        are_columns = mark.subject is Subject.VARIABLE  # as on the joint map of a CA
        groups = {} if are_columns else row_groups
        shown = np.arange(min(len(mark.ids), -(-len(mark.ids) * MOST_POINTS // max(total, 1))))  # they are shuffled
        codes = mark.colours[shown] if groups else np.zeros(len(shown), dtype=int)
        for code in np.unique(codes).tolist():
            first, members = page.rows + 1, shown[codes == code]
            for at in members[np.argsort(mark.ids[members])].tolist():
                numbers = (page.cell(float(values[at]), number_format="0.000") for values in (mark.x, mark.y))
                page.append([page.cell(mark.naming.texts[at]), *numbers])
                named.append((float(np.hypot(mark.x[at], mark.y[at])), page.rows, mark.naming.texts[at]))
            colour, title = mark.palette[code][1:] if groups else _BLUE, groups.get(code, tr("Individuals"))
            symbol = _SYMBOLS[code % len(_SYMBOLS)]
            if are_columns:
                colour, title, symbol = _BLACK if row_groups else _ORANGE, tr("Columns"), "triangle"
            look = GraphicalProperties(solidFill="FFFFFF" if mark.hollow else colour)
            look.line.solidFill = colour
            marker = Marker(symbol, 6 if total <= 500 else 3, look)  # type: ignore[arg-type]
            series(first, page.rows, tr("{group}, supplementary", group=title) if mark.hollow else title, marker)

    # The file format names a point only after its series, so each name is an unseen series of one point.
    for _, row, name in sorted(named)[-_MOST_NAMED:]:
        chart.legend.legendEntry = [*chart.legend.legendEntry, LegendEntry(idx=len(chart.series), delete=True)]
        hidden = dict.fromkeys(("showVal", "showCatName", "showLegendKey", "showPercent", "showBubbleSize"), False)
        series(row, row, name, Marker("none")).dLbls = DataLabelList(showSerName=True, dLblPos="t", **hidden)

    _titled(chart, figure)
    chart.width, chart.height = _WIDTH, _HEIGHT
    chart.layout = Layout(ManualLayout(layoutTarget="inner", xMode="edge", yMode="edge", **_PLOT_AREA))  # type: ignore[arg-type]
    lengths = _WIDTH * _PLOT_AREA["w"], _HEIGHT * _PLOT_AREA["h"]
    per_cm = max((axis.high - axis.low) / length for axis, length in zip((plot.x, plot.y), lengths, strict=True))
    # Equal scales, with the lower bounds on round numbers, from which the spreadsheet counts its ticks.
    step = float(f"{2 * per_cm:.1g}")
    per_cm += step / min(lengths)
    for native, axis, length in zip((chart.x_axis, chart.y_axis), (plot.x, plot.y), lengths, strict=True):
        low = step * float(np.ceil(((axis.low + axis.high) / 2 - per_cm * length / 2) / step - 0.5))
        native.scaling.min, native.scaling.max, native.majorUnit = low, low + per_cm * length, step
        native.tickLblPos = "low"
    return chart
