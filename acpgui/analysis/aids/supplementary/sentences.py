"""What the commentary says of supplementary elements. A tie is named only if it outlasts the number of tries."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.categories import LevelPlaces
from acpgui.analysis.aids.profiles import SIGNIFICANT
from acpgui.analysis.places import Topic
from acpgui.analysis.points import (
    ROW_POINTS,
    SUPPLEMENTARY_CORRELATIONS,
    SUPPLEMENTARY_ROW_POINTS,
    SUPPLEMENTARY_V_TESTS,
)
from acpgui.analysis.result import Result
from acpgui.analysis.views.phrases import FEW, STRONG, largest, top_names, top_values
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, names, quoted
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats
from acpgui.stats.significance import explained_p, normal_p

TOPIC = Topic(Message("Supplementary elements"), rank=5)
_OFF_CENTRE = 1.0  # deviations of an axis


def _correlation_p(sizes: Floats, result: Result) -> Floats:
    """(m, k), with Bonferroni's correction for the m variables."""
    return len(sizes) * explained_p(result.table(SUPPLEMENTARY_CORRELATIONS).values ** 2, sizes[:, None])


def correlated(sizes: Floats, result: Result, axis: int) -> Iterator[Message]:
    table = result.table(SUPPLEMENTARY_CORRELATIONS)
    tied = (np.abs(table.values[:, axis]) >= STRONG) & (_correlation_p(sizes, result)[:, axis] < SIGNIFICANT)
    if tied.any():
        strongest = top_values(table, table.values[:, axis], tied)
        yield Message("Supplementary variables correlated with it: {variables}.", variables=strongest)


def off_centre(result: Result, axis: int) -> Iterator[Message]:
    table = result.table(SUPPLEMENTARY_V_TESTS)
    v_tests = table.values[:, axis]
    tries = max(len(v_tests) - len(result.sample.supplementary_categories), 1)  # the last level follows from the others
    if (tied := tries * normal_p(v_tests) < SIGNIFICANT).any():
        levels = top_values(table, v_tests, tied)
        yield Message("Categories that stand away from the centre, with their v-tests: {levels}.", levels=levels)


def closest_axes(sizes: Floats, result: Result, _style: Style) -> Iterator[Message]:
    if result.axes < 2:
        return
    table = result.table(SUPPLEMENTARY_CORRELATIONS)
    strengths = np.abs(np.nan_to_num(table.values))
    tied = result.axes * np.fmin.reduce(_correlation_p(sizes, result), axis=1) < SIGNIFICANT
    for line in largest(strengths.max(axis=1), tied).tolist():
        axis = int(strengths[line].argmax())
        yield Message(
            "{column} follows {axis} most closely (r = {value:.2f}).",
            column=quoted(table.index[line]),
            axis=result.axis_names[axis],
            value=table.values[line, axis],
        )
    if (loose := ~tied & (strengths.max(axis=1) > 0)).any():
        columns = top_names(table, strengths.max(axis=1), loose)
        yield Message("No kept axis is tied, beyond chance, to {columns}.", columns=columns)


def best_separations(basis: Basis, places: LevelPlaces, result: Result, _style: Style) -> Iterator[Message]:
    titles, shares = (
        [name for name, _, _ in basis.categories()[len(basis.table.categories) :]],
        np.nan_to_num(places.eta2()),
    )
    groups = [int(np.count_nonzero(np.bincount(codes + 1)[1:])) for codes in places.codes]
    chances = [
        explained_p(line.max(), basis.counts @ (codes >= 0), count - 1)
        for line, codes, count in zip(shares, places.codes, groups, strict=True)
    ]
    corrected = np.array(chances) * shares.size
    for line in largest(shares.max(axis=1), corrected < SIGNIFICANT).tolist():
        yield Message(
            "The groups of {column} separate best on {axis} (η² = {value:.2f}).",
            column=quoted(titles[line]),
            axis=result.axis_names[int(shares[line].argmax())],
            value=shares[line].max(),
        )
    if mixed := [titles[line] for line in np.flatnonzero(corrected >= SIGNIFICANT).tolist()]:
        yield Message("No kept axis separates, beyond chance, the groups of {columns}.", columns=names(mixed, most=FEW))


def where_rows_fall(result: Result, style: Style) -> Iterator[Message]:
    if not result.signed:
        return
    table, axes = result.table(SUPPLEMENTARY_ROW_POINTS.coordinates), Plane.chosen(result, style).real_axes
    active = result.table(ROW_POINTS.coordinates).values[:, axes]
    places = table.values[:, axes] / np.maximum(np.sqrt(result.sample.weights @ active**2), 1e-300)
    for axis, along in zip(axes, places.T, strict=True):
        if (side := along > _OFF_CENTRE).any():
            yield Message(
                "Supplementary individuals on the positive side of {axis}: {rows}.",
                axis=result.axis_names[axis],
                rows=top_names(table, along, side),
            )
        if (side := along < -_OFF_CENTRE).any():
            yield Message(
                "Supplementary individuals on the negative side of {axis}: {rows}.",
                axis=result.axis_names[axis],
                rows=top_names(table, -along, side),
            )
    farthest = np.abs(places).max(axis=1)
    if (central := farthest <= _OFF_CENTRE).any():
        yield Message(
            "Supplementary individuals near the centre of this plane: {rows}.",
            rows=top_names(table, -farthest, central),
        )
