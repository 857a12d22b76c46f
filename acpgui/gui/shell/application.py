"""Starts Qt and shows the main window."""

import os
import signal
import sys
from pathlib import Path

from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QEvent, QMessageLogContext, QObject, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication

from acpgui.base.assets import RESOURCES
from acpgui.base.messages import LANGUAGES, Message, tr
from acpgui.gui import preferences
from acpgui.gui.session.recovery import orphans
from acpgui.gui.shell.appearance import THEMES, apply_language, apply_theme
from acpgui.gui.shell.failures import Reporter
from acpgui.gui.shell.main_window import MainWindow
from acpgui.project.examples import Example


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
    application.setDesktopFileName("acpgui")
    application.setWindowIcon(QIcon(str(RESOURCES / "icon.png")))
    prepare_for_workers(application)
    return application


def prepare_for_workers(application: QApplication) -> None:
    # Each call from Qt into Python waits this long for a busy worker; the default of 5 ms makes the window sluggish.
    sys.setswitchinterval(0.0002)
    # A collection in a worker thread could destroy widgets there.
    application.setProperty("garbage collector", GarbageCollector())


class WindowHolder(QObject):
    """Holds the current window, and passes it the files that macOS hands to the application."""

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._hold(MainWindow())
        if sys.platform == "darwin":  # elsewhere, a filter on every event would only slow the window
            application.installEventFilter(self)

    def _hold(self, window: MainWindow) -> None:
        self.window = window
        window.replaced.connect(self._hold)

    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.window.opening.open(Path(event.file()))
            return True
        return False


def run_window(path: Path | None, example: Example | None, headless: Message, language: str | None) -> int:
    application = start_application(headless)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Reporter(application).catch_everything()
    apply_language(language or preferences.choice("language", LANGUAGES))
    if (name := preferences.choice("theme", THEMES)) is not None:
        apply_theme(name)
    window = WindowHolder(application).window
    window.projects.offer(list(orphans()))
    if path is not None:
        window.opening.open(path)
    elif example is not None:
        window.opening.open_example(example)
    window.showMaximized() if window.width() < 1400 and not window.was_placed else window.show()
    del window  # the language may be changed, which replaces it
    return application.exec()
