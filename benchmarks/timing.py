"""Times two ways of doing the same work side by side, and makes the tables they work on."""

import gc
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd


def best_times(*contenders: Callable[[], Any], rounds: int = 3) -> list[tuple[float, Any]]:
    """Each one's shortest time and its answer. They take turns, so a busy spell hits all alike.

    Unless there is a single round, short work gets up to ten, within two seconds.
    """
    times: list[list[float]] = [[] for _ in contenders]
    answers: list[Any] = [None] * len(contenders)
    while len(times[0]) < rounds or (rounds > 1 and len(times[0]) < 10 and np.sum(times) < 2):
        for rank, work in enumerate(contenders):
            answers[rank] = None
            gc.collect()
            start = time.perf_counter()
            answers[rank] = work()
            times[rank].append(time.perf_counter() - start)
    return [(min(each), answer) for each, answer in zip(times, answers, strict=True)]


def in_r(table: pd.DataFrame, call: str, *packages: str, setup: str = "") -> tuple[float | None, float | None]:
    """The time of an R expression in `table`, without start-up or reading, and the number it gives."""
    if not shutil.which("Rscript"):
        return None, None
    with TemporaryDirectory() as name:
        table.to_numpy(float).T.tofile(Path(name) / "table")
        script = "".join(f"library({package}); " for package in packages) + (
            f"table <- as.data.frame(matrix(readBin('table', 'double', {table.size}), {len(table)})); "
            f"table[is.na(table)] <- NA; {setup} cat(' ', system.time(value <- {call})[['elapsed']], value)"
        )
        (Path(name) / "peer.R").write_text(script)
        run = subprocess.run(["Rscript", "peer.R"], cwd=name, capture_output=True, text=True, check=True)
    seconds, value = map(float, run.stdout.split()[-2:])
    return seconds, value


def report(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    comparison = f"{peer} | {theirs:.3g} s | {theirs / ours:.1f}×" if theirs else " | | "
    print(f"| {work} | {ours:.3g} s | {comparison} |", flush=True)


def beside(ours: float, theirs: float | None = None) -> str:
    return f"{ours:.2f} s" + (f" ({theirs / ours:.1f}×)" if theirs else "")


def factor_table(rows: int, columns: int, seed: int = 0) -> pd.DataFrame:
    """Five latent factors and noise, in columns of different units."""
    random = np.random.default_rng(seed)
    values = random.normal(size=(rows, 5)) @ random.normal(size=(5, columns)) + random.normal(size=(rows, columns))
    values = values * random.uniform(0.5, 20, columns) + random.uniform(-50, 50, columns)
    return pd.DataFrame(values, columns=[f"v{column}" for column in range(columns)])


def survey_table(rows: int, columns: int) -> pd.DataFrame:
    """The same with four decimals, a name for each row and a category with accents."""
    table = factor_table(rows, columns).round(4)
    groups = pd.qcut(table["v0"], 3, labels=["été", "hiver", "automne"]).astype(str)
    return pd.concat(
        [pd.Series([f"n{row}" for row in range(rows)], name="name"), table, groups.rename("saison")], axis=1
    )
