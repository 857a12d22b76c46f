"""Fills the missing cells of the active table, and says what was done."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.preparation import prepare
from acpgui.analysis.sample import Filled
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.vocabulary import Role
from acpgui.stats.arrays import Floats
from acpgui.stats.imputation import Imputation, Imputer


def complete_table(
    dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick, fewest: int = 2
) -> ActiveTable:
    return fill_gaps(prepare(dataset, analysis, settings["missing"], fewest), settings, tick)


def fill_gaps(table: ActiveTable, settings: Settings, tick: Tick) -> ActiveTable:
    """`table` comes with its gaps at their column's mean, which is where imputation starts."""
    imputing, notices = settings["missing"] == "impute" and len(table.titles) > 1, list[Notice]()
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

    if imputing and not table.gaps:  # only other rows may need it
        terms = replace(terms, tick=no_tick)
        late = cache(lambda: impute(np.array(table.columns)))
        return replace(table, fill=lambda rows: late().fill(rows))
    if imputing:
        cells = np.asarray(table.columns)
        imputer = impute(cells)
        table = replace(table, columns=cells, fill=imputer.fill, impute_axes=len(imputer.shrinkage))
        table = replace(table, chosen={"impute_axes": table.impute_axes})
        if not imputer.converged:
            notices.append(
                Notice(
                    Message("The imputation had not settled after 1,000 passes. Try fewer axes for it."), warning=True
                )
            )
    how = Message("the column's mean")
    if table.impute_axes:
        how = Plural(
            "regularised iterative PCA on {count} axis", "regularised iterative PCA on {count} axes", table.impute_axes
        )
    elif imputing:
        how = Message("the column's mean, as no axis was used to predict them")
    table = with_filled_cells(table, how)
    return replace(table, notices=[*table.notices, *notices])


def with_filled_cells(table: ActiveTable, how: Message) -> ActiveTable:
    """Records the values that now stand in the table's gaps."""
    if not table.gaps:
        return table
    filled = {}
    for rank, rows in table.gaps.items():
        values, observed = table.columns[rank][rows], table.observed(rank)
        outside = (values < np.nanmin(observed)) | (values > np.nanmax(observed))
        filled[table.sample.active_columns[rank]] = Filled(table.sample.active_rows[rows], values, outside)
    notices = _notices(table, list(filled.values()), how)
    return replace(table, sample=replace(table.sample, filled=filled), notices=[*table.notices, *notices])


def _notices(table: ActiveTable, filled: Sequence[Filled], how: Message) -> list[Notice]:
    titles = [table.names[rank] for rank in table.gaps]
    message = Plural(
        "{count:,} missing cell was imputed by {method}, in {columns}.",
        "{count:,} missing cells were imputed by {method}, in {columns}.",
        sum(len(each.rows) for each in filled),
        method=how,
        columns=names(titles),
    )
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
