"""Fits each method, and measures how well it does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.axes import Axes
from acpgui.analysis.method import Watch
from acpgui.analysis.scaling import Scaling
from acpgui.base.errors import InputError
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.base.options import Settings, settle
from acpgui.base.progress import Tick, stage
from acpgui.methods.autoencoder import AUTOENCODER
from acpgui.methods.kpca import KPCA
from acpgui.methods.pca import PCA
from acpgui.methods.ppca import PPCA
from acpgui.stats.alignment import aligned, nearest_neighbours, shared_neighbours
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.constants import is_constant

RIVALS = (PCA, KPCA, PPCA, AUTOENCODER)  # the first is the one to beat
CURVED_RIVALS = (KPCA, AUTOENCODER)
RIVAL_TITLES = [method.variants[0].title for method in RIVALS]

_FOLDS, _ENOUGH_HELD_OUT = 5, 300
_NEIGHBOURS = 10


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The errors on m rows that the fits never saw."""

    errors: Floats  # (methods, m)
    weights: Floats  # (m,) summing to 1

    @lazy
    def means(self) -> Floats:
        return self.errors @ self.weights

    @property
    def standard_errors(self) -> Floats:
        return np.sqrt((self.errors - self.means[:, None]) ** 2 @ self.weights**2)

    def gain(self, rank: int) -> tuple[float, float]:
        """How much less error a method has than the first, and the standard error of that."""
        gains = self.errors[0] - self.errors[rank]
        mean = gains @ self.weights
        return mean, np.sqrt((gains - mean) ** 2 @ self.weights**2)


def fit_all(table: ActiveTable, settings: Settings, tick: Tick) -> Iterator[Axes | None]:
    """None stands for a method that refuses this table."""
    for rank, method in enumerate(RIVALS):
        own = settle(method.options, {name: settings[name] for name in ("axes", "seed")})
        try:
            yield method.fit(table, own, Watch(tick=stage(tick, rank / len(RIVALS), (rank + 1) / len(RIVALS)))).axes
        except InputError:
            yield None


def varying_part(table: ActiveTable) -> tuple[ActiveTable, list[int]]:
    """The table without the variables that are constant on its rows, and the ranks of those that are left."""
    kept = [rank for rank, column in enumerate(table.columns) if not is_constant(column)]
    if len(kept) < 2:
        raise InputError(Message("Too few rows differ from the others for the methods to be compared."))
    weights = None if table.column_weights is None else table.column_weights[kept]
    titles = [table.titles[rank] for rank in kept]
    return replace(table, columns=np.asarray(table.columns)[kept], titles=titles, column_weights=weights), kept


def held_out_errors(table: ActiveTable, settings: Settings, tick: Tick) -> HeldOut:
    count, cells, deviations = len(table.sample.weights), np.asarray(table.columns), Scaling.of(table).deviations
    folds = np.array_split(np.random.default_rng(settings["seed"]).permutation(count), _FOLDS)
    folds, errors = folds[: -(-_ENOUGH_HELD_OUT * _FOLDS // count)], []
    for rank, held in enumerate(folds):
        taught = table.on_rows(np.setdiff1d(np.arange(count), held))
        (part, kept), lines = varying_part(taught), []
        for fit in fit_all(part, settings, stage(tick, rank / len(folds), (rank + 1) / len(folds))):
            rebuilt = np.tile(np.asarray(taught.columns)[:, 0], (len(held), 1))
            rebuilt[:, kept] = fit.rebuild(fit.project(cells[kept][:, held])[0]) if fit and fit.rebuild else np.nan
            lines.append((((cells[:, held].T - rebuilt) / deviations) ** 2).mean(axis=1))
        errors.append(lines)
    weights = table.sample.weights[np.concatenate(folds)]
    return HeldOut(np.hstack(errors), weights / weights.sum())


def neighbours_kept(table: ActiveTable, some: Integers, fits: Sequence[Axes | None]) -> Floats:
    """For each method, the share of the nearest neighbours among those rows that stay so on its axes."""
    rows = Scaling.of(table).rows([column[some] for column in table.columns])
    asked, count = np.arange(len(some))[:: -(-len(some) // 1000)], min(_NEIGHBOURS, len(some) // 3)
    neighbours = nearest_neighbours(rows, asked, count)
    return np.array(
        [
            shared_neighbours(neighbours, nearest_neighbours(fit.coordinates, asked, count)) if fit else np.nan
            for fit in fits
        ]
    )


def aligned_planes(fits: Sequence[Axes | None], rows: int) -> Floats:
    """(rows, 2 × methods) each method's first plane, at one size and turned to resemble the first."""
    planes = np.zeros((len(fits), rows, 2))
    for plane, fit in zip(planes, fits, strict=True):
        if fit is not None:
            plane[:, : min(2, fit.coordinates.shape[1])] = fit.coordinates[:, :2]
            plane /= np.sqrt((plane**2).sum(axis=1).mean())
            plane[:] = aligned(plane, planes[0])
    return np.hstack(list(planes))
