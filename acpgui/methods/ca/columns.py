"""The columns of counts, as points among the rows."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.variables import CONTRIBUTION_BARS, COS2_BARS, LOADING_CURVES, badly_shown_variables
from acpgui.analysis.places import BADLY_SHOWN, Chapter
from acpgui.analysis.points import COLUMN_CONTRIBUTIONS, COLUMN_POINTS, SUPPLEMENTARY_COLUMN_POINTS
from acpgui.analysis.result import AxisPassage, Passage, Use
from acpgui.data.vocabulary import Role
from acpgui.methods.ca.figures import COLUMNS_MAP, JOINT_MAP
from acpgui.methods.ca.sentences import heaviest_columns
from acpgui.stats.arrays import Floats, ratio

# With no correlations to print, a report gives the coordinates.
_COORDINATES = replace(COLUMN_POINTS.coordinates, report=Chapter.DETAILS)


def _cos2(coordinates: Floats, distances: Floats) -> Floats:
    """A column at the centre has no direction; what is left of its distance is rounding."""
    return ratio(coordinates**2, np.where(distances > 1e-24, distances, 0)[:, None])


def count_columns(basis: Basis, *, coordinates: Floats, distances: Floats, contributions: Floats) -> Aid:
    """`distances` are the columns' squared χ² distances to the centre."""
    titles = basis.table.titles
    return Aid(
        tables=[
            basis.axis_table(_COORDINATES, titles, coordinates.view),
            basis.axis_table(COLUMN_POINTS.cos2, titles, lambda: np.minimum(_cos2(coordinates, distances), 1)),
            basis.axis_table(COLUMN_CONTRIBUTIONS, titles, contributions.view),
        ],
        uses={Use.PATTERN: _COORDINATES},
        figures=[JOINT_MAP, COLUMNS_MAP, CONTRIBUTION_BARS, COS2_BARS, LOADING_CURVES],
        passages=[AxisPassage(heaviest_columns), Passage(BADLY_SHOWN, badly_shown_variables)],
    )


def supplementary_counts(basis: Basis) -> Aid:
    """A supplementary column of counts stands at the mean of the rows it is spread over, over √eigenvalue."""
    sample, weights = basis.table.sample, basis.table.sample.weights
    if not sample.supplementary_counts:
        return Aid()
    counts = np.array([basis.dataset.columns[at].numbers[sample.active_rows] for at in sample.supplementary_counts])
    for position in basis.analysis.columns(Role.WEIGHT):
        counts *= basis.dataset.columns[position].numbers[sample.active_rows]
    counts = np.nan_to_num(counts)
    profiles = ratio(counts, np.where((counts < 0).any(axis=1), 0, counts.sum(axis=1))[:, None])
    coordinates = profiles @ basis.axes.coordinates / np.sqrt(basis.spectrum.eigenvalues[: basis.kept])
    distances = (profiles - weights) ** 2 @ (1 / weights)
    titles = [basis.dataset.columns[position].title for position in sample.supplementary_counts]
    return Aid(
        tables=[
            basis.axis_table(SUPPLEMENTARY_COLUMN_POINTS.coordinates, titles, coordinates.view),
            basis.axis_table(SUPPLEMENTARY_COLUMN_POINTS.cos2, titles, lambda: _cos2(coordinates, distances)),
        ]
    )
