"""The commands that bring more data, or newer data, into the open project.

Each reads its file as part of its edit, so it keeps its turn among the other edits and lands on the right table.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from acpgui.base.messages import Message, tr
from acpgui.base.progress import ambient_tick
from acpgui.data.dataset import Dataset
from acpgui.data.source import Origin, Reading
from acpgui.gui import preferences
from acpgui.gui.commands.opening import read_off_the_ui_thread
from acpgui.gui.dialogs.prompts import ask_table_file
from acpgui.gui.dialogs.reading import ask_reading
from acpgui.gui.session.editor import Edit, Effort
from acpgui.gui.session.session import Session
from acpgui.project import replay, studies, table_edits
from acpgui.project.project import Project


class Sources:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self._session = window, session

    def reload(self, reading: Reading | None = None) -> None:
        if (origin := self._origin()) is None:
            return

        def change(project: Project) -> Project:
            fresh = read_off_the_ui_thread(origin, reading or replay.reading_again(project.dataset.source))
            return replay.reloaded(project, fresh)

        self._edit(Message("Reload") if reading is None else Message("Change the reading"), change)

    def change_reading(self) -> None:
        if (origin := self._origin()) is not None:
            asked = self._session.project.dataset.source.asked
            ask_reading(self._window, self._session.jobs, origin, asked, tr("How to read the file"), self.reload)

    def run_on_another_file(self) -> None:
        def change(path: Path, project: Project) -> Project:
            return replay.on_other_data(project, replay.read_like(project, path, tick=ambient_tick.get()))

        def chosen(path: Path) -> None:
            self._edit(Message("Run on another file"), partial(change, path))

        ask_table_file(self._window, tr("Run on another file"), preferences.usual_folder(), chosen)

    def add_supplementary_rows(self) -> None:
        self._add(Message("Add supplementary rows"), table_edits.append_rows)

    def add_table(self) -> None:
        self._add(Message("Add a table"), studies.add_table)

    def _add(self, title: Message, add: Callable[[Project, Dataset], Project]) -> None:
        def confirmed(path: Path, reading: Reading) -> None:
            self._edit(title, lambda project: add(project, read_off_the_ui_thread(path, reading)))

        def chosen(path: Path) -> None:
            reading = Reading(sheet=self._next_sheet(path))
            ask_reading(self._window, self._session.jobs, path, reading, str(title), partial(confirmed, path))

        ask_table_file(self._window, str(title), preferences.usual_folder(), chosen)

    def _next_sheet(self, path: Path) -> str | None:
        """From the same workbook, it is another sheet that is meant."""
        source = self._session.project.dataset.source
        if path != source.origin or source.found.sheet not in source.sheets[:-1]:
            return None
        return source.sheets[source.sheets.index(source.found.sheet) + 1]

    def _origin(self) -> Origin | None:
        if (origin := self._session.project.dataset.source.origin) is None:
            self._session.problem.emit(Message("This table came from a program, and has no file to read again."))
        return origin

    def _edit(self, title: Message, change: Edit) -> None:
        self._session.editor.edit(title, change, Effort.LONG)
