"""Mending a table in place. After each edit, the result is compared with numpy's on the table as it should now be."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QMessageBox

from acpgui.figures import palettes


def assert_analysed(app, table):
    assert_allclose(app.eigenvalues, np.linalg.eigvalsh(table.corr())[::-1])


def type_in_cell(app, row, column, text):
    table = app.tables.data
    table.setCurrentIndex(table.model().index(row, column))
    table.edit(table.currentIndex())
    app.type(table.viewport().findChildren(QLineEdit)[-1], text)


@pytest.fixture
def soils():
    values = np.random.default_rng(0).uniform(1, 9, (12, 4)).round(2)
    return pd.DataFrame(values, index=[f"site {n}" for n in range(12)], columns=["iron", "zinc", "lead", "clay"])


def test_a_bad_cell_is_marked_mended_and_restored(app, soils, tmp_path):
    typed = soils.astype(object)
    typed.iloc[2, 1] = "1O.4"
    typed.to_csv(tmp_path / "t.csv")
    app.open(tmp_path / "t.csv")
    cell = app.tables.data.model().index(2, 2)
    assert (
        "C4" in app.window.banner.text
        and cell.data() == "1O.4"
        and cell.data(Qt.ItemDataRole.BackgroundRole).name().upper() == palettes.ERROR
    )
    type_in_cell(app, 2, 2, "ten")
    assert "“ten” is not a number" in app.window.banner.text and cell.data() == "1O.4"
    type_in_cell(app, 2, 2, "10,4")
    soils.iloc[2, 1] = 10.4
    assert_analysed(app, soils)
    assert "C4" not in app.window.banner.text
    app.command("undo")
    assert "C4" in app.window.banner.text
    app.command("redo")
    assert_analysed(app, soils)

    app.window.close()
    assert isinstance(app.dialog, QMessageBox) and app.window.isVisible()
    app.dialog.reject()
    app.command("data")
    app.choose_file(tmp_path / "mended.csv")
    assert_allclose(pd.read_csv(tmp_path / "mended.csv", index_col=0), soils)


def test_transforms_codes_and_renaming(app, soils, tmp_path):
    soils.assign(lead=soils["lead"].mask(soils.index == "site 3", -999)).to_csv(tmp_path / "t.csv")
    app.open(tmp_path / "t.csv")
    app.column_menu("lead", "Transform", "Logarithm")
    assert "-999" in app.window.banner.text and app.session.fitting.is_current
    app.column_menu("lead", "Missing values…")
    app.type(app.dialog.form.fields["codes"], "99; -999")
    app.column_menu("lead", "Transform", "Logarithm")
    app.choose(app.window.workspace.side.method_forms["pca"].fields["missing"], "Drop the row")
    app.column_menu("lead", "Rename…")
    app.type(app.dialog.findChild(QLineEdit), "Pb & <co>")
    assert_analysed(app, soils.assign(lead=np.log(soils["lead"])).drop("site 3"))
    assert "log(Pb & <co>)" in app.session.result.tables["column_cos2"].index
    assert "11 values, 1 missing" in app.window.workspace.side.variables.card.accessibleDescription()


def test_roles_of_several_columns_at_once(athletes, decathlon):
    panel = athletes.window.workspace.side.variables
    QTest.keyClicks(panel.search, "JUMP")
    assert athletes.shown_column(panel.list, 0) == ["Long.jump", "High.jump"]
    panel.list.selectAll()
    athletes.click(panel.list.viewport(), panel.list.visualRect(panel.list.model().index(0, 1)).center())
    athletes.pick("Ignored")
    assert_analysed(athletes, decathlon.iloc[:, 1:11].drop(columns=["Long.jump", "High.jump"]))


def test_one_click_remedies(app, soils, tmp_path):
    sparse = soils.mask(soils < 4)
    sparse.assign(Juge=np.repeat([1, 2, 3], 4)).to_csv(tmp_path / "t.csv")
    app.open(tmp_path / "t.csv")
    app.press_in_banner("Make categories")
    app.press_in_banner("Blanks mean zero")
    assert_analysed(app, sparse.fillna(0))
    assert list(app.session.result.tables["supplementary_category_v_test"].index) == ["Juge=1", "Juge=2", "Juge=3"]
    assert "codes" not in app.window.banner.text and "blank" not in app.window.banner.text


def test_filtering_by_category(athletes, decathlon):
    athletes.command("filter")
    athletes.tick(athletes.dialog.levels.view, 0)
    athletes.choose(athletes.dialog.others, "Supplementary")
    athletes.click(athletes.dialog.ok)
    assert_analysed(athletes, decathlon[decathlon["Competition"] == "OlympicG"].iloc[:, 1:11])
    assert len(athletes.session.result.tables["supplementary_row_coordinates"]) == 13
    athletes.command("restore")
    assert_analysed(athletes, decathlon.iloc[:, 1:11])


def test_changing_the_reading_with_its_preview(app, soils, tmp_path):
    with pd.ExcelWriter(tmp_path / "t.xlsx") as writer:
        soils[:5].to_excel(writer, sheet_name="Draft")
        soils.T.to_excel(writer, sheet_name="Turned", startrow=2)
    app.open(tmp_path / "t.xlsx")
    app.press_in_banner("Change…")
    dialog = app.dialog
    app.choose(dialog.form.fields["sheet"], "Turned")
    app.click(dialog.form.fields["transpose"], QPoint(6, dialog.form.fields["transpose"].height() // 2))
    app.type(dialog.form.fields["range"], "A3:K7")
    assert app.shown_column(dialog.table, 0) == list(soils.index[:10])
    header = dialog.table.horizontalHeader()
    app.click(header.viewport(), QPoint(header.sectionViewportPosition(4) + 20, 5))
    app.pick("Text")
    app.click(dialog.ok)
    assert_analysed(app, soils.iloc[:10, :3])
    app.command("undo")
    assert_analysed(app, soils[:5])


def test_added_rows_and_roles_survive_a_reload(app, soils, tmp_path):
    soils[:9].to_csv(tmp_path / "t.csv")
    soils[10:].iloc[:, ::-1].rename(columns=str.upper).to_excel(tmp_path / "more.xlsx")
    app.open(tmp_path / "t.csv")
    app.column_menu("zinc", "Supplementary")
    app.type(app.window.toolbar.search, "site 4")
    app.right_click(app.tables.data.viewport(), QPoint(5, 5))
    app.pick("Exclude and refit")
    app.command("append")
    app.choose_file(tmp_path / "more.xlsx")
    app.click(app.dialog.ok)

    soils[:10].iloc[::-1, ::-1].to_csv(tmp_path / "t.csv")
    app.command("reload")
    active = soils[:10].drop(index="site 4", columns="zinc")
    assert_analysed(app, active)
    placed = app.session.result.tables["supplementary_row_coordinates"]
    assert list(placed.index) == ["site 10", "site 11"]
    expected = ((soils[10:][active.columns] - active.mean()) / active.std(ddof=0)) @ np.linalg.eigh(active.corr())[1][
        :, ::-1
    ]
    assert_allclose(placed.abs(), expected.abs())


def test_enter_moves_down_and_a_block_pastes_over_cells(app, soils, tmp_path):
    soils.to_csv(tmp_path / "t.csv")
    app.open(tmp_path / "t.csv")
    type_in_cell(app, 0, 1, "5")
    app.tables.data.setFocus()
    QApplication.clipboard().setText("1,5\t2\n3\t4\n")
    app.command("paste")
    soils.iloc[0, 0], soils.iloc[1:3, :2] = 5, [[1.5, 2], [3, 4]]
    assert_analysed(app, soils)
    step = {str(title): str(text) for title, text in app.session.result.description}["Step 1"]
    assert step.startswith("Edited by hand: “site 0”, “iron”, from") and step.count(" from ") == 5
    app.window.opening.paste()
    app.settle()
    assert isinstance(app.dialog, QMessageBox) and "t.csv" in app.window.windowTitle()


def test_a_filter_and_its_removal_leave_supplementary_rows_so(athletes):
    athletes.type(athletes.window.toolbar.search, "Yurkov")
    athletes.right_click(athletes.tables.data.viewport(), QPoint(5, 5))
    athletes.pick("Make supplementary")
    before = athletes.session.project.analysis.row_roles
    for _ in ("off", "on"):
        athletes.command("filter")
        athletes.tick(athletes.dialog.levels.view, 0)
        athletes.click(athletes.dialog.ok)
    assert athletes.session.project.analysis.row_roles.tolist() == before.tolist() and before.any()
