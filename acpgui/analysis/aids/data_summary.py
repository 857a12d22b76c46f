"""The active variables as they were analysed, and the cells that were filled."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import Chapter, Shelf, Slot
from acpgui.analysis.result import FigureKind, Result, Use
from acpgui.analysis.table import (
    EACH_VARIABLE,
    FLAG,
    GENERAL,
    WHOLE,
    Across,
    Cells,
    Index,
    Lines,
    Table,
    TableColumn,
    TableKind,
)
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import Axis, ColourBar, Figure, Plot, Tiles
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.association import similarity_order
from acpgui.stats.decomposition import weighted_means

_QUICK_CELLS = 20_000

_COLUMN_SUMMARY = TableKind(
    key="column_summary",
    title=Message("Variables: summary"),
    explanation=Message(
        "The mean and deviation (over n) used in the analysis, gaps filled; the range is the observed one."
    ),
    index=EACH_VARIABLE,
    columns=(
        TableColumn("observed", Message("observed"), WHOLE),
        TableColumn("filled", Message("filled"), WHOLE),
        TableColumn("mean", Message("mean"), GENERAL),
        TableColumn("deviation", Message("standard deviation"), GENERAL),
        TableColumn("minimum", Message("minimum"), GENERAL),
        TableColumn("maximum", Message("maximum"), GENERAL),
    ),
    report=Chapter.DATA,
)
_CORRELATION_MATRIX = TableKind(
    key="correlation_matrix",
    title=Message("Correlation matrix"),
    explanation=Message("The correlation between each pair of active variables, as they were analysed."),
    index=EACH_VARIABLE,
    across=Across(),
)
_FILLED_CELLS = TableKind(
    key="filled_cells",
    title=Message("Filled cells"),
    explanation=Message(
        "The value given to each missing cell, and whether it lies outside the range observed in its column."
    ),
    index=Index(Message("Cell")),
    columns=(
        TableColumn("value", Message("value"), GENERAL),
        TableColumn("outside", Message("outside the range"), FLAG),
    ),
    report=Chapter.DETAILS,
)
_OBSERVED_MEAN = TableColumn("observed_mean", Message("observed mean"), GENERAL)
_STANDARD_ERROR = TableColumn("standard_error", Message("standard error"), GENERAL)


def _correlation_heat_map(result: Result, _style: Style) -> Figure:
    table = result.table(_CORRELATION_MATRIX)
    order = similarity_order(table.values)
    values, titles = table.values[np.ix_(order, order)], [table.index[at] for at in order]
    plot = Plot(
        Axis("", -0.5, len(order) - 0.5, names=titles),
        Axis("", len(order) - 0.5, -0.5, names=titles),
        [Tiles(values, palettes.DIVERGING, palettes.shades(values, -1, 1))],
        widest=1,
    )
    return Figure(
        "correlations",
        table.title,
        [plot],
        legends=[ColourBar(Message("Correlation"), -1, 1, palette=palettes.DIVERGING)],
    )


_HEAT_MAP = FigureKind(
    slot=Slot(key="correlations", menu=Shelf.DATA),
    title=Message("Correlation heat map"),
    build=_correlation_heat_map,
    table=_CORRELATION_MATRIX,
)


def data_summary(basis: Basis) -> Aid:
    table = basis.table

    def correlations() -> Floats:
        return table.evidence[0] if table.evidence else table.analysed_correlations()

    matrix = _CORRELATION_MATRIX.table(table.titles, correlations, across=table.titles, withheld=basis.unless_wide())
    summary = _COLUMN_SUMMARY
    if table.sample.filled:  # groups are described without the filled cells
        summary = replace(summary, columns=(*summary.columns, _OBSERVED_MEAN))
    tables = [summary.table(table.titles, lambda: _statistics(table)), matrix]
    if table.sample.filled:
        tables.append(_filled_cells(basis))
    # Other withheld tables are only slow, and can still be drawn; this one would not fit in memory.
    return Aid(tables=tables, uses={Use.CENTRING: _COLUMN_SUMMARY}, figures=[_HEAT_MAP] if matrix.exported else [])


def _statistics(table: ActiveTable) -> Cells:
    weights, filled = table.sample.weights, table.sample.filled
    means = weighted_means(table.columns, table.unequal_weights)
    gaps = np.array([len(filled[at].rows) if at in filled else 0 for at in table.sample.active_columns])
    variances = np.array([weights @ (column - mean) ** 2 for column, mean in zip(table.columns, means, strict=True)])
    if table.completion is not None:
        variances += table.completion.hidden_variances[: len(means)]
    minima, maxima = np.transpose([_range(table.observed(rank)) for rank in range(len(means))])
    cells = {
        "observed": len(weights) - gaps,
        "filled": gaps,
        "mean": means,
        "deviation": np.sqrt(variances),
        "minimum": minima,
        "maximum": maxima,
    }
    if filled:
        cells[_OBSERVED_MEAN.name] = means.copy()
        for rank, rows in table.gaps.items():
            cells[_OBSERVED_MEAN.name][rank] = np.average(
                np.delete(table.columns[rank], rows), weights=np.delete(weights, rows)
            )
    return cells


def _filled_cells(basis: Basis) -> Table:
    """The cells go column by column."""
    filled, completion = basis.table.sample.filled, basis.table.completion

    def cells() -> Lines:
        names = [
            Message("{name}: {value}", name=name, value=basis.dataset.columns[position].title)
            for position, each in filled.items()
            for name in basis.analysis.row_names(basis.dataset, each.rows)
        ]
        columns = {
            "value": np.concatenate([each.values for each in filled.values()]),
            "outside": np.concatenate([each.outside for each in filled.values()]),
        }
        if completion is not None:
            columns[_STANDARD_ERROR.name] = np.sqrt(completion.cell_variances.T[completion.gaps.T])
        return names, columns

    kind = _FILLED_CELLS
    if completion is not None:
        kind = replace(kind, columns=(*kind.columns, _STANDARD_ERROR))
    slow = sum(len(each.rows) for each in filled.values()) > _QUICK_CELLS
    return kind.listed(cells, withheld=basis.unless_slow(slow))


def _range(values: Floats) -> tuple[float, float]:
    return float(np.nanmin(values)), float(np.nanmax(values))
