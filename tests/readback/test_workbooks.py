"""The workbook's sheets and native charts hold the result's numbers."""

import functools
import re
from itertools import pairwise

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from readback.cases import CLUSTERED, GAPPY, TURNED
from readback.clouds import with_supplementary
from readback.comparing import reading
from readback.maps import expect_axis_title
from readback.tables import as_numbers, expect_exact, expect_rounded, expect_scored, small_loadings
from readback.workbooks import floating_spans, lines_of, read_charts, restyled_cells, shown_text

every_case = pytest.mark.parametrize("case", [*TURNED, GAPPY, CLUSTERED], ids=str)
# Sheets that are not one of the result's tables.
OTHER_SHEETS = {"Summary", "Commentary", "Figures", "Charts", "Data with scores", "Scoring"}
LONGEST_SHEET_NAME = 31
NOT_IN_SHEET_NAMES = str.maketrans(":'", ",’")


@functools.cache
def workbook(run):
    return openpyxl.load_workbook(run.write("--xlsx", "book.xlsx"))


def has_a_map(run):
    return len(run.axes) > 1 and "aligned_maps" not in run.tables


def charts(run):
    """By the kind of their first series."""
    return {chart.series[0].kind: chart for chart in read_charts(run.write("--xlsx", "book.xlsx"), workbook(run))}


def table_sheets(run):
    """The key of each table, by the name of its sheet."""
    keys = [key for key in run.exported_tables() if not run.repeats_another(key)]
    return {run.sheet_title(key).translate(NOT_IN_SHEET_NAMES)[:LONGEST_SHEET_NAME]: key for key in keys}


@every_case
def test_each_sheet_holds_its_table(case, run_of):
    run = run_of(case)
    book, names = workbook(run), table_sheets(run)
    assert [name for name in book.sheetnames if name not in OTHER_SHEETS] == list(names)
    for name, key in names.items():
        with reading(f"the sheet {name}"):
            expect_exact(run, lines_of(book[name]), run.tables[key])
    expect_scored(run, lines_of(book["Data with scores"]))


@every_case
def test_each_sheet_shows_its_numbers_through_its_formats(case, run_of):
    run = run_of(case)
    summary = dict(lines_of(workbook(run)["Summary"]))
    for name, key in table_sheets(run).items():
        sheet, table = workbook(run)[name], run.tables[key]
        header, *body = ([shown_text(cell) for cell in line] for line in sheet.iter_rows())
        with reading(f"the sheet {name}"):
            if header[1] == "Source row":
                assert all(line[1].isdigit() for line in body)
            lines = [header, *(line for line in body if line[0] in table.index)]
            expect_rounded([[line[0], *line[-table.shape[1] :]] for line in lines], table)
            assert summary[name] == run.explanation(key)
            if key == "sorted_loadings":
                assert restyled_cells(sheet) == small_loadings(run)


@every_case
def test_no_picture_or_chart_covers_another(case, run_of):
    sheets = floating_spans(run_of(case).write("--xlsx", "book.xlsx"))
    assert len(sheets[0]) >= 3
    for spans in sheets:
        assert all(bottom <= top for (_, bottom), (top, _) in pairwise(spans))


@every_case
def test_the_scored_workbook_holds_the_data_and_the_scores(case, run_of):
    run = run_of(case)
    (sheet,) = openpyxl.load_workbook(run.write("--scored", "scored.xlsx"))
    expect_scored(run, lines_of(sheet))


@every_case
def test_the_commentary_is_that_of_the_plane(case, run_of):
    run = run_of(case)
    written = [cell for line in lines_of(workbook(run)["Commentary"]) for cell in line if cell]
    assert written == [line for line in run.commentary().splitlines() if line]


