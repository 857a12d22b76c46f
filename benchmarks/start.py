"""From a cold process to a painted window, beside a bare script that shows one pyqtgraph plot."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

from timing import best_times, report

LEAVE_ONCE_PAINTED = """
def leave_once(ready):
    import os
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication
    def look():
        for window in QApplication.topLevelWidgets():
            if window.isVisible() and window.windowHandle().isExposed() and ready(window):
                QApplication.processEvents()
                os._exit(0)
        QTimer.singleShot(1, look)
    QTimer.singleShot(0, look)
"""
BARE = """
import pyqtgraph
plot = pyqtgraph.plot([1, 3, 2])
leave_once(lambda window: True)
pyqtgraph.exec()
"""
OURS = """
import sys
from PySide6.QtWidgets import QApplication
from acpgui.cli import main
loop, arguments = QApplication.exec, sys.argv[1:]
drawn = lambda window: not arguments or all(panel.view.figure_layout for panel in window.workspace.figures)
QApplication.exec = lambda *_: leave_once(drawn) or loop()
main(arguments)
"""


def run() -> None:
    with TemporaryDirectory() as home:
        environment = {**os.environ, "XDG_CONFIG_HOME": home, "XDG_DATA_HOME": home}

        def start(script: str, *arguments: str) -> None:
            command = [sys.executable, "-c", LEAVE_ONCE_PAINTED + script, *arguments]
            subprocess.run(command, check=True, env=environment)

        (bare, _), (empty, _), (example, _) = best_times(
            lambda: start(BARE), lambda: start(OURS), lambda: start(OURS, "--example", "decathlon"), rounds=6
        )
    report("Start to a usable window", empty, "a bare pyqtgraph plot", bare)
    report("Start with an example analysed and drawn", example, "a bare pyqtgraph plot", bare)
