"""What the commentary says of the clusters."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from acpgui.analysis.aids.clusters.partition import Partition
from acpgui.analysis.aids.clusters.tables import CLUSTER_MEMBERS, CLUSTER_PARAGONS, CLUSTER_TRAITS
from acpgui.analysis.aids.profiles import SIGNIFICANT
from acpgui.analysis.places import Topic
from acpgui.analysis.result import Passage, Result
from acpgui.analysis.views.phrases import traits
from acpgui.base.messages import Joined, Message, Plural, listing, names
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.separation import bridges

_TOUCHING = 0.5  # the density between two clusters, over that at their centres
_BRIDGED_ROWS = 5000


def slices(p_value: float) -> Message:
    return Message(
        "These clusters are slices of one cloud, as far as this table can tell: "
        "a single cloud often divides as cleanly (p = {p:.2f}).",
        p=p_value,
    )


def _nature(points: Floats, found: Partition, p_value: float) -> Iterator[Message]:
    if not p_value < SIGNIFICANT:
        yield slices(p_value)
        return
    yield Message(
        "The table holds natural groups: a single cloud hardly ever divides as cleanly (p = {p:.2f}).", p=p_value
    )
    some = slice(None, None, -(-len(points) // _BRIDGED_ROWS))
    numbers = np.unique(found.labels[some]) + 1
    touching = numbers[np.argwhere(np.triu(bridges(points[some], found.labels[some]) > _TOUCHING))].tolist()
    if touching:
        pairs = (Message("{first} and {second}", first=first, second=second) for first, second in touching)
        yield Message(
            "No gap parts these clusters, which may be slices of one group: {pairs}.",
            pairs=listing(pairs, len(touching)),
        )


def _clusters(points: Floats, found: Partition, result: Result, _style: Style) -> Iterator[Message]:
    sizes = np.bincount(result.table(CLUSTER_MEMBERS).column("cluster").astype(int))[1:]
    yield Message(
        "The {count} clusters account for {percent:.1f} % of the inertia on the kept axes.",
        count=len(sizes),
        percent=result.values["between_inertia_percent"],
    )
    yield from _nature(points, found, result.values["clusters_p"])
    yield Message("They were made from the active variables, so differing on those describes them and proves nothing.")
    profiles, typical = result.table(CLUSTER_TRAITS), result.table(CLUSTER_PARAGONS)
    for cluster, size in enumerate(sizes.tolist(), 1):
        lines, members = (np.flatnonzero(table.column("cluster") == cluster).tolist() for table in (profiles, typical))
        opening = Plural(
            "Cluster {number} has {count:,} individual: {rows}.",
            "Cluster {number} has {count:,} individuals, such as {rows}.",
            size,
            number=cluster,
            rows=names(typical.index[at] for at in members[:3]),
        )
        yield Joined(" ", [opening, *traits(profiles, lines)])


def cluster_passage(points: Floats, found: Partition) -> Passage:
    return Passage(Topic(Message("Clusters"), rank=30), partial(_clusters, points, found))
