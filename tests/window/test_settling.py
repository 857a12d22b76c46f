"""Pending work lands before any save, export, copy, undo or change of tab; and a cancel or a crash loses none."""

import io
import threading

import numpy as np
import pandas as pd
import pytest
from editing import cells
from numpy.testing import assert_allclose
from places import DATA
from PySide6.QtCore import QMimeData, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

import acpgui
from acpgui.figures.painting.output import Sheet
from acpgui.gui.session import editor, recovery
from acpgui.project import storage, table_edits
from acpgui.writing import atomic


@pytest.fixture
def slow_edits(athletes, monkeypatch):
    """Edits of the table run in a thread, as on a long one, and wait there until the event is set."""
    event, add_step = threading.Event(), table_edits.add_step

    def held(*arguments, **options):
        event.wait(20)
        return add_step(*arguments, **options)

    monkeypatch.setattr(editor, "_QUICK_ROWS", 10)
    monkeypatch.setattr(table_edits, "add_step", held)
    yield event
    event.set()


def start_pasting(app, text, row=0):
    table = app.tables.data
    table.setFocus()
    table.setCurrentIndex(table.model().index(row, 1))
    content = QMimeData()
    content.setText(text)
    table.paste(content)


def first_times(project):
    return cells(project, "100m")[:2]


def test_an_export_holds_the_cell_that_was_being_typed(athletes, decathlon, tmp_path):
    athletes.start_typing("14")
    athletes.command("workbook")
    athletes.choose_file(tmp_path / "a.xlsx")
    decathlon.iloc[0, 1] = 14
    expected = np.linalg.eigvalsh(decathlon.iloc[:, 1:11].corr())[::-1]
    assert_allclose(pd.read_excel(tmp_path / "a.xlsx", "Eigenvalues", engine="openpyxl")["eigenvalue"], expected)


def test_a_paste_lands_before_a_change_of_tab(athletes, slow_edits):
    athletes.command("add_study")
    start_pasting(athletes, "1\n2\n")
    tabs = athletes.window.studies
    QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(0).center())
    slow_edits.set()
    athletes.settle()
    assert athletes.session.project.current == tabs.currentIndex() == 0
    assert first_times(athletes.session.project) == ["1", "2"]


def test_undo_at_once_takes_back_the_paste_and_nothing_else(athletes, slow_edits):
    athletes.column_menu("Discus", "Ignored")
    start_pasting(athletes, "1\n2\n")
    athletes.trigger("undo")
    slow_edits.set()
    athletes.settle()
    assert first_times(athletes.session.project)[0] == "11.04" and len(athletes.eigenvalues) == 9
    athletes.command("redo")
    assert first_times(athletes.session.project) == ["1", "2"]


def test_a_save_waits_for_the_typed_value(athletes, slow_edits, tmp_path):
    athletes.command("save")
    athletes.choose_file(tmp_path / "a.acp")
    athletes.start_typing("77")
    athletes.trigger("save")
    slow_edits.set()
    athletes.settle()
    assert first_times(storage.load(tmp_path / "a.acp").project)[0] == "77" and not athletes.window.isWindowModified()


def test_an_edit_that_waits_behind_a_reload_lands_on_its_own_row(app, decathlon, tmp_path):
    decathlon.to_csv(tmp_path / "t.csv", index=False)
    app.open(tmp_path / "t.csv")
    decathlon[::-1][decathlon.columns[::-1]].to_csv(tmp_path / "t.csv", index=False)
    app.trigger("reload")
    start_pasting(app, "77\n")
    app.settle()
    assert cells(app.session.project, "100m") == [f"{value:g}" for value in decathlon["100m"][:0:-1]] + ["77"]


def test_cancelling_one_edit_keeps_those_behind_it(athletes, slow_edits):
    start_pasting(athletes, "1\n")
    start_pasting(athletes, "2\n", row=1)
    athletes.trigger("cancel")
    slow_edits.set()
    athletes.settle()
    assert first_times(athletes.session.project) == ["11.04", "2"]


def test_a_copy_in_mid_fit_gives_the_new_methods_table(athletes, decathlon, gate):
    athletes.tables.tabs.setCurrentIndex(1)
    athletes.settle()
    athletes.tables.results.setFocus()
    QApplication.clipboard().setText("nothing yet")
    athletes.start_kernel_pca()
    athletes.trigger("copy")
    QTest.qWait(50)
    assert QApplication.clipboard().text() == "nothing yet"
    gate.set()
    athletes.settle()
    copied = pd.read_csv(io.StringIO(QApplication.clipboard().text()), sep="\t")
    assert_allclose(
        copied["eigenvalue"], acpgui.analyse(decathlon.iloc[:, 1:11], "kpca").tables["eigenvalues"]["eigenvalue"]
    )


