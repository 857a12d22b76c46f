"""What a fitted model says of each row: its likelihood, and how sure its coordinates and its filled cells are."""

from dataclasses import dataclass, replace

import numpy as np

from acpgui.analysis.aids.outliers.reference import LEVEL
from acpgui.analysis.scaling import Scaling
from acpgui.base.lazy import lazy
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Columns, Floats, Mask
from acpgui.stats.latent import LatentModel, closed_forms, maximise
from acpgui.stats.significance import chi2_p
from acpgui.stats.threads import in_threads


@dataclass(frozen=True, eq=False, kw_only=True)
class Posteriors:
    model: LatentModel
    rows: Floats  # (n, p) standardised, with their gaps
    scaling: Scaling
    likelihoods: Floats  # (n,) their logarithms
    distances: Floats  # (n,) Mahalanobis's, squared
    has_gaps: bool

    @lazy
    def p_values(self) -> Floats:
        """Each distance against a χ² with one degree of freedom for each observed cell."""
        gaps = np.isnan(self.rows).sum(axis=1) if self.has_gaps else 0
        tests = np.array(np.broadcast_arrays(self.distances, self.rows.shape[1] - gaps))
        return np.concatenate(in_threads(lambda run: chi2_p(*run), np.array_split(tests, 8, axis=1)))

    @property
    def unlikely(self) -> Mask:
        return self.p_values < 1 - LEVEL

    def coordinate_errors(self) -> Floats:
        """(n, k) standard deviations."""
        variances = (
            np.broadcast_to(np.einsum("ijj->ij", each.covariances), each.means.shape)
            for _, each in self.model.posteriors(self.rows)
        )
        return np.sqrt(np.vstack(list(variances)))

    def without(self, far: Mask, columns: Columns, weights: Floats) -> "Posteriors":
        """The rows as judged by a model of the others, so that far rows do not hide one another."""
        if not far.any():
            return self
        shares = np.where(far, 0, weights) / weights[~far].sum()
        cells = self.scaling.rows(columns).T
        models = closed_forms(cells, None, shares, self.model.loadings.shape[1], checkpoint)[0]
        if not models:
            return self
        model = maximise(models[-1], self.rows, shares, 1e-6, checkpoint)[0] if self.has_gaps else models[-1]
        likelihoods, distances = model.place(self.rows)[1].T
        return replace(self, model=model, likelihoods=likelihoods, distances=distances)
