"""Times two ways of doing the same work side by side, and makes the tables they work on."""

import gc
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd


def best_times(*contenders: Callable[[], Any], rounds: int = 3) -> list[tuple[float, Any]]:
    """Each one's shortest time and its answer. They take turns, so a busy spell hits all alike."""
    times: list[list[float]] = [[] for _ in contenders]
    answers: list[Any] = [None] * len(contenders)
    for _ in range(rounds):
        for rank, work in enumerate(contenders):
            answers[rank] = None
            gc.collect()
            start = time.perf_counter()
            answers[rank] = work()
            times[rank].append(time.perf_counter() - start)
    return [(min(each), answer) for each, answer in zip(times, answers, strict=True)]


def report(work: str, ours: float, peer: str = "", theirs: float | None = None) -> None:
    comparison = f"{peer} | {theirs:.3g} s | {theirs / ours:.1f}×" if theirs else " | | "
    print(f"| {work} | {ours:.3g} s | {comparison} |", flush=True)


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
