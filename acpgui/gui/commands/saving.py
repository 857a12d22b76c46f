"""The commands that write tables to files, and what every export shares."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from PySide6.QtWidgets import QWidget

from acpgui.analysis.result import Table
from acpgui.base.assets import RESOURCES
from acpgui.base.messages import LANGUAGES, Message, current_language, language, tr
from acpgui.base.progress import Tick
from acpgui.gui import preferences
from acpgui.gui.commands.clipboard import system_decimal_mark
from acpgui.gui.dialogs.prompts import ask_destination
from acpgui.gui.session.session import Session
from acpgui.writing import exports
from acpgui.writing.atomic import require_not_among
from acpgui.writing.blocks import REPORT_FORMATS
from acpgui.writing.records import DataRecords, Records
from acpgui.writing.text_tables import write_csv

_Value = TypeVar("_Value")


def in_export_language(work: Callable[[Tick], _Value]) -> Callable[[Tick], _Value]:
    code = preferences.choice("export language", LANGUAGES) or current_language()

    def translated(tick: Tick) -> _Value:
        with language(code):
            return work(tick)

    return translated


class Saving:
    def __init__(self, window: QWidget, session: Session) -> None:
        self._window, self.session = window, session
        self._folder: Path | None = None

    @property
    def is_busy(self) -> bool:
        return any(isinstance(lane, Path) for lane in self.session.jobs.running)

    def proposal(self, ending: str) -> Path:
        """A name made from the source's, in the folder last written to or else the source's own."""
        source = self.session.project.dataset.source
        beside = (
            source.origin.parent if isinstance(source.origin, Path) and RESOURCES not in source.origin.parents else None
        )
        if beside is None or not beside.is_dir() or self.session.filing.path:
            beside = self.session.filing.path.parent if self.session.filing.path else None
        return (self._folder or beside or preferences.usual_folder()) / f"{Path(source.name).stem}-{ending}"

    def write(
        self,
        path: Path,
        work: Callable[[Tick], object],
        done: Callable[[], object] = lambda: None,
        title: Message | None = None,
    ) -> None:
        """Each file has its own lane, so one export never stops another."""
        self._folder = path if path.is_dir() else path.parent

        def finished(_nothing: object) -> None:
            self.session.informed.emit(Message("Saved: {path}", path=path))
            done()

        cancelled = partial(self.session.informed.emit, Message("Cancelled. Nothing was written."))
        sources = self.session.project.files

        def guarded(tick: Tick) -> None:
            require_not_among(path, sources)  # those of the other tables too
            work(tick)

        title = title or Message("Exporting…")
        self.session.jobs.start(path, title, in_export_language(guarded), finished, cancelled=cancelled, commits=True)

    def workbook(self) -> None:
        result, style, selection = self.session.result, self.session.project.style, self.session.selection.rows
        assert result is not None

        def chosen(path: Path) -> None:
            self.write(path, lambda tick: exports.export_workbook(path, result, style, tick, selection))

        ask_destination(self._window, tr("Export the workbook"), self.proposal(f"{result.method}.xlsx"), chosen)

    def report(self) -> None:
        result, style, selection = self.session.result, self.session.project.style, self.session.selection.rows
        assert result is not None

        def chosen(path: Path) -> None:
            self.write(path, lambda tick: exports.export_report(path, result, style, tick, selection))

        ask_destination(
            self._window, tr("Export the report"), self.proposal(tr("report") + ".docx"), chosen, REPORT_FORMATS
        )

    def scored_data(self) -> None:
        result = self.session.fitting.named_result
        assert result is not None

        def work(path: Path, tick: Tick) -> None:
            from acpgui.writing.excel.workbook import write_scored_data

            write_scored_data(path, result, system_decimal_mark(), tick)

        proposal = self.proposal("scores.xlsx")
        ask_destination(
            self._window,
            tr("Export the data with its scores"),
            proposal,
            lambda path: self.write(path, partial(work, path)),
            (".xlsx", ".csv"),
        )

    def table(self, key: str, table: Table | None = None) -> None:
        """By default, the result's own table of that name."""
        result = self.session.fitting.named_result
        assert result is not None
        if (table := table or result.outputs.get(key)) is not None:
            self._csv(tr("Export the table"), key, Records(result, table))

    def data(self) -> None:
        dataset = self.session.project.dataset
        self._csv(tr("Export the data"), "data", DataRecords(dataset.columns, np.arange(len(dataset))))

    def _csv(self, title: str, name: str, records: Records | DataRecords) -> None:
        source = self.session.project.dataset.source

        def chosen(path: Path) -> None:
            self.write(path, partial(write_csv, path, records, source, system_decimal_mark()))

        ask_destination(self._window, title, self.proposal(f"{name}.csv"), chosen)
