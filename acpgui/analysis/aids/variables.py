"""The active numeric variables, by their correlations with the axes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import BADLY_SHOWN, SECOND_PANEL, THIRD_PANEL, Shelf, Slot
from acpgui.analysis.points import COLUMN_CONTRIBUTIONS, COLUMN_CORRELATIONS, COLUMN_POINTS, LOADINGS
from acpgui.analysis.result import AxisPassage, FigureKind, Passage, Result, Use
from acpgui.analysis.table import Table, TableKind
from acpgui.analysis.views.bars import ranking
from acpgui.analysis.views.curves import loading_curves, spectra
from acpgui.analysis.views.phrases import POOR, STRONG, badly_shown, top_values
from acpgui.analysis.views.variables import biplot, correlation_circle
from acpgui.base.messages import Message
from acpgui.data.spectra import spectrum_columns
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats

CONTRIBUTION_BARS = ranking(
    COLUMN_CONTRIBUTIONS,
    Message("Contributions of variables"),
    menu=Shelf.RANKINGS,
    report=Shelf.AXES + 1,
    percents=True,
)
COS2_BARS = ranking(COLUMN_POINTS.cos2, Message("cos² of variables"), menu=Shelf.RANKINGS)
LOADING_CURVES = FigureKind(
    slot=Slot(key="loadings", menu=Shelf.DATA + 1),
    title=Message("Loadings as curves"),
    build=loading_curves,
    table=COLUMN_POINTS.coordinates,
)
_SPECTRA = FigureKind(
    slot=Slot(key="spectra", menu=Shelf.DATA),
    title=Message("Spectra"),
    build=spectra,
    table=COLUMN_POINTS.coordinates,
    opening=THIRD_PANEL,
)
_CIRCLE = FigureKind(
    slot=SECOND_PANEL, title=Message("Correlation circle"), build=correlation_circle, table=COLUMN_CORRELATIONS
)
_BIPLOT = FigureKind(
    slot=Slot(key="biplot", menu=Shelf.MAPS), title=Message("Biplot"), build=biplot, table=COLUMN_POINTS.coordinates
)


def variables(
    basis: Basis,
    *,
    correlations: Floats,
    coordinates: Floats | None = None,
    contributions: Floats | None = None,
    loadings: Floats | None = None,
) -> Aid:
    """Each array is (p, k). By default, the coordinates are the correlations."""

    def table(kind: TableKind, compute: Callable[[], Floats]) -> Table:
        return basis.axis_table(kind, basis.table.titles, compute)

    tables = [
        table(COLUMN_POINTS.coordinates, (correlations if coordinates is None else coordinates).view),
        table(COLUMN_CORRELATIONS, correlations.view),
        table(COLUMN_POINTS.cos2, lambda: correlations**2),
    ]
    figures = [_CIRCLE, _BIPLOT, LOADING_CURVES]
    if spectrum_columns(basis.table.names) and len(basis.table.sample.active_rows):
        figures[-1:] = replace(LOADING_CURVES, opening=SECOND_PANEL), _SPECTRA
    if contributions is not None:
        tables.append(table(COLUMN_CONTRIBUTIONS, contributions.view))
        figures.append(CONTRIBUTION_BARS)
    if loadings is not None:
        tables.append(table(LOADINGS, loadings.view))
    return Aid(
        tables=tables,
        uses={Use.PATTERN: COLUMN_CORRELATIONS if loadings is None else LOADINGS},
        figures=[*figures, COS2_BARS],
        passages=[AxisPassage(partial(_correlated, basis)), Passage(BADLY_SHOWN, badly_shown_variables)],
    )


def _correlated(basis: Basis, result: Result, axis: int) -> Iterator[Message]:
    table = result.table(COLUMN_CORRELATIONS)
    values = table.values[:, axis]
    high, low = (
        top_values(table, values, side) if side.any() else None for side in (values >= STRONG, values <= -STRONG)
    )
    if high and low and _opposes_parts(basis, values):
        yield Message(
            "It rises with the shares of {high}, and falls with those of {low}. "
            "Their fixed total may be enough to cause this.",
            high=high,
            low=low,
        )
    elif high and low:
        yield Message(
            "It opposes high values of {high}, on its positive side, to high values of {low}.", high=high, low=low
        )
    elif high:
        yield Message("It rises with {variables}.", variables=high)
    elif low:
        yield Message("It falls as these rise: {variables}.", variables=low)
    else:
        yield Message("No active variable has a correlation of {limit:.1f} with it.", limit=STRONG)


def _opposes_parts(basis: Basis, correlations: Floats) -> bool:
    closure, strong = basis.artefacts.closure, np.flatnonzero(np.abs(correlations) >= STRONG)
    return closure is not None and closure.total > 0 and bool(np.isin(strong, closure.ranks).all())


def badly_shown_variables(result: Result, style: Style) -> Iterator[Message]:
    if which := badly_shown(result, style, COLUMN_POINTS):
        yield Message(
            "Variables with a cos² under {limit:.1f}, whose places say little here: {names}.", limit=POOR, names=which
        )
