"""What keeps a table from being one of counts."""

from collections.abc import Iterator, Sequence

import numpy as np

from acpgui.analysis.preparation import Preparation
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.text import plain_number
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.vocabulary import Role, Transform
from acpgui.stats.arrays import Floats, Integers

_LARGEST_COUNT = 1e100


def checked_counts(dataset: Dataset, positions: Sequence[int], rows: Integers) -> Floats:
    """(p, n), with zero for a blank. A cell that cannot be a count is refused by its address."""
    counts = np.array([dataset.columns[position].numbers[rows] for position in positions]).reshape(
        len(positions), len(rows)
    )
    faulty = (counts < 0) | (counts > _LARGEST_COUNT)
    for line, position in zip(faulty, positions, strict=True):
        if dataset.columns[position].unread:
            line |= np.isin(rows, list(dataset.columns[position].unread))
    for rank, at in np.argwhere(faulty)[:1].tolist():
        column, row = dataset.columns[positions[rank]], int(rows[at])
        raise InputError(
            Message(
                "Correspondence analysis needs counts of 0 or more, but {address} in {column} holds {value}.",
                address=dataset.address(row, positions[rank]),
                column=quoted(column.name),
                value=quoted(column.text(row) or plain_number(counts[rank, at])),
            )
        )
    return np.nan_to_num(counts)


def without_margins(work: Preparation, counts: Floats) -> Floats:
    """A row and a column that are both exact sums of the others are margins, whatever their names."""
    rows, columns = (
        np.isclose(2 * lines, lines.sum(axis=0), rtol=1e-9).all(axis=1) & (len(lines) > 2) & lines.any()
        for lines in (counts.T, counts)
    )
    margin = [position for position, is_sum in zip(work.active, columns, strict=True) if is_sum]
    if rows.sum() == columns.sum() == 1:
        work.drop_rows(rows, Message("Left out as a margin: the row {rows}.", rows=work.row_list(work.rows[rows])))
        work.drop_columns(
            margin, Message("Left out as a margin: the column {columns}.", columns=work.column_list(margin))
        )
        return counts[~columns][:, ~rows]
    if rows.any() or margin:
        message = Message(
            "{name} is the exact sum of the others, but is analysed with them. If it is a margin, exclude it.",
            name=work.column_list(margin) if margin else work.row_list(work.rows[rows]),
        )
        remedy = Remedy(Message("Make supplementary"), Reassign(work.dataset.ids_of(margin), Role.SUPPLEMENTARY))
        work.notices.append(Notice(message, remedy if margin else None, warning=True))
    return counts


def row_code_notices(work: Preparation, counts: Floats) -> Iterator[Notice]:
    if work.active[:1] == [0] and len(counts[0]) > 2 and (np.diff(counts[0]) > 0).all():
        message = Message(
            "{column} rises on every row, as codes for the rows do, but is analysed as counts.",
            column=work.column_list([0]),
        )
        yield Notice(
            message,
            Remedy(Message("Use it as the label"), Reassign(work.dataset.ids_of([0]), Role.LABEL)),
            warning=True,
        )


def require_raw_counts(work: Preparation) -> None:
    dataset, analysis = work.dataset, work.analysis
    transformed = {at for at in dataset.recoded if dataset.columns[at].recoding.transform is not Transform.NONE}
    if altered := [at for at in work.active if at in transformed or at in analysis.column_weights]:
        raise InputError(
            Message(
                "Correspondence analysis takes counts as they are. Remove the transform or the weight of {columns}.",
                columns=work.column_list(altered),
            )
        )


def without_empty_lines(work: Preparation, counts: Floats) -> Floats:
    """A row or a column that holds no count has no profile."""
    filled_columns, filled_rows = counts.sum(axis=1) > 0, counts.sum(axis=0) > 0
    empty = [at for at, filled in zip(work.active, filled_columns, strict=True) if not filled]
    work.drop_columns(
        empty, Message("Columns that hold no count were set aside: {columns}.", columns=work.column_list(empty))
    )
    unplaced = ~checked_counts(work.dataset, work.active, work.supplementary_rows).any(axis=0)
    rows = work.row_list(np.append(work.rows[~filled_rows], work.supplementary_rows[unplaced]))
    if unplaced.any() or not filled_rows.all():
        work.notices.append(Notice(Message("Rows that hold no count were set aside: {rows}.", rows=rows), warning=True))
    work.rows, work.supplementary_rows = work.rows[filled_rows], work.supplementary_rows[~unplaced]
    work.require_enough()
    return counts[filled_columns][:, filled_rows]


def require_inertia(eigenvalues: Floats) -> None:
    if not eigenvalues[0] > 1e-20:
        raise InputError(Message("All the rows have the same profile, so there is nothing to map."))
