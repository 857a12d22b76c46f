"""The largest table that is read."""

from acpgui.base.errors import InputError
from acpgui.base.messages import Message

MOST_ROWS = 10_000_000
MOST_COLUMNS = 100_000
MOST_CELLS = 200_000_000
MOST_LINE_BYTES = 16 << 20
MOST_UNPACKED_BYTES = 4 << 30


def exceeds(rows: float, columns: int) -> bool:
    return rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS


def check_size(rows: int, columns: int) -> None:
    # One row more than the limit is the header.
    if exceeds(rows - 1, columns):
        raise InputError(
            Message(
                "It has at least {rows:,} rows and {columns:,} columns. "
                "The limits are {most_rows:,} rows, {most_columns:,} columns and {most_cells:,} cells.",
                rows=rows,
                columns=columns,
                most_rows=MOST_ROWS,
                most_columns=MOST_COLUMNS,
                most_cells=MOST_CELLS,
            )
        )
