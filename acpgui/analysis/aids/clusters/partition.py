"""Cuts Ward's tree, and consolidates the clusters by k-means."""

from dataclasses import dataclass

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.association import group_means
from acpgui.stats.clustering import Tree, k_means


@dataclass(frozen=True, eq=False, kw_only=True)
class Partition:
    labels: Integers  # (n,) each active row's cluster, from 0
    centres: Floats  # (clusters, k)
    distances: Floats  # (n,) from each row to its cluster's centre
    between: float  # the percent of the inertia that lies between the clusters

    @property
    def count(self) -> int:
        return len(self.centres)

    @property
    def numbers(self) -> list[str]:
        return [str(number) for number in range(1, self.count + 1)]


def partition(basis: Basis, tree: Tree, count: int) -> Partition:
    points, weights = basis.axes.coordinates, basis.table.sample.weights
    if count > (possible := int(np.count_nonzero(tree.gains > 1e-20 * tree.inertia)) + 1):
        raise InputError(
            Message(
                "{count} clusters were asked for, but there are only {possible} distinct rows.",
                count=count,
                possible=possible,
            )
        )
    labels, centres = k_means(points, weights, group_means(tree.cut(count), points.T, weights)[2], tick=checkpoint)
    order = np.argsort(centres[:, 0], kind="stable")  # numbered along the first axis
    labels, centres = np.argsort(order)[labels], centres[order]
    distances = np.linalg.norm(points - centres[labels], axis=1)
    between = 100 * (1 - float(weights @ distances**2) / tree.inertia)
    return Partition(labels=labels, centres=centres, distances=distances, between=between)
