"""Saving, the question before work is lost, recovery after a crash, unexpected errors and preferences."""

import logging
import subprocess
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from driver import Driver
from numpy.testing import assert_array_equal
from places import DATA
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLineEdit, QMessageBox, QWidget

import acpgui
from acpgui.data.vocabulary import Role
from acpgui.gui import preferences
from acpgui.gui.dialogs.about import AboutDialog
from acpgui.gui.dialogs.help import PAGES, HelpDialog
from acpgui.gui.session import recovery
from acpgui.gui.shell import failures
from acpgui.gui.shell.main_window import MainWindow
from acpgui.gui.widgets.look import theme
from acpgui.project import storage
from acpgui.project.examples import EXAMPLES


def test_a_project_is_saved_and_reopened_with_its_analyses(athletes, tmp_path):
    window = athletes.window
    athletes.column_menu("100m", "Ignored")
    athletes.command("add_study")
    athletes.choose(window.toolbar.method, "Kernel PCA")
    athletes.command("rename_study")
    athletes.type(athletes.dialog.findChild(QLineEdit), "R&D")
    curved = athletes.eigenvalues
    assert window.isWindowModified()
    athletes.command("save")
    athletes.choose_file(tmp_path / "été")
    assert "été.acp" in window.windowTitle() and not window.isWindowModified()
    athletes.click(window.studies, window.studies.tabRect(0).center())
    assert athletes.session.result.method == "pca" and len(athletes.eigenvalues) == 9 and not window.isWindowModified()
    athletes.open(DATA / "iris.csv")
    assert not window.studies.isVisible()
    athletes.open(tmp_path / "été.acp")
    assert [window.studies.tabText(rank) for rank in range(2)] == ["Analysis 1", "R&&D"]
    assert_array_equal(athletes.eigenvalues, curved)
    athletes.command("remove_study")
    athletes.command("undo")
    assert window.studies.count() == 2 and not window.isWindowModified()


def test_unsaved_changes_are_asked_about(athletes, tmp_path):
    athletes.column_menu("100m", "Ignored")
    athletes.open(DATA / "iris.csv")
    athletes.answer("Cancel")
    athletes.window.close()
    athletes.answer("Save")
    athletes.dialog.reject()
    assert athletes.window.isVisible() and athletes.session.filing.title == "decathlon.xlsx"
    athletes.open(DATA / "iris.csv")
    athletes.answer("Save")
    athletes.choose_file(tmp_path / "kept.acp")
    assert athletes.session.filing.title == "iris.csv"
    assert storage.load(tmp_path / "kept.acp").project.analysis.roles[1] is Role.IGNORED


@pytest.fixture
def kept(athletes, tmp_path):
    athletes.command("save")
    athletes.choose_file(tmp_path / "kept.acp")
    return tmp_path / "kept.acp"


def test_a_cell_still_being_typed_is_saved_or_asked_about(athletes, kept):
    athletes.start_typing("77")
    athletes.command("save")
    assert storage.load(kept).project.dataset.columns[1].values[0] == 77
    athletes.start_typing("78")
    athletes.window.close()
    assert isinstance(athletes.dialog, QMessageBox) and athletes.window.isVisible()


def test_a_model_trained_since_the_save_is_unsaved_work(athletes, kept):
    athletes.choose(athletes.window.toolbar.method, "Autoencoder")
    athletes.command("save")
    assert not athletes.window.isWindowModified()
    athletes.session.filing.mark_saved(
        replace(athletes.session.filing.snapshot(), learned={}), kept
    )  # as if in mid-training
    assert athletes.window.isWindowModified()


def test_a_project_changed_elsewhere_is_not_replaced_unasked(athletes, kept):
    acpgui.save(acpgui.analyse(acpgui.read(DATA / "iris.csv")), kept)
    athletes.command("save")
    athletes.answer("Cancel")
    assert storage.title(kept) == "iris.csv"
    athletes.command("save")
    athletes.answer("Replace")
    assert storage.title(kept) == "decathlon.xlsx"


