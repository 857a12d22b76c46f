"""Clusters of the rows on the kept axes: Ward's tree, then k-means from its centres."""

from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.clusters.clouds import mapped_clouds
from acpgui.analysis.aids.clusters.figures import DENDROGRAM
from acpgui.analysis.aids.clusters.partition import Partition, partition
from acpgui.analysis.aids.clusters.sentences import cluster_passage, slices
from acpgui.analysis.aids.clusters.tables import cluster_tables, tree_table
from acpgui.analysis.aids.profiles import SIGNIFICANT
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.data.column import Column
from acpgui.data.ids import FROM_RESULT
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Kind
from acpgui.stats.clustering import MOST_LEAVES, nearest_centres, ward_tree
from acpgui.stats.separation import cleanest_cut, single_cloud_p

CLUSTER_COLUMN = FROM_RESULT + "Cluster"
_MOST_SLICES = 3  # of one cloud, whose silhouette hardly depends on their number
_PILOT_CLOUDS = 19


def clusters(basis: Basis) -> Aid:
    """Unless clusters are asked for, there is only the tree, which is built when it is looked at."""
    points, asked = basis.axes.coordinates, basis.settings["clusters"]
    tree = cache(lambda: ward_tree(points, basis.table.sample.weights, basis.settings["seed"], checkpoint))

    seed, clouds = basis.settings["seed"], cache(lambda: mapped_clouds(basis))

    def searched() -> range:
        return range(2, tree().most_clusters + 1)

    @cache
    def chance(counts: range) -> float:
        return single_cloud_p(points, counts, seed, checkpoint, clouds=clouds())

    def holds_groups() -> bool:
        """Plain groups are told from the first few clouds, so that the map does not wait for the others."""
        pilot = single_cloud_p(points, searched(), seed, checkpoint, clouds=clouds(), draws=_PILOT_CLOUDS)
        return pilot <= 1 / (_PILOT_CLOUDS + 1) or chance(searched()) < SIGNIFICANT

    @cache
    def suggested() -> int:
        if asked == "hcpc":
            return tree().sharpest_drop()
        best = cleanest_cut(tree(), points, seed, tree().most_clusters)
        return best if best <= _MOST_SLICES or holds_groups() else cleanest_cut(tree(), points, seed, _MOST_SLICES)

    if not asked:
        return Aid(tables=[tree_table(basis, tree, suggested, None)], figures=[DENDROGRAM])
    is_automatic = asked in ("auto", "hcpc")
    found = partition(basis, tree(), suggested() if is_automatic else asked)
    notices = []
    if len(points) > MOST_LEAVES:
        message = Message(
            "Ward's tree was built on {count} small groups of rows found by k-means.", count=len(tree().gains) + 1
        )
        notices.append(Notice(message))

    def findings() -> Findings:
        # A number that was searched for must be searched for in the simulated clouds too.
        p_value = chance(searched() if is_automatic else range(asked, asked + 1))
        values = {
            "clusters": found.count,
            "suggested_clusters": suggested(),
            "between_inertia_percent": found.between,
            "clusters_p": p_value,
        }
        return Findings(values, [] if p_value < SIGNIFICANT else [Notice(slices(p_value))])

    return Aid(
        tables=[*cluster_tables(basis, found), tree_table(basis, tree, suggested, found.labels)],
        figures=[DENDROGRAM],
        passages=[cluster_passage(points, found)],
        findings=findings,
        notices=notices,
        derived=[_as_column(basis, found)],
    )


def _as_column(basis: Basis, found: Partition) -> Column:
    """Supplementary rows join the nearest cluster."""
    codes = np.full(len(basis.dataset), -1, dtype=np.int32)
    codes[basis.table.sample.active_rows] = found.labels
    codes[basis.table.sample.supplementary_rows] = nearest_centres(basis.supplementary[0], found.centres)
    name = "Cluster"
    while name in basis.dataset.by_name:
        name += "*"
    return Column(CLUSTER_COLUMN, name, Kind.CATEGORICAL, values=codes, levels=np.array(found.numbers, dtype=object))
