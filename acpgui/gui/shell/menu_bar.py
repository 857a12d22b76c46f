"""What the menu bar holds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from acpgui.base.messages import LANGUAGES, Message, Text, tr
from acpgui.gui import preferences
from acpgui.gui.commands import menus
from acpgui.gui.commands.declarations import Command, Commands, MenuItem, Needs, Submenu
from acpgui.gui.commands.opening import Opening
from acpgui.gui.commands.projects import Projects
from acpgui.gui.commands.saving import Saving
from acpgui.gui.commands.sources import Sources
from acpgui.gui.dialogs.filtering import FilterDialog, categories
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.shell.appearance import THEMES, apply_theme
from acpgui.gui.shell.panel_commands import PanelCommands
from acpgui.gui.shell.study_tabs import StudyTabs
from acpgui.gui.shell.toolbar import Toolbar
from acpgui.gui.shell.workspace import Workspace
from acpgui.gui.widgets.look import add_entry
from acpgui.project import edits, table_edits
from acpgui.project.examples import EXAMPLES

Keys = QKeySequence.StandardKey


@dataclass(frozen=True, kw_only=True)
class MenuTargets:
    """The parts of the window that the menus act on."""

    window: QMainWindow
    session: Session
    opening: Opening
    sources: Sources
    projects: Projects
    saving: Saving
    panel_commands: PanelCommands
    workspace: Workspace
    studies: StudyTabs
    toolbar: Toolbar
    close_project: Callable[[], object]
    switch_language: Callable[[str | None], object]


def build_menu_bar(parts: MenuTargets, commands: Commands) -> QMenu:
    """Returns the menu of exports, which the toolbar shows too."""
    bar = parts.window.menuBar()
    file_menu = bar.addMenu(tr("&File"))
    commands.fill(file_menu, _opening(parts))
    exports = file_menu.addMenu(tr("&Export"))
    commands.fill(exports, _exports(parts))
    commands.fill(file_menu, [None, Command("quit", tr("&Quit"), parts.window.close, Needs.NOTHING, "Ctrl+Q")])
    for title, entries in (
        (tr("&Edit"), _edit(parts)),
        (tr("&Analysis"), _analysis(parts)),
        (tr("&View"), _view(parts)),
    ):
        commands.fill(bar.addMenu(title), entries)
    manual = [
        Command("help", tr("&Manual"), partial(_show_help, parts.window), Needs.NOTHING, Keys.HelpContents),
        Command("about", tr("&About acpgui"), partial(_show_about, parts.window), Needs.NOTHING),
    ]
    commands.fill(bar.addMenu(tr("&Help")), manual)
    commands.actions["quit"].setMenuRole(QAction.MenuRole.QuitRole)
    commands.actions["about"].setMenuRole(QAction.MenuRole.AboutRole)
    return exports


def _show_help(window: QWidget) -> None:
    from acpgui.gui.dialogs.help import HelpDialog

    dialog = window.findChild(HelpDialog) or HelpDialog(window)
    dialog.show()
    dialog.raise_()


def _show_about(window: QWidget) -> None:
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


def _opening(parts: MenuTargets) -> list[MenuItem]:
    opening, sources = parts.opening, parts.sources

    def recent(menu: QMenu) -> None:
        for path in preferences.recent_files():
            add_entry(menu, path.name, partial(opening.open, path), explanation=str(path))
        _or_say(menu, tr("No recent file"))

    def examples(menu: QMenu) -> None:
        for example in EXAMPLES.values():
            add_entry(menu, example.title, partial(opening.open_example, example), explanation=example.summary)

    return [
        Command("open", tr("&Open…"), opening.choose_file, Needs.NOTHING, Keys.Open, "open"),
        Submenu(tr("Open &recent"), recent, Needs.NOTHING),
        Submenu(tr("Open an e&xample"), examples, Needs.NOTHING),
        None,
        Command("save", tr("&Save the project"), parts.projects.save, shortcut=Keys.Save, icon="save"),
        Command("save_as", tr("Save the project &as…"), parts.projects.save_as, shortcut=Keys.SaveAs),
        Command("close", tr("Close the &project"), parts.close_project, shortcut="Ctrl+W"),
        None,
        Command("reload", tr("Re&load the file"), sources.reload, shortcut="F5"),
        Command("reading", tr("&Change how it is read…"), sources.change_reading),
        Command("append", tr("Add s&upplementary rows…"), sources.add_supplementary_rows),
        Command("replace", tr("Run on another &file…"), sources.run_on_another_file),
        Command("add_table", tr("Add a &table…"), sources.add_table),
        None,
    ]


def _exports(parts: MenuTargets) -> list[MenuItem]:
    saving = parts.saving

    def tables(menu: QMenu) -> None:
        result = parts.session.fitting.named_result
        assert result is not None
        for key, table in result.outputs.items():
            if table.exported:
                add_entry(
                    menu,
                    table.title,
                    partial(parts.session.settle, partial(saving.table, key), with_result=True),
                    explanation=table.explanation,
                )

    return [
        Command("workbook", tr("Excel &workbook…"), saving.workbook, Needs.RESULT, "Ctrl+E"),
        Command("report", tr("&Report (Word, PDF, HTML)…"), saving.report, Needs.RESULT, "Ctrl+R"),
        Command("figures", tr("&Figures…"), parts.panel_commands.export_figure, Needs.RESULT, "Ctrl+Shift+E"),
        Submenu(tr("A &table as CSV"), tables, Needs.RESULT),
        Command("scored", tr("The data with its &scores…"), saving.scored_data, Needs.RESULT),
        Command("data", tr("The &data as CSV…"), saving.data),
        None,
        Command(
            "print",
            tr("&Print the figure…"),
            parts.panel_commands.print_figure,
            Needs.RESULT,
            Keys.Print,
        ),
        None,
        _preference(tr("&Language of exports"), "export language", tr("That of the window"), LANGUAGES),
    ]


def _edit(parts: MenuTargets) -> list[MenuItem]:
    session = parts.session

    def rows(menu: QMenu) -> None:
        if session.selection.rows.any():
            menus.add_row_entries(menu, session)
        _or_say(menu, tr("Select rows in the table or on the map first"))

    def columns(menu: QMenu) -> None:
        if positions := parts.workspace.side.variables.selected_columns():
            menus.add_column_entries(menu, session, positions)
        _or_say(menu, tr("Select variables in the list first"))

    return [
        Command("undo", tr("&Undo"), session.editor.undo, shortcut=Keys.Undo, icon="undo"),
        Command("redo", tr("&Redo"), session.editor.redo, shortcut=Keys.Redo, icon="redo"),
        None,
        Command("copy", tr("&Copy"), parts.panel_commands.copy, shortcut=Keys.Copy, icon="copy"),
        Command("python", tr("Copy as P&ython"), parts.projects.copy_as_python),
        Command("paste", tr("&Paste"), parts.panel_commands.paste, Needs.NOTHING, Keys.Paste, "paste"),
        Command("new", tr("Paste as a new &table"), parts.opening.paste, Needs.NOTHING, "Ctrl+Shift+V"),
        Command("find", tr("&Find"), parts.toolbar.search.setFocus, shortcut=Keys.Find),
        None,
        Command(
            "deselect",
            tr("Select &none"),
            session.selection.clear,
            shortcut="Ctrl+Shift+A",
        ),
        Command(
            "invert",
            tr("&Invert the selection"),
            lambda: session.selection.select(~session.selection.rows),
            shortcut="Ctrl+I",
        ),
        Submenu(tr("Selected r&ows"), rows),
        Submenu(tr("Selected &variables"), columns),
        Command("missing", tr("&Missing values…"), partial(menus.declare_missing_values, parts.window, session)),
    ]


def _analysis(parts: MenuTargets) -> list[MenuItem]:
    session = parts.session

    def filter_rows() -> None:
        if categories(session):
            FilterDialog(parts.window, session).open()
        else:
            session.problem.emit(Message("No column holds categories. Change a column's type first."))

    def restore_rows() -> None:
        session.editor.edit(Message("Change the role of rows"), edits.activate_all_rows, Effort.BY_ROW)

    return [
        Submenu(tr("&Method"), parts.toolbar.method.fill_menu),
        Submenu(tr("A&xes"), lambda menu: menus.add_axis_entries(menu, session), Needs.RESULT),
        None,
        Command("add_study", tr("&New analysis of this table"), parts.studies.add, shortcut=Keys.AddTab),
        Command("next_study", tr("N&ext analysis"), parts.studies.show_next, shortcut=Keys.NextChild),
        Command("rename_study", tr("&Rename the analysis…"), parts.studies.rename),
        Command("remove_study", tr("&Delete the analysis"), parts.studies.remove),
        None,
        Command("filter", tr("&Filter rows by category…"), filter_rows),
        Command("restore", tr("Make &all rows active"), restore_rows),
        None,
        Command("image", tr("Compress an &image…"), parts.opening.choose_image, Needs.NOTHING),
        None,
        Command("cancel", tr("&Cancel the work in progress"), session.jobs.cancel, Needs.NOTHING, "Ctrl+."),
    ]


def _view(parts: MenuTargets) -> list[MenuItem]:
    return [
        Command(
            "maximise",
            tr("&Maximise or restore the panel"),
            lambda: parts.workspace.toggle_enlarged(parts.workspace.focused),
            shortcut="Ctrl+M",
        ),
        Command("layout", tr("&Reset the layout"), parts.workspace.reset_layout),
        Command(
            "labels",
            tr("Long labels or short &names"),
            lambda: parts.session.editor.edit(Message("Long labels"), table_edits.switch_labels),
            shortcut="Ctrl+L",
        ),
        None,
        _preference(tr("&Theme"), "theme", tr("System"), THEMES, apply_theme),
        _preference(tr("&Language"), "language", tr("System"), LANGUAGES, parts.switch_language),
    ]
