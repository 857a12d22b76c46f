"""What is written from a PCA, in a program, from the command line and from the window, at two sizes."""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from timing import beside, best_times, survey_table
from window import open_window, until_idle

import acpgui
from acpgui.analysis.result import Result
from acpgui.base.progress import Tick, no_tick
from acpgui.figures.page import Page
from acpgui.figures.style import Style
from acpgui.gui.shell.main_window import MainWindow
from acpgui.writing import exports
from acpgui.writing.atomic import is_project_name
from acpgui.writing.excel.workbook import write_scored_data

Writer = Callable[[Path, Result, Tick], object]

# By flag and name.
WRITERS: dict[tuple[str, str], Writer] = {
    ("--xlsx", "workbook.xlsx"): lambda path, result, tick: exports.export_workbook(path, result, Style(), tick),
    ("--report", "report.docx"): lambda path, result, tick: exports.export_report(path, result, Style(), tick),
    ("--report", "report.pdf"): lambda path, result, tick: exports.export_report(path, result, Style(), tick),
    ("--figures", "figures"): lambda path, result, tick: exports.export_figures(
        path, "png", result, Style(), Page(), tick
    ),
    ("--scored", "scores.csv"): lambda path, result, tick: write_scored_data(path, result, tick=tick),
    ("--save", "project.acp"): lambda path, result, _tick: acpgui.save(result, path),
}


def to_excel(path: Path, result: Result, _table: pd.DataFrame) -> None:
    with pd.ExcelWriter(path, engine="openpyxl") as writer:
        for key in (key for key, table in result.outputs.items() if table.exported):
            result.tables[key].to_excel(writer, sheet_name=key[-31:])


def to_csv(path: Path, result: Result, table: pd.DataFrame) -> None:
    table.join(result.tables["row_coordinates"], on="name").to_csv(path, index=False)


PEERS = {"workbook.xlsx": to_excel, "scores.csv": to_csv}


def read_back(path: Path) -> pd.DataFrame | None:
    if path.suffix == ".xlsx":
        return pd.read_excel(path, "Individuals, coordinates", engine="calamine")
    if is_project_name(path):
        return acpgui.replay(path).tables["row_coordinates"]
    return pd.read_csv(path) if path.suffix == ".csv" else None


def write_everything(window: MainWindow, folder: Path, rows: int) -> None:
    source, table = folder / "table.csv", survey_table(rows, 30)
    table.to_csv(source, index=False)
    result = acpgui.analyse(acpgui.read(source))
    until_idle(window, lambda: window.opening.open(source))
    for (flag, name), write in WRITERS.items():
        path = folder / name
        calls = [partial(write, path, result, no_tick)]
        calls += [partial(PEERS[name], folder / f"peer-{name}", result, table)] if name in PEERS else []
        (ours, _), *peer = best_times(*calls, rounds=2)
        command = [sys.executable, "-m", "acpgui", "pca", source, "--lang=en", flag, path]
        [(shell, _)] = best_times(partial(subprocess.run, command, check=True, capture_output=True), rounds=1)
        shown, freeze = until_idle(window, partial(window.saving.write, path, partial(write, path, result)))
        if (written := read_back(path)) is not None:
            np.testing.assert_allclose(written["Dim 1"], result.tables["row_coordinates"]["Dim 1"], atol=1e-12)
        theirs = peer[0][0] if peer else None
        cells = [beside(ours, theirs), beside(shell), beside(shown, theirs), beside(freeze)]
        print(f"| {name} | {rows:,} | {' | '.join(cells)} |", flush=True)


def run() -> None:
    print("\n| Output | Rows | Python | Command line | Window | Longest freeze |\n|---|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as name:
        window = open_window(name)
        for rows in (5_000, 50_000):
            write_everything(window, Path(name), rows)
        window.close_now()
