"""Rows that stand far out on the kept axes (Hotelling's T²), or far from them (the residual Q)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from acpgui.analysis.aids.basis import ROW, TOO_WIDE, Aid, Basis, Lines, listed_table
from acpgui.analysis.method import Placed
from acpgui.analysis.result import FLAG, Findings, Table
from acpgui.base.lazy import LazyNames, lazy
from acpgui.base.messages import Message, Plural, names
from acpgui.data.notices import Notice, Remedy, Show
from acpgui.data.rows import RowNames, Rows
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats, Integers, ratio
from acpgui.stats.significance import hotelling_limit, limit_multiples, scaled_chi2_limit

LEVEL = 0.99
SHARE_COLUMNS = [(Message("share of T² (%)"), ".1f"), (Message("share of Q (%)"), ".1f")]
_MOST_EXPLAINED = 100
_CAUSES = _PROFILES = 3
_MOST_ROWS_NOTICED = 10_000


@dataclass(frozen=True, eq=False)
class Distances:
    basis: Basis

    @property
    def axes(self) -> int:
        """With every axis kept nothing would be left over, so the last then counts as residual."""
        eigenvalues = self.basis.spectrum.eigenvalues
        complete = eigenvalues[: self.basis.kept].sum() > self.basis.spectrum.inertia * (1 - 1e-9)
        return max(1, self.basis.kept - int(complete))

    @lazy
    def variances(self) -> Floats:
        size, kept = self.basis.table.size, self.basis.fit.coordinates[:, : self.axes]
        return np.einsum("i,ij,ij->j", self.basis.table.sample.weights, kept, kept) * size / (size - 1)

    @lazy
    def values(self) -> Floats:
        return self.of((self.basis.fit.coordinates, self.basis.fit.distances))

    def of(self, placed: Placed) -> Floats:
        """(n, 2): T² and Q."""
        coordinates, distances = placed
        assert distances is not None
        kept = coordinates[:, : self.axes]
        residuals = distances - np.einsum("ij,ij->i", kept, kept)
        residuals[residuals < 1e-12 * distances] = 0
        return np.column_stack([np.einsum("ij,ij,j->i", kept, kept, 1 / self.variances), residuals])

    @lazy
    def limits(self) -> Floats:
        return self.limits_at(LEVEL)

    def limits_at(self, level: float) -> Floats:
        weights, residuals = self.basis.table.sample.weights, self.values[:, 1]
        mean = float(weights @ residuals)
        if (linear := self.basis.fit.linear) is None:
            variance = float(weights @ (residuals - mean) ** 2)
        else:  # from the discarded eigenvalues, which an outlier inflates less
            discarded = linear.eigenvalues[self.axes :]
            variance = float(2 * mean**2 * (discarded @ discarded) / discarded.sum() ** 2) if discarded.size else 0.0
        return np.array(
            [hotelling_limit(self.basis.table.size, self.axes, level), scaled_chi2_limit(mean, variance, level)]
        )

    @lazy
    def outliers(self) -> Integers:
        """Among the active rows, the farthest first."""
        excess = limit_multiples(self.values, self.limits)
        beyond = np.flatnonzero(excess > 1)
        return beyond[np.argsort(-excess[beyond], kind="stable")]

    def residuals(self, rows: Integers) -> tuple[Floats, Floats]:
        """(m, p) some of the dataset's rows within the kept axes, whitened, and outside them. Filled cells give 0."""
        table, linear = self.basis.table, self.basis.fit.linear
        assert linear is not None
        chosen, vectors = Rows(self.basis.dataset, rows), linear.vectors[:, : self.axes]
        observed = ~np.isnan(table.transformed(chosen).T)
        scaled = (table.complete(chosen).T - linear.means) * linear.multipliers
        scores = scaled @ vectors
        whitened = scores / np.sqrt(linear.eigenvalues[: self.axes]) @ vectors.T
        return observed * whitened, observed * (scaled - scores @ vectors.T)

    def shares(self, rows: Integers) -> tuple[Floats, Floats]:
        """(m, p) each variable's part in the T² and in the Q of those rows."""
        within, outside = self.residuals(rows)
        return within**2, outside**2


def percents(parts: Floats) -> Floats:
    return 100 * ratio(parts, parts.sum(axis=-1, keepdims=True))


