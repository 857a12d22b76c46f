"""A seeded user who does not wait for one thing to end before starting the next."""

import gc
import os
import random
import threading
import weakref
from functools import partial

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose
from places import DATA
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QFileDialog, QLineEdit

import acpgui
from acpgui import methods
from acpgui.analysis.axis_names import oriented
from acpgui.analysis.result import Result
from acpgui.analysis.views.catalogue import available_figures
from acpgui.base.messages import Message
from acpgui.gui.dialogs.naming import NamingDialog
from acpgui.gui.shell.main_window import MainWindow
from acpgui.project import studies
from acpgui.project.examples import EXAMPLES

STEPS = int(os.environ.get("ACPGUI_RANDOM_STEPS", 120))
WRITTEN = [("save_as", ".acp"), ("workbook", ".xlsx"), ("report", ".docx"), ("scored", ".xlsx"), ("data", ".csv")]


def choose_from_menu(choose):
    popup = menu = QApplication.activePopupWidget()
    action = None
    while menu is not None and (
        actions := [each for each in menu.actions() if each.text() and not each.text().endswith("…")]
    ):
        action = choose.choice(actions)
        menu = action.menu()
    if popup is not None:
        popup.close()
    if action is not None:
        action.trigger()


def use_method(app, key):
    box = app.window.toolbar.method
    index = box.findText(str(methods.METHODS[key].variants[0].title))
    assert index >= 0
    box.activated.emit(index)


def act(app, choose, folder):
    window, table, view = app.window, app.tables.data, choose.choice(app.window.workspace.figures).view

    def spot(widget):
        return QPoint(choose.randrange(max(widget.width(), 1)), choose.randrange(max(widget.height(), 1)))

    def pick_in_a_list():
        box = choose.choice([box for box in window.findChildren(QComboBox) if box.count()])
        box.setCurrentIndex(choose.randrange(min(box.count(), 60)))
        box.activated.emit(box.currentIndex())

    def menu_of(widget):
        app.right_click(widget, spot(widget))
        choose_from_menu(choose)

    def drag():
        QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, spot(view))
        QTest.mouseMove(view.viewport(), spot(view))
        QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier, spot(view))

    def edit_a_cell():
        model = table.model()
        model.setData(
            model.index(choose.randrange(model.rowCount()), choose.randrange(model.columnCount())),
            choose.choice(["", "7", "x"]),
        )

    def open_another():
        app.session.filing.mark_saved(app.session.filing.snapshot(), None)
        window.opening.open(choose.choice(sorted(DATA.glob("*.csv"))))

    def write_a_file():
        key, name = choose.choice(WRITTEN)
        window.commands.actions[key].trigger()
        if isinstance(app.dialog, QFileDialog):
            app.dialog.findChild(QLineEdit, "fileNameEdit").setText(str(folder / f"{choose.random()}{name}"))
            app.dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # Qt would block on its question
            app.dialog.accept()

    def open_a_project():
        if projects := sorted(folder.glob("*.acp")):
            app.session.filing.mark_saved(app.session.filing.snapshot(), None)
            window.opening.open(choose.choice(projects))

    def change_the_method():
        use_method(app, choose.choice(list(methods.METHODS)))

    def close_in_mid_work():
        change_the_method()
        successor = MainWindow()
        successor.session.take_over(app.session)
        successor.show()
        window.close_now()
        window.replaced.emit(successor)
        window.deleteLater()

    def close_the_project():
        app.session.filing.mark_saved(app.session.filing.snapshot(), None)
        window.close_project()
        app.window.opening.open_example(choose.choice(list(EXAMPLES.values())))
        app.settle()

    def name_the_axes():
        if (result := app.session.result) is not None:
            dialog = NamingDialog(window, app.session, result)
            choose.choice(dialog.fields).setText(choose.choice(["", "Size", "<b>"]))
            dialog.open()
            dialog.accept()

    def use_a_step():
        steps = window.workspace.side.steps
        if steps.list.count():
            steps.list.setCurrentRow(choose.randrange(steps.list.count()))
            state = choose.choice([Qt.CheckState.Checked, Qt.CheckState.Unchecked])
            choose.choice([steps.remove_button.click, partial(steps.list.currentItem().setCheckState, state)])()

    def add_a_table():
        table = acpgui.read(choose.choice(sorted(DATA.glob("*.csv"))))
        app.session.editor.edit(Message("Add a table"), partial(studies.add_table, dataset=table))

    def press_a_remedy():
        buttons = [button for line in window.banner.lines for button in line.buttons if not button.text().endswith("…")]
        return buttons and choose.choice(buttons).click()

    commands = (
        "undo",
        "undo",
        "redo",
        "invert",
        "deselect",
        "restore",
        "reload",
        "cancel",
        "copy",
        "maximise",
        "layout",
        "add_study",
        "remove_study",
        "next_study",
    )
    choose.choices(
        [
            pick_in_a_list,
            partial(menu_of, view.viewport()),
            partial(menu_of, table.horizontalHeader().viewport()),
            lambda: QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot(view)),
            lambda: QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot(table.viewport())),
            drag,
            edit_a_cell,
            lambda: app.tables.tabs.setCurrentIndex(choose.randrange(3)),
            window.commands.actions[choose.choice(commands)].trigger,
            press_a_remedy,
            open_another,
            write_a_file,
            open_a_project,
            change_the_method,
            close_in_mid_work,
            close_the_project,
            name_the_axes,
            use_a_step,
            add_a_table,
        ],
        [14, 4, 4, 3, 1, 3, 3, 2, 8, 1, 1, 1, 0.5, 3, 0.2, 0.2, 1, 2, 0.5],
    )[0]()


