"""From a grid of cells to a dataset, whatever the format was."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.files.reading import limits
from acpgui.files.reading.body import Census, individual_rows
from acpgui.files.reading.cells import Cells, sort_cells
from acpgui.files.reading.columns import build_column, holds_numbers
from acpgui.files.reading.decimals import settle_decimals
from acpgui.files.reading.grid import Grid, NoTableError
from acpgui.files.reading.header import combine, distinct_names, main_row, start_of_twin
from acpgui.files.reading.layout import Layout, cell_text, find_layout
from acpgui.files.reading.ragged import header_is_one_short, misaligned_rows
from acpgui.files.reading.roles import suggest_roles
from acpgui.files.reading.totals import total_rows
from acpgui.model.dataset import Dataset
from acpgui.model.messages import Joined, Message, Plural, listing, names, quoted
from acpgui.model.notices import Notice, Remedy, Retype
from acpgui.model.progress import stage
from acpgui.model.source import Reading, Source, column_letters
from acpgui.model.vocabulary import Kind, Role
from acpgui.stats.arrays import Mask, Tick

_PARAMETER_ROW = re.compile(r"(?:coeff?(?:icient)?|bar[èe]me|pond[ée]ration|weight|lo[dq])s?\.?", re.IGNORECASE)


# Guesses are made on whatever the cells hold, and an overflow only makes one of them fail.
@np.errstate(all="ignore")
def assemble(grid: Grid, source: Source, tick: Tick) -> Dataset:
    asked = source.asked
    grid, layout = _locate(grid, asked)
    header = [list(map(cell_text, row)) for row in grid.rows(layout.header.start, layout.header.stop).cells()]
    names_at = main_row(header) if header else 0
    name_row = layout.header.start + names_at if header else None
    header_row = 0 if name_row is None else int(grid.row_numbers[name_row])
    notices = [*grid.notices, *_layout_notices(grid, layout, header_row, asked)]

    body = grid.rows(layout.first_data_row, len(grid))
    _require(len(body) > 0, Message("It has a header but no rows of data."), grid)
    columns = _sorted_columns(body, stage(tick, 0, 0.7))
    census = Census(columns, body.row_numbers)
    keep, skipped = individual_rows(census, header, whole=asked.range is not None and asked.range[-1].isdigit())
    _require(keep.any(), Message("It has a header but no rows of data."), grid)
    headings = combine(header) if header else [""] * grid.width
    shifted = grid.found.separator is not None and len(header) == 1 and header_is_one_short(headings, columns)
    # A header line that ends in a separator may instead leave its last column unnamed.
    unsure = shifted and grid.field_counts[layout.header.start] >= body.field_counts[0]
    if shifted := shifted and not (unsure and asked.header_row):
        headings = ["", *headings[:-1]]
        remedy = Remedy(Message("Keep the names in place"), replace(asked, header_row=header_row)) if unsure else None
        message = Message("The header is one name short, so the first column was taken as the row names.")
        notices.append(Notice(message, remedy, warning=bool(unsure)))
    if header and not asked.transpose and (twin := start_of_twin(header[names_at])) is not None:
        left, right = (column_letters(int(number)) for number in grid.column_numbers[[0, twin - 1]])
        remedy = Remedy(Message("Read the left one only"), replace(asked, range=f"{left}:{right}"))
        notices.append(
            Notice(Message("Two tables seem to stand side by side, and were read as one."), remedy, warning=True)
        )
    titles, repeated = distinct_names(headings, grid.column_numbers.tolist())
    numeric = {id(cells) for cells in census.numeric}
    named = [
        (title, cells) for title, cells in zip(titles, columns, strict=True) if cells.marks or id(cells) in numeric
    ]
    # Totals are checked on the numbers, so the decimal mark is settled first.
    decimal, doubts = settle_decimals(named, grid.found.separator, asked)
    notices += [*skipped, *repeated, *doubts, *_set_totals_aside(census, keep, asked)]

    kept = np.flatnonzero(keep)
    rows = slice(kept[0], kept[-1] + 1) if kept[-1] - kept[0] < len(kept) else kept
    columns, row_numbers = [cells.take(rows) for cells in columns], body.row_numbers[rows]
    header_count = None if name_row is None else int(grid.field_counts[name_row]) + shifted
    suspects, ragged = misaligned_rows(
        body.field_counts[rows], header_count, columns, row_numbers, grid.found.separator
    )
    first_name = columns[0].text(0)
    if header and _PARAMETER_ROW.fullmatch(first_name):
        suspects = (0, *suspects)
        ragged.append(
            Notice(
                Message("The row {name} describes the columns, so it is excluded.", name=quoted(first_name)),
                warning=True,
            )
        )
    used = [position for position, cells in enumerate(columns) if not cells.is_blank()]
    if empty := [headings[position] for position in sorted({*range(grid.width)} - {*used}) if headings[position]]:
        notices.append(Notice(Message("Empty columns were left out: {columns}.", columns=names(empty))))
    _require(len(used) >= 2, Message("It holds a single column, and a table needs at least two."), grid)

    found = replace(grid.found, header_row=header_row, decimal=decimal, range=asked.range, transpose=asked.transpose)
    dataset = build_dataset(
        [(titles[at], columns[at], int(grid.column_numbers[at])) for at in used],
        [not headings[at] for at in used],
        replace(source, found=found),
    )
    return replace(
        dataset, source_rows=row_numbers, suspect_rows=suspects, notices=(*notices, *ragged, *dataset.notices)
    )


@np.errstate(all="ignore")
def build_dataset(named: Sequence[tuple[str, Cells, int]], unnamed: Sequence[bool], source: Source) -> Dataset:
    """Gives each column its kind and its role. Each comes with its name and its number in the source."""
    kinds = source.asked.kinds
    columns = [
        build_column(name, cells, kinds.get(name, Kind.NUMERIC if holds_numbers(cells) else None), number)
        for name, cells, number in named
    ]
    roles, notices = suggest_roles(columns, unnamed)
    mixed = tuple(
        position
        for position, (name, cells, _) in enumerate(named)
        if columns[position].kind is not Kind.NUMERIC and roles[position] is not Role.LABEL and name not in kinds
        if cells.words().any() and np.count_nonzero(~np.isnan(cells.numbers)) >= 0.3 * np.count_nonzero(cells.filled())
    )
    if mixed:
        message = Message(
            "Read as text, because many cells are not numbers: {columns}.",
            columns=names(columns[at].name for at in mixed),
        )
        notices.append(Notice(message, Remedy(Message("Read as numbers"), Retype(mixed, Kind.NUMERIC)), warning=True))
    measured = [f"{name} ({cells.unit})" for name, cells, _ in named if cells.unit and cells.unit[-1].isalpha()]
    if measured:
        notices.append(Notice(Message("Units typed in the cells were dropped: {columns}.", columns=names(measured))))
    rows = np.zeros(len(columns[0].values), dtype=np.int32)
    return Dataset(tuple(columns), rows, source, roles, notices=tuple(notices))


def _sorted_columns(body: Grid, tick: Tick) -> list[Cells]:
    columns = []
    for position in range(body.width):
        tick(position / body.width)
        columns.append(sort_cells(body.parts(position)))
    return columns


def _require(holds: bool | np.bool_, problem: Message, grid: Grid) -> None:
    if not holds:
        raise NoTableError(Joined(" ", [problem, *(notice.message for notice in grid.notices)]))


def _locate(grid: Grid, asked: Reading) -> tuple[Grid, Layout]:
    if asked.range:
        grid = grid.cropped(asked.range)
    _require(len(grid) > 0 and grid.width > 0, Message("It has no filled cell."), grid)
    if asked.header_row is None:
        layout = find_layout(grid)
    elif asked.header_row == 0:
        found = find_layout(grid)
        layout = Layout(range(0), found.header[-1] if found.header else found.first_data_row)
    else:
        row = int(np.searchsorted(grid.row_numbers, asked.header_row))
        is_there = row < len(grid) and grid.row_numbers[row] == asked.header_row
        _require(is_there, Message("Row {row} is empty, so it cannot be the header.", row=asked.header_row), grid)
        layout = Layout(range(row, row + 1), row + 1)
    if not asked.transpose:
        return grid, layout
    limits.check_size(grid.width, len(grid))
    # Titles and notes are not variables: only the rows that reach across the table are turned.
    start = layout.header.start if layout.header else layout.first_data_row
    grid = grid.rows(start, len(grid))
    filled = np.array([sum(cell not in (None, "") for cell in row) for row in grid.cells()])
    grid = grid.rows(0, int(np.flatnonzero(filled > min(1, filled.max() - 1))[-1]) + 1).transposed()
    return grid, find_layout(grid)


def _layout_notices(grid: Grid, layout: Layout, header_row: int, asked: Reading) -> list[Notice]:
    if asked.transpose:
        return []
    notices = []
    top = layout.header.start if layout.header else layout.first_data_row
    if top:
        message: Message = Plural("Row {rows} stands above the table and was skipped.",
                         "Rows {rows} stand above the table and were skipped.",
                         top, rows=listing(grid.row_numbers[:top], top))  # fmt: skip
        notices.append(Notice(message))
    if len(layout.header) > 1:
        first, last = grid.row_numbers[[layout.header[0], layout.header[-1]]]
        message = Message(
            "The header spans rows {first} to {last}. The names come from row {row}, completed where needed.",
            first=first,
            last=last,
            row=header_row,
        )
        notices.append(Notice(message))
    if layout.guessed and layout.header and header_row == grid.row_numbers[layout.header[-1]]:
        message = Message("The numbers on row {row} were taken as the names of the columns.", row=header_row)
        notices.append(Notice(message, Remedy(Message("Read them as data"), replace(asked, header_row=0))))
    elif layout.guessed and not layout.header:
        row = int(grid.row_numbers[top])
        message = Message("No header was found, so row {row} was read as data.", row=row)
        notices.append(Notice(message, Remedy(Message("Use it as the header"), replace(asked, header_row=row)), True))
    return notices


def _set_totals_aside(census: Census, keep: Mask, asked: Reading) -> list[Notice]:
    """Takes the totals out of `keep`."""
    if asked.keep_totals:
        return []
    totals, doubtful = total_rows(census, keep)
    keep[list(totals)] = False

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
    if doubtful:
        message = Message(
            "Named like a total, but kept because its values do not add up: {rows}.", rows=listed(doubtful)
        )
        notices.append(Notice(message, warning=True))
    return notices
