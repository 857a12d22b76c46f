"""The active variables as they were analysed, and the cells that were filled."""

from collections.abc import Callable

import numpy as np

from acpgui.analysis.aids.basis import TOO_WIDE, VARIABLE, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.analysis.result import FLAG, GENERAL, Table
from acpgui.base.messages import Message
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.association import correlation_matrix
from acpgui.stats.decomposition import weighted_means

_QUICK_CELLS = 20_000


def data_summary(basis: Basis) -> Aid:
    table, filled = basis.table, basis.table.sample.filled

    def variables() -> Lines:
        weights, means = table.sample.weights, weighted_means(table.columns, table.unequal_weights)
        counts = [len(filled[position].rows) if position in filled else 0 for position in table.sample.active_columns]
        return table.titles, [
            [len(column) - count, count, mean, np.sqrt(weights @ (column - mean) ** 2), *_range(table.observed(rank))]
            for rank, (column, mean, count) in enumerate(zip(table.columns, means, counts, strict=True))
        ]

    statistics = (Message("mean"), Message("standard deviation"), Message("minimum"), Message("maximum"))
    tables = {
        "column_summary": listed_table(
            Message("Variables: summary"),
            Message(
                "The mean and deviation (over n) used in the analysis, gaps filled; the range is the observed one."
            ),
            VARIABLE,
            [(Message("observed"), WHOLE), (Message("filled"), WHOLE), *((title, GENERAL) for title in statistics)],
            variables,
        )
    }
    tables["correlation_matrix"] = Table(
        Message("Correlation matrix"),
        Message("The correlation between each pair of active variables, as they were analysed."),
        VARIABLE,
        table.titles,
        table.titles,
        lambda: table.evidence[0] if table.evidence else correlation_matrix(table.columns, table.sample.weights),
        withheld=TOO_WIDE if basis.width > MOST_VARIABLES else None,
    )
    if filled:
        tables["filled_cells"] = filled_cells(basis)
    return Aid(tables)


def filled_cells(basis: Basis, standard_errors: Callable[[], Floats] | None = None) -> Table:
    """The cells go column by column."""
    filled = basis.table.sample.filled

    def cells() -> Lines:
        names = [
            Message("{name}: {value}", name=name, value=basis.dataset.columns[position].title)
            for position, each in filled.items()
            for name in basis.analysis.row_names(basis.dataset, each.rows)
        ]
        values = np.vstack([np.column_stack([each.values, each.outside]) for each in filled.values()])
        return names, np.column_stack([values, standard_errors()]) if standard_errors else values

    columns = [(Message("value"), GENERAL), (Message("outside the range"), FLAG), (Message("standard error"), GENERAL)]
    return listed_table(
        Message("Filled cells"),
        Message("The value given to each missing cell, and whether it lies outside the range observed in its column."),
        Message("Cell"),
        columns[: 3 if standard_errors else 2],
        cells,
        withheld=basis.unless_slow(sum(len(each.rows) for each in filled.values()) > _QUICK_CELLS),
    )


def _range(values: Floats) -> tuple[float, float]:
    return float(np.nanmin(values)), float(np.nanmax(values))
