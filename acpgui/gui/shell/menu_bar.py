"""What the menu bar holds."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from acpgui.base.messages import LANGUAGES, Message, Text, tr
from acpgui.data.vocabulary import RowRole
from acpgui.gui import preferences
from acpgui.gui.commands import menus
from acpgui.gui.commands.declarations import Command, Entry, Needs, Submenu
from acpgui.gui.dialogs.filtering import FilterDialog, categories
from acpgui.gui.dialogs.recoding import MissingValuesDialog
from acpgui.gui.shell.appearance import THEMES, apply_theme
from acpgui.gui.widgets.look import add_entry
from acpgui.project import edits
from acpgui.project.examples import EXAMPLES

if TYPE_CHECKING:
    from acpgui.gui.shell.main_window import MainWindow

Key = QKeySequence.StandardKey


def build_menu_bar(window: "MainWindow") -> QMenu:
    """Returns the menu of exports, which the toolbar shows too."""
    bar, commands = window.menuBar(), window.commands
    file_menu = bar.addMenu(tr("&File"))
    commands.fill(file_menu, _opening(window))
    exports = file_menu.addMenu(tr("&Export"))
    commands.fill(exports, _exports(window))
    commands.fill(file_menu, [None, Command("quit", tr("&Quit"), window.close, Needs.NOTHING, "Ctrl+Q")])
    for title, entries in (
        (tr("&Edit"), _edit(window)),
        (tr("&Analysis"), _analysis(window)),
        (tr("&View"), _view(window)),
    ):
        commands.fill(bar.addMenu(title), entries)
    manual = [
        Command("help", tr("&Manual"), partial(_show_help, window), Needs.NOTHING, Key.HelpContents),
        Command("about", tr("&About acpgui"), partial(_show_about, window), Needs.NOTHING),
    ]
    commands.fill(bar.addMenu(tr("&Help")), manual)
    commands.actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
    commands.actions["about"].setMenuRole(QAction.MenuRole.AboutRole)
    return exports


def _show_help(window: "MainWindow") -> None:
    from acpgui.gui.dialogs.help import HelpDialog

    dialog = window.findChild(HelpDialog) or HelpDialog(window)
    dialog.show()
    dialog.raise_()


def _show_about(window: "MainWindow") -> None:
    from acpgui.gui.dialogs.about import AboutDialog

    AboutDialog(window).open()


def _preference(
    title: str, name: str, unset: str, choices: Mapping[str, Text], apply: Callable[[str | None], object] | None = None
) -> Submenu:
    def choose(value: str | None) -> None:
        preferences.remember(name, value)
        if apply is not None:
            apply(value)

    def fill(menu: QMenu) -> None:
        for value, text in ((None, unset), *choices.items()):
            add_entry(menu, text, partial(choose, value), value == preferences.choice(name, choices))

    return Submenu(title, fill, Needs.NOTHING)


def _or_say(menu: QMenu, hint: str) -> None:
    if menu.isEmpty():
        menu.addAction(hint).setEnabled(False)


def _opening(window: "MainWindow") -> list[Entry]:
    opening = window.opening

    def recent(menu: QMenu) -> None:
        for path in preferences.recent_files():
            add_entry(menu, path.name, partial(opening.open, path), explanation=str(path))
        _or_say(menu, tr("No recent file"))

    def examples(menu: QMenu) -> None:
        for example in EXAMPLES.values():
            add_entry(menu, example.title, partial(opening.open_example, example), explanation=example.summary)

    return [
        Command("open", tr("&Open…"), opening.choose_file, Needs.NOTHING, Key.Open, "open"),
        Submenu(tr("Open &recent"), recent, Needs.NOTHING),
        Submenu(tr("Open an e&xample"), examples, Needs.NOTHING),
        None,
        Command("save", tr("&Save the project"), window.projects.save, shortcut=Key.Save, icon="save"),
        Command("save_as", tr("Save the project &as…"), window.projects.save_as, shortcut=Key.SaveAs),
        Command("close", tr("Close the &project"), window.close_project, shortcut="Ctrl+W"),
        None,
        Command("reload", tr("Re&load the file"), opening.reload, shortcut="F5"),
        Command("reading", tr("&Change how it is read…"), opening.change_reading),
        Command("append", tr("Add s&upplementary rows…"), opening.add_supplementary_rows),
        Command("replace", tr("Run on another &file…"), opening.replace_data),
        None,
    ]


def _exports(window: "MainWindow") -> list[Entry]:
    saving = window.saving

    def tables(menu: QMenu) -> None:
        result = window.document.named_result
        assert result is not None
        for key, table in result.outputs.items():
            if table.exported:
                add_entry(menu, table.title, partial(saving.table, key, table), explanation=table.explanation)

    return [
        Command("workbook", tr("Excel &workbook…"), saving.workbook, Needs.RESULT, "Ctrl+E"),
        Command("report", tr("&Report (Word, PDF, HTML)…"), saving.report, Needs.RESULT, "Ctrl+R"),
        Command("figures", tr("&Figures…"), window.export_figure, Needs.RESULT, "Ctrl+Shift+E"),
        Submenu(tr("A &table as CSV"), tables, Needs.RESULT),
        Command("scored", tr("The data with its &scores…"), saving.scored_data, Needs.RESULT),
        Command("data", tr("The &data as CSV…"), saving.data),
        None,
        Command(
            "print",
            tr("&Print the figure…"),
            lambda: window.figure_exports.print(window, window.figure_key),
            Needs.RESULT,
            Key.Print,
        ),
        None,
        _preference(tr("&Language of exports"), "export language", tr("That of the window"), LANGUAGES),
    ]


def _edit(window: "MainWindow") -> list[Entry]:
    document = window.document

    def rows(menu: QMenu) -> None:
        if document.selection.any():
            menus.add_row_entries(menu, document)
        _or_say(menu, tr("Select rows in the table or on the map first"))

    def columns(menu: QMenu) -> None:
        if positions := window.workspace.side.variables.selected_columns():
            menus.add_column_entries(menu, document, positions)
        _or_say(menu, tr("Select variables in the list first"))

    def missing_values() -> None:
        MissingValuesDialog(window, document, []).open()

    return [
        Command("undo", tr("&Undo"), document.undo, shortcut=Key.Undo, icon="undo"),
        Command("redo", tr("&Redo"), document.redo, shortcut=Key.Redo, icon="redo"),
        None,
        Command("copy", tr("&Copy"), window.copy, shortcut=Key.Copy, icon="copy"),
        Command("python", tr("Copy as P&ython"), window.projects.copy_as_python),
        Command("paste", tr("&Paste"), window.paste, Needs.NOTHING, Key.Paste, "paste"),
        Command("new", tr("Paste as a new &table"), window.opening.paste, Needs.NOTHING, "Ctrl+Shift+V"),
        Command("find", tr("&Find"), lambda: window.toolbar.search.setFocus(), shortcut=Key.Find),
        None,
        Command(
            "deselect",
            tr("Select &none"),
            lambda: document.select(np.zeros_like(document.selection)),
            shortcut="Ctrl+Shift+A",
        ),
        Command("invert", tr("&Invert the selection"), lambda: document.select(~document.selection), shortcut="Ctrl+I"),
        Submenu(tr("Selected r&ows"), rows),
        Submenu(tr("Selected &variables"), columns),
        Command("missing", tr("&Missing values…"), missing_values),
    ]


def _analysis(window: "MainWindow") -> list[Entry]:
    document = window.document

    def filter_rows() -> None:
        if categories(document):
            FilterDialog(window, document).open()
        else:
            document.problem.emit(Message("No column holds categories. Change a column's type first."))

    def restore_rows() -> None:
        rows = document.project.analysis.row_roles != RowRole.ACTIVE
        document.edit(Message("Change the role of rows"), partial(edits.set_row_role, rows=rows, role=RowRole.ACTIVE))

    return [
        Submenu(tr("&Method"), lambda menu: window.toolbar.method.fill_menu(menu)),
        Submenu(tr("A&xes"), lambda menu: menus.add_axis_entries(menu, document), Needs.RESULT),
        None,
        Command("add_study", tr("&New analysis of this table"), window.studies.add, shortcut=Key.AddTab),
        Command("next_study", tr("N&ext analysis"), window.studies.show_next, shortcut=Key.NextChild),
        Command("rename_study", tr("&Rename the analysis…"), window.studies.rename),
        Command("remove_study", tr("&Delete the analysis"), window.studies.remove),
        None,
        Command("filter", tr("&Filter rows by category…"), filter_rows),
        Command("restore", tr("Make &all rows active"), restore_rows),
        None,
        Command("image", tr("Compress an &image…"), window.opening.choose_image, Needs.NOTHING),
        None,
        Command("cancel", tr("&Cancel the work in progress"), document.jobs.cancel, Needs.NOTHING, "Ctrl+."),
    ]


def _view(window: "MainWindow") -> list[Entry]:
    return [
        Command(
            "maximise",
            tr("&Maximise or restore the panel"),
            lambda: window.workspace.toggle_enlarged(window.workspace.focused),
            shortcut="Ctrl+M",
        ),
        Command("layout", tr("&Reset the layout"), lambda: window.workspace.reset_layout()),
        None,
        _preference(tr("&Theme"), "theme", tr("System"), THEMES, apply_theme),
        _preference(tr("&Language"), "language", tr("System"), LANGUAGES, window.switch_language),
    ]
