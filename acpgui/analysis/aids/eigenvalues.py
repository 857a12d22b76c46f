"""The eigenvalues and their scree plot."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import THIRD_PANEL, Chapter
from acpgui.analysis.result import FigureKind, Use
from acpgui.analysis.table import AXIS_NUMBERS, Cells, TableColumn, TableKind
from acpgui.analysis.views.scree import scree_plot
from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats

EIGENVALUES = TableKind(
    key="eigenvalues",
    title=Message("Eigenvalues"),
    explanation=Message("The variance that each axis carries, and its share of the total inertia."),
    index=AXIS_NUMBERS,
    columns=(
        TableColumn("eigenvalue", Message("eigenvalue"), ".4f"),
        TableColumn("percent", Message("percent"), ".2f"),
        TableColumn("cumulative", Message("cumulative percent"), ".2f"),
    ),
    report=Chapter.EIGENVALUES,
    printed_lines=10,
)
SCREE_PLOT = FigureKind(slot=THIRD_PANEL, title=Message("Scree plot"), build=scree_plot, table=EIGENVALUES)


def scree(basis: Basis, more: Mapping[TableColumn, Floats] | None = None) -> Aid:
    """`more` holds the columns that a method adds to the table."""
    kind, eigenvalues, added = EIGENVALUES, basis.spectrum.eigenvalues, more or {}
    if added:
        kind = replace(kind, columns=(*kind.columns, *added))
    if not 1e-3 <= eigenvalues[:5].min() <= eigenvalues[0] < 1e12:  # decimals would show nothing, or too much
        kind = kind.with_column("eigenvalue", format=".3e")

    def compute() -> Cells:
        percents = 100 * eigenvalues / basis.spectrum.inertia
        return {
            "eigenvalue": eigenvalues,
            "percent": np.minimum(percents, 100),
            "cumulative": np.minimum(percents.cumsum(), 100),
            **{column.name: values for column, values in added.items()},
        }

    table = kind.table(axis_numbers(len(eigenvalues)), compute)
    return Aid(tables=[table], uses={Use.SPECTRUM: kind}, figures=[SCREE_PLOT])


def axis_numbers(count: int) -> list[str]:
    return [str(axis + 1) for axis in range(count)]
