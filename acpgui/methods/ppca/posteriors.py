"""What a fitted model says of each row: its likelihood, and how sure its coordinates and its filled cells are."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.aids.outliers.distances import LEVEL
from acpgui.analysis.scaling import Scaling
from acpgui.base.lazy import lazy
from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.latent import LatentModel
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

    def cell_errors(self) -> Floats:
        """The standard error of each filled cell, column by column, in the variables' own units."""
        model, gaps = self.model, np.isnan(self.rows)
        variances = np.vstack(
            [np.broadcast_to(model.cell_variances(each), gaps[run].shape) for run, each in model.posteriors(self.rows)]
        )
        return (np.sqrt(variances) * self.scaling.units).T[gaps.T]