def test_a_read_only_project_is_left_alone(athletes, kept):
    kept.chmod(0o444)
    before = kept.read_bytes()
    athletes.column_menu("100m", "Ignored")
    athletes.command("save")
    assert kept.read_bytes() == before and "is read-only" in athletes.window.banner.text


def test_another_file_is_saved_under_another_name(athletes, kept, tmp_path):
    pd.read_excel(EXAMPLES["decathlon"].path)[:30].to_csv(tmp_path / "march.csv", index=False)
    athletes.command("replace")
    athletes.choose_file(tmp_path / "march.csv")
    athletes.command("save")
    assert Path(athletes.dialog.selectedFiles()[0]).name == "march.acp"
    athletes.dialog.reject()
    athletes.command("undo")
    assert athletes.session.filing.path == kept and not athletes.window.isWindowModified()


def test_the_figures_on_show_are_saved(athletes, kept):
    athletes.choose(athletes.map.chooser, "Outliers")
    athletes.command("save")
    athletes.command("layout")
    athletes.open(kept)
    assert athletes.map.figure.key == "outliers"


def test_a_failed_save_keeps_the_window_open(athletes, tmp_path):
    (tmp_path / "file").touch()
    athletes.session.filing.mark_saved(athletes.session.filing.snapshot(), tmp_path / "file" / "a.acp")
    athletes.column_menu("100m", "Ignored")
    athletes.window.close()
    athletes.answer("Save")
    assert (
        athletes.window.isVisible()
        and athletes.window.isWindowModified()
        and "Cannot write" in athletes.window.banner.text
    )


