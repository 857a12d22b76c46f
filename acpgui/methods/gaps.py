"""Fills the missing cells of the active table, and says what was done."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.methods.preparation import ActiveTable
from acpgui.model.errors import InputError
from acpgui.model.messages import Message, Plural, names
from acpgui.model.notices import Notice
from acpgui.model.options import Settings
from acpgui.model.result import Filled
from acpgui.stats.arrays import Floats, Tick
from acpgui.stats.imputation import Imputation, Imputer


def fill_gaps(table: ActiveTable, settings: Settings, tick: Tick) -> ActiveTable:
    """`table` comes with its gaps at their column's mean, which is where imputation starts."""
    imputing, notices = settings["missing"] == "impute", list[Notice]()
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
        terms = replace(terms, tick=lambda _done: None)
        return replace(table, imputer=cache(lambda: impute(np.array(table.columns))))
    if imputing:
        cells = np.asarray(table.columns)
        imputer = impute(cells)
        table = replace(table, columns=cells, imputer=lambda: imputer, impute_axes=len(imputer.shrinkage))
        if not imputer.converged:
            notices.append(
                Notice(
                    Message("The imputation had not settled after 1,000 passes. Try fewer axes for it."), warning=True
                )
            )
    if not table.gaps:
        return table
    filled = {}
    for rank, rows in table.gaps.items():
        values, observed = table.columns[rank][rows], table.observed(rank)
        outside = (values < np.nanmin(observed)) | (values > np.nanmax(observed))
        filled[table.sample.active_columns[rank]] = Filled(table.sample.active_rows[rows], values, outside)
    notices[:0] = _notices(table, list(filled.values()), imputing)
    return replace(table, sample=replace(table.sample, filled=filled), notices=[*table.notices, *notices])


def _notices(table: ActiveTable, filled: Sequence[Filled], imputing: bool) -> list[Notice]:
    titles = [table.names[rank] for rank in table.gaps]
    if table.impute_axes:
        how: Message = Plural(
            "regularised iterative PCA on {count} axis", "regularised iterative PCA on {count} axes", table.impute_axes
        )
    else:
        how = (
            Message("the column's mean, as no axis was used to predict them")
            if imputing
            else Message("the column's mean")
        )
    message = Plural(
        "{count:,} missing cell was imputed by {method}, in {columns}.",
        "{count:,} missing cells were imputed by {method}, in {columns}.",
        sum(len(each.rows) for each in filled),
        method=how,
        columns=names(titles),
    )
    notices = [Notice(message, warning=True)]
    if outside := sum(int(each.outside.sum()) for each in filled):
        message = Plural(
            "{count:,} imputed value lies outside the range observed in its column: {columns}.",
            "{count:,} imputed values lie outside the range observed in their column: {columns}.",
            outside,
            columns=names(title for title, each in zip(titles, filled, strict=True) if each.outside.any()),
        )
        notices.append(Notice(message, warning=True))
    return notices
