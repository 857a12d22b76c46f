"""Cells typed by hand. The settings are four lists of one length, with an entry for each cell.

Each cell remembers what it replaced. If the source now says something else there, the source is the newer word.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message, Plural, listing, quoted
from acpgui.base.options import Option, Refers, Settings, settle
from acpgui.base.text import tidy
from acpgui.data.cells.entry import exact_text, typed_number, with_texts
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.steps.kind import COLUMNS, MOST_NAMED, StepKind, StepRun
from acpgui.data.vocabulary import Kind

_LISTS = ("rows", "columns", "values", "replaced")


class _Cell(NamedTuple):
    row: int  # its position, or −1
    column: int
    value: str
    replaced: str


def _cells(run: StepRun, settings: Settings) -> list[_Cell]:
    if len({len(settings[name]) for name in _LISTS}) > 1:
        raise InputError(Message("Each edited cell needs one row, one column and one value."))
    run.columns(settings["columns"])
    columns = [run.dataset.by_id.get(each, -1) for each in settings["columns"]]
    return list(map(_Cell, run.rows(settings["rows"]).tolist(), columns, settings["values"], settings["replaced"]))


def _is_there(cell: _Cell) -> bool:
    return cell.row >= 0 and cell.column >= 0


def _was_overtaken(dataset: Dataset, cell: _Cell) -> bool:
    return dataset.columns[cell.column].text(cell.row) not in (cell.replaced, cell.value)


def _apply(run: StepRun, settings: Settings) -> Dataset:
    dataset, by_column, overtaken = run.dataset, defaultdict(list), []
    for cell in filter(_is_there, _cells(run, settings)):
        if _was_overtaken(dataset, cell):
            overtaken.append(_describe(dataset, cell))
        else:
            by_column[cell.column].append(cell)
    if overtaken:
        message = Message(
            "The source has changed in these cells since they were edited, and its values stand: {cells}.",
            cells=listing(overtaken, len(overtaken)),
        )
        run.problems.append(message)
    changed = {}
    for position, cells in by_column.items():
        rows = np.array([cell.row for cell in cells])
        changed[position] = with_texts(dataset.columns[position], rows, [cell.value for cell in cells])
    return dataset.with_columns(changed)


def _describe(dataset: Dataset, cell: _Cell) -> Message:
    return Message(
        "{row}, {column}, from {before} to {after}",
        row=_row_name(dataset, cell.row),
        column=quoted(dataset.columns[cell.column].name),
        before=quoted(cell.replaced),
        after=quoted(cell.value),
    )


def _row_name(dataset: Dataset, row: int) -> Message:
    label = dataset.suggested_label
    return quoted(label.text(row)) if label and label.text(row) else Message("row {row}", row=row + 1)


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    count = len(settings["values"])
    try:
        cells = list(filter(_is_there, _cells(StepRun(dataset), settings)))
    except InputError:
        cells = []
    if not cells:
        return Plural("{count:,} cell is edited by hand.", "{count:,} cells are edited by hand.", count)
    described = [_describe(dataset, cell) for cell in cells[:MOST_NAMED]]
    return Plural(
        "{count:,} cell is edited by hand: {cells}.",
        "{count:,} cells are edited by hand: {cells}.",
        count,
        cells=Joined("; ", [*described, "…"] if len(described) < count else described),
    )


def _complete(dataset: Dataset, settings: Settings) -> Settings:
    """Notes what each cell holds now, refuses words among numbers, and drops the cells that do not change."""
    blank = {**settings, "replaced": ("",) * len(settings["values"])}
    values, replaced, changes = [], [], []
    for cell in _cells(StepRun(dataset), blank):
        if not _is_there(cell):
            raise InputError(Message("That cell is no longer in the table."))
        column, typed = dataset.columns[cell.column], tidy(cell.value)
        is_same = typed in (column.text(cell.row), column.shown(cell.row, 15))
        values.append(exact_text(typed_number(typed)) if column.kind is Kind.NUMERIC and not is_same else typed)
        replaced.append(column.text(cell.row))
        changes.append(not is_same)
    return only_cells({**settings, "values": values, "replaced": replaced}, changes)


def _trim(dataset: Dataset, settings: Settings) -> Settings:
    cells = _cells(StepRun(dataset), settings)
    return only_cells(settings, [_is_there(cell) and not _was_overtaken(dataset, cell) for cell in cells])


def only_cells(settings: Settings, kept: Iterable[bool]) -> Settings:
    kept = list(kept)
    return settle(STEP.options, {name: list(compress(settings[name], kept)) for name in _LISTS})


def merged_cells(earlier: Settings, later: Settings) -> Settings:
    """One step that does both. A cell edited twice remembers what it first replaced."""
    cells: dict[tuple[int, ColumnId], tuple[str, str]] = {}
    for settings in (earlier, later):
        for row, column, value, replaced in zip(*(settings[name] for name in _LISTS), strict=True):
            cells[row, column] = value, cells.get((row, column), (value, replaced))[1]
    lines = [(*place, value, replaced) for place, (value, replaced) in cells.items() if value != replaced]
    return settle(STEP.options, {name: [line[rank] for line in lines] for rank, name in enumerate(_LISTS)})


STEP = StepKind(
    "edit",
    Message("Edit cells"),
    (
        Option("rows", Message("Rows"), Message("Each cell's row."), int, None, several=True, refers_to=Refers.ROW),
        replace(COLUMNS, explanation=Message("Each cell's column.")),
        Option("values", Message("Values"), Message("Each cell's new content."), str, None, several=True),
        Option(
            "replaced", Message("Values"), Message("Each cell's former content."), str, (), several=True, internal=True
        ),
    ),
    _apply,
    _sentence,
    complete=_complete,
    trim=_trim,
    has_form=False,
)