def check(app):
    app.settle()
    session = app.session
    assert (session.result is None) == (session.fitting.failure is not None)
    if session.result is not None:
        project = session.project
        fresh = methods.run(project.dataset, project.analysis, learned=dict(session.fitting.learned))
        fresh = oriented(fresh, project.style)
        assert_allclose(session.result.tables["row_coordinates"], fresh.tables["row_coordinates"], atol=1e-9)
        assert set(session.figures.drawn) == set(session.figures.shown) & set(available_figures(fresh))
        for panel in (panel for panel in app.window.workspace.figures if panel.figure):
            assert panel.view.drawing.figure is panel.figure
            if panel.isVisible():
                panel.view.viewport().repaint()
                assert panel.view.figure_layout.frames[0].plot is panel.figure.plots[0]
        assert np.shape(session.selection.rows) == (len(project.dataset),)


def footprint(app):
    """The widgets and results alive once the window is back on its first table."""
    for key in methods.METHODS:  # each has a form, made at its first use
        use_method(app, key)
    app.session.filing.mark_saved(app.session.filing.snapshot(), None)
    app.window.opening.open_example(EXAMPLES["decathlon"])
    app.settle()
    app.command("layout")
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return len(QApplication.allWidgets()), sum(type(each) is Result for each in gc.get_objects())


@pytest.mark.parametrize("seed", range(2))
def test_the_window_always_ends_on_the_result_of_its_project(athletes, seed, tmp_path):
    choose, (widgets, results) = random.Random(seed), footprint(athletes)
    for step in range(STEPS):
        act(athletes, choose, tmp_path)
        QTest.qWait(choose.choice([0, 0, 10]))
        while athletes.dialog is not None:
            athletes.dialog.reject()
        if step % 15 == 14:
            check(athletes)
        if step % 500 == 499:
            print(step + 1, "actions:", footprint(athletes), psutil.Process().memory_info().rss >> 20, "MB")
    check(athletes)
    after = footprint(athletes)
    assert after[0] < widgets + 20 and after[1] < results + 10


def test_garbage_is_collected_by_the_window_and_never_by_a_worker(app, qtbot):
    class Loop:
        def __init__(self):
            self.itself = self

    def litter(_tick):
        weakref.finalize(Loop(), lambda: collectors.append(threading.current_thread()))
        return [[] for _ in range(100_000)]

    collectors, kept = [], []
    app.session.jobs.start("litter", None, litter, kept.append)
    qtbot.waitUntil(lambda: bool(collectors), timeout=20_000)
    assert collectors == [threading.main_thread()]
