"""Rows of one cloud that has a table's correlations, and in which each discrete variable keeps its own values."""

from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Floats, Mask
from acpgui.stats.factors import nearest_correlations

MOST_DISCRETE = 200  # variables: an axis that sums more of them has no steps left
_MOST_VALUES, _ROWS_PER_VALUE = 10, 3


def is_discrete(values: Floats) -> bool:
    """Gaps are left out."""
    values = values[~np.isnan(values)]
    most = min(_MOST_VALUES, len(values) // _ROWS_PER_VALUE)
    return len(np.unique(values[:100])) <= most and len(np.unique(values)) <= most


@dataclass(frozen=True, eq=False)
class Twin:
    ordered: Floats  # (p, n) each variable's values, increasing
    discrete: Mask
    root: Floats  # (p, k) of the correlations behind the variables

    @classmethod
    def of(cls, lines: Floats, discrete: Mask) -> "Twin":
        from scipy.special import ndtri

        count, deviations = lines.shape[1], lines.std(axis=1, keepdims=True)
        scores = (lines - lines.mean(axis=1, keepdims=True)) / np.where(deviations > 0, deviations, 1)
        if not discrete.any():
            vectors, lengths, _ = np.linalg.svd(scores, full_matrices=False)
            return cls(np.sort(lines), discrete, vectors * lengths / np.sqrt(count))
        # Cutting a normal variable into steps weakens its correlations, so they are raised by as much beforehand.
        kept = np.where(discrete, np.sort(scores) @ ndtri((np.arange(count) + 0.5) / count) / count, 1).clip(0.1)
        correlations = np.clip(scores @ scores.T / count / np.outer(kept, kept), -1, 1)
        np.fill_diagonal(correlations, 1)
        values, vectors = np.linalg.eigh(nearest_correlations(correlations))
        return cls(np.sort(lines), discrete, vectors * np.sqrt(np.maximum(values, 0)))

    def draw(self, random: np.random.Generator, count: int, flat: bool = False) -> Floats:
        """(p, count) from a normal cloud, or from one that is flat along its principal axes."""
        shape = (self.root.shape[1], count)
        latent = self.root @ (random.uniform(-(3**0.5), 3**0.5, shape) if flat else random.standard_normal(shape))
        lines = self.ordered.mean(axis=1, keepdims=True) + self.ordered.std(axis=1, keepdims=True) * latent
        places = (latent[self.discrete].argsort().argsort() + 0.5) / count * self.ordered.shape[1]
        lines[self.discrete] = np.take_along_axis(self.ordered[self.discrete], places.astype(int), axis=1)
        return lines
