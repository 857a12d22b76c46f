"""Fills the missing cells of the active table, and says what was done."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.preparation import prepare
from acpgui.analysis.sample import Filled
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, listing, names, quoted
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.vocabulary import MOST_VARIABLES, Role
from acpgui.stats.adequacy import FEWEST_PAIRED, pair_counts
from acpgui.stats.arrays import Floats
from acpgui.stats.completion import Completion, complete
from acpgui.stats.imputation import Imputation, Imputer
from acpgui.stats.normal import NormalModel

_MOST_PREDICTING_LEVELS = 200


def complete_table(
    dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick, fewest: int = 2
) -> ActiveTable:
    return fill_gaps(prepare(dataset, analysis, settings, fewest), settings, tick)


def fill_gaps(table: ActiveTable, settings: Settings, tick: Tick) -> ActiveTable:
    """`table` comes with its gaps at their column's mean."""
    if settings["missing"] == "estimate" and table.titles:
        return _estimated(table, tick)
    if settings["missing"] == "impute" and len(table.titles) > 1:
        return _imputed(table, settings, tick)
    return with_filled_cells(table, Message("the column's mean"))


def _estimated(table: ActiveTable, tick: Tick) -> ActiveTable:
    """The categories of mixed data help to predict the numbers, or the links between the two would fade."""
    width = len(table.titles)
    used = width + min(sum(len(levels.titles) for levels in table.categories), _MOST_PREDICTING_LEVELS)

    def observed() -> Floats:
        cells = np.array(table.with_indicators()[:used], dtype=float)
        for rank, rows in table.gaps.items():
            cells[rank, rows] = np.nan
        return cells

    if not table.gaps:  # only other rows may need it
        late = cache(lambda: complete(observed(), table.sample.weights, table.size))
        return replace(table, fill=lambda rows: late().fill(rows[:used]))
    cells = observed()
    completion = complete(cells, table.sample.weights, table.size, tick)
    completion.fill(cells)
    estimated = replace(
        table, columns=cells[:width], completion=completion, fill=lambda rows: completion.fill(rows[:used])
    )
    return with_filled_cells(estimated, estimation(completion))


def estimation(completion: Completion) -> Message:
    if isinstance(completion.model, NormalModel):
        return Message("EM under a normal law")
    return Plural(
        "EM under a model with {count} axis", "EM under a model with {count} axes", completion.model.loadings.shape[1]
    )


def _imputed(table: ActiveTable, settings: Settings, tick: Tick) -> ActiveTable:
    width = len(table.titles)
    terms = Imputation(table.unequal_weights, table.size, not settings.get("covariance", False), tick)

    def impute(cells: Floats) -> Imputer:
        missing = np.zeros(cells.shape, dtype=bool)
        for rank, rows in table.gaps.items():
            missing[rank, rows] = True
        axes = terms.choose_axes(cells, missing) if settings["impute_axes"] is None else settings["impute_axes"]
        if axes > terms.most_axes(cells):
            raise InputError(
                Message(
                    "This table can be imputed with at most {most} axes (option impute_axes).",
                    most=terms.most_axes(cells),
                )
            )
        return terms.run(cells, np.nonzero(missing), axes)

    if not table.gaps:  # only other rows may need it
        terms = replace(terms, tick=no_tick)
        late = cache(lambda: impute(np.array(table.columns)))
        return replace(table, fill=lambda rows: late().fill(rows[:width]))
    cells = np.asarray(table.columns)
    imputer = impute(cells)
    axes = len(imputer.shrinkage)
    table = replace(
        table,
        columns=cells,
        fill=lambda rows: imputer.fill(rows[:width]),
        impute_axes=axes,
        chosen={"impute_axes": axes},
    )
    how = Plural("regularised iterative PCA on {count} axis", "regularised iterative PCA on {count} axes", axes)
    table = with_filled_cells(table, how if axes else Message("the column's mean, as no axis was used to predict them"))
    if imputer.converged:
        return table
    unsettled = Message("The imputation had not settled after 1,000 passes. Try fewer axes for it.")
    return replace(table, notices=[*table.notices, Notice(unsettled, warning=True)])


def with_filled_cells(table: ActiveTable, how: Message) -> ActiveTable:
    """Records the values that now stand in the table's gaps."""
    if not table.gaps:
        return table
    filled = {}
    for rank, rows in table.gaps.items():
        values, observed = table.columns[rank][rows], table.observed(rank)
        outside = (values < np.nanmin(observed)) | (values > np.nanmax(observed))
        filled[table.sample.active_columns[rank]] = Filled(table.sample.active_rows[rows], values, outside)
    told = _what_was_done(table, how)
    notices = [*table.notices, *_notices(table, list(filled.values()), told), *_unpaired(table)]
    return replace(table, sample=replace(table.sample, filled=filled), notices=notices, gaps_told=told)


def retold(table: ActiveTable, told: Message) -> ActiveTable:
    """For a method that does something else with the gaps than analyse the filled table."""
    notices = [replace(each, message=told) if each.message is table.gaps_told else each for each in table.notices]
    return replace(table, notices=notices, gaps_told=told)


def _what_was_done(table: ActiveTable, how: Message) -> Message:
    count, columns = sum(map(len, table.gaps.values())), names(table.names[rank] for rank in table.gaps)
    if table.completion is not None:
        return Plural(
            "{count:,} missing cell, in {columns}, was estimated by {method}. The axes allow for its uncertainty.",
            "{count:,} missing cells, in {columns}, were estimated by {method}. The axes allow for their uncertainty.",
            count,
            method=how,
            columns=columns,
        )
    return Plural(
        "{count:,} missing cell was imputed by {method}, in {columns}.",
        "{count:,} missing cells were imputed by {method}, in {columns}.",
        count,
        method=how,
        columns=columns,
    )


def _unpaired(table: ActiveTable) -> Iterator[Notice]:
    count, ranks = len(table.sample.weights), list(table.gaps)
    if 2 * max(map(len, table.gaps.values())) + FEWEST_PAIRED <= count or len(ranks) > MOST_VARIABLES:
        return
    counts = pair_counts(np.isnan([table.observed(rank) for rank in ranks]))
    if (pairs := np.argwhere(np.triu(counts < FEWEST_PAIRED, 1))).size:
        named = (
            Message(
                "{first} and {second}", first=quoted(table.names[ranks[one]]), second=quoted(table.names[ranks[other]])
            )
            for one, other in pairs.tolist()
        )
        message = Message(
            "These are never or hardly observed together, so their correlation is inferred from the other variables: "
            "{pairs}.",
            pairs=listing(named, len(pairs), 3),
        )
        yield Notice(message, warning=True)


def _notices(table: ActiveTable, filled: Sequence[Filled], message: Message) -> list[Notice]:
    titles = [table.names[rank] for rank in table.gaps]
    sparse = tuple(
        at for at, each in zip(table.gaps, filled, strict=True) if len(each.rows) > len(table.sample.weights) / 5
    )
    change = Reassign(tuple(table.ids[rank] for rank in sparse), Role.SUPPLEMENTARY)
    few = 0 < len(sparse) == len(filled) <= len(table.titles) / 4
    notices = [Notice(message, Remedy(Message("Make supplementary"), change) if few else None, warning=True)]
    if outside := sum(int(each.outside.sum()) for each in filled):
        message = Plural(
            "{count:,} imputed value lies outside the range observed in its column: {columns}.",
            "{count:,} imputed values lie outside the range observed in their column: {columns}.",
            outside,
            columns=names(title for title, each in zip(titles, filled, strict=True) if each.outside.any()),
        )
        notices.append(Notice(message, warning=True))
    return notices
