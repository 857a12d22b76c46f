"""Every method from a CSV file through the API, the command line and the window, at two sizes, beside its peer."""

import io
import subprocess
import sys
import time
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import peers
from factors import answers
from timing import beside, best_times, factor_table, survey_table
from window import open_window, until_idle

import acpgui
from acpgui.analysis.result import Result
from acpgui.base.messages import Message
from acpgui.cli.printing import print_result
from acpgui.gui.commands import menus
from acpgui.gui.shell.main_window import MainWindow
from acpgui.methods import METHODS
from acpgui.project.examples import Example

ROWS = {"pca": 1_000_000, "kpca": 200_000, "autoencoder": 20_000, "compare": 20_000}
OPTIONS = {
    "kpca": {"gamma": peers.GAMMA},
    "autoencoder": {"axes": 2},
    "stepwise": {"target": "v29", "direction": "forward"},
}
_USUAL_ROWS = 100_000
_WIDE_SHAPES = ((200, 2_000), (200, 20_000), (100, 50_000), (2_000, 1_000), (20_000, 1_000), (6_000, 5_000))


def table_for(method: str, rows: int) -> pd.DataFrame:
    if method in ("mca", "ca"):
        codes = answers(rows, 30, 5)
        return codes if method == "ca" else codes.map("abcdef".__getitem__)
    return survey_table(rows, 30)


def check(result: Result, expected: float) -> None:
    match result.method:
        case "autoencoder":  # two trainings never meet
            assert result.values["reconstruction_mse"] <= expected * 1.02
            return
        case "efa":
            found = result.tables["communalities"].iloc[:, 0].sum()
        case "ppca":
            found = result.values["log_likelihood"]
        case "stepwise":
            found = len(result.tables["coefficients"]) - 1
        case _:
            found = result.tables["eigenvalues"].iloc[0, 0]
    np.testing.assert_allclose(found, expected, rtol=0.01)


def until_stopped(window: MainWindow, pause: float) -> float:
    """How long the processor stays busy after Cancel, when that comes this long into a fit."""
    menus.set_option(window.session, "seed", window.session.project.analysis.settings.get("seed", 0) + 1)
    time.sleep(pause)
    start = time.perf_counter()
    window.session.jobs.stop(patience=600)
    return time.perf_counter() - start


def through_every_door(window: MainWindow, path: Path, method: str, table: pd.DataFrame) -> None:
    table.to_csv(path, index=False)
    options, gaps = OPTIONS.get(method, {}), table.isna().any(axis=None)
    has_peer = method != "compare" and not gaps
    flags = [f"--{name}={value}" for name, value in options.items()]
    commands = [["-m", "acpgui", method, path, "--lang=en", *flags], [peers.__file__, method, path]][: 1 + has_peer]
    calls = [lambda: acpgui.analyse(acpgui.read(path), method, **options), partial(peers.from_file, method, path)]
    (api, result), *peer = best_times(*calls[: 1 + has_peer], rounds=2)
    (shell, done), *script = best_times(
        *(partial(subprocess.run, [sys.executable, *words], check=True, capture_output=True) for words in commands),
        rounds=1,
    )
    example = Example("", Message(""), Message(""), method=method, settings=options)
    shown, freeze = until_idle(window, lambda: window.opening.open(path, example=example))

    if has_peer:
        check(result, peer[0][1])
    with redirect_stdout(io.StringIO()) as summary:
        print_result(result)
    assert done.stdout.decode().split() == summary.getvalue().split()
    coordinates = (each.tables["row_coordinates"] for each in (window.session.result, result))
    np.testing.assert_allclose(*coordinates, atol=1e-6)

    [(fit, _)] = best_times(lambda: acpgui.analyse(result.dataset, method, **options), rounds=1)
    stop = max(until_stopped(window, fit * share) for share in (0.1, 0.4, 0.7))
    window.session.filing.mark_saved(window.session.filing.snapshot(), None)
    theirs, as_script = (times[0][0] if times else None for times in (peer, script))
    cells = [beside(api, theirs), beside(shell, as_script), beside(shown, theirs), beside(freeze), beside(stop)]
    size = f"{len(table):,} × {result.sample.variable_count:,}"
    print(f"| {method}{', 5 % of gaps' * bool(gaps)} | {size} | {' | '.join(cells)} |", flush=True)


def run() -> None:
    print("\n| Method | Table | API | Command line | Window | Longest freeze | Cancel |\n|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as name:
        window, path = open_window(name), Path(name) / "table.csv"
        for method in METHODS:
            for rows in (ROWS.get(method, _USUAL_ROWS) // 10, ROWS.get(method, _USUAL_ROWS)):
                through_every_door(window, path, method, table_for(method, rows))
        for method in ("pca", "ppca"):
            for rows in (_USUAL_ROWS // 10, _USUAL_ROWS):
                gaps = np.random.default_rng(1).random((rows, 30)) < 0.05
                through_every_door(window, path, method, factor_table(rows, 30).round(4).mask(gaps))
        through_every_door(window, path, "pca", survey_table(5_000_000, 6))
        for shape in _WIDE_SHAPES:
            through_every_door(window, path, "pca", factor_table(*shape).round(4))
        window.close_now()
