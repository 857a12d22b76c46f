"""The ids by which a project refers to columns and rows. They outlast renaming, sorting and reloading."""

import secrets
from enum import IntEnum

import numpy as np

from acpgui.stats.arrays import Integers

# Where the column came from, then the name that it first had: "source:Height". So none is taken for a keyword.
ColumnId = str
FROM_SOURCE, FROM_STEP, FROM_RESULT = "source:", "step:", "result:"


class RowOrigin(IntEnum):
    SOURCE = 0
    ADDED = 1  # by a step, from another table


def first_name(column: ColumnId) -> str:
    return column.partition(":")[2]


def new_row_ids(count: int) -> Integers:
    """Ids that no other row of a project has. A first reading simply numbers its rows from 0."""
    batch = 1 + secrets.randbits(30)
    return (batch << 32) + np.arange(count, dtype=np.int64)
