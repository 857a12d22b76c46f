"""PCA, kernel PCA, probabilistic PCA and the autoencoder on the same table. Its own axes are PCA's."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import ROW, Aid, Basis, listed_table
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.method import Family, Fit, Method, Variant, Watch
from acpgui.analysis.options import AXES, IMPUTE_AXES, MISSING, SEED, THOROUGH
from acpgui.analysis.preparation import is_constant
from acpgui.analysis.result import Findings, Table
from acpgui.analysis.scaling import STANDARDISED, Scaling
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Settings, settle
from acpgui.base.progress import Tick, stage
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.methods import autoencoder, kpca, pca, ppca
from acpgui.stats.alignment import aligned, nearest_neighbours, shared_neighbours
from acpgui.stats.arrays import Floats, Integers

_RIVALS = (pca.METHOD, kpca.METHOD, ppca.METHOD, autoencoder.METHOD)
_CURVED = (1, 3)
_FEWEST_ROWS, _MOST_ROWS = 15, 3000
_FOLDS, _ENOUGH_HELD_OUT = 5, 300
_NEIGHBOURS = 10
_WORTHWHILE = 0.1  # of PCA's error


def _fit_all(table: ActiveTable, settings: Settings, tick: Tick) -> Iterator[Fit | None]:
    """None stands for a method that refuses this table."""
    for rank, method in enumerate(_RIVALS):
        own = settle(method.options, {name: settings[name] for name in ("axes", "seed")})
        try:
            yield method.fit(table, own, Watch(stage(tick, rank / len(_RIVALS), (rank + 1) / len(_RIVALS))))
        except InputError:
            yield None


def _fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    if len(table.sample.weights) < _FEWEST_ROWS:
        raise InputError(Message("Comparing methods needs at least {count} active rows.", count=_FEWEST_ROWS))
    settings = {**settings, "axes": min(settings["axes"], len(table.titles) - 1)}
    some = table.some_rows(_MOST_ROWS, settings["seed"])
    sample = table.on_rows(some)
    fits = list(_fit_all(_varying(sample)[0], settings, stage(watch.tick, 0, 0.3)))
    errors = _held_out_errors(sample, settings, stage(watch.tick, 0.3, 0.95))
    linear = pca.fit(table, settle(pca.METHOD.options, {"axes": settings["axes"]}), Watch(stage(watch.tick, 0.95, 1)))
    notices = []
    if len(some) < len(table.sample.weights):
        notices.append(Notice(Message("The methods are compared on a random {count:,} of the rows.", count=len(some))))
    return Fit(
        linear.coordinates,
        None,
        linear.project,
        conventions=[
            STANDARDISED,
            (Message("Methods"), Message("Each with its default settings. The maps are turned to resemble PCA's.")),
        ],
        chosen={"axes": linear.coordinates.shape[1]},
        notices=notices,
        aids=[partial(_tables, some=some, fits=fits, errors=errors), data_summary],
        signed=False,
    )


def _varying(table: ActiveTable) -> tuple[ActiveTable, list[int]]:
    """A variable may be constant on a part of the rows."""
    kept = [rank for rank, column in enumerate(table.columns) if not is_constant(column)]
    if len(kept) < 2:
        raise InputError(Message("Too few rows differ from the others for the methods to be compared."))
    weights = None if table.column_weights is None else table.column_weights[kept]
    titles = [table.titles[rank] for rank in kept]
    return replace(table, columns=np.asarray(table.columns)[kept], titles=titles, column_weights=weights), kept


def _held_out_errors(table: ActiveTable, settings: Settings, tick: Tick) -> tuple[Floats, Floats]:
    """The (methods, m) errors on rows that the fit never saw, and those rows' weights."""
    count, cells, deviations = len(table.sample.weights), np.asarray(table.columns), Scaling.of(table).deviations
    folds = np.array_split(np.random.default_rng(settings["seed"]).permutation(count), _FOLDS)
    folds, errors = folds[: -(-_ENOUGH_HELD_OUT * _FOLDS // count)], []
    for rank, held in enumerate(folds):
        taught = table.on_rows(np.setdiff1d(np.arange(count), held))
        (part, kept), lines = _varying(taught), []
        for fit in _fit_all(part, settings, stage(tick, rank / len(folds), (rank + 1) / len(folds))):
            rebuilt = np.tile(np.asarray(taught.columns)[:, 0], (len(held), 1))
            rebuilt[:, kept] = fit.rebuild(fit.project(cells[kept][:, held])[0]) if fit and fit.rebuild else np.nan
            lines.append((((cells[:, held].T - rebuilt) / deviations) ** 2).mean(axis=1))
        errors.append(lines)
    weights = table.sample.weights[np.concatenate(folds)]
    return np.hstack(errors), weights / weights.sum()


def _tables(basis: Basis, some: Integers, fits: list[Fit | None], errors: tuple[Floats, Floats]) -> Aid:
    rows = Scaling.of(basis.table).rows([column[some] for column in basis.table.columns])
    asked, count = np.arange(len(some))[:: -(-len(some) // 1000)], min(_NEIGHBOURS, len(some) // 3)
    neighbours, (by_row, weights) = nearest_neighbours(rows, asked, count), errors
    means = by_row @ weights
    kept = [
        shared_neighbours(neighbours, nearest_neighbours(fit.coordinates, asked, count)) if fit else np.nan
        for fit in fits
    ]
    spreads = np.sqrt((by_row - means[:, None]) ** 2 @ weights**2)
    titles = [method.variants[0].title for method in _RIVALS]
    planes = np.zeros((len(fits), len(some), 2))
    for plane, fit in zip(planes, fits, strict=True):
        if fit is not None:
            plane[:, : min(2, fit.coordinates.shape[1])] = fit.coordinates[:, :2]
            plane /= np.sqrt((plane**2).sum(axis=1).mean())
            plane[:] = aligned(plane, planes[0])
    tables: Mapping[str, Table] = {
        "comparison": listed_table(
            Message("Comparison of methods"),
            Message("The error in rebuilding rows left out of the fit, and the share of near neighbours that stay so."),
            Message("Method"),
            [
                (Message("held-out error"), ".4f"),
                (Message("standard error"), ".4f"),
                (Message("neighbours kept (%)"), ".1f"),
            ],
            lambda: (titles, np.column_stack([means, spreads, 100 * np.array(kept)])),
        ),
        "aligned_maps": Table(
            Message("Aligned maps"),
            Message("Each method's first plane, brought to the same size and turned to resemble PCA's."),
            ROW,
            basis.row_names(some),
            [Message("{method}, axis {axis}", method=title, axis=axis) for title in titles for axis in (1, 2)],
            lambda: np.hstack(list(planes)),
        ),
    }
    best = min(_CURVED, key=lambda rank: np.nan_to_num(means[rank], nan=np.inf))
    gains = by_row[0] - by_row[best]
    gain, doubt = gains @ weights, np.sqrt((gains - gains @ weights) ** 2 @ weights**2)
    if gain > max(_WORTHWHILE * means[0], 2 * doubt, 1e-6):
        verdict = Message(
            "A non-linear method is worth it here: {method} has {percent:.0f} % less error than PCA on new rows.",
            method=titles[best],
            percent=100 * gain / means[0],
        )
        choice = Reanalyse(_RIVALS[best].key, {"axes": basis.kept})
    else:
        verdict = Message("A non-linear method is not worth it here: none rebuilds new rows clearly better than PCA.")
        choice = Reanalyse(_RIVALS[0].key)
    title = titles[[method.key for method in _RIVALS].index(choice.method)]
    notice = Notice(verdict, Remedy(Message("Use: {method}", method=title), choice))
    return Aid(leading=tables, notices=[notice], findings=lambda: Findings(remarks=[verdict]))


METHOD = Method(
    "compare",
    (Variant(Message("Compare methods"), Message("Four methods side by side, to see whether a curved one pays.")),),
    (replace(AXES, default=2), MISSING, IMPUTE_AXES, SEED, THOROUGH),
    _fit,
    Family.BEYOND,
)
