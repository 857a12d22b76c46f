"""The real window: frames, picking, labels, and the longest time it fails to answer."""

import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyqtgraph as pg
from PySide6.QtCore import QEventLoop, QPoint, QPointF, QSettings, Qt, QTimer
from PySide6.QtGui import QPolygonF, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from timing import best_times, factor_table, report, survey_table

import acpgui
from acpgui.analysis.views.catalogue import build_figure
from acpgui.base.messages import Message
from acpgui.data.vocabulary import Role
from acpgui.figures.page import Page
from acpgui.figures.painting import picking
from acpgui.figures.style import Style
from acpgui.gui import preferences
from acpgui.gui.commands import menus
from acpgui.gui.shell.application import start_application
from acpgui.gui.shell.main_window import MainWindow
from acpgui.stats.outlines import UNIT_CIRCLE
from acpgui.writing import exports


def until_idle(window: MainWindow, action: Callable[[], object]) -> tuple[float, float]:
    """The time until everything is redrawn, and the longest that the event loop was held up."""
    beats, loop, timer = [time.perf_counter()], QEventLoop(), QTimer(interval=1)

    def beat() -> None:
        beats.append(time.perf_counter())
        if not window.session.jobs.running:
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    action()
    loop.exec()
    timer.stop()
    QApplication.processEvents()
    beats.append(time.perf_counter())
    return beats[-1] - beats[0], float(np.diff(beats).max())


def median_time(work: Callable[[int], object], count: int) -> float:
    return statistics.median(best_times(lambda step=step: work(step), rounds=1)[0][0] for step in range(count))


def labels() -> None:
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(200, 10)), index=[f"Ind_{row:03}" for row in range(200)])
    sheet = exports.figure_sheet(build_figure("individuals", acpgui.analyse(table), Style()), Style(), Page())
    [(seconds, layout)] = best_times(lambda: sheet.drawing.lay_out(sheet.size))
    report(f"Place 200 labels ({len(layout.labellings[0].labels)} fit)", seconds)


def million_points(window: MainWindow, folder: Path) -> None:
    survey_table(1_000_000, 10).to_csv(folder / "large.csv", index=False)
    total, stall = until_idle(window, lambda: window.opening.open(folder / "large.csv"))
    report("Window: open 1,000,000 × 10 CSV, until drawn", total)
    report("Window: longest freeze while doing so", stall)
    view = window.workspace.figures[0].view
    centre = QPointF(view.rect().center())

    def zoom(step: int) -> None:
        wheel = QPoint(0, 120 if step % 4 < 2 else -120)
        no_button, no_key = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
        view.wheelEvent(
            QWheelEvent(
                centre,
                view.mapToGlobal(centre),
                QPoint(),
                wheel,
                no_button,
                no_key,
                Qt.ScrollPhase.NoScrollPhase,
                False,
            )
        )
        view.viewport().repaint()

    def pan(step: int) -> None:
        time.sleep(0.011)  # pyqtgraph drops moves that come faster than this
        start = time.perf_counter()
        QTest.mouseMove(view.viewport(), centre.toPoint() + QPoint(20 + 2 * step, step))
        view.viewport().repaint()
        panning.append(time.perf_counter() - start)

    panning: list[float] = []
    QTest.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=centre.toPoint())
    median_time(pan, 20)
    QTest.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=centre.toPoint() + QPoint(60, 20))
    assert view.view is not None, "the drag did not reach the view"
    zooming = median_time(zoom, 20)
    x, y = window.session.result.outputs["row_coordinates"].values[:, :2].T
    stock = pg.PlotWidget()
    stock.resize(view.size())
    groups = window.session.project.dataset.columns[-1].values
    for group, colour in enumerate("rgb"):
        stock.addItem(pg.ScatterPlotItem(x[groups == group], y[groups == group], pen=None, brush=colour, size=3))
    stock.show()
    QApplication.processEvents()

    def zoom_stock(step: int) -> None:
        stock.getViewBox().scaleBy([1.02 ** (-15 if step % 4 < 2 else 15)] * 2)
        stock.viewport().repaint()

    def pan_stock(_step: int) -> None:
        stock.getViewBox().translateBy(x=0.03, y=0.02)
        stock.viewport().repaint()

    work = "Window: pan frame, 1,000,000 points in groups"
    report(work, statistics.median(panning), "ScatterPlotItem", median_time(pan_stock, 8))
    report("Window: zoom frame, 1,000,000 points in groups", zooming, "ScatterPlotItem", median_time(zoom_stock, 8))
    stock.close()
    view.reset_view()
    layout, lasso = view.laid_out(), QPolygonF([centre + QPointF(*point) for point in (100 * UNIT_CIRCLE).tolist()])
    report(
        "Window: hover, 1,000,000 points",
        median_time(lambda step: picking.target_at(layout, centre + QPointF(step, 0)), 9),
    )

    def select() -> None:
        view.enclosed.emit(picking.rows_within(layout, lasso), Qt.KeyboardModifier.NoModifier)

    report("Window: lasso, 1,000,000 points, until redrawn", min(until_idle(window, select)[0] for _ in range(3)))
    table = window.workspace.tables.data

    def scroll(step: int) -> None:
        table.verticalScrollBar().setValue(step * 49_999)
        table.viewport().repaint()

    report("Window: scroll the table, 1,000,000 rows", median_time(scroll, 20))


def change_a_role(window: MainWindow, folder: Path) -> None:
    factor_table(10_000, 50).to_csv(folder / "medium.csv", index=False)
    until_idle(window, lambda: window.opening.open(folder / "medium.csv"))
    columns = window.session.project.dataset.columns
    times = [
        until_idle(window, lambda at=at: menus.set_role(window.session, [columns[at]], Role.SUPPLEMENTARY))[0]
        for at in range(7)
    ]
    report("Window: change a role, 10,000 × 50, until redrawn", statistics.median(times))
    total, stall = until_idle(
        window, lambda: window.toolbar.method.activated.emit(window.toolbar.method.findText("Kernel PCA"))
    )
    report("Window: kernel PCA, 10,000 × 43, until drawn", total)
    report("Window: longest freeze while doing so", stall)


def open_window(folder: str) -> MainWindow:
    """With its preferences and automatic copies in that folder, away from the user's own."""
    application = start_application(Message("Run this under a display, or with QT_QPA_PLATFORM=offscreen."))
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, folder)
    preferences.data_folder = partial(Path, folder)
    window = MainWindow()
    window.resize(1366, 740)
    window.show()
    application.processEvents()
    return window


def run() -> None:
    with TemporaryDirectory() as name:
        window = open_window(name)
        labels()
        change_a_role(window, Path(name))
        window.session.filing.mark_saved(window.session.filing.snapshot(), None)
        million_points(window, Path(name))
        window.close_now()
