"""The criteria that choose the number of axes: the BIC, and the likelihood of held-out rows."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.lazy import lazy
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.latent import LatentModel, closed_forms, log_likelihoods, maximise
from acpgui.stats.permutations import padded

_MOST_AXES, _MOST_AXES_WITH_GAPS = 30, 10
_FOLDS = 5
_MOST_ROWS, _MOST_ROWS_WITH_GAPS = 50_000, 3000


@dataclass(frozen=True, eq=False)
class Criteria:
    """How well each number of axes does, on a sample of the rows when they are many."""

    table: ActiveTable
    rows: Floats  # standardised, with their gaps
    seed: int

    @lazy
    def has_gaps(self) -> bool:
        return bool(self.table.gaps and np.isnan(self.rows).any())

    def _models(self, rows: Floats, weights: Floats) -> list[LatentModel]:
        weights, most = weights / weights.sum(), _MOST_AXES_WITH_GAPS if self.has_gaps else _MOST_AXES
        models = closed_forms(np.nan_to_num(rows).T, None, weights, most, checkpoint)[0]
        return [maximise(model, rows, weights, 1e-6, checkpoint)[0] for model in models] if self.has_gaps else models

    @lazy
    def _sample(self) -> tuple[Floats, Floats]:
        some = self.table.some_rows(_MOST_ROWS_WITH_GAPS if self.has_gaps else _MOST_ROWS, self.seed)
        return self.rows[some], self.table.sample.weights[some] / self.table.sample.weights[some].sum()

    @lazy
    def _in_sample(self) -> dict[str, Floats]:
        rows, weights = self._sample
        models, size = self._models(rows, weights), self.table.size * len(rows) / len(self.rows)
        likelihoods = size * log_likelihoods(models, rows, weights)
        penalties = np.log(size) * np.array([model.parameters for model in models])
        return {"likelihood": likelihoods, "bic": penalties - 2 * likelihoods}

    @lazy
    def values(self) -> dict[str, Floats]:
        """For each number of axes: the log-likelihood, the BIC, and the mean log-likelihood of held-out rows."""
        (rows, weights), count = self._sample, len(self._in_sample["bic"])
        held_out, folds = np.zeros(count), np.random.default_rng(self.seed).permutation(len(rows)) % _FOLDS
        for held in (folds == fold for fold in range(min(_FOLDS, len(rows)))):
            taught = self._models(rows[~held], weights[~held]) if np.count_nonzero(~held) > 2 else []
            scores = log_likelihoods(taught, rows[held], weights[held])
            held_out += padded(scores, count)
        return {**self._in_sample, "held_out": held_out}

    def best(self, criterion: str) -> int:
        costs = self._in_sample["bic"] if criterion == "bic" else -self.values["held_out"]
        return 1 + int(np.argmin(np.append(np.nan_to_num(costs, nan=np.inf), np.inf)))
