"""Finds rows and columns by name, whatever the case and the accents."""

import numpy as np

from acpgui.base.progress import Tick
from acpgui.base.text import folded
from acpgui.project.project import Project
from acpgui.stats.arrays import Mask


def find_rows(project: Project, text: str, tick: Tick) -> Mask:
    """The rows whose name is the text or, if there are none, holds it."""
    wanted, count = folded(text.strip()), len(project.dataset)
    exact, partial = np.zeros((2, count), dtype=bool)
    for row, name in enumerate(project.analysis.row_names(project.dataset)):
        if row % 20_000 == 0:
            tick(row / count)
        if wanted in (name := folded(name)):
            partial[row], exact[row] = True, wanted == name
    return exact if exact.any() else partial


def find_columns(project: Project, text: str) -> list[int]:
    wanted = folded(text.strip())
    return [
        position
        for position, column in enumerate(project.dataset.columns)
        if wanted in folded(f"{column.name}\n{column.label}")
    ]
