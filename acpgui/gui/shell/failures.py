"""An unexpected error goes to a log file and to a dialog, and the application carries on."""

import faulthandler
import logging
import platform
import sys
import threading
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from acpgui import __version__
from acpgui.base.messages import tr
from acpgui.gui import preferences

_LOG = logging.getLogger("acpgui")
_FORMAT = logging.Formatter(f"%(asctime)s acpgui {__version__}, {platform.system()}: %(message)s")


def log_path() -> Path:
    return preferences.data_folder() / "acpgui.log"


class _Relay(logging.Handler):
    def __init__(self, reporter: "Reporter") -> None:
        super().__init__(logging.ERROR)
        self._reporter = reporter

    def emit(self, record: logging.LogRecord) -> None:
        self._reporter.failed.emit(_FORMAT.format(record))


class Reporter(QObject):
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._last = ""
        self.handlers: list[logging.Handler] = [_Relay(self)]
        with suppress(OSError):  # the dialog still shows where nothing can be written
            log_path().parent.mkdir(parents=True, exist_ok=True)
            self.handlers.append(RotatingFileHandler(log_path(), maxBytes=1 << 20, backupCount=1, encoding="utf-8"))
        for handler in self.handlers:
            handler.setFormatter(_FORMAT)
            _LOG.addHandler(handler)
        self.failed.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def catch_everything(self) -> None:
        sys.excepthook = lambda *error: _LOG.error("Unexpected error", exc_info=error)
        threading.excepthook = lambda failure: _LOG.error("Unexpected error", exc_info=failure.exc_value)
        with suppress(OSError):
            self._crashes = log_path().with_suffix(".crash.log").open("a")
            faulthandler.enable(self._crashes)

    def _show(self, details: str) -> None:
        # An error in painting would come back behind each dialog.
        trace, self._last = self._last, details.partition("\n")[2]
        if trace == self._last or any(
            each.objectName() == "failure" and each.isVisible() for each in QApplication.topLevelWidgets()
        ):
            return
        text = tr("An unexpected error occurred. Your work is still here, and you can carry on.")
        box = QMessageBox(
            QMessageBox.Icon.Critical, "acpgui", text, QMessageBox.StandardButton.Close, QApplication.activeWindow()
        )
        box.setObjectName("failure")
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(tr("The details are also in {path}.", path=log_path()))
        box.setDetailedText(details)
        copy = box.addButton(tr("Copy the details"), QMessageBox.ButtonRole.ActionRole)
        copy.clicked.connect(lambda: QApplication.clipboard().setText(details))
        self._box = box
        box.open()
