"""Tells a table that is itself a correlation matrix, whole or as one triangle."""

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import MOST_VARIABLES, Kind, Role
from acpgui.stats.arrays import Floats

ROUNDING = 0.0011  # between the two triangles of a matrix printed with three decimals


def matrix_columns(dataset: Dataset) -> list[int]:
    """The positions of the matrix's columns; none if the table is not a correlation matrix."""
    if not 3 <= len(dataset) <= min(len(dataset.columns), MOST_VARIABLES) or len(dataset.columns) > len(dataset) + 3:
        return []
    positions = [
        position
        for position, column in enumerate(dataset.columns)
        if column.kind is Kind.NUMERIC and dataset.suggested_roles[position] is not Role.LABEL
    ][-len(dataset) :]
    cells = np.array([dataset.columns[position].numbers for position in positions])
    if len(positions) < len(dataset) or (np.abs(np.diag(cells) - 1) > 1e-6).any() or np.isnan(np.diag(cells)).any():
        return []
    pairs = len(cells) * (len(cells) - 1)
    slips = np.count_nonzero(np.abs(cells - cells.T) > ROUNDING) + np.count_nonzero(np.abs(cells) > 1 + 1e-6)
    whole_numbers = not np.nansum(cells % 1)  # presences and absences, or a network
    return [] if slips > max(4, pairs / 4) or slips >= pairs or whole_numbers else positions


def stated_correlations(dataset: Dataset, wanted: list[int]) -> Floats:
    """Between some of the matrix's columns. A cell that cannot be right is refused by its address."""
    positions = matrix_columns(dataset)
    rows = [positions.index(position) for position in wanted]
    cells = np.array([dataset.columns[position].numbers[rows] for position in wanted])
    for faulty, problem in (
        (np.isnan(cells) & np.isnan(cells.T), Message("is missing")),
        (np.abs(cells) > 1 + 1e-6, Message("is not between −1 and 1")),
        (np.abs(cells - cells.T) > ROUNDING, Message("differs from its mirror image across the diagonal")),
    ):
        for column, row in np.argwhere(faulty)[:1].tolist():
            address = dataset.address(rows[row], wanted[column])
            raise InputError(
                Message(
                    "This table is a correlation matrix, but its cell {address} {problem}.",
                    address=address,
                    problem=problem,
                )
            )
    return np.clip(np.nanmean([cells, cells.T], axis=0), -1, 1)
