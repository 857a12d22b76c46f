"""The margins of the table, and how far its cells are from independence."""

from dataclasses import replace
from functools import partial

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import EACH_ROW, EACH_VARIABLE, Across, Cells, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.methods.ca.chance import Independence
from acpgui.methods.ca.sentences import judged_independence
from acpgui.stats.arrays import Floats

_QUICK_CELLS = 50_000

_ROW_MASSES = TableKind(
    key="row_masses",
    title=Message("Rows: masses"),
    explanation=Message("Each one's share of the total count, and of the inertia."),
    index=EACH_ROW,
    columns=(TableColumn("mass", Message("mass (%)")), TableColumn("inertia", Message("inertia (%)"))),
    decimals=2,
)
_COLUMN_MASSES = replace(_ROW_MASSES, key="column_masses", title=Message("Columns: masses"), index=EACH_VARIABLE)
_CHI2_RESIDUALS = TableKind(
    key="chi2_residuals",
    title=Message("Departures from independence"),
    explanation=Message(
        "(observed − expected) / √expected. Beyond ±2, a cell is fuller or emptier than chance allows."
    ),
    index=EACH_ROW,
    across=Across(faint=2),
    decimals=2,
    report=Chapter.DETAILS,
)


def independence(basis: Basis, *, unrelated: Independence, distances: Floats) -> Aid:
    """`distances` are the columns'."""
    masses = unrelated.masses
    table, row_masses, row_distances = basis.table, basis.table.sample.weights, basis.axes.distances
    assert row_distances is not None

    def percents(masses: Floats, distances: Floats) -> Cells:
        return {"mass": 100 * masses, "inertia": 100 * (masses * distances / basis.spectrum.inertia)}

    def residuals() -> Floats:
        return (np.asarray(table.columns).T - masses) * np.sqrt(table.chosen["total"] * row_masses[:, None] / masses)

    withheld = basis.unless_wide(slow=len(row_masses) * basis.width > _QUICK_CELLS)
    return Aid(
        tables=[
            _ROW_MASSES.table(basis.row_names(), partial(percents, row_masses, row_distances)),
            _COLUMN_MASSES.table(table.titles, partial(percents, masses, distances)),
            _CHI2_RESIDUALS.table(basis.row_names(), residuals, across=table.titles, withheld=withheld),
        ],
        findings=partial(judged_independence, basis, unrelated),
    )
