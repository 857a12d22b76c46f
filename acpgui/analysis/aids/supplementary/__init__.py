"""The rows, variables and categories that are placed on the axes without having built them."""

from functools import cache, partial
from itertools import compress

import numpy as np

from acpgui.analysis.aids.aid import Aid, AidMaker
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.categories import LevelPlaces
from acpgui.analysis.aids.individuals import cos2_of, has_cos2
from acpgui.analysis.aids.supplementary.sentences import (
    TOPIC,
    best_separations,
    closest_axes,
    correlated,
    off_centre,
    where_rows_fall,
)
from acpgui.analysis.places import Chapter, Turn
from acpgui.analysis.points import (
    SUPPLEMENTARY_CATEGORY_POINTS,
    SUPPLEMENTARY_COLUMN_POINTS,
    SUPPLEMENTARY_CORRELATIONS,
    SUPPLEMENTARY_ROW_POINTS,
    SUPPLEMENTARY_V_TESTS,
)
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.analysis.result import AnyPassage, AxisPassage, Passage
from acpgui.analysis.table import BY_AXIS, SOME_VARIABLES, TableKind
from acpgui.base.messages import Message, names
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Floats
from acpgui.stats.association import correlations_with_axes

_FEWEST_VALUES = 5  # fewer can lie on a line by chance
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
    return Aid(tables=tables, passages=[Passage(TOPIC, where_rows_fall)])


def supplementary_variables(basis: Basis, with_cos2: bool = True) -> Aid:
    dataset, sample = basis.dataset, basis.table.sample
    if not sample.supplementary_variables:
        return Aid()
    titles = [dataset.columns[position].title for position in sample.supplementary_variables]
    columns = [supplementary_numbers(dataset, at, sample.active_rows) for at in sample.supplementary_variables]
    observed = [~np.isnan(column) for column in columns]
    scarce = np.array([each.sum() < min(_FEWEST_VALUES, len(each)) for each in observed])
    sizes = np.array([basis.counts @ each for each in observed])

    @cache
    def correlations() -> Floats:
        found = correlations_with_axes(columns, basis.axes.coordinates, sample.weights)
        return np.where(scarce[:, None], np.nan, found)

    tables = [basis.axis_table(SUPPLEMENTARY_CORRELATIONS, titles, correlations)]
    if with_cos2:
        tables.append(basis.axis_table(SUPPLEMENTARY_COLUMN_POINTS.cos2, titles, lambda: correlations() ** 2))
    too_few = Message(
        "Too few values to be correlated with the axes, under {least}: {columns}.",
        least=_FEWEST_VALUES,
        columns=names(compress(titles, scarce)),
    )
    return Aid(
        tables=tables,
        passages=[
            AxisPassage(partial(correlated, sizes), Turn.SUPPLEMENTARY),
            Passage(TOPIC, partial(closest_axes, sizes)),
        ],
        notices=[Notice(too_few)] if scarce.any() else [],
    )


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
    passages: list[AnyPassage] = [
        AxisPassage(off_centre, Turn.SUPPLEMENTARY),
        Passage(TOPIC, partial(best_separations, basis, places)),
    ]
    return Aid(tables=tables, passages=passages)


SUPPLEMENTARY_AIDS: tuple[AidMaker, ...] = (supplementary_rows, supplementary_variables, supplementary_categories)
