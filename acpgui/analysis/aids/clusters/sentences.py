"""What the commentary says of the clusters."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.clusters.tables import CLUSTER_MEMBERS, CLUSTER_PARAGONS, CLUSTER_TRAITS
from acpgui.analysis.places import Topic
from acpgui.analysis.result import Passage, Result
from acpgui.analysis.views.phrases import traits
from acpgui.base.messages import Joined, Message, Plural, names
from acpgui.figures.style import Style


def _clusters(result: Result, _style: Style) -> Iterator[Message]:
    sizes = np.bincount(result.table(CLUSTER_MEMBERS).column("cluster").astype(int))[1:]
    yield Message(
        "The {count} clusters account for {percent:.1f} % of the inertia on the kept axes.",
        count=len(sizes),
        percent=result.values["between_inertia_percent"],
    )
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


CLUSTER_PASSAGE = Passage(Topic(Message("Clusters"), rank=30), _clusters)