def test_work_comes_back_after_a_kill_but_not_while_its_owner_lives(app, tmp_path):
    script = f"""
        from pathlib import Path
        from PySide6.QtWidgets import QApplication
        from acpgui.gui import preferences
        from acpgui.gui.commands import menus
        from acpgui.gui.shell.main_window import MainWindow
        from acpgui.data.vocabulary import Role
        preferences.data_folder = lambda: Path({str(preferences.data_folder())!r})
        preferences.remember_file = print
        application, window = QApplication([]), MainWindow()
        window.opening.open(Path({str(DATA / "iris.csv")!r}))
        while not window.session.is_open:
            application.processEvents()
        menus.set_role(window.session, window.session.project.dataset.columns[2:3], Role.IGNORED)
        while not ((slot := window.projects.autosave.slot) and slot.path.exists()):
            application.processEvents()
        print("copied", flush=True)
        application.exec()
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)], stdout=subprocess.PIPE, text=True) as other:
        try:
            assert "copied\n" in iter(other.stdout.readline, "")
            assert not list(recovery.orphans())
        finally:
            other.kill()
    app.window.projects.offer(list(recovery.orphans()))
    assert not list(recovery.orphans())  # it is offered once
    assert "iris.csv" in app.window.banner.text
    app.press_in_banner("Recover it")
    assert len(app.eigenvalues) == 3 and app.window.isWindowModified()
    app.command("save")
    app.choose_file(tmp_path / "a.acp")
    assert not list((preferences.data_folder() / "recovery").iterdir())


def test_an_unexpected_error_is_shown_and_logged(athletes, qtbot, caplog):
    reporter = failures.Reporter(athletes.window)
    try:
        athletes.session.jobs.start("faulty", None, lambda _tick: 1 / 0, print)
        qtbot.waitUntil(lambda: isinstance(athletes.dialog, QMessageBox))
    finally:
        for handler in reporter.handlers:
            logging.getLogger("acpgui").removeHandler(handler)
            handler.close()
    athletes.answer("Copy the details")
    assert (
        "ZeroDivisionError" in QApplication.clipboard().text()
        and "ZeroDivisionError" in failures.log_path().read_text()
    )
    caplog.clear()
    athletes.column_menu("100m", "Ignored")
    assert len(athletes.eigenvalues) == 9


def test_the_theme_and_the_layout_are_remembered(athletes, qtbot):
    athletes.menu("View", "Theme", "Dark")
    assert (
        theme().dark
        and athletes.window.commands.actions["open"].icon().pixmap(64).toImage().pixelColor(6, 32).lightness() > 128
    )
    athletes.window.workspace.setSizes([420, 900])
    sizes = athletes.window.workspace.sizes()
    athletes.window.close()
    again = Driver(MainWindow(), qtbot)
    again.window.resize(athletes.window.size())
    again.window.show()
    again.click(again.window.welcome.cards["iris"])
    assert again.window.workspace.sizes() == pytest.approx(sizes, abs=10) and preferences.choice("theme", ["dark"])
    again.window.close()


def test_help_and_about(app):
    QTest.keyClick(app.window, Qt.Key.Key_F1)
    manual = app.window.findChild(HelpDialog)
    assert "How many axes" in manual.page.toPlainText()
    for rank in range(len(PAGES)):
        manual.contents.setCurrentRow(rank)
        assert manual.page.toPlainText().startswith(manual.contents.item(rank).text())
    manual.close()
    app.command("about")
    about = app.window.findChild(AboutDialog)
    assert "LESSER GENERAL PUBLIC LICENSE" in about.text.toPlainText()
    about.names.setCurrentItem(about.names.findItems("numpy ", Qt.MatchFlag.MatchStartsWith)[0])
    assert "Redistribution" in about.text.toPlainText()


def test_the_tab_key_visits_named_widgets_in_reading_order(athletes):
    window, visited = athletes.window, []
    window.toolbar.method.setFocus()
    while (widget := window.focusWidget()) not in visited:
        visited.append(widget)
        QTest.keyClick(widget, Qt.Key.Key_Tab)
    assert not [
        each for each in visited if not (each.accessibleName() or (isinstance(each, QAbstractButton) and each.text()))
    ]
    parts: list[QWidget] = [window.toolbar, window.banner, window.workspace.side, *window.workspace.panels]
    order = [next(rank for rank, part in enumerate(parts) if part.isAncestorOf(each)) for each in visited]
    start = order.index(max(order)) + order.count(max(order))
    assert set(order) == set(range(len(parts))) and order[start:] + order[:start] == sorted(order)


def test_copy_as_python(athletes):
    athletes.command("python")
    names = {}
    exec(QApplication.clipboard().text(), names)
    assert_array_equal(names["result"].tables["eigenvalues"]["eigenvalue"], athletes.eigenvalues)


def test_the_language_changes_without_losing_work_and_exports_may_differ(athletes, tmp_path):
    athletes.column_menu("100m", "Ignored")
    athletes.type(athletes.window.toolbar.search, "Casarsa")
    before = athletes.eigenvalues
    athletes.menu("View", "Language", "Français")
    athletes.settle()
    window = athletes.window
    assert window.isVisible() and window.isWindowModified() and window.toolbar.method.currentText() == "ACP normée"
    assert athletes.selected == {"Casarsa"} and athletes.shown_column(athletes.tables.data, 1)[0] == "11,04"
    assert_array_equal(athletes.eigenvalues, before)
    athletes.menu("Fichier", "Exporter", "Langue des exports", "English")
    athletes.command("figures")
    athletes.choose(athletes.dialog.format, "Dessin SVG")
    athletes.answer("Enregistrer…")
    assert "Annuler" in [button.text().replace("&", "") for button in athletes.dialog.findChildren(QAbstractButton)]
    athletes.choose_file(tmp_path / "a.svg")
    assert "Individuals (Normed PCA)" in (tmp_path / "a.svg").read_text(encoding="utf-8")
    athletes.command("undo")
    assert len(athletes.eigenvalues) == 10 and not window.isWindowModified()
