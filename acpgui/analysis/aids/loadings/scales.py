"""The scales that factors make: the variables that load most on each, and their reliability."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.base.lazy import lazy
from acpgui.data.vocabulary import SALIENT
from acpgui.stats.adequacy import pairwise_correlations
from acpgui.stats.arrays import Floats, Integers, Mask
from acpgui.stats.factors import cronbach_alpha
from acpgui.stats.rotation import Factors

_UNLIKE = 2  # the ratio of two deviations


class Reliability(NamedTuple):
    items: int
    reversed: int
    alpha: float  # NaN for a correlation matrix, which has no deviations
    standardised: float


@dataclass(frozen=True, eq=False)
class Scales:
    basis: Basis
    factors: Factors

    @lazy
    def _sizes(self) -> Floats:
        return np.abs(self.factors.pattern)

    @lazy
    def homes(self) -> Integers:
        """(p,) the factor on which each variable loads most, or k if none of its loadings is salient."""
        return np.where(self._sizes.max(axis=1) >= SALIENT, self._sizes.argmax(axis=1), self.basis.kept)

    @lazy
    def order(self) -> Integers:
        """The variables factor by factor, the strongest first."""
        return np.lexsort((-self._sizes.max(axis=1), self.homes))

    @property
    def crossed(self) -> Mask:
        """(p,) the variables with several salient loadings."""
        return np.count_nonzero(self._sizes >= SALIENT, axis=1) > 1

    @property
    def percents(self) -> Floats:
        return 100 * self.factors.variances / self.basis.width

    @property
    def correlated(self) -> bool:
        return not np.array_equal(self.factors.correlations, np.eye(self.basis.kept))

    def items(self, axis: int) -> Integers:
        return np.flatnonzero(self.homes == axis)

    def keys(self, axis: int) -> Floats:
        """1 for the items that go the way most do, and −1 for the others."""
        loadings = self.factors.pattern[self.items(axis), axis]
        signs = np.sign(loadings)
        return signs * (np.sign(signs.sum()) or np.sign(loadings.sum()) or 1)

    def have_unlike_scales(self, axis: int) -> bool:
        """A raw sum of such items would be little more than the one that varies most."""
        table = self.basis.table
        if not len(table.sample.weights):
            return False
        deviations = [np.nanstd(table.observed(rank)) for rank in self.items(axis).tolist()]
        return bool(max(deviations) > _UNLIKE * min(deviations))

    @lazy
    def reliabilities(self) -> list[Reliability]:
        return [_reliability(self.basis, self.items(axis), self.keys(axis)) for axis in range(self.basis.kept)]


def _reliability(basis: Basis, items: Integers, keys: Floats) -> Reliability:
    table = basis.table
    if len(items) < 2:
        return Reliability(items=len(items), reversed=0, alpha=np.nan, standardised=np.nan)
    if len(table.sample.weights):
        observed, weights = np.array([table.observed(rank) for rank in items.tolist()]), table.sample.weights
        correlations, shares = pairwise_correlations(observed, weights), ~np.isnan(observed) * weights
        if (unpaired := np.isnan(correlations)).any():
            correlations[unpaired] = basis.evidence[0][np.ix_(items, items)][unpaired]
        centred = np.nan_to_num(observed - np.average(np.nan_to_num(observed), 1, shares)[:, None])
        deviations = np.sqrt(np.average(centred**2, 1, shares))
    else:
        correlations, deviations = basis.evidence[0][np.ix_(items, items)], np.full(len(items), np.nan)
    alpha, standardised = (cronbach_alpha(correlations * np.outer(each, each)) for each in (keys * deviations, keys))
    return Reliability(items=len(items), reversed=int((keys < 0).sum()), alpha=alpha, standardised=standardised)
