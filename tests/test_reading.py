"""Files as people save them. Each is written here, as a small example of its kind."""

import datetime
import zipfile

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_allclose

import acpgui
from acpgui.analysis.advice import advice
from acpgui.data.cells.spelling import spell
from acpgui.data.source import Reading
from acpgui.reading import limits, text
from acpgui.reading.reader import read_table

BODY = [
    ["Ain", 1.5, 20, 3.25],
    ["Aube", 2.5, 35, 1.5],
    ["Cher", 4.0, 10, 8.75],
    ["Eure", 3.5, 55, 2.0],
    ["Gard", 9.0, 40, 4.5],
]
HEADER = ["name", "a", "b", "c"]
NUMBERS = np.array([row[1:] for row in BODY])


def as_text(rows, separator=","):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in rows)


def read_text(content, **options):
    return read_table(content, Reading(**options))


def save(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def active(dataset):
    return {
        column.name: column.numbers
        for column, role in zip(dataset.columns, dataset.suggested_roles, strict=True)
        if role == "active"
    }


def notes(dataset):
    return " ".join(str(notice.message) for notice in (*dataset.notices, *advice(dataset, dataset.suggested_roles)))


@pytest.fixture(params=["csv", "xlsx"])
def read_rows(request, tmp_path):
    """The same rules hold whatever the format."""
    if request.param == "csv":
        return lambda rows, **options: read_text(as_text(rows, ";"), **options)
    return lambda rows, **options: acpgui.read(save(tmp_path / "t.xlsx", {"Data": rows}), **options)


LAYOUTS = {
    "titles": ([["Survey of 2024"], [], ["Exported", 2024], ["Rows", 5], [], HEADER, *BODY], "abc"),
    "title on the header": ([["Survey"], HEADER, *BODY], "abc"),
    "a long preamble": ([*([f"setting {line}", line] for line in range(25)), [], HEADER, *BODY], "abc"),
    "notes": ([HEADER, *BODY, ["Source: INSEE"], [], ["n", 5], [None, "see annex"]], "abc"),
    "offset": ([[], [], *([None, None, *row] for row in [HEADER, *BODY])], "abc"),
    "empty rows and columns": (
        [[*row[:2], None, *row[2:]] if row else [] for row in [HEADER, [], *BODY[:2], [], *BODY[2:]]],
        "abc",
    ),
    "no header": (BODY, ["Column B", "Column C", "Column D"]),
    "years": ([["name", 2019, 2020, 2021], *BODY], ["2019", "2020", "2021"]),
    "wavelengths": ([[None, 700, 650.5, 600], *BODY], ["700", "650.5", "600"]),
    "years under a group": (
        [[None, "Output", None, None], ["name", 2019, 2020, 2021], *BODY],
        ["2019", "2020", "2021"],
    ),
    "groups": ([[None, "Men", None, "Women"], ["name", "age", "pay", "age"], *BODY], ["Men age", "pay", "Women age"]),
    "units": ([HEADER, [None, "kg", "cm", "%"], *BODY], "abc"),
    "units in brackets": ([HEADER, ["-", "(pH)", "[NTU]", None], *BODY], "abc"),
    "repeated and empty names": ([["name", "a", "a", None], *BODY], ["a", "a (2)", "Column D"]),
    "total": ([HEADER, *BODY, ["Total", 20.5, 160, 20]], "abc"),
    "total on top": ([HEADER, ["Ensemble", 4.1, 32, 4], *BODY], "abc"),
    "statistics": (
        [HEADER, *BODY, [], ["Moyenne", 4.1, 32, 4], ["Écart-type", 2.9, 17.54, 2.9], ["Max", 9, 55, 8.75]],
        "abc",
    ),
    "unlabelled mean and deviation": ([HEADER, *BODY, [], [None, 4.1, 32, 4], [None, 2.9, 17.5, 2.8]], "abc"),
    "more statistics": (
        [HEADER, *BODY, ["Mean", 4.1, 32, 4], ["SEM", 1.3, 7.8, 1.3], ["IC 95 %", 3, 21, 4], ["n", 5, 5, 5]],
        "abc",
    ),
    "numbered columns": ([HEADER, ["(1)", "(2)", "(3)", "(4)"], *BODY], "abc"),
    "questions under the names": ([HEADER, ["Who?", "How old?", "How tall?", "How far?"], *BODY], "abc"),
    "unlabelled total": ([HEADER, *BODY, [None, 20.5, 160, 20]], "abc"),
    "subtotals": (
        [
            HEADER,
            *BODY[:2],
            ["Sous-total", 4, 55, 4.75],
            *BODY[2:],
            ["Sous-total", 16.5, 105, 15.25],
            ["Total", 20.5, 160, 20],
        ],
        "abc",
    ),
    "total column": ([[*HEADER, "Somme"], *([*row, sum(row[1:])] for row in BODY)], "abc"),
    "mean column": ([[*HEADER, "Mean"], *([*row, round(sum(row[1:]) / 3, 1)] for row in BODY)], "abc"),
    "repeated header": ([HEADER, *BODY[:3], HEADER, *BODY[3:]], "abc"),
    "second table": ([HEADER, *BODY, [], ["Other"], ["k", "x", "y", "z"], ["u", 1, 2, 3], ["v", 4, 5, 7]], "abc"),
    "jottings": ([HEADER, [*BODY[0], None, "check"], *BODY[1:]], "abc"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_table_is_found(layout, read_rows):
    rows, names = LAYOUTS[layout]
    width = max(map(len, rows))
    dataset = read_rows([row + [None] * (width - len(row)) for row in rows])
    assert list(active(dataset)) == list(names)
    assert_allclose(np.array(list(active(dataset).values())).T, NUMBERS)
    assert list(acpgui.analyse(dataset).tables["row_cos2"].index) == [row[0] for row in BODY]


def test_what_is_only_named_like_a_total_stays(read_rows):
    dataset = read_rows([["name", "a", "b", "Total tax"], *BODY, ["Somme", 3, 22, 5.5]])
    assert len(dataset) == 6 and "Total tax" in active(dataset) and "do not add up" in notes(dataset)


def test_an_individual_with_no_values_at_the_end_stays(read_rows):
    assert len(read_rows([HEADER, *BODY, ["Jura", None, None, None]])) == 6


def test_an_average_last_row_is_not_a_mean(read_rows):
    assert len(read_rows([["a", "b", "c"], [1, 5, 2], [5, 1, 4], [2, 2, 1], [4, 4, 5], [3, 3, 3]])) == 5


def test_the_user_overrules_the_layout(read_rows):
    rows = [HEADER, *BODY, ["Total", 20.5, 160, 20]]
    assert len(read_rows(rows, keep_totals=True)) == 6
    assert_allclose(active(read_rows(rows, range="A1:C4"))["b"], [20, 35, 10])
    assert list(active(read_rows(rows, header_row=2))) == ["1.5", "20", "3.25"]
    turned = read_rows([["Title"], *map(list, zip(HEADER, *BODY, strict=True))], transpose=True)
    assert_allclose(active(turned)["c"], NUMBERS[:, 2])
    assert turned.address(1, 3) == "C5"


@pytest.mark.parametrize("separator", ["\t", " ", ","])
def test_a_header_one_cell_short(separator):
    assert_allclose(active(read_text(as_text([HEADER[1:], *BODY], separator)))["c"], NUMBERS[:, 2])


def test_names_with_spaces_in_a_file_aligned_with_spaces():
    dataset = read_text("city       a    b\nLyon      1.5   20\nNew York  2.5   35\nLe Mans   4.0   10\nNice   3   1\n")
    assert dataset.columns[0].text(1) == "New York" and active(dataset)["b"].tolist() == [20, 35, 10, 1]


def test_lines_wrapped_in_quotes():
    assert active(read_text('",""a"",""b"""\n"x,1.5,2"\n"y,2.5,4"\n"z,1,7"\n'))["b"].tolist() == [2, 4, 7]


def test_a_stray_quote_swallows_nothing():
    assert len(read_text(as_text([HEADER, BODY[0], ['"Aube', 1, 2, 3], *BODY[2:], *BODY]))) == 10


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("1 234,5", 1234.5), ("1'234.5", 1234.5), ("1.234.567", 1234567), ("1,234.5", 1234.5), ("12 %", 12),
        ("$1,200.50", 1200.5), ("-3,5 €", -3.5), ("−2.5", -2.5), ("(4.5)", -4.5), ("4.5-", -4.5), ("1,5E-03", 0.0015),
        ("１２", 12), (",5", 0.5), ("12,34,567", 1234567), ("3 kg", 3),
        ("1O.4", None), ("3 ,9", None), ("1,23,4", None), ("10²", None), ("1-2", None), ("2EL", None), ("1e999", None),
    ],
)  # fmt: skip
def test_spellings(typed, value):
    spelt = spell(typed)
    assert (spelt and spelt.value(".")) == value


def test_bad_cells_become_missing_and_are_named(read_rows):
    rows = [["Title"], HEADER, *BODY, ["Jura", "1O.4", "n.d.", "#DIV/0!"], ["Lot", 1, 2, 3]]
    dataset = read_rows(rows)
    assert [column.missing for column in dataset.columns] == [0, 1, 1, 1]
    assert "B8 (“1O.4”)" in notes(dataset) and "D8 (“#DIV/0!”)" in notes(dataset) and "C8" not in notes(dataset)


def test_a_value_in_another_unit_is_not_read():
    dataset = read_text("n;mass;b\nx;12 kg;1\ny;500 g;2\nz;9 kg;4\nw;7 kg;3\n")
    assert_allclose(active(dataset)["mass"], [12, np.nan, 9, 7])


def test_na_is_a_name_among_country_codes_and_a_gap_elsewhere():
    dataset = read_text("code,soil,a,b\nFR,clay,1,2\nNA,NA,2,NA\nDE,clay,3,1\nUS,None,5,2\n")
    assert [column.missing for column in dataset.columns] == [0, 1, 0, 1]


def test_an_undecided_mark_is_said_and_the_other_offered():
    content = "n;a;b\nx;1,234;2,500\ny;3,100;1,750\nz;2,222;9,125\n"
    dataset = read_text(content)
    assert active(dataset)["a"][0] == 1.234 and "two ways" in notes(dataset)
    assert active(read_table(content, dataset.notices[0].remedy.change))["a"][0] == 1234


def test_other_columns_settle_the_mark():
    assert active(read_text("n;a;b\nx;1.234;2,5\ny;3.100;1,75\nz;2.222;9\n"))["a"][0] == 1234


def test_roles():
    rows = [["no", "who", "ClientID", "postcode", "born", "year", "ok", "team", "salary", "num_children", "NO2"]]
    rows += [
        [
            n + 1,
            f"p{n}",
            900 + 7 * n,
            f"0{1000 + n}",
            f"0{n + 1}/02/2020",
            2010 + n,
            n % 2 == 0,
            "ab"[n % 2],
            1000 + n * n,
            n % 3,
            40 - 3 * n,
        ]
        for n in range(8)
    ]
    dataset = read_text(as_text(rows))
    assert list(dataset.suggested_roles) == [
        "ignored",
        "label",
        *["ignored"] * 4,
        *["supplementary"] * 2,
        *["active"] * 3,
    ]
    assert dataset.columns[4].kind == "date"


def test_design_codes_get_a_notice_and_likert_items_do_not():
    random = np.random.default_rng(0)
    rows = [["taster", "dish", "q1", "q2"], *([n // 6 + 1, n % 6 + 1, *random.integers(1, 6, 2)] for n in range(60))]
    assert "“taster”, “dish” look like codes" in notes(read_text(as_text(rows)))


def test_a_line_with_an_extra_field_is_excluded_by_number():
    dataset = read_text(as_text([HEADER, *BODY, ["Jura", 1, 5, 20, 3], *BODY]))
    assert "Line 7" in notes(dataset) and len(acpgui.analyse(dataset).tables["row_cos2"]) == 10


def test_unquoted_decimal_commas_among_commas_are_refused():
    with pytest.raises(acpgui.InputError, match="more fields"):
        read_text(as_text([HEADER, *BODY]).replace(".", ","))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le"])
def test_encodings_with_the_first_accent_far_down(encoding, tmp_path):
    rows = [HEADER, *([f"r{n}", n % 7 + 0.5, n % 5, n % 3] for n in range(9000)), ["Gabès – été", 1, 2, 3]]
    (tmp_path / "t.xls").write_text(as_text(rows), encoding=encoding)
    dataset = acpgui.read(tmp_path / "t.xls")
    assert dataset.columns[0].name == "name" and dataset.columns[0].text(9000) == "Gabès – été"


def test_faults_deep_in_a_long_file(tmp_path, monkeypatch):
    monkeypatch.setattr(text, "_CHUNK_BYTES", 20_000)
    rows = [[f"r{n}", f"{n % 97},5", n % 5, f'"line\nbreak {n % 2}"'] for n in range(12_000)]
    rows[7000][1], rows[8000][1], rows[9000][2], rows[10_000] = "oops", "1 234,5", "inf", []
    total = sum(n % 5 for n in range(12_000) if n not in (9000, 10_000))
    (tmp_path / "t.csv").write_text(
        as_text([HEADER, *rows, ["Total", None, total], [], ["Source: a; b; c; d; e"]], ";")
    )
    dataset = acpgui.read(tmp_path / "t.csv")
    assert len(dataset) == 11_999 and dataset.source_rows[-1] == 12_001
    assert dataset.columns[1].values[8000] == 1234.5 and np.nansum(dataset.columns[2].values) == total
    assert "B7002" in notes(dataset) and "C9002" in notes(dataset)
    assert list(dataset.columns[3].levels) == ["line break 0", "line break 1"]


def test_the_first_visible_sheet_with_a_table(tmp_path):
    sheets = {
        "Hidden": [HEADER, *BODY[:3]],
        "About": [["Read me"], ["Twice"]],
        "Key": [["a", "is"], ["b", "was"]],
        "Data": [HEADER, *BODY],
    }
    book = openpyxl.load_workbook(save(tmp_path / "t.xlsx", sheets))
    book["Hidden"].sheet_state = "hidden"
    book.save(tmp_path / "t.csv")
    assert acpgui.read(tmp_path / "t.csv").source.found.sheet == "Data"
    assert len(acpgui.read(tmp_path / "t.csv", sheet="Hidden")) == 3
    with pytest.raises(acpgui.InputError, match="Did you mean “Data”"):
        acpgui.read(tmp_path / "t.csv", sheet="data")


def test_merged_cells_dates_and_booleans(tmp_path):
    rows = [
        [*HEADER, "zone", "day", "ok"],
        *([*row, None, datetime.date(2020, 1, n + 1), n > 1] for n, row in enumerate(BODY)),
    ]
    book = openpyxl.load_workbook(save(tmp_path / "t.xlsx", {"Data": rows}))
    book.active["E2"], book.active["E5"] = "north", "south"
    book.active.merge_cells("E2:E4")
    book.active.merge_cells("E5:E6")
    book.save(tmp_path / "t.xlsx")
    zone, day, ok = acpgui.read(tmp_path / "t.xlsx").columns[4:]
    assert [zone.text(row) for row in range(5)] == ["north"] * 3 + ["south"] * 2
    assert (day.kind, day.text(1), list(ok.levels)) == ("date", "2020-01-02", ["FALSE", "TRUE"])


def test_percentages_typed_among_stored_ones(tmp_path):
    path = save(tmp_path / "t.xlsx", {"Data": [["n", "share", "b"], ["x", 0.25, 1], ["y", "12 %", 2], ["z", 0.5, 4]]})
    assert_allclose(active(acpgui.read(path))["share"], [0.25, 0.12, 0.5])


def test_formulas_with_no_stored_value_are_named(tmp_path):
    some = save(tmp_path / "t.xlsx", {"Data": [[*HEADER, "d"], *([*row, "=B2*2"] for row in BODY)]})
    assert "5 formulas have no stored value and read as blank: E2" in notes(acpgui.read(some))
    with pytest.raises(acpgui.InputError, match="no stored value"):
        acpgui.read(save(tmp_path / "t.xlsx", {"Data": [["a", "b"], *[["=1", "=2"]] * 5]}))


def test_an_ods_file_with_a_merged_cell(tmp_path):
    def cell(value):
        if value is None:
            return "<table:covered-table-cell/>"
        span = ' table:number-rows-spanned="3"' * (value == "north")
        kind = f'"string"{span}' if isinstance(value, str) else f'"float" office:value="{value}"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    rows = [
        [*HEADER, "zone"],
        *([*row, zone] for row, zone in zip(BODY, ["north", None, None, "south", "south"], strict=True)),
    ]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    lines = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "t.ods", "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">{lines}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    dataset = acpgui.read(tmp_path / "t.ods")
    assert_allclose(active(dataset)["c"], NUMBERS[:, 2])
    assert dataset.columns[4].missing == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"x\n1,5\n2,25\n3,75\n", "divide them into columns"),
        (b"Dear all,\nhere is the report that I promised you\nlast week\n", "columns|table|rows"),
        (b"<html><table><tr><td>1</td></tr></table></html>", "web page"),
        (b"%PDF-1.4\n1 0 obj\n", "neither"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "protected by a password"),
        (b"PK\x03\x04 cut short", "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
    ],
)
def test_files_that_hold_no_table(content, cause, tmp_path):
    (tmp_path / "t.xlsx").write_bytes(content)
    with pytest.raises(acpgui.InputError, match=cause):
        acpgui.read(tmp_path / "t.xlsx")


def test_paths_that_are_not_files(tmp_path):
    for path, cause in ((tmp_path, "folder"), (tmp_path / "none.csv", "no such file")):
        with pytest.raises(acpgui.InputError, match=cause):
            acpgui.read(path)


def test_a_stray_far_cell_is_explained(tmp_path):
    book = openpyxl.load_workbook(save(tmp_path / "t.xlsx", {"Data": [HEADER, *BODY]}))
    book.active["XFD1048576"] = "x"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(acpgui.InputError, match="stray cell"):
        acpgui.read(tmp_path / "t.xlsx")


def test_a_file_past_the_limits_is_refused_before_it_is_parsed(monkeypatch):
    monkeypatch.setattr(text, "in_parallel", lambda *_: pytest.fail("parsed"))
    with pytest.raises(acpgui.InputError, match="10,000,000 rows"):
        read_text("a,b\n" + "1,2\n" * (limits.MOST_ROWS + 2))
    with pytest.raises(acpgui.InputError, match="100,000 columns"):
        read_text(("1," * limits.MOST_COLUMNS + "1\n") * 3)


def test_lines_saved_whole_in_one_column(tmp_path):
    path = save(tmp_path / "t.xlsx", {"Data": [[line] for line in as_text([HEADER, *BODY]).splitlines()]})
    assert_allclose(active(acpgui.read(path))["c"], NUMBERS[:, 2])


def test_doubts_are_voiced(read_rows):
    assert "side by side" in notes(read_rows([[*row, None, *row] for row in [HEADER, *BODY]]))
    assert "-999 in “b”" in notes(read_rows([HEADER, *BODY, ["Jura", 1, -999, 2]]))
    assert "missing value" not in notes(read_rows([HEADER, *BODY, ["Jura", 1, 99, 2]]))
    assert "“day”" in notes(read_rows([[*HEADER, "day"], *([*row, 20240105 + 3 * n] for n, row in enumerate(BODY))]))


def test_a_first_column_of_consecutive_doses_stays_active():
    assert "dose" in active(
        read_text(as_text([["dose", *HEADER[1:]], *([n + 1, *row[1:]] for n, row in enumerate(BODY))]))
    )


def test_a_header_that_may_leave_its_last_column_unnamed_offers_both_readings():
    content = as_text([["town", "a", "b", None], *BODY])
    notice = read_text(content).notices[0]
    assert notice.warning and list(active(read_text(content))) == ["town", "a", "b"]
    assert list(active(read_table(content, notice.remedy.change))) == ["a", "b", "Column D"]
