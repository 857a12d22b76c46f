import dataclasses
import threading

import pytest
from driver import Driver
from PySide6.QtCore import QCoreApplication, QSettings, Qt
from PySide6.QtWidgets import QApplication

from acpgui import methods
from acpgui.analysis.method import Watch
from acpgui.gui import preferences
from acpgui.gui.shell.appearance import apply_language, apply_theme
from acpgui.gui.shell.application import prepare_for_workers
from acpgui.gui.shell.main_window import MainWindow
from acpgui.project.examples import EXAMPLES


def working_threads():
    return {thread for thread in threading.enumerate() if not thread.name.startswith("arithmetic")}


@pytest.fixture(scope="session")
def prepared_application(qapp):
    """pytest-qt makes the application, so it lacks what acpgui does to its own."""
    prepare_for_workers(qapp)


@pytest.fixture
def app(prepared_application, qtbot, tmp_path, caplog, monkeypatch):
    """A real window, which must leave no thread running and no unexpected error behind."""
    QCoreApplication.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / "settings"))
    monkeypatch.setattr(preferences, "data_folder", lambda: tmp_path / "state")
    apply_language("en")
    threads, window = working_threads(), MainWindow()
    window.resize(1366, 768)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    driver = Driver(window, qtbot)
    yield driver
    while (widget := QApplication.activePopupWidget() or QApplication.activeModalWidget()) is not None:
        widget.close()
    driver.window.close_now()
    driver.window.deleteLater()
    apply_language("en")
    if preferences.choice("theme", ["dark", "light"]):
        apply_theme(None)
    QApplication.clipboard().clear()
    qtbot.waitUntil(lambda: working_threads() <= threads)
    assert not [record for record in caplog.get_records("call") if record.name == "acpgui"]


@pytest.fixture
def gate(monkeypatch):
    """Holds kernel PCA back, deaf to cancelling, until the event is set."""
    event, method = threading.Event(), methods.METHODS["kpca"]

    def held(table, settings, _watch):
        event.wait(20)
        return method.fit(table, settings, Watch())

    monkeypatch.setitem(methods.METHODS, "kpca", dataclasses.replace(method, fit=held))
    yield event
    event.set()


@pytest.fixture
def athletes(app):
    """The window on the decathlon example."""
    app.click(app.window.welcome.cards[EXAMPLES["decathlon"].key])
    return app
