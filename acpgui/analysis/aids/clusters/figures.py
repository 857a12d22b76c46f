"""The dendrogram."""

import numpy as np

from acpgui.analysis.aids.clusters.tables import CLUSTER_MEMBERS, CLUSTER_TREE
from acpgui.analysis.places import Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED, Axis, Curve, Figure, Guide, Mark, Plot
from acpgui.figures.style import Style


def _dendrogram(result: Result, _style: Style) -> Figure:
    table = result.table(CLUSTER_TREE)
    sizes, gains, clusters, suggested = table.select("rows", "inertia", "cluster", "suggested").T
    heights = np.sort(gains[1:])[::-1]
    members = result.get(CLUSTER_MEMBERS)
    count = min(int(suggested[0] if members is None else members.column("cluster").max()), len(gains))
    cut = (heights[count - 2] + (heights[count - 1] if count <= len(heights) else 0)) / 2
    curves: list[Mark] = []

    def branch(first: int, stop: int, colour: str = MUTED) -> tuple[float, float]:
        """Draws the leaves from `first` to `stop`, and returns the place of their top."""
        if stop - first == 1:
            return first, 0
        split = first + 1 + int(np.argmax(gains[first + 1 : stop]))
        height = gains[split]
        if colour == MUTED and height < cut and not np.isnan(clusters[first]):
            main = np.bincount(clusters[first:stop].astype(int), sizes[first:stop]).argmax()
            colour = palettes.GROUPS[(main - 1) % len(palettes.GROUPS)]
        (left, left_height), (right, right_height) = branch(first, split, colour), branch(split, stop, colour)
        curves.append(
            Curve(np.array([[left, left_height], [left, height], [right, height], [right, right_height]]), colour, 1.3)
        )
        return (left + right) / 2, height

    branch(0, len(gains))
    plot = Plot(
        Axis("", -0.8, len(gains) - 0.2, names=list(table.index)),
        Axis(Message("Inertia"), 0, 1.06 * heights[0]),
        [*curves, Guide(cut, False, palettes.ACCENT)],
    )
    caption = Message(
        "Ward's tree, before k-means. Cut at {count} clusters; {suggested} suggested.",
        count=count,
        suggested=int(suggested[0]),
    )
    if members is None:
        caption = Message("Ward's tree. The line is the suggested cut, into {count} clusters.", count=count)
    return Figure("dendrogram", Message("Dendrogram"), [plot], captions=[caption], cut_heights=heights)


DENDROGRAM = FigureKind(
    slot=Slot(key="dendrogram", menu=Shelf.CLUSTERS, report=Shelf.CLUSTERS, workbook=True),
    title=Message("Dendrogram"),
    build=_dendrogram,
    table=CLUSTER_TREE,
)
