"""Cells typed by hand. The settings are four lists of one length, with an entry for each cell.

Each cell remembers what it replaced. If the source now says something else there, the source is the newer word.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message, Plural, listing, quoted
from acpgui.base.options import Option, Refers, Settings, settle
from acpgui.base.text import tidy
from acpgui.data.cells.entry import exact_text, typed_number, with_texts
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.rows import row_in_words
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
            overtaken.append(_describe_overtaken(dataset, cell))
        else:
            by_column[cell.column].append(cell)
    if overtaken:
        message = Message(
            "The source has changed since these cells were edited, and its values stand: {cells}.",
            cells=listing(overtaken, len(overtaken), separator="; "),
        )
        run.problems.append(message)
    changed = {}
    for position, cells in by_column.items():
        rows = np.array([cell.row for cell in cells])
        changed[position] = with_texts(dataset.columns[position], rows, [cell.value for cell in cells])
    return dataset.with_columns(changed)


def _place(dataset: Dataset, cell: _Cell) -> Message:
    row = row_in_words(dataset.suggested_label, cell.row)
    return Joined(", ", [row, quoted(dataset.columns[cell.column].name)])


def _content(column: Column, text: str) -> Message:
    """A number takes the decimal mark of the language that it is shown in."""
    if not text:
        return Message("blank")
    with suppress(ValueError):
        if column.kind is Kind.NUMERIC and math.isfinite(value := float(text)):
            return Message("{value:.15g}", value=value)
    return quoted(text)


def _describe(dataset: Dataset, cell: _Cell) -> Message:
    column = dataset.columns[cell.column]
    before, after = _content(column, cell.replaced), _content(column, cell.value)
    return Message("{cell}, from {before} to {after}", cell=_place(dataset, cell), before=before, after=after)


def _describe_overtaken(dataset: Dataset, cell: _Cell) -> Message:
    column = dataset.columns[cell.column]
    now, typed = _content(column, column.text(cell.row)), _content(column, cell.value)
    return Message("{cell} is {now}, not {typed}", cell=_place(dataset, cell), now=now, typed=typed)


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    count, cells = len(settings["values"]), list[_Cell]()
    with suppress(InputError):
        cells = list(filter(_is_there, _cells(StepRun(dataset), settings)))
    if not cells:
        return Plural("Edited by hand: {count:,} cell.", "Edited by hand: {count:,} cells.", count)
    described = listing(
        (_describe(dataset, cell) for cell in cells), count, min(len(cells), MOST_NAMED), separator="; "
    )
    return Message("Edited by hand: {cells}.", cells=described)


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
