"""Clusters of the rows on the kept axes: Ward's tree, then k-means from its centres."""

from collections.abc import Callable
from functools import cache

import numpy as np

from acpgui.analysis.aids.basis import ROW, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.analysis.aids.profiles import FEATURE, PROFILE_COLUMNS, SIGNIFICANT, by_strength, group_profiles
from acpgui.analysis.result import GENERAL, Findings, Table, mirror_columns
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.data.column import Column
from acpgui.data.ids import FROM_RESULT
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES, Kind
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.association import group_means
from acpgui.stats.clustering import MOST_LEAVES, Tree, k_means, nearest_centres, ward_tree

CLUSTER_COLUMN = FROM_RESULT + "Cluster"
_SHOWN_LEAVES = 60
_TYPICAL = 5
_CLUSTER = (Message("cluster"), WHOLE)


def clusters(basis: Basis) -> Aid:
    """Supplementary rows join the nearest cluster."""
    points, sample, asked = basis.fit.coordinates, basis.table.sample, basis.settings["clusters"]
    tree = cache(lambda: ward_tree(points, sample.weights, basis.settings["seed"], checkpoint))
    if not asked:
        return Aid({"cluster_tree": _tree_table(basis, tree, None)})
    count = tree().suggested() if asked == "auto" else asked
    if count > (possible := int(np.count_nonzero(tree().gains > 1e-20 * tree().inertia)) + 1):
        raise InputError(
            Message(
                "{count} clusters were asked for, but there are only {possible} distinct rows.",
                count=count,
                possible=possible,
            )
        )
    labels, centres = k_means(
        points, sample.weights, group_means(tree().cut(count), points.T, sample.weights)[2], tick=checkpoint
    )
    order = np.argsort(centres[:, 0], kind="stable")  # numbered along the first axis
    labels, centres, count = np.argsort(order)[labels], centres[order], len(centres)
    distances = np.linalg.norm(points - centres[labels], axis=1)
    between = 100 * (1 - float(sample.weights @ distances**2) / tree().inertia)

    codes = np.full(len(basis.dataset), -1, dtype=np.int32)
    codes[sample.active_rows], codes[sample.supplementary_rows] = (
        labels,
        nearest_centres(basis.supplementary[0], centres),
    )
    name, numbers = "Cluster", [str(number) for number in range(1, count + 1)]
    while name in basis.dataset.by_name:
        name += "*"
    tables = {
        "row_clusters": Table(
            Message("Clusters: members"),
            Message("Each individual's cluster, and its distance to that cluster's centre."),
            ROW,
            basis.row_names(),
            [_CLUSTER[0], Message("distance")],
            lambda: np.column_stack([labels + 1, distances]),
            formats=[WHOLE, ".3f"],
        ),
        "cluster_coordinates": Table(
            Message("Clusters: centres"),
            Message("The centre of each cluster on the axes."),
            Message("Cluster"),
            numbers,
            basis.axis_names,
            lambda: centres,
            mirror_columns,
        ),
        **_descriptions(basis, labels, distances, count),
        "cluster_tree": _tree_table(basis, tree, labels),
    }
    notices = []
    if len(points) > MOST_LEAVES:
        notices.append(
            Notice(
                Message(
                    "Ward's tree was built on {count} small groups of rows found by k-means.",
                    count=len(tree().gains) + 1,
                )
            )
        )
    values = {"clusters": count, "suggested_clusters": tree().suggested(), "between_inertia_percent": between}
    derived = Column(CLUSTER_COLUMN, name, Kind.CATEGORICAL, codes, np.array(numbers, dtype=object))
    return Aid(tables, lambda: Findings(values), notices, {derived.id: derived})


def _descriptions(basis: Basis, labels: Integers, distances: Floats, count: int) -> dict[str, Table]:
    def traits() -> Lines:
        names, profiles = group_profiles(basis, labels, count)
        found = [
            (group, at)
            for group in range(count)
            for at in by_strength(profiles[group])
            if profiles[group, at, 3] < SIGNIFICANT
        ]
        return [names[at] for _, at in found], [[group + 1, *profiles[group, at]] for group, at in found]

    def typical() -> Lines:
        members = (np.flatnonzero(labels == group) for group in range(count))
        rows = np.concatenate([each[np.argsort(distances[each], kind="stable")[:_TYPICAL]] for each in members])
        return list(basis.row_names(rows)), np.column_stack([labels[rows] + 1, distances[rows]])

    return {
        "cluster_description": listed_table(
            Message("Clusters: description"),
            Message(
                "The means, or percents of a category, that set each cluster apart at p < 0.05, the strongest first."
            ),
            FEATURE,
            [_CLUSTER, *PROFILE_COLUMNS],
            traits,
            withheld=basis.unless_slow(basis.width > MOST_VARIABLES),
        ),
        "cluster_paragons": listed_table(
            Message("Clusters: typical members"),
            Message("The five individuals nearest to each cluster's centre."),
            ROW,
            [_CLUSTER, (Message("distance"), ".3f")],
            typical,
        ),
    }


def _tree_table(basis: Basis, tree: Callable[[], Tree], labels: Integers | None) -> Table:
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
            values.append(
                [
                    len(rows),
                    gain,
                    np.nan if labels is None else int(np.bincount(labels[rows]).argmax()) + 1,
                    whole.suggested(),
                ]
            )

        visit(2 * count - 2, np.nan)
        return names, values

    return listed_table(
        Message("Clusters: tree"),
        Message("Ward's tree, up to 60 branches: the inertia lost where each joins those above it in the list."),
        Message("Branch"),
        [
            (Message("rows"), WHOLE),
            (Message("inertia"), GENERAL),
            (Message("main cluster"), WHOLE),
            (Message("suggested clusters"), WHOLE),
        ],
        lines,
        withheld="" if labels is None else None,
    )
