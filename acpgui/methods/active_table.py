"""The table that a method fits, and the way other rows are brought to its form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from acpgui.methods.transforms import Transformer
from acpgui.model.dataset import Rows
from acpgui.model.notices import Notice
from acpgui.model.result import Sample
from acpgui.stats.arrays import Columns, Floats, Integers


@dataclass(frozen=True, eq=False)
class ActiveTable:
    sample: Sample
    names: Sequence[str]
    titles: Sequence[str]
    columns: Columns  # the active variables on the active rows, without gaps
    counts: Floats | None  # how many individuals each row stands for; None when there are no weights
    transformers: dict[int, Transformer]  # by rank among the active variables
    fill_with_zero: bool
    notices: Sequence[Notice]
    column_weights: Floats | None
    gaps: dict[int, Integers]  # by rank among the active variables: the active rows whose value is not observed
    fill: Callable[[Floats], None] | None = None  # predicts in place the gaps of (p, m) other rows
    impute_axes: int = 0
    target: tuple[str, Floats] | None = None  # the title and the values of a variable to predict
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the options that were settled from the data

    @property
    def size(self) -> float:
        """The number of individuals that the active rows stand for."""
        return len(self.sample.weights) if self.counts is None else float(self.counts.sum())

    @property
    def observed_share(self) -> float:
        return 1 - sum(float(self.sample.weights[rows].sum()) for rows in self.gaps.values()) / len(self.titles)

    def some_rows(self, most: int, seed: int) -> Integers:
        """A random sample of the active rows, in their order; all of them if they are few."""
        count = len(self.sample.weights)
        return np.arange(count) if count <= most else np.sort(np.random.default_rng(seed).choice(count, most, False))

    def on_rows(self, some: Integers) -> "ActiveTable":
        """The complete table that these rows make."""
        weights = self.sample.weights[some]
        sample = replace(
            self.sample, active_rows=self.sample.active_rows[some], weights=weights / weights.sum(), filled={}
        )
        counts = None if self.counts is None else self.counts[some]
        columns = np.array([column[some] for column in self.columns])
        return replace(self, sample=sample, columns=columns, counts=counts, gaps={})

    def observed(self, rank: int) -> Floats:
        """An active variable with its gaps."""
        if rank not in self.gaps:
            return self.columns[rank]
        values = self.columns[rank].copy()
        values[self.gaps[rank]] = np.nan
        return values

    @property
    def unequal_weights(self) -> Floats | None:
        return None if self.counts is None else self.sample.weights

    def transformed(self, rows: Rows) -> Floats:
        """Other rows as a (p, m) array, transformed as the active ones were, with their gaps."""
        table = np.array([rows.numbers(name) for name in self.names], dtype=float)
        if self.fill_with_zero:
            table[np.isnan(table)] = 0
        for rank, transform in self.transformers.items():
            table[rank] = transform(table[rank])
        return table

    def complete(self, rows: Rows) -> Floats:
        """The same, filled as the active ones were."""
        table = self.transformed(rows)
        if self.fill is not None and np.isnan(table).any():
            self.fill(table)
        for rank in np.flatnonzero(np.isnan(table).any(axis=1)).tolist():
            table[rank, np.isnan(table[rank])] = self.columns[rank] @ self.sample.weights
        return table
