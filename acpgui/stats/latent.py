"""Probabilistic PCA (Tipping and Bishop, 1999): a row is mean + W z + noise, with z standard normal."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import decompose, orientation
from acpgui.stats.normal import Expectation
from acpgui.stats.threads import in_threads

_MOST_PASSES = 2000
_LEAST_NOISE = 1e-8  # of a standardised variable's variance
_RUN_CELLS = 250_000


@dataclass(frozen=True, eq=False)
class Posterior:
    """What a model makes of n rows, given their observed cells."""

    means: Floats  # (n, k)
    covariances: Floats  # (n, k, k), or (1, k, k) when no cell is missing
    distances: Floats  # (n,) Mahalanobis's, squared
    log_likelihoods: Floats  # (n,)


@dataclass(frozen=True, eq=False)
class LatentModel:
    mean: Floats  # (p,)
    loadings: Floats  # (p, k)
    noise: float

    @property
    def parameters(self) -> int:
        width, axes = self.loadings.shape
        return width + width * axes - axes * (axes - 1) // 2 + 1

    def _runs(self, rows: Floats) -> list[slice]:
        size = max(1, _RUN_CELLS // max(len(self.loadings), self.loadings.shape[1] ** 2))
        return [slice(start, start + size) for start in range(0, len(rows), size)]

    def posteriors(self, rows: Floats) -> Iterator[tuple[slice, Posterior]]:
        """For (n, p) rows with NaN in their gaps, a run at a time."""
        return ((run, self._posterior(rows[run])) for run in self._runs(rows))

    def place(self, rows: Floats) -> tuple[Floats, Floats]:
        """The (n, k) posterior means, and the (n, 2) log-likelihoods and distances."""

        def visit(run: slice) -> Floats:
            found = self._posterior(rows[run])
            return np.column_stack([found.means, found.log_likelihoods, found.distances])

        runs = self._runs(rows)
        values = np.vstack(in_threads(visit, runs)) if len(runs) > 1 else visit(runs[0])
        return values[:, :-2], values[:, -2:]

    def _posterior(self, rows: Floats) -> Posterior:
        loadings, (width, axes) = self.loadings, self.loadings.shape
        centred, gaps = rows - self.mean, np.isnan(rows)
        if gaps.any():
            centred[gaps], cells = 0, width - gaps.sum(axis=1)
            precisions = (~gaps @ _outer(loadings)).reshape(len(rows), axes, axes)
        else:
            cells, precisions = width, (loadings.T @ loadings)[None]
        precisions = precisions + self.noise * np.eye(axes)
        inverses, projected = np.linalg.inv(precisions), centred @ loadings
        means = projected @ inverses[0] if len(inverses) == 1 else np.einsum("ijk,ik->ij", inverses, projected)
        distances = (np.einsum("ij,ij->i", centred, centred) - np.einsum("ij,ij->i", projected, means)) / self.noise
        volumes = (cells - axes) * np.log(self.noise) + np.linalg.slogdet(precisions)[1]
        return Posterior(
            means, self.noise * inverses, distances, -(cells * np.log(2 * np.pi) + volumes + distances) / 2
        )

    def log_likelihood(self, rows: Floats, weights: Floats) -> float:
        return float(weights @ self.place(rows)[1][:, 0])

    def expected(self, latent: Floats) -> Floats:
        return self.mean + latent @ self.loadings.T

    def cell_variances(self, found: Posterior) -> Floats:
        """(n, p) the variance of each cell, had it been missing, about its prediction."""
        return (
            found.covariances.reshape(len(found.covariances), self.loadings.shape[1] ** 2) @ _outer(self.loadings).T
            + self.noise
        )

    def expect(self, rows: Floats, weights: Floats | None = None, hidden: Floats | None = None) -> Expectation:
        """As `NormalModel.expect`."""
        gaps, found = np.isnan(rows), self._posterior(rows)
        if hidden is not None and weights is not None:
            marks = gaps * np.sqrt(weights[:, None])
            for root in np.linalg.cholesky(found.covariances).transpose(2, 0, 1):
                spread = marks * (root @ self.loadings.T)
                hidden += spread.T @ spread
            hidden[np.diag_indices(len(hidden))] += self.noise * (weights @ gaps)
        return Expectation(np.where(gaps, self.expected(found.means), rows), gaps * self.cell_variances(found))

    def simulate(self, count: int, seed: int) -> Floats:
        random, (width, axes) = np.random.default_rng(seed), self.loadings.shape
        draws = random.standard_normal((count, axes + width))
        return self.expected(draws[:, :axes]) + np.sqrt(self.noise) * draws[:, axes:]


def log_likelihoods(models: Sequence[LatentModel], rows: Floats, weights: Floats) -> Floats:
    """Without gaps only the rows' mean and covariance count, so 2p rows that have the same stand for them."""
    width, total = rows.shape[1], weights.sum()
    if len(rows) > 20 * width and not np.isnan(rows).any():
        mean = weights @ rows / total
        weighted = (rows - mean) * np.sqrt(weights / total)[:, None]
        variances, directions = np.linalg.eigh(weighted.T @ weighted)
        steps = (directions * np.sqrt(width * np.maximum(variances, 0))).T
        rows, weights = mean + np.vstack([steps, -steps]), np.full(2 * width, total / (2 * width))
    return np.array([model.log_likelihood(rows, weights) for model in models])


