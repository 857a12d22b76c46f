"""Every method from a CSV file through the API, the command line and the window, at two sizes."""

import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from factors import answers
from timing import best_times, factor_table, survey_table
from window import open_window, until_idle

import acpgui
from acpgui.gui import menus
from acpgui.gui.main_window import MainWindow
from acpgui.methods import METHODS
from acpgui.model.examples import Example
from acpgui.model.messages import Message

ROWS = {"pca": 1_000_000, "kpca": 200_000, "autoencoder": 20_000, "compare": 20_000}
_USUAL_ROWS = 100_000


def table_for(method: str, rows: int) -> pd.DataFrame:
    if method in ("mca", "ca"):
        codes = answers(rows, 30, 5)
        return codes if method == "ca" else codes.map("abcdef".__getitem__)
    table = survey_table(rows, 30)
    if method == "ppca":
        table[table.columns[1:-1]] = table.iloc[:, 1:-1].mask(np.random.default_rng(1).random((rows, 30)) < 0.05)
    return table


def until_stopped(window: MainWindow, pause: float) -> float:
    """How long the processor stays busy after Cancel, when that comes this long into a fit."""
    menus.set_option(window.document, "seed", window.document.project.analysis.settings.get("seed", 0) + 1)
    time.sleep(pause)
    start = time.perf_counter()
    window.document.jobs.stop(patience=600)
    return time.perf_counter() - start


def through_every_door(window: MainWindow, path: Path, method: str, table: pd.DataFrame) -> None:
    table.to_csv(path, index=False)
    options = {"target": "v0"} if method == "stepwise" else {}
    [(api, result)] = best_times(lambda: acpgui.analyse(acpgui.read(path), method, **options), rounds=1)
    command = [sys.executable, "-m", "acpgui", method, path, *(f"--{name}={value}" for name, value in options.items())]
    [(shell, _)] = best_times(partial(subprocess.run, command, check=True, capture_output=True), rounds=1)
    example = Example("", Message(""), Message(""), method=method, settings=options)
    shown, freeze = until_idle(window, lambda: window.opening.open(path, example=example))
    np.testing.assert_allclose(
        window.document.result.tables["row_coordinates"], result.tables["row_coordinates"], atol=1e-6
    )
    [(fit, _)] = best_times(lambda: acpgui.analyse(result.dataset, method, **options), rounds=1)
    stop = max(until_stopped(window, fit * share) for share in (0.1, 0.4, 0.7))
    times = " | ".join(f"{seconds:.2f} s" for seconds in (api, shell, shown, freeze, stop))
    print(f"| {method} | {len(table):,} × {result.sample.variable_count:,} | {times} |", flush=True)


def run() -> None:
    print("\n| Method | Table | API | Command line | Window | Longest freeze | Cancel |\n|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as name:
        window, path = open_window(name), Path(name) / "table.csv"
        for method in METHODS:
            for rows in (ROWS.get(method, _USUAL_ROWS) // 10, ROWS.get(method, _USUAL_ROWS)):
                through_every_door(window, path, method, table_for(method, rows))
        for shape in ((200, 2_000), (200, 20_000), (20_000, 1_000)):
            through_every_door(window, path, "pca", factor_table(*shape).round(4))
        window.close_now()
