"""Which row of a new reading is which of the earlier one. The two tables already share their columns' ids."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import checkpoint
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.matching.keys import Keys, cell_keys, equal_pairs, row_keys
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers, Mask

_MOST_SWAPPED_LABELS = 2  # when more rows than this have traded labels, the labels are only a numbering
_MOST_CELLS_COMPARED = 300_000_000  # in looking for corrected rows: about a second
_CLEAR_MARGIN = 2  # a corrected row must be nearer to its earlier self than to any other row, by this many cells


@dataclass(frozen=True, eq=False)
class RowMatches:
    successors: Integers  # for each earlier row, its position now, or −1
    unchanged: Mask  # for each earlier row, whether it was found with all its values
    presumed: Mask  # whether it was found by its values, despite another label or a corrected cell

    @classmethod
    def none(cls, count: int) -> "RowMatches":
        return cls(np.full(count, -1), np.zeros(count, dtype=bool), np.zeros(count, dtype=bool))

    @property
    def pairs(self) -> tuple[Integers, Integers]:
        found = np.flatnonzero(self.successors >= 0)
        return found, self.successors[found]


def match_rows(
    old: Dataset, new: Dataset, *, label: ColumnId | None, wanted: Integers, same_source: bool
) -> RowMatches:
    """By all their cells, then by their labels, and last, for the `wanted` positions, by nearly all their cells.

    In another file than the `same_source`, rows that merely look alike are different individuals.
    """
    matcher = _Matcher(old, new, label)
    if not matcher.shared or matcher.only_grew():
        return matcher.matches
    if same_source and matcher.was_renumbered():
        matcher.distrust_labels()
    matcher.pair_identical(same_source)
    matcher.pair_by_label()
    if same_source:
        matcher.pair_corrected(wanted)
    return matcher.matches


class _Matcher:
    def __init__(self, old: Dataset, new: Dataset, label: ColumnId | None) -> None:
        self.old, self.new = old, new
        self.shared = [
            column.id
            for column in old.columns
            if column.id in new.by_id and (column.kind is Kind.NUMERIC) == (new.column(column.id).kind is Kind.NUMERIC)
        ]
        self.label = label if label in self.shared else None
        self.labels = None if self.label is None else self._both([self.label])
        self.values = self._both([each for each in self.shared if each != self.label])
        self.renumbering: tuple[Keys, Keys] | None = None
        self.matches = RowMatches.none(len(old))
        self.taken = np.zeros(len(new), dtype=bool)

    def _both(self, ids: Sequence[ColumnId]) -> tuple[Keys, Keys]:
        old, new = (
            row_keys((cell_keys(side.column(each)) for each in ids), len(side)) for side in (self.old, self.new)
        )
        return old, new

    def _whole_rows(self) -> tuple[Keys, Keys]:
        if self.labels is None:
            return self.values
        old, new = (row_keys(side, len(side[0])) for side in zip(self.values, self.labels, strict=True))
        return old, new

    def _pair(self, ours: Integers, theirs: Integers) -> None:
        self.matches.successors[ours] = theirs
        self.taken[theirs] = True

    def only_grew(self) -> bool:
        """Whether every earlier row stands where it stood, cell for cell. If so, they are paired."""
        old, new = self._whole_rows()
        if not np.array_equal(old, new[: len(old)]):
            return False
        self._pair(np.arange(len(old)), np.arange(len(old)))
        self.matches.unchanged[:] = True
        return True

    def was_renumbered(self) -> bool:
        if self.labels is None:
            return False
        ours, theirs = equal_pairs(*self.values)
        relabelled = self.labels[0][ours] != self.labels[1][theirs]
        # A label that has gone to another row, and not one that was merely corrected.
        traded = np.isin(self.labels[1][theirs[relabelled]], self.labels[0])
        return int(traded.sum()) > _MOST_SWAPPED_LABELS

    def distrust_labels(self) -> None:
        self.shared.remove(str(self.label))
        self.renumbering, self.labels, self.label = self.labels, None, None

    def pair_identical(self, same_source: bool) -> None:
        is_proof = same_source or self.labels is not None
        ours, theirs = equal_pairs(*self._whole_rows(), repeats=is_proof)
        # Without labels, a few like rows in another file are chance. Most of them make it a longer export of this one.
        if not is_proof and len(ours) <= len(self.old) / 2:
            return
        self._pair(ours, theirs)
        self.matches.unchanged[ours] = True
        if self.renumbering is not None:
            self.matches.presumed[ours] = self.renumbering[0][ours] != self.renumbering[1][theirs]

    def pair_by_label(self) -> None:
        if self.label is None or self.labels is None:
            return
        ours, theirs = equal_pairs(*self.labels)
        column = self.old.column(self.label)
        is_blank = np.isnan(column.values) if column.kind is Kind.NUMERIC else column.values < 0
        free = (self.matches.successors[ours] < 0) & ~self.taken[theirs] & ~is_blank[ours]
        self._pair(ours[free], theirs[free])

    def pair_corrected(self, wanted: Integers) -> None:
        """A row that differs from a free new one in a quarter of its cells at most, or in its label alone."""
        lost = wanted[self.matches.successors[wanted] < 0]
        lost = lost[: _MOST_CELLS_COMPARED // (len(self.shared) * (len(self.old) + len(self.new)))]
        free = np.flatnonzero(~self.taken)
        if not (lost.size and free.size) or len(self.shared) <= _CLEAR_MARGIN:
            return
        old = np.array([cell_keys(self.old.column(each)) for each in self.shared])
        new = np.array([cell_keys(self.new.column(each))[free] for each in self.shared])
        for row in lost.tolist():
            checkpoint(0)
            differences = np.count_nonzero(new != old[:, [row]], axis=0)
            best = int(differences.argmin())
            same_label = self.labels is None or self.labels[0][row] == self.labels[1][free[best]]
            tolerated = max(1, len(self.shared) // 4) if same_label else 1
            rivals = np.append(
                np.delete(differences, best), np.delete(np.count_nonzero(old != new[:, [best]], axis=0), row)
            )
            is_clear = (rivals >= differences[best] + _CLEAR_MARGIN).all()
            if differences[best] <= tolerated and is_clear and not self.taken[free[best]]:
                self._pair(np.array([row]), free[[best]])
                self.matches.presumed[row] = True
