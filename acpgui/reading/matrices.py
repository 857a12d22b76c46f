"""Brings a correlation or covariance matrix, as papers print it, to a plain square of correlations."""

import re
from dataclasses import replace

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names
from acpgui.base.text import folded
from acpgui.data.cells.spelling import spell
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE
from acpgui.data.matrices import ROUNDING
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES, Kind, Role
from acpgui.reading.grid import Grid
from acpgui.stats.arrays import Floats

_SPARE_LINES = 8  # means, deviations, sizes and notes, beside or under the matrix
_NUMBERED = re.compile(r"\(?(\d+)[.)]?(?:\s+(.+))?")
_SIZE = re.compile(r"\bn\s*=\s*(\d[\d ,]*\d|\d)", re.IGNORECASE)


def plain_matrix(dataset: Dataset, grid: Grid | None = None) -> Dataset:
    """Any other table is returned as it is. A matrix is known by rows that are named as its columns."""
    count, label = len(dataset), dataset.columns[0]
    if not 3 <= count <= MOST_VARIABLES + _SPARE_LINES or abs(len(dataset.columns) - count) > _SPARE_LINES:
        return dataset
    titles = [label.text(row) for row in range(count)]
    paired = _pair(titles, dataset.columns[1:])
    rows = [row for row in range(count) if row in paired]
    if len(rows) < 2 or len(rows) < 0.5 * count:
        return dataset
    # With a blank diagonal, the last column of a lower triangle is empty, and is often left out.
    after = rows[-1] + 1
    if after < count and not _is_statistic(titles[after]) and np.isnan(_numbers(paired[rows[-1]], rows[:-1])).all():
        rows.append(after)
    blank = np.full(len(rows), np.nan)
    cells = np.array([_numbers(paired[row], rows) if row in paired else blank for row in rows]).T
    correlations = _correlations(cells) if len(rows) >= 3 else None
    variables = [match[2] if (match := _NUMBERED.fullmatch(titles[row])) and match[2] else titles[row] for row in rows]
    if correlations is None or len({label.name, *variables}) <= len(variables):
        return dataset
    columns = [
        Column(
            FROM_SOURCE + name,
            name,
            Kind.NUMERIC,
            line.copy(),
            source_number=paired[row].source_number if row in paired else 0,
        )
        for name, row, line in zip(variables, rows, correlations[0].T, strict=True)
    ]
    if rows[-1] not in paired:
        columns[-1] = replace(columns[-1], source_number=columns[-2].source_number + 1)
    label = replace(
        label, kind=Kind.TEXT, values=np.arange(len(rows), dtype=np.int32), levels=np.array(variables, dtype=object)
    )
    notices = [Notice(Message("The table holds covariances. They were turned into correlations."))] * correlations[1]
    others = [column.name for column in dataset.columns[1:] if column not in paired.values()]
    if others := others + [title for row, title in enumerate(titles) if row not in rows and title]:
        notices.append(Notice(Message("Left out, as no part of the matrix: {lines}.", lines=names(others))))
    roles = (Role.LABEL, *[Role.ACTIVE] * len(rows))
    source = replace(dataset.source, index=None, frame=None)
    size = _sample_size(titles, paired[rows[0]], grid)
    matrix = Dataset.of([label, *columns], source, roles, dataset.source_rows[rows])
    return replace(matrix, notices=tuple(notices), sample_size=size)


def _pair(titles: list[str], columns: tuple[Column, ...]) -> dict[int, Column]:
    """The column that each row is named after: by its name, or by the number before it."""
    by_name, paired = {folded(column.name).strip("()."): column for column in columns}, {}
    for row, title in enumerate(titles):
        match = _NUMBERED.fullmatch(title)
        for name in filter(None, (title, *(match.groups() if match else ()))):
            if (column := by_name.pop(folded(name).strip("()."), None)) is not None:
                paired[row] = column
                break
    return {row: column for row, column in paired.items() if not _is_statistic(titles[row])}


def _is_statistic(title: str) -> bool:
    return bool(
        _SIZE.search(title)
        or re.fullmatch(r"means?|moyennes?|s\.?d\.?|std.*|ecart.?type|notes?\b.*|\*.*|", folded(title))
    )


def _numbers(column: Column, rows: list[int]) -> Floats:
    """Without the stars that mark a p-value."""
    numbers = column.values[rows] if column.kind is Kind.NUMERIC else np.full(len(rows), np.nan)
    for rank in np.flatnonzero(np.isnan(numbers)).tolist() if column.kind is not Kind.NUMERIC or column.unread else ():
        text = column.text(rows[rank]).rstrip("*†‡ ")
        if (spelt := spell(text)) is not None:
            numbers[rank] = spelt.value("," if "," in text else ".")
    return numbers


def _correlations(cells: Floats) -> tuple[Floats, bool] | None:
    """With whether the cells were covariances; None if they are neither, as in a table of flows or of distances."""
    diagonal, lower = np.diag(cells).copy(), np.tri(len(cells), k=-1, dtype=bool)
    for triangle in (lower, lower.T):
        if not np.nan_to_num(cells[triangle]).any():  # a triangle padded with zeros
            cells[triangle] = np.nan
    np.fill_diagonal(cells, np.nan)
    pairs = np.count_nonzero(lower)
    given = np.count_nonzero(~(np.isnan(cells) & np.isnan(cells.T))[lower])
    unlike = np.count_nonzero((np.abs(cells - cells.T) > ROUNDING * np.fmax(1, np.abs(cells)))[lower])
    if given < 0.8 * pairs or unlike > max(1, pairs / 10) or not np.nansum(cells % 1) or (diagonal == 0).all():
        return None
    # A reliability in brackets reads as a negative number.
    if (np.isnan(diagonal) | (diagonal == 1) | (diagonal < 0)).all():
        np.fill_diagonal(cells, 1)
        return None if np.count_nonzero(np.abs(cells) > 1) > max(2, pairs / 10) else (cells, False)
    if not (diagonal > 0).all():
        return None
    if diagonal.min() >= 0.5 and diagonal.max() <= 1:
        raise InputError(
            Message(
                "It is a symmetric matrix whose diagonal may hold reliabilities or variances. "
                "If it holds correlations, put 1 along the diagonal."
            )
        )
    cells /= np.sqrt(np.outer(diagonal, diagonal))
    np.fill_diagonal(cells, 1)
    return None if (np.abs(cells) > 1 + ROUNDING).any() else (cells.clip(-1, 1), True)


def _sample_size(titles: list[str], first: Column, grid: Grid | None) -> int | None:
    """From a line named N, or else from a title or a note."""
    sizes = [_numbers(first, [row])[0] for row, title in enumerate(titles) if title.lower() == "n"]
    cells = titles if grid is None else grid.cells().ravel()
    stated = {match[1] for cell in cells if isinstance(cell, str) for match in _SIZE.finditer(cell)}
    sizes += [int(re.sub(r"\D", "", text)[:12]) for text in stated] if len(stated) == 1 else []
    return next((int(size) for size in sizes if 3 <= size <= 1e9), None)
