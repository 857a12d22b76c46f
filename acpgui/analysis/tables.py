"""The tables that every method derives from its axes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.aids.basis import ROW, VARIABLE, Basis
from acpgui.analysis.method import Placed, Spectrum
from acpgui.analysis.preparation import supplementary_numbers
from acpgui.analysis.result import Table, mirror_columns
from acpgui.base.messages import Message
from acpgui.data.rows import Names
from acpgui.stats.arrays import Floats, ratio
from acpgui.stats.association import category_positions, correlations_with_axes, group_means

_CATEGORY = Message("Category")
_COS2 = Message("The quality of representation: the share of a point's distance to the centre that an axis shows.")
_CONTRIBUTION = Message("The share of an axis's variance that is due to each point, in percent.")
_CORRELATION = Message("How closely each variable follows each axis, from −1 to 1.")
_STRUCTURE = Message(
    "The correlation of each variable with each factor. It differs from its loading when factors correlate."
)
_SCORES = Message("The estimate of each factor for each individual.")
_PLACE = Message("The centre of the active individuals of each category; in an MCA, over the root of the eigenvalue.")
_V_TEST = Message("How far a category stands from the centre, in standard errors; beyond ±2, chance is unlikely.")
_POSITION = Message("The position of each individual on each axis.")

# Name: title, explanation, title of the index, and whether it changes sign with an axis.
_AXIS_TABLES = {
    "row_coordinates": (Message("Individuals: coordinates"), _POSITION, ROW, True),
    "row_cos2": (Message("Individuals: cos²"), _COS2, ROW, False),
    "row_contributions": (Message("Individuals: contributions"), _CONTRIBUTION, ROW, False),
    "column_coordinates": (
        Message("Variables: coordinates"),
        Message("The position of each variable on each axis. For standardised numbers, it is their correlation."),
        VARIABLE,
        True,
    ),
    "column_correlations": (Message("Variables: correlations"), _CORRELATION, VARIABLE, True),
    "column_cos2": (Message("Variables: cos²"), _COS2, VARIABLE, False),
    "column_contributions": (Message("Variables: contributions"), _CONTRIBUTION, VARIABLE, False),
    "loadings": (Message("Loadings"), Message("The weight of each axis in each variable."), VARIABLE, True),
    "variable_links": (
        Message("Variables: links"),
        Message("The share of an axis's variance that each variable explains: r² for numbers, η² for categories."),
        VARIABLE,
        False,
    ),
    "category_coordinates": (Message("Categories: coordinates"), _PLACE, _CATEGORY, True),
    "category_cos2": (Message("Categories: cos²"), _COS2, _CATEGORY, False),
    "category_contributions": (Message("Categories: contributions"), _CONTRIBUTION, _CATEGORY, False),
    "category_v_test": (Message("Categories: v-tests"), _V_TEST, _CATEGORY, True),
    "supplementary_row_coordinates": (Message("Suppl. individuals: coordinates"), _POSITION, ROW, True),
    "supplementary_row_cos2": (Message("Suppl. individuals: cos²"), _COS2, ROW, False),
    "supplementary_column_coordinates": (
        Message("Suppl. variables: coordinates"),
        Message("The position of each supplementary column of counts."),
        VARIABLE,
        True,
    ),
    "supplementary_column_correlations": (Message("Suppl. variables: correlations"), _CORRELATION, VARIABLE, True),
    "supplementary_column_cos2": (Message("Suppl. variables: cos²"), _COS2, VARIABLE, False),
    "supplementary_category_coordinates": (Message("Suppl. categories: coordinates"), _PLACE, _CATEGORY, True),
    "supplementary_category_cos2": (Message("Suppl. categories: cos²"), _COS2, _CATEGORY, False),
    "supplementary_category_v_test": (Message("Suppl. categories: v-tests"), _V_TEST, _CATEGORY, True),
    "supplementary_eta2": (
        Message("Suppl. categories: η²"),
        Message("The share of an axis's variance that a categorical variable explains, from 0 to 1."),
        VARIABLE,
        False,
    ),
}

_FULL_TITLES = {
    "supplementary_row_coordinates": Message("Supplementary individuals: coordinates"),
    "supplementary_column_correlations": Message("Supplementary variables: correlations"),
    "supplementary_category_v_test": Message("Supplementary categories: v-tests"),
    "supplementary_eta2": Message("Supplementary categories: η²"),
}

_Entry = tuple[str, Names, Callable[[], Floats]]


def shared_tables(basis: Basis) -> dict[str, Table]:
    entries = {
        key: (index, compute)
        for key, index, compute in (
            *_rows(basis),
            *_columns(basis),
            *_categories(basis, False),
            *_categories(basis, True),
        )
    }
    tables = {} if basis.fit.spectrum is None else {"eigenvalues": _eigenvalues(basis.fit.spectrum)}
    for key, (title, explanation, index_title, signed) in _AXIS_TABLES.items():
        if key in entries:
            index, compute = entries[key]
            mirror, decimals = (
                mirror_columns if signed and basis.fit.signed else None,
                2 if explanation is _CONTRIBUTION else 3,
            )
            tables[key] = Table(
                title, explanation, index_title, index, basis.axis_names, compute, mirror, decimals=decimals
            )
    for key in _FULL_TITLES.keys() & tables.keys():
        tables[key] = replace(tables[key], full_title=_FULL_TITLES[key])
    if "loadings" in tables and "column_coordinates" not in tables:
        words = {
            "column_correlations": {"title": Message("Structure"), "explanation": _STRUCTURE},
            "row_coordinates": {"title": Message("Factor scores"), "explanation": _SCORES},
        }
        tables |= {key: replace(tables[key], **changes) for key, changes in words.items() if key in tables}  # type: ignore[arg-type]
    return tables


def _eigenvalues(spectrum: Spectrum) -> Table:
    eigenvalues = spectrum.eigenvalues
    percents = 100 * eigenvalues / spectrum.inertia
    corrected = [] if spectrum.corrected is None else list(spectrum.corrected.T)
    titles = [Message("Benzécri percent"), Message("Greenacre percent")][: len(corrected)]
    return Table(
        Message("Eigenvalues"),
        Message("The variance that each axis carries, and its share of the total inertia."),
        Message("Axis"),
        [str(axis + 1) for axis in range(len(percents))],
        [Message("eigenvalue"), Message("percent"), Message("cumulative percent"), *titles],
        lambda: np.column_stack(
            [eigenvalues, np.minimum(percents, 100), np.minimum(percents.cumsum(), 100), *corrected]
        ),
        formats=[
            ".4f" if 1e-3 <= eigenvalues[:5].min() <= eigenvalues[0] < 1e12 else ".3e",
            *[".2f"] * (2 + len(titles)),
        ],
    )


def _rows(basis: Basis) -> Iterator[_Entry]:
    fit, sample = basis.fit, basis.table.sample
    has_cos2 = fit.distances is not None and not np.isnan(fit.distances[0])

    def contributions() -> Floats:
        parts = fit.coordinates**2
        parts *= sample.weights[:, None]
        return np.multiply(parts, 100 / parts.sum(axis=0), out=parts)

    names = basis.row_names()
    if len(names):
        yield "row_coordinates", names, lambda: fit.coordinates
    if fit.distances is not None:
        yield "row_contributions", names, contributions
    if has_cos2:
        yield "row_cos2", names, lambda: _cos2(basis, (fit.coordinates, fit.distances))
    if sample.supplementary_rows.size:
        placed, names = basis.supplementary, basis.analysis.row_names(basis.dataset, sample.supplementary_rows)
        yield "supplementary_row_coordinates", names, lambda: placed[0]
        if has_cos2:
            yield "supplementary_row_cos2", names, lambda: _cos2(basis, placed)


def _cos2(basis: Basis, placed: Placed, rounding: float = 1e-24) -> Floats:
    coordinates, distances = placed
    assert distances is not None
    # A point at the centre has no direction; what is left of its distance is rounding.
    distances = np.where(distances > rounding * basis.spectrum.inertia, distances, np.nan)
    squares = np.square(coordinates)
    squares /= distances[:, None]
    return np.minimum(squares, 1, out=squares)


def _columns(basis: Basis) -> Iterator[_Entry]:
    dataset, fit, sample = basis.dataset, basis.fit, basis.table.sample
    indexes: dict[str, Names] = {
        "category_contributions": [label for levels in basis.table.categories for label in levels.labels],
        "variable_links": [*basis.table.titles, *(levels.name for levels in basis.table.categories)],
    }
    for key, values in fit.tables.items():
        yield key, indexes.get(key, basis.table.titles), values.view
    titles = [dataset.columns[position].title for position in sample.supplementary_variables]
    if titles and fit.place_columns is not None:
        yield from ((key, titles, values.view) for key, values in fit.place_columns(basis).items())
    elif titles:
        columns = [supplementary_numbers(dataset, at, sample.active_rows) for at in sample.supplementary_variables]
        correlations = cache(lambda: correlations_with_axes(columns, fit.coordinates, sample.weights))
        yield "supplementary_column_correlations", titles, correlations
        yield "supplementary_column_cos2", titles, lambda: correlations() ** 2


def _categories(basis: Basis, supplementary: bool) -> Iterator[_Entry]:
    table, fit, prefix = basis.table, basis.fit, "supplementary_" * supplementary
    variables, lines = len(table.categories), sum(len(levels.titles) for levels in table.categories)
    categories = basis.categories()[variables:] if supplementary else basis.categories()[:variables]
    labels = [level.label for level in (basis.levels[lines:] if supplementary else basis.levels[:lines])]
    if not categories:
        return
    counts = basis.counts
    placed = cache(lambda: [category_positions(codes, fit.coordinates, counts) for *_, codes in categories])

    def coordinates() -> Floats:
        return np.vstack([each.centres for each in placed()]) * (1 if fit.dilation is None else fit.dilation)

    def cos2() -> Floats:
        if fit.dilation is not None:  # an MCA's level lies the farther out, the rarer it is
            sizes = np.concatenate([np.bincount(codes + 1, counts)[1:] for *_, codes in categories])
            return ratio(coordinates() ** 2, (counts.sum() / sizes[sizes > 0] - 1 - 1e-12)[:, None])
        # A category's centre is a row of means, whose whole distance the method gives.
        columns = table.with_indicators()
        centres = [group_means(codes, columns, counts)[2] for *_, codes in categories]
        return _cos2(basis, fit.project(np.vstack(centres).T), 1e-20)

    yield f"{prefix}category_coordinates", labels, coordinates
    if fit.linear is not None and labels:
        yield f"{prefix}category_cos2", labels, cos2
    yield f"{prefix}category_v_test", labels, lambda: np.vstack([each.v_tests for each in placed()])
    if supplementary:
        yield (
            "supplementary_eta2",
            [name for name, *_ in categories],
            lambda: np.array([each.eta2 for each in placed()]),
        )
