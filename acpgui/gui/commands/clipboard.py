"""Tables on the clipboard, in the forms that spreadsheets copy and paste as numbers."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import numpy as np
from PySide6.QtCore import QLocale, QMimeData
from PySide6.QtGui import QGuiApplication

from acpgui.base.messages import Message, Plural
from acpgui.base.progress import Tick
from acpgui.gui.session.session import Session
from acpgui.writing.records import Cell, DataRecords
from acpgui.writing.text_tables import html_table, tab_separated

if TYPE_CHECKING:
    from acpgui.reading.clipping import Clipping

MOST_CELLS = 2_000_000
_MOST_CELLS_AS_HTML = 200_000


def system_decimal_mark() -> str:
    return "," if QLocale.system().decimalPoint() == "," else "."


def clipping_in(content: QMimeData) -> "Clipping":
    from acpgui.reading.clipping import Clipping  # the window appears without the reader

    xml = next((content.data(form).data() for form in content.formats() if "XML Spreadsheet" in form), b"")
    return Clipping(content.text(), content.html(), bytes(xml))


def copy_lines(session: Session, lines: Callable[[], Iterable[list[Cell]]], rows: int, columns: int) -> None:
    if rows * columns > MOST_CELLS:
        session.problem.emit(
            Message("The clipboard takes at most {limit:,} cells. Export the table instead.", limit=MOST_CELLS)
        )
        return
    decimal = system_decimal_mark()

    def encode(_tick: Tick) -> tuple[str, str]:
        table = list(lines())
        html = html_table(table, decimal) if rows * columns <= _MOST_CELLS_AS_HTML else ""
        return tab_separated(table, decimal), html

    def publish(forms: tuple[str, str]) -> None:
        content = QMimeData()
        content.setText(forms[0])
        if forms[1]:
            content.setHtml(forms[1])
        QGuiApplication.clipboard().setMimeData(content)
        session.informed.emit(Plural("{count:,} row copied.", "{count:,} rows copied.", rows))

    session.jobs.start("copy", Message("Copying…"), encode, publish)


def copy_data_rows(session: Session) -> None:
    def copy() -> None:
        records = DataRecords(session.project.dataset.columns, np.flatnonzero(session.selection.rows))
        copy_lines(session, lambda: [[*records.header], *records], len(records), len(records.columns))

    session.settle(copy)
