"""How cleanly points divide into clusters, and how often a single cloud would divide as well."""

from collections.abc import Callable, Sequence

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.association import group_means
from acpgui.stats.clustering import Tree, k_means

_SILHOUETTE_POINTS = 1000
_TESTED_POINTS = 300
_CLOUDS = 99
_ENOUGH_AS_CLEAN = 12  # clouds: the p-value is then far from 0.05, so more draws would change nothing
_WINDOW = 0.15  # half the width over which points are counted, as a share of the way between two centres
_VALLEY_PLACES = np.linspace(0.3, 0.7, 5)
_STRAYS = 0.02  # of the points
_SMALLEST_GROUP = 0.05  # of the points: fewer are outliers, which any long tail has
_ROUNDING = 1e-9  # discrete clouds can tie

Cloud = Callable[[np.random.Generator, int], Floats]  # draws so many points


def silhouettes(points: Floats, partitions: Sequence[Integers]) -> Floats:
    """Rousseeuw's silhouette of each partition, averaged by cluster. Stray points make no cluster."""
    from scipy.spatial.distance import cdist

    distances, everyone, scores = cdist(points, points), np.arange(len(points)), []
    for partition in partitions:
        _, labels, sizes = np.unique(partition, return_inverse=True, return_counts=True)
        sums = distances @ np.eye(len(sizes))[labels]
        within = sums[everyone, labels] / np.maximum(sizes[labels] - 1, 1)
        sums[everyone, labels] = np.inf
        beside = (sums / sizes).min(axis=1) if len(sizes) > 1 else within
        widths = (beside - within) / np.maximum(np.maximum(beside, within), 1e-300)
        by_cluster = (np.bincount(labels, widths) / sizes)[sizes > max(1, _STRAYS * len(points))]
        scores.append(by_cluster.mean() if len(by_cluster) > 1 else -1)
    return np.array(scores)


def cleanest_cut(tree: Tree, points: Floats, seed: int, most: int) -> int:
    """The number of clusters, up to `most`, that gives the best silhouette."""
    some = np.random.default_rng(seed).permutation(len(points))[:_SILHOUETTE_POINTS]
    cuts = [tree.cut(count)[some] for count in range(2, most + 1)]
    return 2 + int(silhouettes(points[some], cuts).argmax())


def bridges(points: Floats, labels: Integers) -> Floats:
    """(c, c) for each two clusters, the density of their points between their centres, over that at the centres."""
    _, _, centres = group_means(labels, points.T, np.ones(len(points)))
    members = [points[labels == label] for label in np.unique(labels)]
    found = np.zeros((len(centres), len(centres)))
    for first, second in zip(*np.triu_indices(len(centres), 1), strict=True):
        way = centres[second] - centres[first]
        along = (np.vstack([members[first], members[second]]) - centres[first]) @ way / max(way @ way, 1e-300)
        counts = 1 + (np.abs(along - np.array([0, 1, *_VALLEY_PLACES])[:, None]) < _WINDOW).sum(axis=1)
        found[first, second] = found[second, first] = counts[2:].min() / counts[:2].min()
    return found


def _cleanness(points: Floats, counts: range) -> Floats:
    """For the best of these cuts of Ward's tree: its silhouette, and the gap around its most isolated cluster."""
    from scipy.cluster.hierarchy import fcluster, linkage

    tree, ones = linkage(points, "ward"), np.ones(len(points))
    cuts = [fcluster(tree, count, "maxclust") for count in counts]
    scores = silhouettes(points, cuts)
    labels, _ = k_means(points, ones, group_means(cuts[int(scores.argmax())], points.T, ones)[2], passes=10)
    are_groups = np.bincount(labels) >= _SMALLEST_GROUP * len(points)
    return np.array([scores.max(), -bridges(points, labels).max(axis=1)[are_groups].min(initial=np.inf)])


def single_cloud_p(
    points: Floats,
    counts: range,
    seed: int,
    tick: Tick = no_tick,
    *,
    clouds: tuple[Cloud | None, Cloud | None] = (None, None),
    draws: int = _CLOUDS,
) -> float:
    """How often one cloud with the same spreads gives as high a silhouette, or as deep a gap: the larger of the two.

    The silhouette is set against normal clouds. A flat or skewed cloud can beat those, but it has no gap, so the gap is
    set against flat clouds. `clouds` draws either kind in another way.
    """
    random, (normal, flat) = np.random.default_rng(seed), clouds
    if len(points) > _TESTED_POINTS:
        points = points[random.choice(len(points), _TESTED_POINTS, replace=False)]
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    own, as_clean, shape = _cleanness(points, counts), np.zeros(2), (len(points), len(spreads))
    for drawn in range(1, draws + 1):
        tick(drawn / draws)
        cloud = normal(random, len(points)) if normal else random.standard_normal(shape) * spreads
        as_clean[0] += _cleanness(cloud, counts)[0] >= own[0] - _ROUNDING
        cloud = flat(random, len(points)) if flat else random.random(shape) * spreads
        as_clean[1] += _cleanness(cloud, counts)[1] >= own[1]
        if as_clean.max() >= _ENOUGH_AS_CLEAN:  # Besag and Clifford's sequential test
            return float(as_clean.max() / drawn)
    return float((as_clean.max() + 1) / (draws + 1))
