"""The active variables as they were analysed, and the cells that were filled."""

import numpy as np

from acpgui.methods.aids.basis import GENERAL, VARIABLE, WHOLE, Aid, Basis, Lines, listed_table
from acpgui.model.messages import Message
from acpgui.stats.arrays import Floats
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

    def cells() -> Lines:
        names = [
            f"{name}: {basis.dataset.columns[position].title}"
            for position, each in filled.items()
            for name in basis.analysis.row_names(basis.dataset, each.rows)
        ]
        return names, np.vstack([np.column_stack([each.values, each.outside]) for each in filled.values()])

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
    if filled:
        tables["filled_cells"] = listed_table(
            Message("Filled cells"),
            Message("The value given to each missing cell; 1 marks one outside the range observed in its column."),
            Message("Cell"),
            [(Message("value"), GENERAL), (Message("outside the range"), WHOLE)],
            cells,
            withheld=basis.unless_slow(sum(len(each.rows) for each in filled.values()) > _QUICK_CELLS),
        )
    return Aid(tables)


def _range(values: Floats) -> tuple[float, float]:
    return float(np.nanmin(values)), float(np.nanmax(values))
