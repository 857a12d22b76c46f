"""Names the cells that look like typing errors, whatever the method."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message, Plural, listing, quoted
from acpgui.data.notices import DeclareCodes, MakeSupplementary, Notice, Remedy
from acpgui.stats.wild import suspect_lines, wild_values


def wild_cells(basis: Basis) -> Aid:
    return Aid(findings=lambda: _findings(basis))


def _cells(basis: Basis) -> Iterator[tuple[int, int]]:
    """Each one's row and column in the dataset."""
    table, sample = basis.table, basis.table.sample
    if table.as_profiles or not basis.width or not sample.active_rows.size:
        return
    ranks = sorted({*suspect_lines(table.columns).tolist(), *table.gaps})  # a prediction can copy a wild value
    for rank in ranks:
        for row in sample.active_rows[wild_values(table.observed(rank), basis.width)].tolist():
            yield row, sample.active_columns[rank]
    if table.target is not None:
        for row in sample.active_rows[wild_values(table.target[1], basis.width)].tolist():
            yield row, basis.dataset.find(basis.settings["target"])


def _findings(basis: Basis) -> Findings:
    dataset, changes = basis.dataset, [notice.remedy.change for notice in basis.table.notices if notice.remedy]
    # Codes for a missing value have a notice of their own.
    codes = {code for change in changes if isinstance(change, DeclareCodes) for code in change.codes}
    cells = [
        (row, at)
        for row, at in _cells(basis)
        if (dataset.columns[at].id, dataset.columns[at].numbers[row]) not in codes
    ]
    if not cells:
        return Findings()
    named = (
        Message(
            "{value:.7g} in {column} for {row} ({address})",
            value=float(dataset.columns[at].numbers[row]),
            column=quoted(dataset.columns[at].name),
            row=quoted(basis.analysis.row_names(dataset, np.array([row]))[0]),
            address=dataset.address(row, at),
        )
        for row, at in cells
    )
    message = Plural(
        "{count:,} value is far from the rest of its column, and may be a typing error: {cells}.",
        "{count:,} values are far from the rest of their column, and may be typing errors: {cells}.",
        len(cells),
        cells=listing(named, len(cells), 4),
    )
    rows = tuple(dataset.row_ids[sorted({row for row, _ in cells})].tolist())
    remedy = Remedy(Message("Make supplementary"), MakeSupplementary(rows))
    is_few = len(rows) <= len(basis.table.sample.active_rows) / 4
    return Findings(notices=[Notice(message, remedy if is_few else None, warning=True)], remarks=[message])
