"""The tables of the distances, and of the variables that cause them."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.aids.outliers.distances import Distances, percents
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import EACH_ROW, FLAG, SOME_ROWS, Across, Cells, Lines, Table, TableColumn, TableKind
from acpgui.base.lazy import LazyNames
from acpgui.base.messages import Message
from acpgui.data.rows import RowNames
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.significance import limit_multiples

_MOST_EXPLAINED = 100
_CAUSES = _PROFILES = 3

SHARE_COLUMNS = (
    TableColumn("t2_share", Message("share of T² (%)"), ".1f"),
    TableColumn("q_share", Message("share of Q (%)"), ".1f"),
)
ROW_DISTANCES = TableKind(
    key="row_distances",
    title=Message("Outliers: T² and Q"),
    explanation=Message(
        "T² is a row's distance along the main axes and Q what they leave out. Outliers exceed a 99 % limit."
    ),
    index=EACH_ROW,
    columns=(
        TableColumn("t2", "T²", ".3f"),
        TableColumn("q", "Q", ".3f"),
        TableColumn("outlier", Message("outlier"), FLAG),
    ),
)
SUPPLEMENTARY_DISTANCES = replace(
    ROW_DISTANCES, key="supplementary_row_distances", title=Message("Suppl. individuals: T² and Q"), index=SOME_ROWS
)
OUTLIER_CAUSES = TableKind(
    key="outlier_causes",
    title=Message("Outliers: causes"),
    explanation=Message("The three variables most responsible for each outlier, up to the 100 farthest."),
    index=SOME_ROWS,
    columns=SHARE_COLUMNS,
    report=Chapter.OUTLIERS,
)
OUTLIER_RESIDUALS = TableKind(
    key="outlier_residuals",
    title=Message("Outliers: residuals"),
    explanation=Message(
        "What the main axes leave of each variable, on the analysed scale, for the rows with the largest Q."
    ),
    index=SOME_ROWS,
    across=Across(),
)


def distance_tables(distances: Distances) -> list[Table]:
    basis = distances.basis
    left = basis.spectrum.inertia - basis.spectrum.eigenvalues[:1].sum()  # about the mean of Q

    def table(kind: TableKind, index: RowNames, measure: Callable[[], tuple[Floats, Floats]]) -> Table:
        def compute() -> Cells:
            values, limits = measure()
            t2, q = values.T
            return {"t2": t2, "q": q, "outlier": limit_multiples(values, limits) > 1}

        return (kind if 0.5 <= left < 1e9 else kind.with_column("q", format=".2e")).table(index, compute)

    tables = [table(ROW_DISTANCES, basis.row_names(), lambda: (distances.values, distances.limits))]
    if basis.table.sample.supplementary_rows.size:
        names = basis.supplementary_names()
        tables.append(
            table(SUPPLEMENTARY_DISTANCES, names, lambda: (distances.supplementary, distances.new_row_limits))
        )
    return tables


def cause_tables(distances: Distances) -> list[Table]:
    return [OUTLIER_CAUSES.listed(lambda: _causes(distances)), _residuals(distances)]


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


def _residuals(distances: Distances) -> Table:
    basis, sample = distances.basis, distances.basis.table.sample

    @cache
    def rows() -> Integers:
        _, residuals = distances.values.T
        if sample.supplementary_rows.size:
            _, others = distances.supplementary.T
            residuals = np.append(residuals, others)
        worst = np.argsort(-np.nan_to_num(residuals), kind="stable")[:_PROFILES]
        return np.append(sample.active_rows, sample.supplementary_rows)[worst]

    index = LazyNames(lambda: list(basis.analysis.row_names(basis.dataset, rows())))
    return OUTLIER_RESIDUALS.table(
        index, lambda: distances.residuals(rows())[1], across=basis.table.titles, withheld=basis.unless_wide()
    )
