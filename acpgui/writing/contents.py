"""What a report holds, and in what order."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from acpgui.analysis.axis_names import named
from acpgui.analysis.places import Chapter
from acpgui.analysis.result import Result
from acpgui.analysis.table import Table
from acpgui.analysis.views.catalogue import report_figures
from acpgui.analysis.views.commentary import commentary
from acpgui.base.messages import tr
from acpgui.figures.style import Style
from acpgui.stats.arrays import Mask
from acpgui.writing.blocks import Heading, Illustration, Paragraph, ReportBlock, TextTable

_MOST_LINES, _MOST_COLUMNS = 60, 7


def report_blocks(
    result: Result, style: Style, illustrate: Callable[[str], Illustration], selection: Mask | None = None
) -> Iterator[ReportBlock]:
    yield Heading(tr("{method} of {name}", method=result.title, name=result.dataset.source.name), 0)
    yield Heading(tr("Data and method"), 1)
    yield TextTable([], [[str(title), str(text)] for title, text in result.description])
    for table in _tables(result, of_data=True):
        yield from _table(table)
    if result.all_notices:
        yield Heading(tr("Notes"), 2)
        yield from (Paragraph(str(notice.message)) for notice in result.all_notices)
    yield Heading(tr("Commentary"), 1)
    for section in commentary(result, style, selection, selection_first=False):
        yield Heading(str(section.title), 2)
        yield from (Paragraph(str(sentence)) for sentence in section.sentences)
    yield Heading(tr("Figures"), 1, new_page=True)
    yield from map(illustrate, report_figures(result))
    yield Heading(tr("Tables"), 1)
    for table in _tables(named(result, style), of_data=False):
        yield from _table(table)


def _tables(result: Result, *, of_data: bool) -> list[Table]:
    """In their declared order: either those that describe the data, or those of the results."""
    places = {
        table: table.kind.report
        for table in result.outputs.values()
        if table.kind.report is not None and table.exported and not table.kind.redundant
    }
    wanted = [table for table, place in places.items() if (place < Chapter.OWN) == of_data]
    return sorted(wanted, key=places.__getitem__)


def _table(table: Table) -> Iterator[ReportBlock]:
    values = table.values[:_MOST_LINES, :_MOST_COLUMNS]
    if not values.size:
        return
    yield Heading(str(table.full_title or table.title), 2)
    yield Paragraph(str(table.explanation), aside=True)
    yield TextTable(
        [str(table.index_title), *map(str, table.columns[:_MOST_COLUMNS])],
        [
            [name, *(table.text(line, column) for column in range(values.shape[1]))]
            for line, name in enumerate(islice(table.index, _MOST_LINES))
        ],
        frozenset(
            (row, column + 1)
            for row, column in np.argwhere(np.abs(values) < np.array(table.faint or [0])[:_MOST_COLUMNS]).tolist()
        ),
    )
    if values.shape != table.values.shape:
        (rows, columns), (all_rows, all_columns) = values.shape, table.values.shape
        shown = tr(
            "{rows} of {all_rows:,} rows and {columns} of {all_columns:,} columns are shown. "
            "The workbook holds them all.",
            rows=rows,
            all_rows=all_rows,
            columns=columns,
            all_columns=all_columns,
        )
        yield Paragraph(shown, aside=True)
