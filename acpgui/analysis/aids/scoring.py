"""The coefficients that place a row on linear axes."""

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Use
from acpgui.analysis.table import EACH_VARIABLE, GENERAL, Across, TableKind, mirror_columns
from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats

_SCORE_COEFFICIENTS = TableKind(
    key="score_coefficients",
    title=Message("Scoring coefficients"),
    explanation=Message("A row's coordinate is the sum, over the variables, of (value − mean) × coefficient."),
    index=EACH_VARIABLE,
    across=Across(axes=True, format=GENERAL),
    mirror=mirror_columns,
)


def score_coefficients(basis: Basis, coefficients: Floats) -> Aid:
    table = basis.axis_table(_SCORE_COEFFICIENTS, basis.table.titles, coefficients.view)
    return Aid(tables=[table], uses={Use.SCORING: _SCORE_COEFFICIENTS})
