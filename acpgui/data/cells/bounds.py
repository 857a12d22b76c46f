"""Values that are only known to be under a detection limit, or over a range."""

import re
from collections import Counter

import numpy as np

from acpgui.data.cells.sorting import Cells
from acpgui.data.cells.spelling import Spelt, spell

_LIMIT = r"l\.?[od]?\.?[dq]\.?|m?dl|[lm]?rl|ll?oq|seuil|limite?(?: de (?:détection|quantification))?"
_BOUND = re.compile(rf"(?P<side>[<≤>≥])=? ?(?:(?:{_LIMIT})[ (=]*)?(?P<limit>[^)]+)\)?", re.IGNORECASE)
_UNSTATED = re.compile(
    rf"(?:[<≤]|below|inf\.?(?: à)?) ?(?:{_LIMIT})|b\.?d\.?l\.?|bl[oq]q?d?"
    r"|not detected|non[- ]d[ée]tect(?:ée?)?|traces?",
    re.IGNORECASE,
)
SHARES_OF_THE_LIMIT = {"half": 0.5, "limit": 1.0, "zero": 0.0, "missing": np.nan}


def read_bounds(cells: Cells, below_limit: str) -> tuple[str, ...]:
    """Gives them a value, and returns their texts. With no plain number beside them, they are names of classes."""
    if cells.codes is None or np.isnan(cells.numbers).all():
        return ()
    share, values = SHARES_OF_THE_LIMIT[below_limit], dict[int, Spelt | float]()
    for at in np.flatnonzero(cells.is_word).tolist():
        text = cells.texts[at]
        if _UNSTATED.fullmatch(text):
            # The smallest value that was measured stands for the limit.
            cells.read_with(cells.mark or ".")
            values[at] = share * float(np.min(cells.numbers, initial=np.inf, where=cells.numbers > 0))
        elif (match := _BOUND.fullmatch(text)) and (limit := spell(match["limit"])) and limit.unit in ("", cells.unit):
            factor = share if match["side"] in "<≤" else 1
            values[at] = Spelt(factor * limit.with_point, factor * limit.with_comma, limit.unit)
            cells.marks = Counter(cells.marks) + Counter([limit.mark] if limit.mark else [])
    values = {at: value for at, value in values.items() if value != np.inf}
    if values:
        cells.give_values(values)
    return tuple(cells.texts[list(values)])
