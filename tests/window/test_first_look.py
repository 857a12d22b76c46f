"""What the window opens on, and what the clipboard brings."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QMimeData, Qt
from PySide6.QtWidgets import QApplication

from acpgui.figures.figure import Arrows, Curve


def opened(app, frame, tmp_path):
    frame.to_csv(tmp_path / "t.csv", index=False)
    app.open(tmp_path / "t.csv")


def test_a_table_of_categories_opens_on_mca_one_click_from_pca(app, tmp_path):
    generator = np.random.default_rng(0)
    frame = pd.DataFrame(generator.choice(["red", "blue", "green"], (60, 8))).add_prefix("q")
    frame[["age", "income"]] = generator.normal(40, 5, (60, 2))
    opened(app, frame, tmp_path)
    assert app.session.project.choices.method == "mca" and len(app.session.result.levels) == 24
    app.press_in_banner("Use PCA")
    r = abs(frame["age"].corr(frame["income"]))
    assert_allclose(app.session.result.tables["eigenvalues"].iloc[:, 0], [1 + r, 1 - r])


def test_a_spectrum_opens_on_its_curves(app, tmp_path):
    places, generator = np.arange(900, 1100, 4), np.random.default_rng(0)
    bands = np.exp(-(((places - np.array([[950], [1000], [1050]])) / 20) ** 2))
    lines = generator.random((20, 3)) @ bands + generator.normal(0, 0.01, (20, len(places)))
    opened(app, pd.DataFrame(lines, columns=[f"{place} nm" for place in places]), tmp_path)
    figures = app.session.figures
    assert list(figures.shown) == ["individuals", "loadings", "spectra"]
    curves = [mark.points for mark in figures.drawn["spectra"].plots[0].marks if isinstance(mark, Curve)]
    assert_allclose(curves, [np.column_stack([places, line]) for line in lines])
    app.press_in_banner("Show the correlation circle")
    assert figures.shown[1] == "variables"


def test_long_labels_reach_the_figures_and_go_away_again(app, tmp_path):
    marks = np.random.default_rng(0).integers(1, 6, (30, 3))
    questions = [f"In my team I feel - {item}" for item in ("valued", "heard", "safe")]
    opened(app, pd.DataFrame([questions, *marks.tolist()], columns=["Q1_1", "Q1_2", "Q1_3"]), tmp_path)
    for names in (["heard", "safe", "valued"], ["Q1_1", "Q1_2", "Q1_3"]):
        app.command("labels") if app.session.project.dataset.steps else app.press_in_banner("Show the long labels")
        arrows = next(
            mark for mark in app.session.figures.drawn["variables"].plots[0].marks if isinstance(mark, Arrows)
        )
        assert sorted(arrows.naming.texts) == names


def test_another_file_starts_without_the_search(athletes, tmp_path):
    search = athletes.window.workspace.side.variables.search
    athletes.type(search, "100m")
    opened(athletes, pd.DataFrame(np.random.default_rng(0).random((9, 3))).add_prefix("v"), tmp_path)
    assert search.text() == ""


def copy(text, html="", xml=""):
    content = QMimeData()
    content.setText(text)
    if html:
        content.setHtml(html)
    if xml:
        content.setData('application/x-qt-windows-mime;value="XML Spreadsheet"', xml.encode() + b"\0")
    QApplication.clipboard().setMimeData(content)


@pytest.mark.parametrize("form", ['sdval="{}"', 'x:num="{}"', """data-sheets-value='{{"1":3,"3":{}}}'""", "xml"])
def test_a_pasted_table_has_the_values_and_not_what_was_displayed(app, form):
    values = np.random.default_rng(0).uniform(0.011, 0.014, (8, 2)).tolist()
    text = "a\tb\n" + "0.01\t0.01\n" * 8
    if form == "xml":
        cell = '<Cell><Data ss:Type="Number">{}</Data></Cell>'
        rows = "".join(f"<Row>{''.join(map(cell.format, line))}</Row>" for line in values)
        space = '"urn:schemas-microsoft-com:office:spreadsheet"'
        copy(text, xml=f"<Workbook xmlns={space} xmlns:ss={space}><Table><Row/>{rows}</Table></Workbook>")
    else:
        rows = "".join(f"<tr>{''.join(f'<td {form.format(each)}>0.01</td>' for each in line)}</tr>" for line in values)
        copy(text, html=f"<table><tr><td>a</td><td>b</td></tr>{rows}</table>")
    app.window.opening.paste()
    app.settle()
    assert_array_equal(np.transpose([column.values for column in app.session.project.dataset.columns]), values)


def pasted(app, column, text):
    table = app.tables.data
    table.setFocus()
    table.setCurrentIndex(table.model().index(0, column))
    copy(text)
    app.command("paste")
    return [app.session.project.dataset.columns[column].text(row) for row in range(text.count("\n"))]


def test_cells_pasted_over_others_read_as_a_file_would(athletes, monkeypatch):
    monkeypatch.setattr("acpgui.gui.tables.data.system_decimal_mark", lambda: ".")
    assert pasted(athletes, 1, "1,234\n\n987\n") == ["1234", "", "987"]
    assert pasted(athletes, 2, "1,234\n2,5\n") == ["1.234", "2.5"]
    assert pasted(athletes, 0, "'-ctrl\n\"open\nnext\n") == ["-ctrl", '"open', "next"]
    monkeypatch.setattr("acpgui.gui.tables.data.system_decimal_mark", lambda: ",")
    assert pasted(athletes, 3, "$2,000\n") == ["2000"]


def test_delete_empties_a_whole_block_in_one_edit(athletes, qtbot):
    table = athletes.tables.data
    block = QItemSelection(table.model().index(1, 1), table.model().index(3, 2))
    table.setCurrentIndex(table.model().index(1, 1))
    table.selectionModel().select(block, QItemSelectionModel.SelectionFlag.ClearAndSelect)
    qtbot.keyClick(table, Qt.Key.Key_Delete)
    athletes.settle()
    assert [column.missing for column in athletes.session.project.dataset.columns[:4]] == [0, 3, 3, 0]
    athletes.command("undo")
    assert not athletes.session.project.dataset.gappy