def _far_out(distances: Distances) -> Iterator[Notice]:
    """The rows that chance would hardly give once in the whole table. In a large one, some always are."""
    basis, count = distances.basis, len(distances.values)
    if count > _MOST_ROWS_NOTICED:
        return
    # When the axes leave little, a residual can be unusual and still be no concern, unless it is most of what is left.
    concern = min(basis.spectrum.inertia / 10, distances.values[:, 1].sum() / 2)
    beyond = distances.values > np.maximum(distances.limits_at(1 - (1 - LEVEL) / count), [0, concern])
    rows = distances.outliers[beyond[distances.outliers].any(axis=1)]
    if rows.size:
        message = Plural(
            "{rows} lies far out along the axes, or far from them.",
            "{rows} lie far out along the axes, or far from them.",
            len(rows),
            rows=names(basis.row_names(rows), len(rows), 4),
        )
        shown = Show("outliers", tuple(basis.table.sample.active_rows[rows].tolist()))
        yield Notice(message, Remedy(Message("Show the outliers"), shown))


def _causes(distances: Distances) -> Lines:
    basis, rows = distances.basis, distances.outliers[:_MOST_EXPLAINED]
    shares = np.stack([percents(parts) for parts in distances.shares(basis.table.sample.active_rows[rows])], axis=2)
    decisive = np.nan_to_num(distances.values[rows] / distances.limits).argmax(axis=1)
    cells, lines = [], []
    for name, parts, side in zip(basis.row_names(rows), shares, decisive, strict=True):
        count = min(_CAUSES, np.count_nonzero(parts[:, side]))
        for rank in np.argsort(-parts[:, side], kind="stable")[:count].tolist():
            cells.append(Message("{name}: {value}", name=name, value=basis.table.titles[rank]))
            lines.append(parts[rank])
    return cells, np.array(lines)


def _profiles(distances: Distances) -> Table:
    basis, sample = distances.basis, distances.basis.table.sample

    @cache
    def rows() -> Integers:
        others = distances.of(basis.supplementary)[:, 1] if sample.supplementary_rows.size else np.empty(0)
        residuals = np.nan_to_num(np.append(distances.values[:, 1], others))
        return np.append(sample.active_rows, sample.supplementary_rows)[
            np.argsort(-residuals, kind="stable")[:_PROFILES]
        ]

    return Table(
        Message("Outliers: residuals"),
        Message("What the kept axes leave of each variable, on the analysed scale, for the rows with the largest Q."),
        ROW,
        LazyNames(lambda: list(basis.analysis.row_names(basis.dataset, rows()))),
        basis.table.titles,
        lambda: distances.residuals(rows())[1],
        withheld=TOO_WIDE if basis.width > MOST_VARIABLES else None,
    )


def outliers(basis: Basis) -> Aid:
    distances, others = Distances(basis), basis.table.sample.supplementary_rows
    left = basis.spectrum.inertia - basis.spectrum.eigenvalues[: distances.axes].sum()

    def table(title: Message, index: RowNames, compute: Callable[[], Floats]) -> Table:
        return Table(
            title,
            Message(
                "T² is a row's distance along the kept axes and Q what they leave out. Outliers pass a 99 % limit."
            ),
            ROW,
            index,
            ["T²", "Q", Message("outlier")],
            lambda: np.column_stack([values := compute(), limit_multiples(values, distances.limits) > 1]),
            formats=[".3f", ".3f" if 0.05 <= left < 1e9 else ".2e", FLAG],
        )

    tables = {"row_distances": table(Message("Outliers: T² and Q"), basis.row_names(), lambda: distances.values)}
    if others.size:
        tables["supplementary_row_distances"] = table(
            Message("Suppl. individuals: T² and Q"),
            basis.analysis.row_names(basis.dataset, others),
            lambda: distances.of(basis.supplementary),
        )
    if basis.fit.linear is not None:
        explanation = Message("The three variables most responsible for each outlier, up to the 100 farthest.")
        causes = partial(_causes, distances)
        tables["outlier_causes"] = listed_table(Message("Outliers: causes"), explanation, ROW, SHARE_COLUMNS, causes)
        tables["outlier_residuals"] = _profiles(distances)

    def findings() -> Findings:
        t2, q = distances.limits.tolist()
        return Findings({"t2_limit": t2, "q_limit": q, "outlier_axes": distances.axes}, list(_far_out(distances)))

    return Aid(tables, findings, shares=distances.shares if basis.fit.linear else None)