def test_an_export_that_waits_for_a_cancelled_fit_is_not_done_later(athletes, gate):
    athletes.start_kernel_pca()
    athletes.trigger("workbook")
    athletes.command("cancel")
    gate.set()
    athletes.command("undo")
    assert athletes.session.fitting.is_current and athletes.dialog is None


def save_all_figures(app, folder):
    folder.mkdir()
    app.command("figures")
    app.dialog.commands["all"].click()
    app.dialog.fileSelected.emit(str(folder))


def test_cancelling_all_figures_leaves_none(athletes, qtbot, monkeypatch, tmp_path):
    encoded, drawn, go_on = Sheet.encoded, [], threading.Event()

    def held(sheet, file_format):
        drawn.append(sheet)
        if len(drawn) > 3:
            go_on.wait(20)
        return encoded(sheet, file_format)

    monkeypatch.setattr(Sheet, "encoded", held)
    save_all_figures(athletes, tmp_path / "out")
    qtbot.waitUntil(lambda: len(drawn) > 3 and any((tmp_path / "out").iterdir()), timeout=20_000)
    athletes.trigger("cancel")
    go_on.set()
    qtbot.waitUntil(lambda: not any((tmp_path / "out").iterdir()), timeout=20_000)
    assert "Nothing was written" in athletes.window.status.currentMessage()


def test_a_cancel_that_comes_too_late_does_not_deny_the_files(athletes, monkeypatch, tmp_path):
    put_in_place, started, go_on = atomic._put_in_place, threading.Event(), threading.Event()

    def held(draft, target):
        started.set()
        go_on.wait(20)
        put_in_place(draft, target)

    monkeypatch.setattr(atomic, "_put_in_place", held)
    save_all_figures(athletes, tmp_path / "out")
    athletes.qtbot.waitUntil(started.is_set, timeout=30_000)
    athletes.trigger("cancel")
    go_on.set()
    athletes.settle()
    assert athletes.window.status.currentMessage().startswith("Saved") and (tmp_path / "out" / "scree.png").exists()


def test_recovered_work_does_not_replace_a_newer_save_unasked(athletes, tmp_path):
    athletes.command("save")
    athletes.choose_file(tmp_path / "a.acp")
    athletes.column_menu("100m", "Ignored")
    storage.save(tmp_path / "copy.acp", athletes.session.filing.automatic_copy())
    athletes.column_menu("Discus", "Ignored")
    athletes.command("save")
    newer = (tmp_path / "a.acp").read_bytes()
    athletes.window.projects.offer([recovery.Slot.taken(tmp_path / "copy.acp")])
    athletes.press_in_banner("Recover it")
    athletes.command("save")
    assert isinstance(athletes.dialog, QMessageBox) and "saved again since" in athletes.dialog.text()
    assert len(athletes.eigenvalues) == 9 and (tmp_path / "a.acp").read_bytes() == newer


def test_another_file_under_the_same_path_is_not_saved_over_the_earlier_project(app, decathlon, tmp_path):
    decathlon.to_csv(tmp_path / "month.csv", index=False)
    app.open(tmp_path / "month.csv")
    app.command("save")
    app.choose_file(tmp_path / "may.acp")
    decathlon[:30].to_csv(tmp_path / "month.csv", index=False)
    app.command("replace")
    app.choose_file(tmp_path / "month.csv")
    app.command("save")
    app.choose_file(tmp_path / "june.acp")
    assert [len(storage.load(tmp_path / name).project.dataset) for name in ("may.acp", "june.acp")] == [41, 30]


def test_no_export_replaces_the_source_of_another_table(athletes, tmp_path):
    source = tmp_path / "iris.csv"
    source.write_bytes((DATA / "iris.csv").read_bytes())
    athletes.command("add_table")
    athletes.choose_file(source)
    athletes.click(athletes.dialog.ok)
    athletes.command("next_study")
    athletes.command("data")
    athletes.dialog.fileSelected.emit(str(source))
    athletes.settle()
    assert (
        "never overwritten" in athletes.window.banner.text and source.read_bytes() == (DATA / "iris.csv").read_bytes()
    )
