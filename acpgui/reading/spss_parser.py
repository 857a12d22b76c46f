"""pyreadstat, for a process of its own. It imports nothing that would delay that process."""

import io
from typing import Any

import numpy as np


def parse(content: bytes, most_cells: int) -> tuple[dict[str, Any] | None, Any] | str:
    """The columns, unless there are too many cells, and what the file says of them; or else what is wrong with it."""
    import pyreadstat

    try:
        about = pyreadstat.read_sav(io.BytesIO(content), metadataonly=True, output_format="dict")[1]
        if (about.number_rows or 0) * (about.number_columns or 0) > most_cells:
            return None, about
        columns, about = pyreadstat.read_sav(
            io.BytesIO(content), user_missing=True, disable_datetime_conversion=True, output_format="dict"
        )
    except Exception as error:  # impossible dates, names and encodings each raise their own kind
        return str(error)
    for name, values in columns.items():
        if about.readstat_variable_types.get(name) != "string":
            columns[name] = np.array(values, dtype=float)
    return columns, about