def closed_forms(
    columns: Columns, units: Floats | None, weights: Floats | None, axes: int, tick: Tick = no_tick
) -> tuple[list[LatentModel], Floats]:
    """The likeliest models of a complete table with 1 to `axes` axes, while noise is left; and its eigenvalues.

    With `units`, they are those of the table once centred and divided by these.
    """
    shares = None if units is None else units**-2.0
    found = decompose(
        columns, axes, standardise=False, row_weights=weights, column_weights=shares, constants=True, tick=tick
    )
    eigenvalues, models = found.eigenvalues, []
    for count in range(1, min(axes, len(eigenvalues) - 1) + 1):
        noise = float(eigenvalues[count:].sum() / (len(columns) - count))
        if noise < _LEAST_NOISE:
            break
        spreads = np.sqrt(np.maximum(eigenvalues[:count] - noise, 0))
        models.append(LatentModel(found.means * (units is None), found.vectors[:, :count] * spreads, noise))
    return models, eigenvalues


def improve(model: LatentModel, rows: Floats, weights: Floats) -> tuple[LatentModel, float]:
    """One pass of EM over the observed cells. Also gives the mean log-likelihood of the model it started from."""
    width, axes = model.loadings.shape
    normal, right = np.zeros((width, (axes + 1) ** 2)), np.zeros((width, axes + 1))
    overall, squares, likelihood = np.zeros((axes + 1) ** 2), 0.0, 0.0
    for run, found in model.posteriors(rows):
        latent, gaps = np.column_stack([found.means, np.ones(len(found.means))]), np.isnan(rows[run])
        moments = latent[:, :, None] * latent[:, None, :]
        moments[:, :axes, :axes] += found.covariances
        weighted, known = moments.reshape(len(latent), -1) * weights[run, None], np.where(gaps, 0, rows[run])
        normal += ~gaps.T @ weighted
        right += known.T @ (latent * weights[run, None])
        overall += weighted.sum(axis=0)
        squares += float(weights[run] @ np.einsum("ij,ij->i", known, known))
        likelihood += float(weights[run] @ found.log_likelihoods)
    ridge = 1e-14 * np.eye(axes + 1)  # for a variable that these rows never show
    solved = np.linalg.solve(normal.reshape(width, axes + 1, -1) + ridge, right[:, :, None])[:, :, 0]
    noise = max((squares - (solved * right).sum()) / normal[:, -1].sum(), _LEAST_NOISE)
    # The latent mean and covariance are fitted too, then folded back: far fewer passes (Liu, Rubin and Wu, 1998).
    spread, loadings = overall.reshape(axes + 1, -1), solved[:, :axes]
    centre = spread[axes, :axes]
    root = np.linalg.cholesky(spread[:axes, :axes] - np.outer(centre, centre))
    return LatentModel(solved[:, axes] + loadings @ centre, loadings @ root, noise), float(likelihood)


def maximise(
    model: LatentModel, rows: Floats, weights: Floats, tolerance: float = 1e-10, tick: Tick = no_tick
) -> tuple[LatentModel, bool]:
    """EM from a first model, until a pass gains less than `tolerance` for each cell; and whether it came to that."""
    before, gain = -np.inf, np.inf
    for done in range(_MOST_PASSES):
        tick(1 - 0.95**done)
        model, likelihood = improve(model, rows, weights)
        gain, before = (likelihood - before) / rows.shape[1], likelihood
        if gain < tolerance:
            break
    directions, lengths, _ = np.linalg.svd(model.loadings, full_matrices=False)
    settled = gain < max(tolerance, 1e-6) and model.noise > 10 * _LEAST_NOISE
    return LatentModel(model.mean, directions * orientation(directions) * lengths, model.noise), bool(settled)


def _outer(loadings: Floats) -> Floats:
    return (loadings[:, :, None] * loadings[:, None, :]).reshape(len(loadings), loadings.shape[1] ** 2)
