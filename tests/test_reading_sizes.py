"""Long sheets and wide frames take ways of their own, which must give the same table."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

import acpgui
from acpgui.base.progress import Cancelled
from acpgui.data.source import Reading
from acpgui.reading import pieces
from acpgui.reading.frames import from_frame
from acpgui.reading.reader import preview, read_table


def content(dataset):
    columns = [(each.name, each.source_number, list(map(each.text, range(len(dataset))))) for each in dataset.columns]
    return columns, dataset.source_rows.tolist(), [str(notice.message) for notice in dataset.notices]


@pytest.fixture
def long_sheet(tmp_path):
    book, generator = openpyxl.Workbook(), np.random.default_rng(0)
    sheet = book.active
    sheet.append([None, "name", "group", "a", "b", "c"])
    for row in range(3000):
        sheet.append([] if row % 701 == 700 else [None, f"n{row}", None, *generator.normal(size=3).tolist()])
    sheet["C2"], sheet["C1501"], sheet["D900"], sheet["E2000"] = "north", "south", "#DIV/0!", "=1+1"
    sheet["A2500"], sheet["H2900"] = "left", 7
    sheet.merge_cells("C2:C1500")
    sheet.merge_cells("C1501:C3001")
    sheet.row_dimensions[2800].hidden = True
    book.save(tmp_path / "long.xlsx")
    return tmp_path / "long.xlsx"


def test_a_sheet_read_in_pieces_is_the_same(long_sheet, monkeypatch):
    whole = acpgui.read(long_sheet)
    made, make = [], pieces.Pieces.workbook
    monkeypatch.setattr(pieces, "_PIECE_BYTES", 1)
    monkeypatch.setattr(pieces.Pieces, "workbook", lambda self, run: made.append(run) or make(self, run))
    assert content(acpgui.read(long_sheet)) == content(whole) and len(made) > 10
    assert [whole.columns[whole.find("group")].text(row) for row in (1400, -1)] == ["north", "south"]
    assert preview(long_sheet, Reading(), 5, 5).cells[4][:2] == ["n3", "north"]


def test_reading_in_pieces_can_be_cancelled(long_sheet, monkeypatch):
    def tick(done):
        if done > 0.2:
            raise Cancelled

    monkeypatch.setattr(pieces, "_PIECE_BYTES", 1)
    with pytest.raises(Cancelled):
        read_table(long_sheet, Reading(), tick)


def test_a_stray_cell_in_the_last_column_keeps_its_address(tmp_path):
    book = openpyxl.Workbook()
    for row in [["a", "b"], *np.random.default_rng(0).normal(size=(9, 2)).tolist()]:
        book.active.append(row)
    book.active["XFD4"] = 1
    book.save(tmp_path / "t.xlsx")
    assert [column.name for column in acpgui.read(tmp_path / "t.xlsx").columns] == ["a", "b", "Column XFD"]


def test_a_wide_frame_of_several_types():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(4, 8)), index=list("wxyz")).add_prefix("v")
    frame.iloc[0, 1], frame.iloc[1, 2] = np.nan, np.inf
    frame = frame.assign(count=[3, 1, 4, 1], group=pd.Categorical([1, 2, 1, 2]))
    dataset = from_frame(frame)
    assert list(dataset.suggested_roles) == ["label", *["active"] * 9, "supplementary"]
    assert [column.missing for column in dataset.columns[1:5]] == [0, 1, 1, 0] and dataset.columns[3].text(1) == "inf"
    assert_array_equal(dataset.columns[9].values, frame["count"])
