"""The commands that bear on the panel that the user is working in."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QGuiApplication

from acpgui.figures.painting.viewport import View
from acpgui.gui.commands.figure_exports import FigureExports
from acpgui.gui.commands.opening import Opening
from acpgui.gui.commands.saving import Saving
from acpgui.gui.figures.export_dialog import FigureExportDialog
from acpgui.gui.figures.figure_panel import FigurePanel
from acpgui.gui.shell.workspace import Workspace


class PanelCommands:
    def __init__(self, workspace: Workspace, opening: Opening, saving: Saving) -> None:
        self._workspace, self._opening, self._saving, self._session = workspace, opening, saving, saving.session
        self.figure_exports = FigureExports(saving, self._zoomed_views)
        workspace.tables.exportWanted.connect(self._export_table)
        for panel in workspace.figures:
            panel.exportWanted.connect(lambda key: self._with_result(partial(self.export_figure, key)))
            panel.copyWanted.connect(lambda key: self._with_result(partial(self._copy_figure, key)))

    def export_figure(self, key: str | None = None) -> None:
        FigureExportDialog(self._workspace.window(), self.figure_exports, self._figure(key)).open()

    def print_figure(self) -> None:
        self.figure_exports.print(self._workspace.window(), self._figure())

    def copy(self) -> None:
        if self._workspace.focused is self._workspace.tables:
            self._workspace.tables.copy()
        else:
            self._with_result(self._copy_figure)

    def paste(self) -> None:
        table = self._workspace.tables.data
        if self._workspace.window().focusWidget() is table and table.currentIndex().isValid():
            table.paste(QGuiApplication.clipboard().mimeData())
        else:
            self._opening.paste()

    def _with_result(self, action: Callable[[], object]) -> None:
        self._session.settle(action, with_result=True)

    def _figure(self, key: str | None = None) -> str:
        """By default, the one that the user is working in. One that the result no longer has gives way to the map."""
        panel, shown = self._workspace.focused, self._session.figures.shown
        key = key or (panel.key if isinstance(panel, FigurePanel) else "")
        return key if key in shown else shown[0]

    def _copy_figure(self, key: str | None = None) -> None:
        self.figure_exports.copy(self._figure(key))

    def _export_table(self) -> None:
        tables = self._workspace.tables
        if tables.page is tables.data:
            self._session.settle(self._saving.data)
        else:
            self._with_result(lambda: self._saving.table(tables.key, tables.outputs[tables.key]))

    def _zoomed_views(self) -> dict[str, View]:
        return {
            panel.key: panel.view.view for panel in reversed(self._workspace.figures) if panel.view.view is not None
        }
