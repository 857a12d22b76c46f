"""In French at 1366 × 768, no panel or dialog clips its text. ACPGUI_SCREENSHOTS names a folder for pictures."""

import os
from pathlib import Path

import pytest
from places import DATA
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLabel,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QWidget,
)

from acpgui.project.examples import EXAMPLES


def clipped(top):
    def room(widget):
        if isinstance(widget, QComboBox):
            option = QStyleOptionComboBox()
            widget.initStyleOption(option)
            field = widget.style().subControlRect(
                QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, widget
            )
            return field.width() - widget.fontMetrics().horizontalAdvance(widget.currentText())
        if isinstance(widget, QAbstractSpinBox):
            return widget.lineEdit().width() - widget.fontMetrics().horizontalAdvance(widget.text())
        if isinstance(widget, QLabel) and widget.wordWrap():
            return widget.height() - widget.heightForWidth(widget.width())
        if (isinstance(widget, QLabel | QAbstractButton) and widget.text()) or isinstance(widget, QTabBar):
            return widget.width() - widget.sizeHint().width()
        return -widget.horizontalScrollBar().maximum() if isinstance(widget, QScrollArea) else 0

    shown = (widget for widget in top.findChildren(QWidget) if widget.isVisible() and widget.window() is top)
    return [(type(each).__name__, each.accessibleName() or each.property("text")) for each in shown if room(each) < 0]


@pytest.mark.parametrize("theme", ["Light", "Dark"])
def test_no_text_is_clipped(app, qtbot, theme):
    app.menu("View", "Theme", theme)
    app.menu("View", "Language", "Français")
    window, faults = app.window, {}
    window.resize(1366, 720)

    def look(name, widget=window):
        app.settle()
        qtbot.wait(30)
        if folder := os.environ.get("ACPGUI_SCREENSHOTS"):
            widget.grab().save(str(Path(folder) / f"{theme}-{name}.png"))
        too_large = widget.width() > 1366 or widget.height() > 740
        faults.update({name: found} if (found := clipped(widget) + ["too large"] * too_large) else {})

    def look_at_dialog(name):
        dialog = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QDialog) and each.isVisible())
        look(name, dialog)
        dialog.reject()

    look("welcome")
    app.click(window.welcome.cards["image"])
    qtbot.waitUntil(lambda: "Variance" in window.findChild(QDialog).figures.text(), timeout=30_000)
    look_at_dialog("image")
    for key, example in EXAMPLES.items():
        window.opening.open_example(example)
        for tab in (3, 2, 1, 0):
            window.workspace.side.setCurrentIndex(tab)
            app.tables.tabs.setCurrentIndex(min(tab, 2))
            look(f"{key}-{tab}")
    app.open(DATA / "decathlon.csv")
    app.command("add_study")
    app.choose(app.map.chooser, "Individus atypiques")
    app.column_menu("100m", "Transformer", "Logarithme")
    window.workspace.side.setCurrentIndex(1)
    look("analyses")
    for command in ("reading", "figures", "missing", "filter", "rename_study", "help", "about", "quit"):
        app.command(command)
        look_at_dialog(command)
    assert not faults, "\n".join(map(str, faults.items()))
