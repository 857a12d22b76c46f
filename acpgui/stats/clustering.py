"""Ward's tree and k-means on weighted points. Memory grows as the number of points, never as its square."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.association import group_means

MOST_LEAVES = 3000
_PRECLUSTERS = 200
_RUN = 4096
_MOST_SUGGESTED = 10


@dataclass(frozen=True, eq=False)
class Tree:
    leaves: Integers  # (n,) the leaf of each point
    merges: Integers  # (m - 1, 2) in order; the leaves are nodes 0 to m - 1, and merge i makes node m + i
    gains: Floats  # (m - 1,) the inertia that each merge moves inside the clusters
    inertia: float

    def cut(self, clusters: int) -> Integers:
        """For each point, the node it falls under when that many are left."""
        count = len(self.merges) + 1
        roots = np.arange(2 * count - 1)
        for step in range(count - clusters - 1, -1, -1):
            roots[self.merges[step]] = roots[count + step]
        return roots[self.leaves]

    @property
    def most_clusters(self) -> int:
        """That are worth suggesting."""
        distinct = int(np.count_nonzero(self.gains > 1e-12 * self.inertia)) + 1
        return max(2, min(_MOST_SUGGESTED, len(self.leaves) // 2, distinct))

    def sharpest_drop(self) -> int:
        """The number, up to 10, whose last split divides the inertia within the clusters most.

        As in FactoMineR the search starts at 3, unless the first split alone halves that inertia.
        """
        most = self.most_clusters
        within = np.maximum(self.inertia - np.concatenate([[0], np.cumsum(self.gains[::-1][: most - 1])]), 0)
        ratios = within[1:] / np.maximum(within[:-1], 1e-300)
        skipped = int(len(ratios) > 1 and ratios[0] > 0.5)
        return 2 + skipped + int(np.argmin(ratios[skipped:]))


def ward_tree(points: Floats, weights: Floats, seed: int, tick: Tick = no_tick) -> Tree:
    """Over `MOST_LEAVES` points, the leaves are small k-means clusters."""
    inertia = float(weights @ ((points - weights @ points) ** 2).sum(axis=1))
    if len(points) <= MOST_LEAVES:
        return Tree(np.arange(len(points)), *_merges(points, weights, tick), inertia)
    sample = np.random.default_rng(seed).permutation(len(points))[:20_000]
    _, centres = k_means(points[sample], weights[sample], _spread_out(points[sample], seed), 8, tick)
    nearest = nearest_centres(points, centres, tick)
    met, sizes, centres = group_means(nearest, points.T, weights)
    return Tree(np.searchsorted(met, nearest), *_merges(centres, sizes, tick), inertia)


def _spread_out(points: Floats, seed: int) -> Floats:
    """Starting centres by k-means++, so that a small distant group gets one of its own."""
    random, chosen, distances = np.random.default_rng(seed), [0], np.full(len(points), np.inf)
    while len(chosen) < _PRECLUSTERS:
        distances = np.minimum(distances, ((points - points[chosen[-1]]) ** 2).sum(axis=1))
        if not distances.any():
            break
        drawn = int(np.searchsorted(distances.cumsum(), random.random() * distances.sum(), "right"))
        chosen.append(min(drawn, len(points) - 1))
    return points[chosen]


def _merges(points: Floats, weights: Floats, tick: Tick) -> tuple[Integers, Floats]:
    """The nearest-neighbour chain. scipy's has no weights, and needs every distance at once."""
    count = len(points)
    centres, masses, barred = np.array(points.T), weights.copy(), np.zeros(count)
    pairs, gains, chain = list[tuple[int, int]](), list[float](), list[int]()
    floors = np.zeros(count)
    while len(pairs) < count - 1:
        chain = chain or [int(barred.argmin())]
        last = chain[-1]
        offsets = centres - centres[:, last, None]
        costs = np.einsum("ij,ij->j", offsets, offsets) * (masses * masses[last] / (masses + masses[last])) + barred
        costs[last] = np.inf
        nearest = int(costs.argmin())
        if len(chain) < 2 or costs[nearest] < costs[chain[-2]] * (1 - 1e-12):
            chain.append(nearest)
            continue
        tick(len(pairs) / count)
        other, chain = chain[-2], chain[:-2]
        pairs.append((other, last))
        floors[other] = max(costs[other], floors[other], floors[last])  # rounding must not put a parent first
        gains.append(floors[other])
        masses[other] += masses[last]
        centres[:, other] += (centres[:, last] - centres[:, other]) * masses[last] / masses[other]
        barred[last] = np.inf
    order, nodes, merges = np.argsort(gains, kind="stable"), list(range(count)), []
    for step, at in enumerate(order):
        kept, absorbed = pairs[at]
        merges.append((nodes[kept], nodes[absorbed]))
        nodes[kept] = count + step
    return np.array(merges, dtype=np.intp).reshape(-1, 2), np.array(gains)[order]


def nearest_centres(points: Floats, centres: Floats, tick: Tick = no_tick) -> Integers:
    nearest, halves = np.empty(len(points), dtype=np.intp), (centres**2).sum(axis=1) / 2
    for start in range(0, len(points), _RUN):
        tick(0)
        scores = points[start : start + _RUN] @ centres.T
        nearest[start : start + _RUN] = np.subtract(scores, halves, out=scores).argmax(axis=1)
    return nearest


def k_means(
    points: Floats, weights: Floats, centres: Floats, passes: int = 300, tick: Tick = no_tick
) -> tuple[Integers, Floats]:
    """Lloyd's algorithm. Returns each point's cluster and the centres; a cluster that empties is dropped."""
    labels = np.full(len(points), -1)
    for _ in range(passes):
        nearest = nearest_centres(points, centres, tick)
        met, _, centres = group_means(nearest, points.T, weights)
        moved = np.count_nonzero(nearest != labels)
        labels = nearest if len(met) == met[-1] + 1 else np.searchsorted(met, nearest)
        if moved <= len(points) // 5000:
            break
    return labels, centres
