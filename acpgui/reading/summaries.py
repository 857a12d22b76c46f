"""Sets aside the rows that sum up others, and says which."""

from dataclasses import replace

import numpy as np

from acpgui.base.messages import Message, listing, quoted
from acpgui.data.notices import Notice, Remedy
from acpgui.data.source import Reading
from acpgui.reading.areas import aggregate_rows
from acpgui.reading.body import Census
from acpgui.reading.sums import summing_rows
from acpgui.reading.totals import total_rows
from acpgui.stats.arrays import Mask


def set_totals_aside(census: Census, keep: Mask, asked: Reading) -> tuple[list[int], list[Notice]]:
    """Takes the totals out of `keep`. Areas such as World stay: their ranks among the kept rows are returned."""
    if asked.keep_totals:
        return [], []
    totals, doubtful = total_rows(census, keep)
    keep[list(totals)] = False
    sums = summing_rows(census, keep)
    keep[list(sums)] = False
    wholes, unsure = aggregate_rows(census, keep)
    totals |= sums
    doubtful = {row: name for row, name in doubtful.items() if keep[row]}

    def listed(rows: dict[int, str]) -> Message:
        numbers = ((name, census.row_numbers[row]) for row, name in sorted(rows.items()))
        return listing(
            (
                Message("{name} (row {row})", name=quoted(name), row=row) if name else Message("row {row}", row=row)
                for name, row in numbers
            ),
            len(rows),
        )

    notices = []
    if totals:
        message = Message("Set aside as a total or a summary of other rows: {rows}.", rows=listed(totals))
        notices.append(Notice(message, Remedy(Message("Keep as data"), replace(asked, keep_totals=True))))
    if wholes:
        message = Message("Excluded, as areas that include other rows: {rows}.", rows=listed(wholes))
        notices.append(Notice(message, Remedy(Message("Keep as data"), replace(asked, keep_totals=True))))
    if unsure:
        message = Message("Kept, though named like an area that includes other rows: {rows}.", rows=listed(unsure))
        notices.append(Notice(message, warning=True))
    if doubtful:
        message = Message(
            "Named like a total, but kept because its values do not add up: {rows}.", rows=listed(doubtful)
        )
        notices.append(Notice(message, warning=True))
    return (np.cumsum(keep)[sorted(wholes)] - 1).tolist() if wholes else [], notices
