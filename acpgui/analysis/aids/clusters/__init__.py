"""Clusters of the rows on the kept axes: Ward's tree, then k-means from its centres."""

from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.clusters.figures import DENDROGRAM
from acpgui.analysis.aids.clusters.partition import Partition, partition
from acpgui.analysis.aids.clusters.sentences import CLUSTER_PASSAGE
from acpgui.analysis.aids.clusters.tables import cluster_tables, tree_table
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.data.column import Column
from acpgui.data.ids import FROM_RESULT
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Kind
from acpgui.stats.clustering import MOST_LEAVES, nearest_centres, ward_tree

CLUSTER_COLUMN = FROM_RESULT + "Cluster"


def clusters(basis: Basis) -> Aid:
    """Unless clusters are asked for, there is only the tree, which is built when it is looked at."""
    points, asked = basis.axes.coordinates, basis.settings["clusters"]
    tree = cache(lambda: ward_tree(points, basis.table.sample.weights, basis.settings["seed"], checkpoint))
    if not asked:
        return Aid(tables=[tree_table(basis, tree, None)], figures=[DENDROGRAM])
    found = partition(basis, tree(), tree().suggested() if asked == "auto" else asked)
    notices = []
    if len(points) > MOST_LEAVES:
        message = Message(
            "Ward's tree was built on {count} small groups of rows found by k-means.", count=len(tree().gains) + 1
        )
        notices.append(Notice(message))
    values = {
        "clusters": found.count,
        "suggested_clusters": tree().suggested(),
        "between_inertia_percent": found.between,
    }
    return Aid(
        tables=[*cluster_tables(basis, found), tree_table(basis, tree, found.labels)],
        figures=[DENDROGRAM],
        passages=[CLUSTER_PASSAGE],
        findings=lambda: Findings(values),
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
