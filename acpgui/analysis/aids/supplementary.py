"""The rows, variables and categories that are placed on the axes without having built them."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid, AidMaker
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.categories import LevelPlaces
from acpgui.analysis.aids.individuals import cos2_of, has_cos2
from acpgui.analysis.places import Chapter, Turn
from acpgui.analysis.points import (
    SUPPLEMENTARY_CATEGORY_POINTS,
    SUPPLEMENTARY_COLUMN_POINTS,
    SUPPLEMENTARY_CORRELATIONS,
    SUPPLEMENTARY_ROW_POINTS,
    SUPPLEMENTARY_V_TESTS,
)
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.analysis.result import AxisPassage, Result
from acpgui.analysis.table import BY_AXIS, SOME_VARIABLES, TableKind
from acpgui.analysis.views.phrases import STRONG, V_LIMIT, top_values
from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats
from acpgui.stats.association import correlations_with_axes

_ETA2 = TableKind(
    key="supplementary_eta2",
    title=Message("Suppl. categories: η²"),
    full_title=Message("Supplementary categories: η²"),
    explanation=Message("The share of an axis's variance that a categorical variable explains, from 0 to 1."),
    index=SOME_VARIABLES,
    across=BY_AXIS,
    report=Chapter.SUPPLEMENTARY,
)


def supplementary_rows(basis: Basis) -> Aid:
    if not basis.table.sample.supplementary_rows.size:
        return Aid()
    # They are placed now, so that a row that cannot be is refused with the analysis.
    placed, row_names = basis.supplementary, basis.supplementary_names()
    tables = [basis.axis_table(SUPPLEMENTARY_ROW_POINTS.coordinates, row_names, lambda: placed[0])]
    if has_cos2(basis.axes):
        tables.append(basis.axis_table(SUPPLEMENTARY_ROW_POINTS.cos2, row_names, lambda: cos2_of(basis, placed)))
    return Aid(tables=tables)


def supplementary_variables(basis: Basis) -> Aid:
    dataset, sample = basis.dataset, basis.table.sample
    if not sample.supplementary_variables:
        return Aid()
    titles = [dataset.columns[position].title for position in sample.supplementary_variables]
    columns = [supplementary_numbers(dataset, at, sample.active_rows) for at in sample.supplementary_variables]
    correlations = cache(lambda: correlations_with_axes(columns, basis.axes.coordinates, sample.weights))
    tables = [
        basis.axis_table(SUPPLEMENTARY_CORRELATIONS, titles, correlations),
        basis.axis_table(SUPPLEMENTARY_COLUMN_POINTS.cos2, titles, lambda: correlations() ** 2),
    ]
    return Aid(tables=tables, passages=[AxisPassage(_correlated, Turn.SUPPLEMENTARY)])


def supplementary_categories(basis: Basis, dilation: Floats | None = None) -> Aid:
    """For `dilation`, see `LevelPlaces`."""
    if not basis.table.sample.supplementary_categories:
        return Aid()
    active = basis.table.categories
    others = basis.categories()[len(active) :]
    labels = [level.label for level in basis.levels[sum(len(levels.titles) for levels in active) :]]
    places = LevelPlaces(basis, [codes for _, _, codes in others], dilation)
    tables = [basis.axis_table(SUPPLEMENTARY_CATEGORY_POINTS.coordinates, labels, places.coordinates)]
    if basis.axes.linear is not None and labels:
        tables.append(basis.axis_table(SUPPLEMENTARY_CATEGORY_POINTS.cos2, labels, places.cos2))
    tables.append(basis.axis_table(SUPPLEMENTARY_V_TESTS, labels, places.v_tests))
    tables.append(basis.axis_table(_ETA2, [name for name, _, _ in others], places.eta2))
    return Aid(tables=tables, passages=[AxisPassage(_off_centre, Turn.SUPPLEMENTARY)])


SUPPLEMENTARY_AIDS: tuple[AidMaker, ...] = (supplementary_rows, supplementary_variables, supplementary_categories)


def _correlated(result: Result, axis: int) -> Iterator[Message]:
    table = result.table(SUPPLEMENTARY_CORRELATIONS)
    if (tied := np.abs(table.values[:, axis]) >= STRONG).any():
        strongest = top_values(table, table.values[:, axis], tied)
        yield Message("Supplementary variables correlated with it: {variables}.", variables=strongest)


def _off_centre(result: Result, axis: int) -> Iterator[Message]:
    table = result.table(SUPPLEMENTARY_V_TESTS)
    if (tied := np.abs(table.values[:, axis]) > V_LIMIT).any():
        levels = top_values(table, table.values[:, axis], tied)
        yield Message("Categories that stand away from the centre, with their v-tests: {levels}.", levels=levels)
