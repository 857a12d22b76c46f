"""Follows a training, and recognises a model that was already trained."""

import hashlib
import time
from collections.abc import Callable, Iterator

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.method import Fit, Learned, Watch
from acpgui.base.options import Settings
from acpgui.methods.autoencoder.options import TRAINING_OPTIONS
from acpgui.stats.network import Design
from acpgui.stats.training import Check

_SHOWING_PAUSE = 0.25  # seconds


def suits(learned: Learned, design: Design) -> bool:
    """A model from a project file is not taken on trust."""
    lines = len(learned.get("history", ()))
    shapes = {"weights": (design.parameters,), "history": (lines, 3), "best": (1,), "stopped": (1,)}
    return {name: values.shape for name, values in learned.items()} == shapes and 0 <= learned["best"][0] < lines


def fingerprint_of(table: ActiveTable, design: Design, settings: Settings) -> str:
    """A hash of all that training depends on. The cells are taken unfilled and rounded, to hold on any machine."""
    names = (*(option.name for option in TRAINING_OPTIONS), "seed", "missing", "impute_axes")
    digest = hashlib.sha256(repr((design.sizes, [settings[name] for name in names])).encode())
    weights = (table.sample.weights, np.ones(0) if table.column_weights is None else table.column_weights)
    for values in (*map(table.observed, range(len(table.titles))), *weights):
        fractions, exponents = np.frexp(np.nan_to_num(values - np.nanmin(values, initial=np.inf), nan=-1))
        digest.update(fractions.astype("<f4").tobytes() + exponents.astype("<i2").tobytes())
    return digest.hexdigest()[:32]


def follow_training(checks: Iterator[Check], watch: Watch, as_fit: Callable[[Learned], Fit]) -> Learned:
    due = time.monotonic() + _SHOWING_PAUSE
    for check in checks:
        watch.tick(0.05 + 0.9 * check.done)
        stopped = watch.stopped() and check.done < 1
        learned = {
            "weights": check.best.vector,
            "history": check.history,
            "best": np.array([float(check.best_line)]),
            "stopped": np.array([float(stopped)]),
        }
        if stopped:
            break
        if watch.show is not None and (now := time.monotonic()) > due:
            watch.show(as_fit(learned))
            due = time.monotonic() + max(_SHOWING_PAUSE, 5 * (time.monotonic() - now))
    return learned
