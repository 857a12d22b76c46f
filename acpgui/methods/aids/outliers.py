"""Rows that stand far out on the kept axes (Hotelling's T²), or far from them (the residual Q)."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acpgui.methods.aids.basis import ROW, Aid, Basis, Lines, listed_table
from acpgui.model.dataset import Rows
from acpgui.model.lazy import lazy
from acpgui.model.messages import Message, Plural, names
from acpgui.model.notices import Notice, Remedy, Show
from acpgui.model.result import Findings, Table
from acpgui.stats.arrays import Floats, Integers, ratio
from acpgui.stats.significance import hotelling_limit, scaled_chi2_limit

LEVEL = 0.99
SHARE_COLUMNS = [(Message("share of T² (%)"), ".1f"), (Message("share of Q (%)"), ".1f")]
_MOST_EXPLAINED = 100
_CAUSES = 3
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
        size = self.basis.table.size
        return self.basis.table.sample.weights @ self.basis.fit.coordinates[:, : self.axes] ** 2 * size / (size - 1)

    @lazy
    def values(self) -> Floats:
        """(n, 2): T² and Q."""
        fit = self.basis.fit
        assert fit.distances is not None
        squares = fit.coordinates[:, : self.axes] ** 2
        residuals = fit.distances - squares.sum(axis=1)
        return np.column_stack(
            [squares @ (1 / self.variances), np.where(residuals < 1e-12 * fit.distances, 0, residuals)]
        )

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
    def excess(self) -> Floats:
        """The larger of each row's two distances, as a multiple of its limit."""
        return np.nan_to_num(np.fmax(*(self.values / self.limits).T))

    def shares(self, rows: Integers) -> tuple[Floats, Floats]:
        """(m, p) each variable's part in the T² and in the Q of some of the dataset's rows. A filled cell has none."""
        table, linear = self.basis.table, self.basis.fit.linear
        assert linear is not None
        chosen, vectors = Rows(self.basis.dataset, rows), linear.vectors[:, : self.axes]
        observed = ~np.isnan(table.transformed(chosen).T)
        scaled = (table.complete(chosen).T - linear.means) * linear.multipliers
        scores = scaled @ vectors
        whitened = scores / np.sqrt(linear.eigenvalues[: self.axes]) @ vectors.T
        return observed * whitened**2, observed * (scaled - scores @ vectors.T) ** 2


def percents(parts: Floats) -> Floats:
    return 100 * ratio(parts, parts.sum(axis=-1, keepdims=True))


def _far_out(distances: Distances) -> Iterator[Notice]:
    """The rows that chance would hardly give once in the whole table. In a large one, some always are."""
    basis, count = distances.basis, len(distances.values)
    if count > _MOST_ROWS_NOTICED:
        return
    # When the axes leave little, a residual can be unusual and still weigh nothing.
    limits = np.maximum(distances.limits_at(1 - (1 - LEVEL) / count), [0, basis.spectrum.inertia / 10])
    rows = np.flatnonzero((distances.values > limits).any(axis=1))
    if rows.size:
        message = Plural(
            "{rows} lies far from the others, and may weigh on the axes.",
            "{rows} lie far from the others, and may weigh on the axes.",
            len(rows),
            rows=names(basis.row_names(rows[np.argsort(-distances.excess[rows])]), len(rows), 4),
        )
        shown = Show("outliers", tuple(basis.table.sample.active_rows[rows].tolist()))
        yield Notice(message, Remedy(Message("Show the outliers"), shown))


def outliers(basis: Basis) -> Aid:
    distances = Distances(basis)

    def causes() -> Lines:
        rows = np.argsort(-distances.excess, kind="stable")[
            : min(_MOST_EXPLAINED, np.count_nonzero(distances.excess > 1))
        ]
        shares = np.stack([percents(parts) for parts in distances.shares(basis.table.sample.active_rows[rows])], axis=2)
        decisive = np.nan_to_num(distances.values[rows] / distances.limits).argmax(axis=1)
        cells, lines = [], []
        for name, parts, side in zip(basis.row_names(rows), shares, decisive, strict=True):
            for rank in np.argsort(-parts[:, side], kind="stable")[
                : min(_CAUSES, np.count_nonzero(parts[:, side]))
            ].tolist():
                cells.append(Message("{name}: {value}", name=name, value=basis.table.titles[rank]))
                lines.append(parts[rank])
        return cells, np.array(lines)

    tables = {
        "row_distances": Table(
            Message("Outliers: T² and Q"),
            Message(
                "T² is a row's distance along the kept axes and Q what they leave out; 1 marks a row past a 99 % limit."
            ),
            ROW,
            basis.row_names(),
            ["T²", "Q", Message("outlier")],
            lambda: np.column_stack([distances.values, distances.excess > 1]),
            formats=[".3f", ".4g", ".0f"],
        )
    }
    if basis.fit.linear is not None:
        explanation = Message("The three variables most responsible for each outlier, up to the 100 farthest.")
        tables["outlier_causes"] = listed_table(Message("Outliers: causes"), explanation, ROW, SHARE_COLUMNS, causes)

    def findings() -> Findings:
        t2, q = distances.limits.tolist()
        return Findings({"t2_limit": t2, "q_limit": q, "outlier_axes": distances.axes}, list(_far_out(distances)))

    return Aid(tables, findings, shares=distances.shares if basis.fit.linear else None)
