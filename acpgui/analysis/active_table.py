"""The table that a method fits, and the way other rows are brought to its form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from acpgui.analysis.levels import Levels
from acpgui.analysis.sample import Sample
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.progress import Tick
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice
from acpgui.data.rows import Rows
from acpgui.data.transforms import Transformer
from acpgui.stats.adequacy import pair_share, pairwise_correlations
from acpgui.stats.arrays import Columns, Floats, Integers
from acpgui.stats.association import as_correlations, correlation_matrix
from acpgui.stats.completion import Completion, complete
from acpgui.stats.decomposition import Decomposition, Wanted, decompose
from acpgui.stats.expected_axes import decompose_expected, expected_covariances


@dataclass(frozen=True, eq=False, kw_only=True)
class ActiveTable:
    sample: Sample
    ids: Sequence[ColumnId]  # of the active numeric variables
    names: Sequence[str]
    titles: Sequence[str]
    columns: Columns  # the active variables on the active rows, without gaps
    counts: Floats | None = None  # how many individuals each row stands for; None when there are no weights
    transformers: Mapping[int, Transformer] = field(default_factory=dict)  # by rank among the active variables
    fill_with_zero: bool = False
    notices: Sequence[Notice] = ()
    column_weights: Floats | None = None
    gaps: Mapping[int, Integers] = field(default_factory=dict)  # by rank: the active rows whose value is not observed
    categories: Sequence[Levels] = ()  # the active variables that are not numbers
    as_profiles: bool = False  # each row is divided by its total
    evidence: tuple[Floats, float] | None = None  # correlations and their sample size, when not Pearson's of the rows
    fill: Callable[[Floats], None] | None = None  # predicts in place the gaps of other rows, laid out as below
    impute_axes: int = 0
    completion: Completion | None = None  # knows the variance that the filled cells lack
    gaps_told: Message | None = None  # what was done about the gaps, for reports
    target: tuple[str, Floats] | None = None  # the title and the values of a variable to predict
    chosen: Mapping[str, Any] = field(default_factory=dict)  # the options that were settled from the data

    @property
    def size(self) -> float:
        """The number of individuals that the active rows stand for."""
        if self.evidence is not None and not len(self.sample.weights):
            return self.evidence[1]
        return len(self.sample.weights) if self.counts is None else float(self.counts.sum())

    @property
    def observed_share(self) -> float:
        return 1 - sum(float(self.sample.weights[rows].sum()) for rows in self.gaps.values()) / len(self.titles)

    @property
    def paired_size(self) -> float:
        """About how many individuals have both values of a pair of variables."""
        return self.size * self.observed_share**2 if self.gaps else self.size

    @property
    def is_pairwise(self) -> bool:
        """Whether each of its `correlations` comes from other rows."""
        return bool(self.gaps) and not (self.completion and self.completion.is_free)

    def analysed_correlations(self) -> Floats:
        if self.completion is None:
            return correlation_matrix(self.columns, self.sample.weights)
        return as_correlations(expected_covariances(self.columns, self.completion))

    def correlations(self) -> tuple[Floats, float]:
        """The correlations that the observed cells support, and the number of individuals behind them."""
        if self.evidence is not None:
            return self.evidence
        if not self.gaps:
            return self.analysed_correlations(), self.size
        observed, weights = self.observed_table(), self.sample.weights
        size = self.size * pair_share(np.isnan(observed), weights)
        if not self.is_pairwise:
            return self.analysed_correlations(), size
        correlations = pairwise_correlations(observed, weights)
        if (unpaired := np.isnan(correlations)).any():
            completion = self.completion or complete(observed, weights, self.size)
            columns = self.columns
            if self.completion is None:  # its own filled cells would overstate them
                completion.fill(columns := observed)
            correlations[unpaired] = as_correlations(expected_covariances(columns, completion))[unpaired]
        return correlations, size

    def observed_table(self) -> Floats:
        """(p, n) with its gaps."""
        return np.array([self.observed(rank) for rank in range(len(self.titles))])

    def drawn(self, seed: int) -> "ActiveTable":
        """The table with each prediction replaced by a value drawn around it, so that it has its full scatter."""
        if self.completion is None:
            return self
        scatter = self.completion.scatter(seed)[: len(self.titles)]
        return replace(self, columns=np.asarray(self.columns) + scatter, completion=None)

    def decompose(
        self, wanted: Wanted, *, standardise: bool, column_weights: Floats | None, tick: Tick
    ) -> Decomposition:
        """The principal axes of the numbers and of the levels' indicators."""
        terms: dict[str, Any] = {"standardise": standardise, "column_weights": column_weights, "tick": tick}
        if self.completion is not None:
            return decompose_expected(self.with_indicators(), self.completion, wanted, **terms)
        return decompose(self.with_indicators(), wanted, row_weights=self.unequal_weights, **terms)

    def with_indicators(self) -> Columns:
        """The numeric variables, then a column for each level of the others."""
        indicators: list[Any] = [line for levels in self.categories for line in levels.indicators()]
        return [*self.columns, *indicators] if indicators else self.columns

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
        return replace(self, sample=sample, columns=columns, counts=counts, gaps={}, completion=None)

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
        table = np.array([rows.numbers(name) for name in self.names], dtype=float).reshape(
            len(self.names), len(rows.positions)
        )
        if self.fill_with_zero:
            table[np.isnan(table)] = 0
        for rank, transform in self.transformers.items():
            table[rank] = transform(table[rank])
        if self.as_profiles:
            if (table < 0).any() or not table.any(axis=0).all():
                raise InputError(Message("A row can be placed only if it has counts, and none is negative."))
            table /= table.sum(axis=0)
        return table

    def complete(self, rows: Rows) -> Floats:
        """The same, filled as the active ones were, and followed by the indicators of their levels."""
        table = self.transformed(rows)
        if self.categories:
            table = np.vstack([table, *(levels.indicators_of(rows) for levels in self.categories)])
        if self.fill is not None and np.isnan(table).any():
            self.fill(table)
        for rank in np.flatnonzero(np.isnan(table).any(axis=1)).tolist():
            table[rank, np.isnan(table[rank])] = self.columns[rank] @ self.sample.weights
        return table
