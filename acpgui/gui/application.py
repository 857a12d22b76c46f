"""Starts Qt and shows the main window."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from acpgui.assets import RESOURCES
from acpgui.gui.main_window import MainWindow
from acpgui.model.examples import Example
from acpgui.model.messages import Message, tr


def start_application(headless: Message) -> QApplication:
    """`headless` is the advice given if no window can be opened."""
    complaints: list[str] = []

    def explain_failure(kind: QtMsgType, _context: QMessageLogContext, text: str) -> None:
        if kind != QtMsgType.QtFatalMsg:
            complaints.append(text)
            return
        # Qt would abort as soon as this returns.
        reason = complaints[0] if complaints else text
        message = tr("The window cannot be opened ({reason}). {headless}", reason=reason.strip(), headless=headless)
        print(f"acpgui: {message}", file=sys.stderr, flush=True)
        os._exit(2)

    qInstallMessageHandler(explain_failure)
    application = QApplication(["acpgui"])
    qInstallMessageHandler(None)
    application.setApplicationName("acpgui")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    # Each call from Qt into Python waits this long for a busy worker; the default of 5 ms makes the window sluggish.
    sys.setswitchinterval(0.0002)
    # A collection in a worker thread could destroy widgets there.
    application.setProperty("garbage collector", GarbageCollector())
    return application


def run_window(path: Path | None, example: Example | None, headless: Message) -> int:
    application = start_application(headless)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow()
    if path is not None:
        window.opening.open(path)
    elif example is not None:
        window.opening.open_example(example)
    window.showMaximized() if window.width() < 1400 else window.show()
    return application.exec()
