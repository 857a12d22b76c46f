import csv
import shutil
import subprocess

import docx
import lxml.html
import numpy as np
import openpyxl
import pandas as pd
import pypdf
import pytest
from numpy.testing import assert_array_equal

import acpgui
from acpgui.base.progress import Cancelled
from acpgui.data.rows import Rows
from acpgui.data.vocabulary import Transform
from acpgui.figures.style import Style
from acpgui.project.examples import EXAMPLES
from acpgui.writing import exports
from acpgui.writing.excel import sheets
from acpgui.writing.excel.workbook import write_scored_data

HOSTILE = ["=1+1", "#N/A x", "<b>x</b>", "007", "@sum", "+33 1"]


@pytest.fixture(scope="module", autouse=True)
def _with_qt(qapp):
    """Figures are painted by Qt."""


def test_the_workbook_holds_every_table_exactly(tmp_path):
    result = acpgui.analyse(
        acpgui.read(EXAMPLES["decathlon"].path), supplementary=["Rank"], supplementary_rows=["CLAY"]
    )
    exports.export_workbook(tmp_path / "out.xlsx", result, Style())
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames[:4] == ["Summary", "Commentary", "Figures", "Charts"]
    assert (len(book["Figures"]._images), len(book["Charts"]._charts)) == (5, 2)
    summary = dict(book["Summary"].iter_rows(min_row=2, values_only=True))
    assert (summary["Method"], summary["Supplementary rows"], summary["Active rows"]) == ("Normed PCA", "1: CLAY", "40")
    assert [cell.hyperlink.location for cell in book["Summary"]["A"] if cell.hyperlink] == [
        f"'{name}'!A1" for name in book.sheetnames[1:]
    ]
    frames = [result.tables[key] for key, table in result.outputs.items() if table.exported]
    for sheet, frame in zip(book.worksheets[4:-2], frames, strict=True):
        rows = [row for row in sheet.iter_rows(min_row=2, values_only=True) if row[0] != "CLAY" or row[-1] is not None]
        assert [row[0] for row in rows] == list(frame.index) and sheet.freeze_panes == "B2"
        assert_array_equal(np.array([row[-frame.shape[1] :] for row in rows], dtype=float).reshape(frame.shape), frame)
    assert [cell.number_format for cell in book["Individuals, coordinates"][2]][1:3] == ["General", "0.000"]
    assert [cell.value for cell in book["Individuals, coordinates"][3]] == ["CLAY", 3, *[None] * 5]


def test_users_text_stays_text(tmp_path, cli):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), index=HOSTILE, columns=["=A1", "b", "c"])
    table.to_csv(tmp_path / "in.csv")
    assert cli("pca", tmp_path / "in.csv", "--xlsx", tmp_path / "out.xlsx", "--csv", tmp_path)[0] == 0
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [cell.value for cell in book["Individuals, cos²"]["A"][1:]] == HOSTILE
    formulas = [
        (sheet.title, cell.value[:4]) for sheet in book for row in sheet for cell in row if cell.data_type in "fe"
    ]
    assert set(formulas) == {("Scoring", "=IF(")}
    with (tmp_path / "row_cos2.csv").open(encoding="utf-8-sig") as stream:
        assert [row[0] for row in csv.reader(stream)][1:] == ["'=1+1", "#N/A x", "<b>x</b>", "007", "'@sum", "'+33 1"]


def test_streamed_rows_keep_every_digit_and_sign(tmp_path):
    names = ["a & b", "<x>", "]]>", "=1+1", "_x0041_", "é😀", "x" * 40_000, *(f"n{row}" for row in range(9000))]
    generator = np.random.default_rng(0)
    values = generator.normal(size=(len(names), 3)) * 10.0 ** generator.integers(-30, 30, (len(names), 3))
    result = acpgui.analyse(pd.DataFrame(values, index=names))
    result.dataset.columns[0].levels[-2:] = " padded\r", "bell\a"
    write_scored_data(tmp_path / "out.xlsx", result)
    label = result.dataset.columns[0]
    expected = [label.text(row)[:32_767].replace("\a", "\ufffd") for row in range(len(names))]
    read = {engine: pd.read_excel(tmp_path / "out.xlsx", engine=engine) for engine in ("calamine", "openpyxl")}
    assert list(read["calamine"].iloc[:, 0]) == expected
    # openpyxl leaves Excel's escapes as they are.
    assert [name.replace("_x005F", "") for name in read["openpyxl"].iloc[:, 0]] == expected
    for frame in read.values():
        assert_array_equal(frame.iloc[:, 1:4].astype(float), values)


