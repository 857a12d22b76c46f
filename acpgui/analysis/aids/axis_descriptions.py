"""What is tied to each axis. Filled cells never count in a test."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.profiles import FEATURES, SIGNIFICANT
from acpgui.analysis.table import P_VALUE, WHOLE, Cells, Lines, Table, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats
from acpgui.stats.association import category_positions, correlations_with_axes
from acpgui.stats.significance import explained_p, normal_p

_STATISTICS = ("correlation", "eta2", "v_test")  # of a variable, a categorical variable and a level, in listing order


def _mirrored(table: Table, signs: Floats) -> Cells:
    columns = table.by_name()
    line_signs = signs[columns["axis"].astype(int) - 1]
    return columns | {name: columns[name] * line_signs for name in ("correlation", "v_test")}


_AXIS_DESCRIPTION = TableKind(
    key="axis_description",
    title=Message("What each axis means"),
    explanation=Message(
        "What is tied to the rows' scores on each axis, at p < 0.05. "
        "Active variables built the axes, so they are ranked but get no p-value."
    ),
    index=FEATURES,
    columns=(
        TableColumn("axis", Message("axis"), WHOLE),
        TableColumn("correlation", Message("correlation"), ".3f"),
        TableColumn("eta2", "η²", ".3f"),
        TableColumn("v_test", Message("v-test"), ".2f"),
        TableColumn("p_value", Message("p-value"), P_VALUE),
    ),
    mirror=_mirrored,
)


class _Tie(NamedTuple):
    """The fields are in the order by which ties are sorted."""

    axis: int
    statistic: int  # a position in _STATISTICS
    p_value: float
    weakness: float
    name: str
    value: float
    is_test: bool  # an active variable made the axis, so it cannot test it


def axis_descriptions(basis: Basis) -> Aid:
    withheld = basis.unless_slow(basis.width > MOST_VARIABLES)
    return Aid(tables=[_AXIS_DESCRIPTION.listed(partial(_lines, basis), withheld=withheld)])


def _tests(basis: Basis) -> Iterator[tuple[str, str, Floats, Floats, bool]]:
    """A name, the statistic that suits it, its values and p-values on the axes, and whether it is active."""
    coordinates, observed = basis.axes.coordinates, basis.observed()
    correlations = correlations_with_axes([values for _, values in observed], coordinates, basis.table.sample.weights)
    sizes = np.array([basis.counts @ ~np.isnan(values) for _, values in observed])
    p_values = explained_p(correlations**2, sizes[:, None])
    for rank, (name, _) in enumerate(observed):
        yield name, "correlation", correlations[rank], p_values[rank], rank < basis.width
    for rank, (variable, levels, codes) in enumerate(basis.categories()):
        is_active = rank < len(basis.table.categories)
        placed = category_positions(codes, coordinates, basis.counts)
        chances = explained_p(placed.eta2, basis.counts @ (codes >= 0), len(placed.centres) - 1)
        yield variable, "eta2", placed.eta2, chances, is_active
        for code, v_tests in zip(np.unique(codes[codes >= 0]).tolist(), placed.v_tests, strict=True):
            yield f"{variable}={levels[code]}", "v_test", v_tests, normal_p(v_tests), is_active


def _lines(basis: Basis) -> Lines:
    ties = sorted(
        _Tie(
            axis=axis,
            statistic=_STATISTICS.index(statistic),
            p_value=float(p_values[axis]),
            weakness=-abs(values[axis]),
            name=name,
            value=values[axis],
            is_test=not is_active,
        )
        for name, statistic, values, p_values, is_active in _tests(basis)
        for axis in np.flatnonzero(p_values < SIGNIFICANT).tolist()
    )
    columns: dict[str, list[float]] = {
        "axis": [tie.axis + 1 for tie in ties],
        "p_value": [tie.p_value if tie.is_test else np.nan for tie in ties],
    }
    for position, statistic in enumerate(_STATISTICS):
        columns[statistic] = [tie.value if tie.statistic == position else np.nan for tie in ties]
    return [tie.name for tie in ties], columns
