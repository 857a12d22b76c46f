import csv
import shutil

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import acpgui
from acpgui import exports
from acpgui.files.excel import sheets
from acpgui.model.examples import EXAMPLES
from acpgui.model.progress import Cancelled
from acpgui.model.style import Style

pytestmark = pytest.mark.usefixtures("qapp")
HOSTILE = ["=1+1", "#N/A x", "<b>x</b>", "007", "@sum", "+33 1"]


def test_the_workbook_holds_every_table_exactly(tmp_path):
    result = acpgui.analyse(
        acpgui.read(EXAMPLES["decathlon"].path), supplementary=["Rank"], supplementary_rows=["CLAY"]
    )
    exports.export_workbook(tmp_path / "out.xlsx", result, Style())
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames[:3] == ["Summary", "Figures", "Charts"]
    assert (len(book["Figures"]._images), len(book["Charts"]._charts)) == (3, 2)
    summary = dict(book["Summary"].iter_rows(min_row=2, values_only=True))
    assert (summary["Method"], summary["Supplementary rows"], summary["Active rows"]) == ("Normed PCA", "1: CLAY", "40")
    assert [cell.hyperlink.location for cell in book["Summary"]["A"] if cell.hyperlink] == [
        f"'{name}'!A1" for name in book.sheetnames[1:]
    ]
    for sheet, frame in zip(book.worksheets[3:], result.tables.values(), strict=True):
        rows = [row for row in sheet.iter_rows(min_row=2, values_only=True) if row[-1] is not None]
        assert [row[0] for row in rows] == list(frame.index) and sheet.freeze_panes == "B2"
        assert_array_equal([row[-frame.shape[1] :] for row in rows], frame)
    assert [cell.value for cell in book["Individuals coordinates"][3]] == ["CLAY", 3, *[None] * 5]


def test_users_text_stays_text(tmp_path, cli):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 3)), index=HOSTILE, columns=["=A1", "b", "c"])
    table.to_csv(tmp_path / "in.csv")
    assert cli("pca", tmp_path / "in.csv", "--xlsx", tmp_path / "out.xlsx", "--csv", tmp_path)[0] == 0
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [cell.value for cell in book["Individuals cos²"]["A"][1:]] == HOSTILE
    assert {cell.data_type for sheet in book for row in sheet for cell in row} == {"s", "n"}
    with (tmp_path / "row_cos2.csv").open(encoding="utf-8-sig") as stream:
        assert [row[0] for row in csv.reader(stream)][1:] == ["'=1+1", "#N/A x", "<b>x</b>", "007", "'@sum", "'+33 1"]


def test_a_table_longer_than_a_sheet_continues(tmp_path, iris, monkeypatch):
    monkeypatch.setattr(sheets, "MOST_ROWS", 101)
    exports.export_workbook(tmp_path / "out.xlsx", acpgui.analyse(iris), Style())
    book = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None)
    assert [*book["Individuals cos²"]["Individual"], *book["Individuals cos² (2)"]["Individual"]] == list(iris["name"])
    assert "Continued" in book["Summary"].to_string()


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