def test_a_table_longer_than_a_sheet_continues(tmp_path, iris, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 101)
    exports.export_workbook(tmp_path / "out.xlsx", acpgui.analyse(iris), Style())
    book = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None, engine="openpyxl")
    assert [*book["Individuals, cos²"]["Individual"], *book["Individuals, cos² (2)"]["Individual"]] == list(
        iris["name"]
    )
    assert dict(book["Summary"].to_numpy())["Individuals, cos² (2)"].startswith("Continued")
    both = pd.concat([book["Individuals, cos²"], book["Individuals, cos² (2)"]])
    assert_array_equal(both.filter(like="Dim"), acpgui.analyse(iris).tables["row_cos2"])


def test_the_correlation_matrix_of_a_very_wide_table_is_left_out_with_a_note(tmp_path, cli):
    pd.DataFrame(np.random.default_rng(0).normal(size=(5, 1001))).add_prefix("v").to_csv(
        tmp_path / "in.csv", index=False
    )
    status, output, _ = cli("pca", tmp_path / "in.csv", "--json")
    assert status == 0 and "correlation_matrix" not in output and "1,000 variables" in output


@pytest.mark.parametrize("after", [0.05, 0.5, 1])
@pytest.mark.parametrize("failure", [Cancelled(), OSError(28, "No space left on device")])
def test_an_interrupted_export_leaves_the_earlier_file(tmp_path, iris, failure, after):
    (tmp_path / "out.xlsx").write_text("earlier")

    def tick(done):
        if done >= after and (done >= 0.1 or isinstance(failure, Cancelled)):
            raise failure

    with pytest.raises(Cancelled if isinstance(failure, Cancelled) else acpgui.InputError):
        exports.export_workbook(tmp_path / "out.xlsx", acpgui.analyse(iris), Style(), tick)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out.xlsx", "earlier")]


def test_the_source_and_a_workbook_open_in_excel_are_not_replaced(tmp_path, cli):
    source = shutil.copy(EXAMPLES["iris"].path, tmp_path / "in.xlsx")
    (tmp_path / "link.xlsx").symlink_to(source)
    (tmp_path / "open.xlsx").write_text("earlier")
    (tmp_path / "~$open.xlsx").touch()
    for name, cause in (("in.xlsx", "source"), ("link.xlsx", "source"), ("open.xlsx", "open in Excel")):
        status, _, errors = cli("pca", source, "--xlsx", tmp_path / name)
        assert status == 2 and cause in errors
    assert (
        source.read_bytes() == EXAMPLES["iris"].path.read_bytes() and (tmp_path / "open.xlsx").read_text() == "earlier"
    )


@pytest.mark.parametrize("ending", [".docx", ".pdf", ".html"])
def test_a_report_keeps_users_text(ending, tmp_path, cli):
    pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), index=HOSTILE, columns=["a<b", "b", "c"]).to_csv(
        tmp_path / "in.csv"
    )
    path = tmp_path / f"report{ending}"
    assert cli("pca", tmp_path / "in.csv", "--clusters", 2, "--report", path)[0] == 0
    if ending == ".docx":
        document = docx.Document(path)
        texts = [
            part.text for part in (*document.paragraphs, *(cell for table in document.tables for cell in table._cells))
        ]
        pictures = len(document.inline_shapes)
    elif ending == ".pdf":
        pages = pypdf.PdfReader(path).pages
        texts, pictures = [page.extract_text() for page in pages], sum(len(page.images) for page in pages)
        headings = {str(table.title) for table in acpgui.analyse(acpgui.read(tmp_path / "in.csv")).outputs.values()}
        assert headings.isdisjoint(line for text in texts for line in text.splitlines()[-2:])
    else:
        page = lxml.html.parse(path).getroot()
        texts, pictures = list(page.itertext()), sum(image.get("src").startswith("data:") for image in page.iter("img"))
    text = " ".join(" ".join(texts).split())
    assert (
        all(words in text for words in (*HOSTILE, "a<b", "This plane (Dim 1, Dim 2) shows", "Eigenvalues"))
        and pictures == 6
    )


