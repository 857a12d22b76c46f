"""The tables of the clusters and of their tree."""

from collections.abc import Callable

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.clusters.partition import Partition
from acpgui.analysis.aids.profiles import (
    FEATURES,
    PROFILE_COLUMNS,
    SIGNIFICANT,
    active_features,
    by_strength,
    group_profiles,
)
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import (
    BY_AXIS,
    EACH_ROW,
    GENERAL,
    SOME_ROWS,
    WHOLE,
    Index,
    Lines,
    Table,
    TableColumn,
    TableKind,
    mirror_columns,
)
from acpgui.base.messages import Message
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Integers
from acpgui.stats.clustering import Tree

_SHOWN_LEAVES = 60
_TYPICAL = 5

_CLUSTER = TableColumn("cluster", Message("cluster"), WHOLE)
_DISTANCE = TableColumn("distance", Message("distance"), ".3f")
CLUSTER_MEMBERS = TableKind(
    key="row_clusters",
    title=Message("Clusters: members"),
    explanation=Message("Each individual's cluster, and its distance to that cluster's centre."),
    index=EACH_ROW,
    columns=(_CLUSTER, _DISTANCE),
)
_CENTRES = TableKind(
    key="cluster_coordinates",
    title=Message("Clusters: centres"),
    explanation=Message("The centre of each cluster on the axes."),
    index=Index(Message("Cluster")),
    across=BY_AXIS,
    mirror=mirror_columns,
)
CLUSTER_TRAITS = TableKind(
    key="cluster_description",
    title=Message("Clusters: description"),
    explanation=Message(
        "The means, or percents of a category, that set each cluster apart, the strongest first. "
        "Only observed cells count. "
        "Active variables made the clusters, so they get no p-value."
    ),
    index=FEATURES,
    columns=(_CLUSTER, *PROFILE_COLUMNS),
    report=Chapter.CLUSTERS,
)
CLUSTER_PARAGONS = TableKind(
    key="cluster_paragons",
    title=Message("Clusters: typical members"),
    explanation=Message("The five individuals nearest to each cluster's centre."),
    index=SOME_ROWS,
    columns=(_CLUSTER, _DISTANCE),
)
CLUSTER_TREE = TableKind(
    key="cluster_tree",
    title=Message("Clusters: tree"),
    explanation=Message(
        "Ward's tree, up to 60 branches: the inertia lost where each joins those above it in the list."
    ),
    index=Index(Message("Branch")),
    columns=(
        TableColumn("rows", Message("rows"), WHOLE),
        TableColumn("inertia", Message("inertia"), GENERAL),
        TableColumn("cluster", Message("main cluster"), WHOLE),
        TableColumn("suggested", Message("suggested clusters"), WHOLE),
    ),
)


def cluster_tables(basis: Basis, found: Partition) -> list[Table]:
    return [
        CLUSTER_MEMBERS.table(basis.row_names(), lambda: {"cluster": found.labels + 1, "distance": found.distances}),
        basis.axis_table(_CENTRES, found.numbers, lambda: found.centres),
        CLUSTER_TRAITS.listed(lambda: _traits(basis, found), withheld=basis.unless_slow(basis.width > MOST_VARIABLES)),
        CLUSTER_PARAGONS.listed(lambda: _paragons(basis, found)),
    ]


def _traits(basis: Basis, found: Partition) -> Lines:
    features, profiles = group_profiles(basis, found.labels, found.count)
    telling = [
        (group, at)
        for group, profile in enumerate(profiles)
        for at in by_strength(profile)
        if profile["p_value"][at] < SIGNIFICANT
    ]
    for profile in profiles:
        profile["p_value"][active_features(basis, len(features))] = np.nan
    columns = {column.name: [profiles[group][column.name][at] for group, at in telling] for column in PROFILE_COLUMNS}
    return [features[at] for _, at in telling], {"cluster": [group + 1 for group, _ in telling], **columns}


def _paragons(basis: Basis, found: Partition) -> Lines:
    members = (np.flatnonzero(found.labels == group) for group in range(found.count))
    rows = np.concatenate([each[np.argsort(found.distances[each], kind="stable")[:_TYPICAL]] for each in members])
    return list(basis.row_names(rows)), {"cluster": found.labels[rows] + 1, "distance": found.distances[rows]}


def tree_table(basis: Basis, tree: Callable[[], Tree], suggested: Callable[[], int], labels: Integers | None) -> Table:
    """The top of the tree, one line for each leaf in drawing order."""

    def lines() -> Lines:
        whole = tree()
        count = len(whole.merges) + 1
        shown = min(count, _SHOWN_LEAVES)
        below = whole.cut(shown)
        names, values = [], []

        def visit(node: int, gain: float) -> None:
            if node >= 2 * count - shown:
                first, second = whole.merges[node - count].tolist()
                visit(first, gain)
                visit(second, float(whole.gains[node - count]))
                return
            rows = np.flatnonzero(below == node)
            names.append(basis.row_names(rows)[0] if len(rows) == 1 else f"({len(rows)})")
            main = np.nan if labels is None else int(np.bincount(labels[rows]).argmax()) + 1
            values.append([len(rows), gain, main, suggested()])

        visit(2 * count - 2, np.nan)
        return names, values

    return CLUSTER_TREE.listed(lines, withheld="" if labels is None else None)
