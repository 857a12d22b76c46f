"""Tables written as text hold the result's numbers: CSV files, JSON, the printed summary and the clipboard."""

import csv
import io
import json
import re

import lxml.html
import numpy as np
import pytest
from numpy.testing import assert_array_equal

from readback.cases import GAPPY, PLAIN, TURNED
from readback.comparing import reading
from readback.documents import read_csv
from readback.doors import clipboard_forms
from readback.tables import expect_exact, expect_rounded, expect_scored

every_case = pytest.mark.parametrize("case", [*PLAIN, *TURNED, GAPPY], ids=str)
every_method = pytest.mark.parametrize("case", TURNED, ids=str)


@every_case
def test_each_csv_file_holds_its_table(case, run_of):
    run = run_of(case)
    files = {path.stem: path for path in run.write("--csv", "csv").iterdir()}
    assert set(files) == set(run.exported_tables())
    for key, path in files.items():
        with reading(path):
            expect_exact(run, read_csv(path), run.tables[key])
    assert [line[0] for line in read_csv(files["row_coordinates"])[1:]] == list(run.data.index)


@every_case
def test_the_scored_csv_file_holds_the_data_and_the_scores(case, run_of):
    run = run_of(case)
    expect_scored(run, read_csv(run.write("--scored", "scored.csv")))


@every_method
def test_the_json_holds_every_table_and_value(case, run_of):
    run = run_of(case)
    answer = json.loads(run.command("--json"))
    assert list(answer["tables"]) == run.exported_tables()
    for key, table in answer["tables"].items():
        lines = [[label, *values] for label, values in zip(table["index"], table["data"], strict=True)]
        with reading(key):
            expect_exact(run, [["", *table["columns"]], *lines], run.tables[key])
    assert answer["values"] == {name: value if np.isfinite(value) else None for name, value in run.values.items()}


@every_method
def test_the_printed_summary_shows_the_first_table(case, run_of):
    run = run_of(case)
    heading, printed, *_ = run.command().split("\n\n")
    assert f" {len(run.tables['row_coordinates'])} active rows" in heading
    table = run.tables[next(iter(run.tables))]
    lines = [re.split(r" {2,}", line) for line in printed.splitlines()]
    assert len(lines) > min(len(table), 3)
    expect_rounded([line + [""] * (len(lines[0]) - len(line)) for line in lines], table)


@every_method
@pytest.mark.parametrize("decimal", ".,")
def test_both_forms_on_the_clipboard_hold_the_table(case, decimal, run_of):
    run = run_of(case)
    for key in run.exported_tables():
        table = run.tables[key]
        cells = table.astype(object).where(np.isfinite(table), None).to_numpy().tolist()
        lines = [["", *table.columns], *([label, *line] for label, line in zip(table.index, cells, strict=True))]
        text, html = clipboard_forms(lines, decimal)
        rows = list(lxml.html.fromstring(html).iter("tr"))
        with reading(key):
            for shown in (csv.reader(io.StringIO(text), delimiter="\t"), ([c.text or "" for c in row] for row in rows)):
                expect_exact(run, _with_decimal_points(shown, decimal), table)
            for attribute in ("x:num", "sdval"):  # which Excel and LibreOffice read in place of the text
                values = [[float(cell.get(attribute, "nan")) for cell in row[1:]] for row in rows[1:]]
                assert_array_equal(np.reshape(values, table.shape), table.where(np.isfinite(table)))


def _with_decimal_points(lines, decimal):
    header, *body = lines
    other_mark = "," if decimal == "." else "."
    assert not any(other_mark in cell for line in body for cell in line[1:])
    return [header, *([label, *(cell.replace(decimal, ".") for cell in cells)] for label, *cells in body)]
