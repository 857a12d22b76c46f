"""What a report holds, and in what order."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from acpgui.analysis.axis_names import named
from acpgui.analysis.result import Result, Table
from acpgui.analysis.views.catalogue import exported_figures
from acpgui.analysis.views.commentary import commentary
from acpgui.base.messages import tr
from acpgui.figures.style import Style
from acpgui.stats.arrays import Mask
from acpgui.writing.blocks import Heading, Illustration, Paragraph, ReportBlock, TextTable

_MOST_LINES, _MOST_COLUMNS = 60, 7
_FIGURES = (
    "individuals",
    "variables",
    "categories",
    "loadings_map",
    "paths",
    "axes_rules",
    "column_contributions",
    "outliers",
    "residuals",
    "dendrogram",
)
_TABLES = (
    *("comparison", "coefficients", "steps", "column_errors"),
    *("sorted_loadings", "factor_variance", "factor_correlations", "reliability", "model_fit"),
    *(
        "eigenvalues",
        "category_coordinates",
        "category_contributions",
        "column_correlations",
        "column_contributions",
        "column_cos2",
        "supplementary_column_correlations",
    ),
    *("supplementary_category_v_test", "supplementary_eta2", "row_coordinates"),
    *("row_contributions", "row_cos2", "supplementary_row_coordinates"),
    *(
        "column_coordinates",
        "chi2_residuals",
        "filled_cells",
        "cluster_description",
        "outlier_causes",
        "selection_profile",
    ),
)


def report_blocks(
    result: Result, style: Style, illustrate: Callable[[str], Illustration], selection: Mask | None = None
) -> Iterator[ReportBlock]:
    yield Heading(tr("{method} of {name}", method=result.title, name=result.dataset.source.name), 0)
    yield Heading(tr("Data and method"), 1)
    yield TextTable([], [[str(title), str(text)] for title, text in result.description])
    for key in ("column_summary", "category_summary"):
        yield from _table(result.outputs[key]) if key in result.outputs else ()
    if result.all_notices:
        yield Heading(tr("Notes"), 2)
        yield from (Paragraph(str(notice.message)) for notice in result.all_notices)
    yield Heading(tr("Commentary"), 1)
    for section in commentary(result, style, selection, selection_first=False):
        yield Heading(str(section.title), 2)
        yield from (Paragraph(str(sentence)) for sentence in section.sentences)
    yield Heading(tr("Figures"), 1, new_page=True)
    available = exported_figures(result)
    yield from (
        illustrate(key)
        for key in ("scree",) * ("axes_rules" not in available or "axes_rules" not in result.outputs) + _FIGURES
        if key in available
    )
    yield Heading(tr("Tables"), 1)
    result = named(result, style)
    for key in _TABLES:
        repeated = key == "column_coordinates" and "column_correlations" in result.outputs
        if key in result.outputs and result.outputs[key].exported and not (repeated or result.repeats(key)):
            yield from _table(result.outputs[key])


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
