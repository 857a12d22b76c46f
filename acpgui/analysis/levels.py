"""An active variable's levels, as the indicator columns that stand for it."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acpgui.data.column import Column
from acpgui.data.rows import Rows
from acpgui.stats.arrays import Floats, Integers, Mask

NO_ANSWER = "(NA)"
_LONGEST_MERGED_NAME = 3


@dataclass(frozen=True, eq=False, kw_only=True)
class Levels:
    name: str
    titles: Sequence[str]
    codes: Integers  # (n,) for the active rows
    shares: Floats
    known: Mapping[str, int]  # each text of a cell, "" for a gap, with its level

    @classmethod
    def of(cls, column: Column, rows: Integers, weights: Floats) -> "Levels":
        """The levels that these rows show. A missing answer is one more."""
        texts, codes = column.level_codes()
        codes = codes[rows]
        shares = np.bincount(codes, weights, len(texts)).astype(float)
        met = np.flatnonzero(shares).tolist()
        ranks = np.cumsum(shares > 0, dtype=np.int32) - 1
        titles = [texts[at] or NO_ANSWER for at in met]
        known = {texts[at]: rank for rank, at in enumerate(met)}
        return cls(name=column.name, titles=titles, codes=ranks[codes], shares=shares[met], known=known)

    @property
    def labels(self) -> list[str]:
        return [f"{self.name}={title}" for title in self.titles]

    def indicators(self) -> list[Mask]:
        return [self.codes == code for code in range(len(self.titles))]

    def codes_of(self, rows: Rows) -> Integers:
        """−1 for a level that no active row has."""
        texts, codes = rows.column(self.name).level_codes()
        return np.array([self.known.get(text, -1) for text in texts])[codes[rows.positions]]

    def indicators_of(self, rows: Rows) -> Floats:
        """(levels, m). An unknown level counts as the average answer, so it pulls its row nowhere."""
        codes = self.codes_of(rows)
        return np.where(codes < 0, self.shares[:, None], codes == np.arange(len(self.titles))[:, None])

    def merged(self, least: float) -> "Levels":
        """The two rarest levels become one, until none has a share under `least` or only two are left."""
        groups = [(float(share), [code]) for code, share in enumerate(self.shares)]
        heapq.heapify(groups)
        while len(groups) > 2 and groups[0][0] < least * (1 - 1e-9):
            first, second = heapq.heappop(groups), heapq.heappop(groups)
            heapq.heappush(groups, (first[0] + second[0], sorted(first[1] + second[1])))
        groups.sort(key=lambda group: group[1])
        ranks, titles = np.empty(len(self.titles), dtype=np.int32), []
        for rank, (_, codes) in enumerate(groups):
            ranks[codes], parts = rank, [self.titles[code] for code in codes]
            if len(parts) > _LONGEST_MERGED_NAME:
                parts = [*parts[:_LONGEST_MERGED_NAME], "…"]
            titles.append(" + ".join(parts))
        known = {text: int(ranks[code]) for text, code in self.known.items()}
        return replace(
            self, titles=titles, codes=ranks[self.codes], shares=np.array([share for share, _ in groups]), known=known
        )
