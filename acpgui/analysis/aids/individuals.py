"""The active rows on the axes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.axes import Axes, Placed
from acpgui.analysis.places import BADLY_SHOWN, FIRST_PANEL, Shelf, Slot, Turn
from acpgui.analysis.points import ROW_CONTRIBUTIONS, ROW_POINTS
from acpgui.analysis.result import AnyPassage, AxisPassage, FigureKind, Passage, Result
from acpgui.analysis.views.bars import ranking
from acpgui.analysis.views.individuals import individuals_map, planes_matrix
from acpgui.analysis.views.phrases import POOR, badly_shown, top_names
from acpgui.base.messages import Message, Plural
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats

_FACTOR_SCORES = replace(
    ROW_POINTS.coordinates,
    title=Message("Factor scores"),
    explanation=Message("The estimate of each factor for each individual."),
)

_MAP = FigureKind(
    slot=FIRST_PANEL, title=Message("Individuals map"), build=individuals_map, table=ROW_POINTS.coordinates
)
_PLANES = FigureKind(
    slot=Slot(key="planes", menu=Shelf.MAPS + 1),
    title=Message("Matrix of planes"),
    build=planes_matrix,
    table=ROW_POINTS.coordinates,
)
_CONTRIBUTION_BARS = ranking(
    ROW_CONTRIBUTIONS, Message("Contributions of individuals"), menu=Shelf.RANKINGS + 1, percents=True
)
_COS2_BARS = ranking(ROW_POINTS.cos2, Message("cos² of individuals"), menu=Shelf.RANKINGS + 2)


def individuals(basis: Basis) -> Aid:
    axes, row_names = basis.axes, basis.row_names()

    def contributions() -> Floats:
        parts = axes.coordinates**2
        parts *= basis.table.sample.weights[:, None]
        return np.multiply(parts, 100 / parts.sum(axis=0), out=parts)

    tables, figures = [basis.axis_table(ROW_POINTS.coordinates, row_names, lambda: axes.coordinates)], _maps(basis)
    if has_cos2(axes):
        tables.append(
            basis.axis_table(ROW_POINTS.cos2, row_names, lambda: cos2_of(basis, (axes.coordinates, axes.distances)))
        )
        figures.append(_COS2_BARS)
    if axes.distances is not None:
        tables.append(basis.axis_table(ROW_CONTRIBUTIONS, row_names, contributions))
        figures.append(_CONTRIBUTION_BARS)
    passages: list[AnyPassage] = [
        AxisPassage(_heaviest, Turn.INDIVIDUALS),
        Passage(BADLY_SHOWN, _badly_shown, Turn.INDIVIDUALS),
    ]
    return Aid(tables=tables, figures=figures, passages=passages)


def factor_scores(basis: Basis) -> Aid:
    """In place of `individuals`, when the coordinates are only estimates, on which nothing is said."""
    table = basis.axis_table(_FACTOR_SCORES, basis.row_names(), lambda: basis.axes.coordinates)
    return Aid(tables=[table], figures=_maps(basis))


def _maps(basis: Basis) -> list[FigureKind]:
    return [_MAP, _PLANES] if basis.kept > 2 else [_MAP]


def has_cos2(axes: Axes) -> bool:
    return axes.distances is not None and not np.isnan(axes.distances[0])


def cos2_of(basis: Basis, placed: Placed, rounding: float = 1e-24) -> Floats:
    coordinates, distances = placed
    assert distances is not None
    # A point at the centre has no direction; what is left of its distance is rounding.
    distances = np.where(distances > rounding * basis.spectrum.inertia, distances, np.nan)
    squares = np.square(coordinates)
    squares /= distances[:, None]
    return np.minimum(squares, 1, out=squares)


def _heaviest(result: Result, axis: int) -> Iterator[Message]:
    table = result.table(ROW_POINTS.coordinates)
    contributions, positions = result.sample.weights * table.values[:, axis] ** 2, table.values[:, axis]
    heavy = contributions > contributions.mean()
    if (side := heavy & (positions > 0)).any():
        yield Plural(
            "The individual that contributes most on its positive side is {rows}.",
            "The individuals that contribute most on its positive side are {rows}.",
            int(side.sum()),
            rows=top_names(table, contributions, side),
        )
    if (side := heavy & (positions < 0)).any():
        yield Plural(
            "The individual that contributes most on its negative side is {rows}.",
            "The individuals that contribute most on its negative side are {rows}.",
            int(side.sum()),
            rows=top_names(table, contributions, side),
        )


def _badly_shown(result: Result, style: Style) -> Iterator[Message]:
    if which := badly_shown(result, style, ROW_POINTS):
        yield Message(
            "Individuals with a cos² under {limit:.1f}, whose positions may mislead: {names}.", limit=POOR, names=which
        )