@every_case
def test_the_native_scree_plot_draws_the_eigenvalues(case, run_of):
    run = run_of(case)
    if "eigenvalues" not in run.tables:
        assert "barChart" not in charts(run)
        return
    chart, table = charts(run)["barChart"], run.tables["eigenvalues"][:12]
    expected = [("barChart", "Inertia (%)", "percent"), ("lineChart", "Cumulative (%)", "cumulative percent")]
    for series, (kind, title, column) in zip(chart.series, expected, strict=True):
        assert (series.kind, series.title, series.x) == (kind, title, list(table.index))
        assert_array_equal(series.y, table[column])
    assert (chart.y.title, chart.y.low, chart.y.high, chart.y.reversed) == ("Inertia (%)", 0, 100, False)


def is_columns(series):
    return series.title.startswith("Columns")


@every_case
def test_the_native_map_draws_each_row_in_its_place(case, run_of):
    run = run_of(case)
    if not has_a_map(run):
        assert "scatterChart" not in charts(run)
        return
    chart, places = charts(run)["scatterChart"], with_supplementary(run, "row_coordinates")[run.plane]
    if case.method == "ca":
        places = pd.concat([places, with_supplementary(run, "column_coordinates")[run.plane]])
    for axis, name in zip((chart.x, chart.y), run.plane, strict=True):
        expect_axis_title(run, axis.title, name)
        assert axis.low < places[name].min() and places[name].max() < axis.high and not axis.reversed
    for series in chart.series:
        assert_array_equal(np.column_stack([series.x, series.y]), places.loc[series.names], series.title)
    labels = [series for series in chart.series if series.is_a_label]
    assert labels and all(series.names == [series.title] for series in labels)
    drawn = [name for series in chart.series if not series.is_a_label for name in series.names]
    assert sorted(drawn) == sorted(places.index)


@every_case
def test_the_native_map_has_a_series_for_each_group(case, run_of):
    run = run_of(case)
    if not has_a_map(run):
        return
    groups = [
        series for series in charts(run)["scatterChart"].series if not series.is_a_label and not is_columns(series)
    ]
    if "colour" in run.style:
        levels = run.data[run.style["colour"]]
    else:
        levels = run.tables["row_clusters"]["cluster"].map("{:.0f}".format)
    for series in groups:
        for row in series.names:
            supplementary = row not in run.tables["row_coordinates"].index
            assert series.title == (f"{levels[row]}, supplementary" if supplementary else levels[row])
            assert series.hollow == supplementary
    looks = {(levels[series.names[0]], series.colour) for series in groups}
    assert len(looks) == len({colour for _, colour in looks}) == levels.nunique()


@every_case
def test_the_scoring_sheets_formulas_give_the_coordinates(case, run_of):
    run = run_of(case)
    if "score_coefficients" not in run.tables:
        assert "Scoring" not in workbook(run)
        return
    sheet = workbook(run)["Scoring"]
    header = next(line for line in lines_of(sheet) if line[0] == "Individual")
    examples = [line for line in lines_of(sheet) if line[0] in run.tables["row_coordinates"].index]
    assert examples and header[-len(run.axes) :] == run.axes
    variables = header[1 : -len(run.axes)]
    for label, *cells in examples:
        assert_array_equal(cells[: len(variables)], run.data.loc[label, variables].astype(float))
        scores = [_evaluated(sheet, formula) for formula in cells[len(variables) :]]
        assert_allclose(scores, run.tables["row_coordinates"].loc[label], atol=1e-9)


def _evaluated(sheet, formula):
    """The formula must also give nothing until its row is complete."""
    pattern = r'=IF\(COUNT\((.+)\)<(\d+),"",SUMPRODUCT\((.+)-(.+),(.+)\)\)'
    counted, needed, *ranges = re.fullmatch(pattern, formula.replace("$", "")).groups()
    values, means, weights = (as_numbers(cell.value for cell in sheet[each][0]) for each in ranges)
    assert (counted, int(needed)) == (ranges[0], len(values))
    return (values - means) @ weights
