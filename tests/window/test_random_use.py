"""A seeded user who does not wait for one thing to end before starting the next."""

import os
import random
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from places import DATA
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox

from acpgui import methods
from acpgui.views.catalogue import available_figures

STEPS = int(os.environ.get("ACPGUI_RANDOM_STEPS", 120))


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


def act(app, choose):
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
        app.document.mark_saved(app.document.project, None)
        window.opening.open(choose.choice(sorted(DATA.glob("*.csv"))))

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
        ],
        [14, 4, 4, 3, 1, 3, 3, 2, 7, 1, 1],
    )[0]()


@pytest.mark.parametrize("seed", range(2))
def test_the_window_always_ends_on_the_result_of_its_project(athletes, seed):
    choose, document = random.Random(seed), athletes.document
    for step in range(STEPS):
        act(athletes, choose)
        QTest.qWait(choose.choice([0, 0, 10]))
        if athletes.dialog is not None:
            athletes.dialog.reject()
        if step % 15 == 14:
            athletes.settle()
            assert (document.result is None) == (document.failure is not None)
            if document.result is not None:
                project = document.project
                fresh = methods.run(project.dataset, project.analysis).flipped(project.style.flipped)
                assert_allclose(document.result.tables["row_coordinates"], fresh.tables["row_coordinates"], atol=1e-9)
                assert set(document.figures) == set(document.shown_figures) & set(available_figures(fresh))
                assert np.shape(document.selection) == (len(project.dataset),)