def test_a_report_needs_a_known_extension(tmp_path, cli):
    status, _, errors = cli("pca", EXAMPLES["iris"].path, "--report", tmp_path / "report.odt")
    assert status == 2 and ".docx" in errors


@pytest.mark.parametrize("name", ["out.xlsx", "out.csv"])
def test_scores_stay_beside_their_own_rows(name, tmp_path, cli, iris):
    iris.loc[4, "Petal.Width"] = np.nan
    (tmp_path / "in.csv").write_text("Title\n\n" + iris.to_csv(index=False))
    options = ["--missing", "drop", "--supplementary-rows", "flower2", "--clusters", 3, "--scored", tmp_path / name]
    assert cli("pca", tmp_path / "in.csv", *options)[0] == 0
    scored = (
        pd.read_excel(tmp_path / name, engine="openpyxl") if name.endswith("xlsx") else pd.read_csv(tmp_path / name)
    )
    pd.testing.assert_frame_equal(scored[iris.columns], iris)
    assert list(scored["Source row"]) == list(range(4, 154)) and scored.loc[4, "Dim 1":].isna().all()
    expected = acpgui.analyse(iris.drop(index=[1, 4])).transform(iris.drop(index=4))
    np.testing.assert_allclose(scored.drop(index=4).filter(like="Dim"), expected)
    assert (
        list(scored["Role"][:5]) == ["Active", "Supplementary", "Active", "Active", "Excluded"]
        and scored["Cluster"].nunique() == 3
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice recalculates the sheet")
@pytest.mark.parametrize("transform", [Transform.NONE, Transform.LOG])
def test_the_scoring_sheet_gives_the_applications_coordinates(transform, tmp_path, decathlon):
    steps = [f"transform --columns Long.jump --function {transform}"]
    result = acpgui.analyse(decathlon[:40], steps=steps, column_weights={"100m": 2}, divisor="n-1", flip=2)
    exports.export_workbook(tmp_path / "out.xlsx", result, Style())
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    free = next(row for row in book["Scoring"].iter_rows(min_row=11) if row[0].value is None)
    for cell, value in zip(free, decathlon.iloc[40, :13], strict=False):
        cell.value = value
    book.save(tmp_path / "out.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    subprocess.run(
        ["soffice", profile, "--headless", "--convert-to", "ods", "out.xlsx"],
        cwd=tmp_path,
        check=True,
        capture_output=True,
    )
    computed = pd.read_excel(tmp_path / "out.ods", "Scoring", header=None, engine="calamine").iloc[10:14, 13:]
    new = result.project(Rows(acpgui.analyse(decathlon).dataset, np.array([40])))
    np.testing.assert_allclose(
        computed.astype(float), np.vstack([result.tables["row_coordinates"][:3], new]), atol=1e-10
    )


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice shows the sheet")
def test_dimmed_loadings_are_shown_with_their_signs(tmp_path, decathlon):
    result = acpgui.analyse(decathlon, "efa", axes=3)
    exports.export_workbook(tmp_path / "out.xlsx", result, Style())
    rank = openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames.index("Loadings, sorted") + 1
    as_shown = f"csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,{rank}"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", as_shown, "out.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    shown, expected = pd.read_csv(next(tmp_path.glob("*.csv")), index_col=0), result.tables["sorted_loadings"]
    assert ((expected < 0) & (expected > -0.3)).any(axis=None)
    np.testing.assert_allclose(shown.iloc[:, :3], expected.iloc[:, :3], atol=5.1e-4)
