"""From a grid of cells to a dataset, whatever the format was."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from acpgui.base.messages import Joined, Message, Plural, listing, names, quoted
from acpgui.base.progress import Tick, stage
from acpgui.data.cells.decimals import settle_decimals
from acpgui.data.cells.kinds import are_identifiers, typed_column
from acpgui.data.cells.sorting import Cells, sort_cells
from acpgui.data.cells.ticks import read_ticks
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.labels import without_shared_stems
from acpgui.data.notices import Notice, Remedy, Retype
from acpgui.data.source import Reading, Source, column_letters
from acpgui.data.vocabulary import Kind, Role
from acpgui.reading import limits
from acpgui.reading.body import Census, individual_rows
from acpgui.reading.grid import Grid, NoTableError
from acpgui.reading.header import combine, distinct_names, long_labels, main_row, start_of_twin, without_fillers
from acpgui.reading.layout import TableLayout, cell_text, find_layout
from acpgui.reading.meanings import Meanings
from acpgui.reading.orientation import samples_in_columns
from acpgui.reading.ragged import header_is_one_short, misaligned_rows
from acpgui.reading.roles import suggest_roles
from acpgui.reading.summaries import set_totals_aside
from acpgui.stats.arrays import Integers, Mask

_NO_DATA = Message("It has a header but no rows of data.")
_LONG_QUESTION = 20  # characters; a shorter stem leaves room for the item in a figure
_PARAMETER_ROW = re.compile(r"(?:coeff?(?:icient)?|bar[èe]me|pond[ée]ration|weight|lo[dq])s?\.?", re.IGNORECASE)


@dataclass(frozen=True)
class _Header:
    lines: list[list[str]]
    names: list[str]  # the line that gives the names
    row: int  # its number in the source; 0 when there is no header
    fields: int | None  # how many it has
    headings: list[str]  # one for each column, blank where it has none


# Guesses are made on whatever the cells hold, and an overflow only makes one of them fail.
@np.errstate(all="ignore")
def assemble(grid: Grid, source: Source, tick: Tick) -> Dataset:
    asked = source.asked
    grid, layout = _locate(grid, asked)
    header = _read_header(grid, layout)
    body = grid.rows(layout.first_data_row, len(grid))
    _require(len(body) > 0, _NO_DATA, grid)
    columns = _sorted_columns(body, stage(tick, 0, 0.7))
    meanings = Meanings(dict(enumerate(zip(header.headings, columns, strict=True))), asked)
    census = Census(columns, body.row_numbers)
    keep, skipped = individual_rows(census, header.lines, whole=asked.range is not None and asked.range[-1].isdigit())
    _require(keep.any(), _NO_DATA, grid)

    header, shifted = _align_header(header, body, columns, asked)
    titles, labels, repeated = _names_and_labels(header, grid)
    kinds = {title: asked.kinds[label] for title, label in zip(titles, labels, strict=True) if label in asked.kinds}
    kinds |= asked.kinds
    notices = [*grid.notices, *_layout_notices(grid, layout, header.row, asked), *shifted]
    notices += [*_twin_notices(grid, header, asked), *skipped, *repeated]
    # Totals are checked on the numbers, so the decimal mark is settled first.
    decimal, doubts = settle_decimals(_with_numbers(titles, census), grid.found.separator, asked)
    areas, totals = set_totals_aside(census, keep, asked)
    notices += [*doubts, *totals]

    rows = _kept_rows(keep)
    columns = [cells.take(rows) for cells in columns]
    suspects, uneven = _suspect_rows(body, rows, header, columns)
    suspects = tuple(sorted({*suspects, *areas}))
    used, empty = _used_columns(columns, header)
    _require(len(used) >= 2, Message("It holds a single column, and a table needs at least two."), grid)

    found = replace(grid.found, header_row=header.row, decimal=decimal, range=asked.range, transpose=asked.transpose)
    typed = {at: typed_column(titles[at], columns[at], kinds, int(grid.column_numbers[at])) for at in used}
    typed |= {at: replace(typed[at], label=labels[at]) for at in used if labels[at]}
    dataset = build_dataset(
        list(typed.values()),
        {position: columns[at] for position, at in enumerate(used)},
        [not header.headings[at] for at in used],
        replace(source, found=found),
    )
    notices += [*empty, *uneven, *meanings.notices(typed), *dataset.notices]
    notices += samples_in_columns(header.lines, dataset, asked)
    return replace(dataset, source_rows=body.row_numbers[rows], suspect_rows=suspects, notices=tuple(notices))


@np.errstate(all="ignore")
def build_dataset(
    columns: Sequence[Column], cells: Mapping[int, Cells], unnamed: Sequence[bool], source: Source
) -> Dataset:
    """Gives each column its role. `cells` holds, by position, those of the columns that may have held text."""
    boxes = {at: box for at, box in read_ticks(columns).items() if box.name not in source.asked.kinds} if cells else {}
    columns = [boxes.get(at, column) for at, column in enumerate(columns)]
    roles, notices = suggest_roles(columns, unnamed)
    if boxes:
        ticked = names(box.name for box in boxes.values())
        notices.append(Notice(Message("Read as tick boxes, where a blank means no: {columns}.", columns=ticked)))
    mixed = tuple(
        at
        for at, each in cells.items()
        if columns[at].kind is not Kind.NUMERIC and roles[at] is not Role.LABEL
        if source.asked.kinds.keys().isdisjoint((columns[at].name, columns[at].label))
        if np.count_nonzero(each.words()) > 2 or not are_identifiers(each)
        if each.words().any() and np.count_nonzero(~np.isnan(each.numbers)) >= 0.3 * np.count_nonzero(each.filled())
    )
    if mixed:
        message = Message(
            "Read as text, because many cells are not numbers: {columns}.",
            columns=names(columns[at].name for at in mixed),
        )
        notices.append(
            Notice(
                message,
                Remedy(Message("Read as numbers"), Retype(tuple(columns[at].id for at in mixed), Kind.NUMERIC)),
                warning=True,
            )
        )
    if measured := [f"{columns[at].name} ({each.unit})" for at, each in cells.items() if each.unit[-1:].isalpha()]:
        notices.append(Notice(Message("Units typed in the cells were dropped: {columns}.", columns=names(measured))))
    return Dataset.of(columns, source, roles).with_notices(notices)


def _read_header(grid: Grid, layout: TableLayout) -> _Header:
    if not layout.header:
        return _Header([], [], 0, None, [""] * grid.width)
    lines = [list(map(cell_text, row)) for row in grid.rows(layout.header.start, layout.header.stop).cells()]
    telling = without_fillers(lines)
    main = main_row(telling)
    row = layout.header[main]
    return _Header(lines, lines[main], int(grid.row_numbers[row]), int(grid.field_counts[row]), combine(telling))


def _names_and_labels(header: _Header, grid: Grid) -> tuple[list[str], list[str], list[Notice]]:
    """A heading that repeats a long question is cut down to its item, and stays whole as the label."""
    headings = header.headings
    labels = long_labels(without_fillers(header.lines), headings) if len(header.lines) > 1 else [""] * len(headings)
    short = without_shared_stems(headings, _LONG_QUESTION)
    labels = [
        heading if name != heading else label for name, heading, label in zip(short, headings, labels, strict=True)
    ]
    titles, notices = distinct_names(short, grid.column_numbers.tolist())
    if cut := [name for name, heading in zip(short, headings, strict=True) if name != heading]:
        message = Message(
            "Named without the question that they share, which stays as their long label: {columns}.",
            columns=names(cut),
        )
        notices.append(Notice(message))
    return titles, labels, notices


def _align_header(header: _Header, body: Grid, columns: list[Cells], asked: Reading) -> tuple[_Header, list[Notice]]:
    """Moves the names one column to the right when the first column has none."""
    if body.found.separator is None or len(header.lines) != 1 or not header_is_one_short(header.headings, columns):
        return header, []
    assert header.fields is not None
    # A header line that ends in a separator may instead leave its last column unnamed.
    unsure = bool(header.fields >= body.field_counts[0])
    if unsure and asked.header_row:
        return header, []
    remedy = Remedy(Message("Keep the names in place"), replace(asked, header_row=header.row)) if unsure else None
    message = Message("The header is one name short, so the first column was taken as the row names.")
    shifted = replace(header, fields=header.fields + 1, headings=["", *header.headings[:-1]])
    return shifted, [Notice(message, remedy, warning=unsure)]


def _twin_notices(grid: Grid, header: _Header, asked: Reading) -> list[Notice]:
    if asked.transpose or (twin := start_of_twin(header.names)) is None:
        return []
    left, right = (column_letters(int(number)) for number in grid.column_numbers[[0, twin - 1]])
    remedy = Remedy(Message("Read the left one only"), replace(asked, range=f"{left}:{right}"))
    return [Notice(Message("Two tables seem to stand side by side, and were read as one."), remedy, warning=True)]


def _with_numbers(titles: Sequence[str], census: Census) -> list[tuple[str, Cells]]:
    numeric = set(census.numeric)
    return [
        (title, cells) for title, cells in zip(titles, census.columns, strict=True) if cells.marks or cells in numeric
    ]


def _kept_rows(keep: Mask) -> slice | Integers:
    """A slice if it can be, which copies nothing."""
    kept = np.flatnonzero(keep)
    return slice(kept[0], kept[-1] + 1) if kept[-1] - kept[0] < len(kept) else kept


def _suspect_rows(
    body: Grid, rows: slice | Integers, header: _Header, columns: list[Cells]
) -> tuple[tuple[int, ...], list[Notice]]:
    """The rows that start excluded."""
    suspects, notices = misaligned_rows(
        body.field_counts[rows], header.fields, columns, body.row_numbers[rows], body.found.separator
    )
    if header.lines and _PARAMETER_ROW.fullmatch(name := columns[0].text(0)):
        message = Message("The row {name} describes the columns, so it is excluded.", name=quoted(name))
        return (0, *suspects), [*notices, Notice(message, warning=True)]
    return suspects, notices


def _used_columns(columns: list[Cells], header: _Header) -> tuple[list[int], list[Notice]]:
    blank = [cells.is_blank() for cells in columns]
    empty = [heading for heading, is_blank in zip(header.headings, blank, strict=True) if is_blank and heading]
    notices = [Notice(Message("Empty columns were left out: {columns}.", columns=names(empty)))] if empty else []
    return [position for position, is_blank in enumerate(blank) if not is_blank], notices


def _sorted_columns(body: Grid, tick: Tick) -> list[Cells]:
    columns = []
    for position in range(body.width):
        tick(position / body.width)
        columns.append(sort_cells(body.parts(position)))
    return columns


def _require(holds: bool | np.bool_, problem: Message, grid: Grid) -> None:
    if not holds:
        raise NoTableError(Joined(" ", [problem, *(notice.message for notice in grid.notices)]))


def _locate(grid: Grid, asked: Reading) -> tuple[Grid, TableLayout]:
    if asked.range:
        grid = grid.cropped(asked.range)
    _require(len(grid) > 0 and grid.width > 0, Message("It has no filled cell."), grid)
    if asked.header_row is None:
        layout = find_layout(grid)
    elif asked.header_row == 0:
        found = find_layout(grid)
        layout = TableLayout(range(0), found.header[-1] if found.header else found.first_data_row)
    else:
        row = int(np.searchsorted(grid.row_numbers, asked.header_row))
        is_there = row < len(grid) and grid.row_numbers[row] == asked.header_row
        _require(is_there, Message("Row {row} is empty, so it cannot be the header.", row=asked.header_row), grid)
        layout = TableLayout(range(row, row + 1), row + 1)
    if not asked.transpose:
        return grid, layout
    limits.check_size(grid.width, len(grid))
    # Titles and notes are not variables: only the rows that reach across the table are turned.
    start = layout.header.start if layout.header else layout.first_data_row
    grid = grid.rows(start, len(grid))
    filled = np.array([sum(cell not in (None, "") for cell in row) for row in grid.cells()])
    grid = grid.rows(0, int(np.flatnonzero(filled > min(1, filled.max() - 1))[-1]) + 1).transposed()
    return grid, find_layout(grid)


def _layout_notices(grid: Grid, layout: TableLayout, header_row: int, asked: Reading) -> list[Notice]:
    if asked.transpose:
        return []
    notices = []
    top = layout.header.start if layout.header else layout.first_data_row
    if top:
        message: Message = Plural(
            "Row {rows} stands above the table and was skipped.",
            "Rows {rows} stand above the table and were skipped.",
            top,
            rows=listing(grid.row_numbers[:top], top),
        )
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
