"""What the reading dialog shows."""

from dataclasses import dataclass

from acpgui.base.errors import InputError
from acpgui.data.dataset import Dataset
from acpgui.data.source import Reading


@dataclass(frozen=True, eq=False)
class Preview:
    """The first cells of a source as they stand, and what reading them gives."""

    cells: list[list[str]]
    row_numbers: list[int]
    column_numbers: list[int]
    sheets: tuple[str, ...]
    found: Reading
    outcome: Dataset | InputError | None
