"""Clusters of the rows on the kept axes: Ward's tree, then k-means from its centres."""

from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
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


def clusters(basis: Basis) -> Aid:
    """Unless clusters are asked for, there is only the tree, which is built when it is looked at."""
    points, asked = basis.axes.coordinates, basis.settings["clusters"]
    tree = cache(lambda: ward_tree(points, basis.table.sample.weights, basis.settings["seed"], checkpoint))

    @cache
    def suggested() -> int:
        return tree().sharpest_drop() if asked == "hcpc" else cleanest_cut(tree(), points, basis.settings["seed"])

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
        counts = range(2, tree().most_clusters + 1) if is_automatic else range(asked, asked + 1)
        p_value = single_cloud_p(points, counts, basis.settings["seed"], checkpoint)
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
