import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QToolTip

from acpgui.figures.figure import Points
from acpgui.gui.figures.figure_view import Tool

SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def test_the_table_and_the_map_share_the_selection(athletes):
    table, canvas = athletes.tables.data, athletes.map.view.viewport()
    athletes.click(table.viewport(), table.visualRect(table.model().index(1, 1)).center())
    assert athletes.selected == {"CLAY"} and np.flatnonzero(athletes.map.view.drawing.selection).tolist() == [1]
    athletes.click(canvas, athletes.row_at("Casarsa"))
    line = athletes.shown_column(table, 0).index("Casarsa")
    tints = [table.model().index(each, 0).data(Qt.ItemDataRole.BackgroundRole) for each in range(41)]
    assert [each for each, tint in enumerate(tints) if tint] == [line] and not table.selectedIndexes()
    assert table.viewport().rect().intersects(table.visualRect(table.model().index(line, 1)))
    athletes.click(canvas, athletes.row_at("Drews"), SHIFT)
    athletes.click(canvas, athletes.row_at("Casarsa"), CONTROL)
    assert athletes.selected == {"Drews"}
    athletes.click(canvas, athletes.at(athletes.map, 4, -3))
    assert athletes.selected == set()


def test_a_sorted_table_still_selects_the_right_row(athletes):
    table = athletes.tables.data
    athletes.click(table.horizontalHeader().viewport(), QPoint(table.columnViewportPosition(1) + 20, 5))
    athletes.click(table.viewport(), table.visualRect(table.model().index(0, 0)).center())
    assert athletes.selected == {"Clay"}  # the fastest over 100 m


@pytest.mark.parametrize("tool", [Tool.RECTANGLE, Tool.LASSO])
def test_enclosed_rows_can_be_excluded(athletes, tool, decathlon):
    corners = [(3.2, -0.6), (3.2, 2), (5, 2), (5, -0.6)]
    path = [athletes.at(athletes.map, *corner) for corner in (corners if tool is Tool.LASSO else corners[::2])]
    athletes.click(athletes.map.tools[tool])
    athletes.drag(athletes.map.view, path)
    assert athletes.selected == {"Sebrle", "Clay", "Karpov"}
    athletes.right_click(athletes.map.view.viewport(), athletes.row_at("Karpov"))
    athletes.pick("Exclude and refit")
    others = decathlon[~decathlon["name"].isin(["Sebrle", "Clay", "Karpov"])].iloc[:, 1:11]
    assert_allclose(athletes.eigenvalues, np.linalg.eigvalsh(others.corr())[::-1])
    assert "38 active rows" in athletes.window.status.counts.text()


def test_a_found_row_can_be_saved_as_a_group(athletes):
    athletes.type(athletes.window.toolbar.search, "karpov")
    assert athletes.selected == {"Karpov", "KARPOV"}
    athletes.right_click(athletes.map.view.viewport(), athletes.row_at("Karpov"))
    athletes.pick("Save as a group…")
    athletes.type(athletes.dialog.findChild(QLineEdit), "Kazakh")
    assert [key.text for key in athletes.map.figure.legends[0].keys] == ["Kazakh", "Others"]
    tables = athletes.session.result.tables
    assert_allclose(
        tables["supplementary_category_coordinates"].loc["Group=Kazakh"],
        tables["row_coordinates"].loc[["Karpov", "KARPOV"]].mean(),
    )


def test_zoom_pan_and_reset(athletes):
    view = athletes.map.view
    home, centre = view.laid_out().frames[0].viewport, QPointF(athletes.at(athletes.map, 0, 0))
    wheel = QWheelEvent(
        centre,
        view.mapToGlobal(centre),
        QPoint(),
        QPoint(0, 360),
        Qt.MouseButton.NoButton,
        Qt.KeyboardModifier.NoModifier,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(view.viewport(), wheel)
    across, up = view.laid_out().frames[0].viewport.scales
    assert across > 2 * home.scales[0] and across == pytest.approx(-up)
    start = (view.laid_out().frames[0].viewport.frame.topLeft() * view.zoom).toPoint() + QPoint(3, 3)
    origin = athletes.at(athletes.map, 0, 0)
    athletes.drag(view, [start, start + QPoint(20, 10), start + QPoint(40, 20), start + QPoint(60, 30)])
    assert (athletes.at(athletes.map, 0, 0) - origin - QPoint(60, 30)).manhattanLength() < 12
    QTest.mouseDClick(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    assert view.laid_out().frames[0].viewport == home


def test_hovering_gives_details(athletes):
    QTest.mouseMove(athletes.map.view.viewport(), athletes.row_at("Casarsa"))
    assert (
        "Casarsa" in QToolTip.text()
        and "Competition: OlympicG" in QToolTip.text()
        and "Dim 2: 3.798" in QToolTip.text()
    )


def test_a_dragged_label_stays_there_in_the_export(athletes):
    view = athletes.map.view

    def offset(layout):
        return next(label for label in layout.labellings[0].labels if label.text == "Drews").offset.center()

    before = offset(view.laid_out())
    start = athletes.row_at("Drews") + (before * view.zoom).toPoint()
    athletes.drag(view, [start, start + QPoint(30, -5), start + QPoint(70, -10)])
    sheet = athletes.window.panel_commands.figure_exports.sheet_maker("individuals")()
    for layout in (view.laid_out(), sheet.drawing.lay_out(sheet.size)):
        assert (offset(layout) - before - QPointF(70, -10) / view.zoom).manhattanLength() < 0.1


def test_clicks_on_a_variable_a_bar_and_a_legend_entry(athletes):
    result = athletes.session.result
    entry = next(entry for entry in athletes.map.view.laid_out().legend if entry.text == "OlympicG")
    athletes.click(athletes.map.view.viewport(), (entry.rect.center() * athletes.map.view.zoom).toPoint())
    assert len(next(mark for mark in athletes.map.figure.plots[0].marks if isinstance(mark, Points)).ids) == 13
    athletes.click(
        athletes.circle.view.viewport(),
        athletes.at(athletes.circle, *result.tables["column_correlations"].loc["400m"][:2]),
    )
    assert athletes.map.figure.legends[0].title == athletes.window.toolbar.colour.currentText() == "400m"
    assert athletes.session.result is result  # restyling never refits
    athletes.click(athletes.scree.view.viewport(), athletes.at(athletes.scree, 2, 5))
    assert athletes.session.result.axes == 3


def test_flipping_and_naming_an_axis(athletes):
    before, canvas = athletes.session.result.tables["row_coordinates"], athletes.map.view.viewport()
    athletes.right_click(canvas, QPoint(5, 5))
    athletes.pick("Flip Dim 1")
    assert_allclose(athletes.session.result.tables["row_coordinates"], before * [-1, 1, 1, 1, 1])
    athletes.right_click(canvas, QPoint(5, 5))
    athletes.pick("Name the axes…")
    athletes.type(athletes.dialog.fields[1], "Strength")
    assert str(athletes.circle.figure.plots[0].y.title) == "Dim 2: Strength (17.37 %)"


def test_the_style_tab(athletes):
    fields = athletes.window.workspace.side.style_forms[0].fields
    athletes.choose(fields["outline"], "95 % confidence of the mean")
    athletes.choose(fields["marker_size"], "Points")
    assert (
        "confidence region" in str(athletes.map.figure.captions[0]) and athletes.map.figure.legends[1].title == "Points"
    )
    athletes.command("undo")
    assert fields["marker_size"].currentText() == "Automatic" and len(athletes.map.figure.legends) == 1
