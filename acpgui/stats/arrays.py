"""Array types, and a division that may be undefined."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# A table as one array per variable, or as a (variables, rows) array: neither needs a copy of the data.
Columns = Sequence[Floats] | Floats


def ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Division that is undefined (NaN) where the denominator is not positive."""
    return numerator / np.where(denominator > 0, denominator, np.nan)
