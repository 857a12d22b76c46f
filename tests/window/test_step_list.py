"""The list of steps, several tables, and what the window says when a reload loses something."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QLineEdit


def assert_analysed(app, frame):
    assert_allclose(app.eigenvalues, np.linalg.eigvalsh(frame.corr())[::-1])


@pytest.fixture
def steps(athletes):
    side = athletes.window.workspace.side
    side.setCurrentWidget(side.steps)
    return side.steps


def listed(steps):
    return [steps.list.item(line).text() for line in range(steps.list.count())]


def choose_step(app, steps, line):
    app.click(steps.list.viewport(), steps.list.visualItemRect(steps.list.item(line)).center())


def test_a_step_is_listed_switched_off_changed_and_removed(athletes, steps, decathlon):
    events = decathlon.iloc[:, 1:11]
    athletes.column_menu("Discus", "Transform", "Logarithm")
    athletes.column_menu("Discus", "Rename…")
    athletes.type(athletes.dialog.findChild(QLineEdit), "<b>Disque")
    assert listed(steps) == ["1. Logarithm: “Discus”.", "2. “Discus” is renamed “<b>Disque”."]
    athletes.tick(steps.list, 0)
    assert_analysed(athletes, events)
    athletes.tick(steps.list, 0)
    assert_analysed(athletes, events.assign(Discus=np.log(events["Discus"])))

    choose_step(athletes, steps, 0)
    athletes.click(steps.change_button)
    athletes.tick(athletes.dialog.form.fields["columns"].view, 0)
    athletes.choose(athletes.dialog.form.fields["function"], "Rank")
    assert athletes.dialog.remark.text() == "Rank: “100m”, “Discus”."
    athletes.click(athletes.dialog.ok)
    assert_analysed(athletes, events.assign(**events[["100m", "Discus"]].rank()))

    athletes.click(steps.remove_button)
    assert listed(steps) == ["1. “Discus” is renamed “<b>Disque”."]
    assert_analysed(athletes, events)
    athletes.command("undo")
    assert len(listed(steps)) == 2


def test_codes_that_cannot_be_read_keep_the_form_open(athletes):
    athletes.command("missing")
    athletes.type(athletes.dialog.form.fields["codes"], "99,999")
    assert "one code or two" in athletes.dialog.remark.text()
    athletes.click(athletes.dialog.ok)
    athletes.type(athletes.dialog.form.fields["codes"], "11.04")
    assert athletes.dialog is None and athletes.session.project.dataset.columns[1].missing == 1


def test_a_second_sheet_becomes_a_table_with_its_own_analysis(app, iris, decathlon, tmp_path):
    with pd.ExcelWriter(tmp_path / "two.xlsx") as book:
        iris.to_excel(book, sheet_name="Flowers", index=False)
        decathlon.to_excel(book, sheet_name="Athletes", index=False)
    app.open(tmp_path / "two.xlsx")
    app.command("add_table")
    app.choose_file(tmp_path / "two.xlsx")
    app.click(app.dialog.ok)
    app.column_menu("Rank", "Ignored")
    app.command("save")
    app.choose_file(tmp_path / "two.acp")
    app.command("close")
    app.open(tmp_path / "two.acp")
    tabs = app.window.studies
    assert tabs.tabText(1) == "Athletes"
    assert_analysed(app, decathlon.iloc[:, 1:13].drop(columns="Rank"))
    app.click(tabs, tabs.tabRect(0).center())
    assert_analysed(app, iris.iloc[:, 1:5])
    assert app.shown_column(app.tables.data, 0)[:2] == ["flower1", "flower2"]


def test_a_reload_names_what_it_lost_until_that_is_given_up(app, decathlon, tmp_path):
    decathlon.to_csv(tmp_path / "t.csv", index=False)
    app.open(tmp_path / "t.csv")
    app.type(app.window.toolbar.search, "Yurkov")
    app.right_click(app.tables.data.viewport(), QPoint(5, 5))
    app.pick("Exclude and refit")
    app.command("filter")
    app.tick(app.dialog.levels.view, 1)
    app.click(app.dialog.ok)
    newer = decathlon[decathlon.iloc[:, 0].str.lower() != "yurkov"].drop(columns="Competition")
    newer.to_csv(tmp_path / "t.csv", index=False)
    app.command("reload")
    assert (
        app.session.result is None
        and "“Competition”" in app.window.banner.text
        and "urkov" in app.window.banner.text.lower()
    )
    app.press_in_banner("Go on without")
    assert_analysed(app, newer.iloc[:, 1:])
    assert "urkov" not in app.window.banner.text.lower()
