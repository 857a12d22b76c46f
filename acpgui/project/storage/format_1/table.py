"""Unwinds a table of format 1 into a source, and the steps that give the same table again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from acpgui.base.messages import Plural
from acpgui.base.options import settle
from acpgui.data.cells.entry import exact_text, with_texts, with_tidy_levels
from acpgui.data.column import AS_READ, Column
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE, FROM_STEP, first_name
from acpgui.data.notices import Notice
from acpgui.data.preparing import with_steps
from acpgui.data.source import Source
from acpgui.data.step import Step
from acpgui.data.steps import STEP_KINDS
from acpgui.data.vocabulary import Kind, Transform
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.datasets import located, read_cells
from acpgui.project.storage.nodes import Node, require
from acpgui.project.storage.notices import read_notice
from acpgui.reading.header import distinct_names
from acpgui.stats.arrays import Integers

_ADDED_ROWS_NOTICE = "{count:,} supplementary row was added from {name}."
_UNGROUPED = ("Others", "Autres")


def read_old_table(archive: Archive, entry: Node, home: Path) -> Dataset:
    """Its rows and columns keep their positions, and a row's id is its position."""
    entries = list(entry["columns"])
    has_file = any(each["source_number"].whole() for each in entries)  # a DataFrame numbered nothing
    is_own = [has_file and not each["source_number"].whole() for each in entries]
    require(is_own == sorted(is_own))
    first_names = [each.get("source_name", "").text() or each["name"].text() for each in entries]
    first_names, _ = distinct_names(first_names, range(1, len(entries) + 1))
    ids = [(FROM_STEP if own else FROM_SOURCE) + name for own, name in zip(is_own, first_names, strict=True)]
    final = read_cells(archive, entry, ids, home)
    notices = [read_notice(each, lambda position: ids[position.whole(len(ids))]) for each in entry["notices"]]

    edits = [_edited_cell(line, final) for line in entry["edited"]]
    edits = [(row, at, text) for row, at, text in edits if not is_own[at] and text != final.columns[at].text(row)]
    unedited = _as_first_read(final, first_names[: is_own.count(False)], edits)
    count = _rows_of_the_source(final, has_file, notices)
    source = _part(unedited, np.arange(count))
    source = source.with_notices(each for each in notices if each.message.template != _ADDED_ROWS_NOTICE)

    steps = []
    if count < len(final):
        files = [located(name, home) for name in entry["source"]["appended"].texts()]
        steps.append(_append_step(_part(unedited, np.arange(count, len(final))), files))
    if edits:
        steps.append(_edit_step(final, edits))
    for column in compress(final.columns, is_own):
        steps += _group_steps(column)
    steps += _renaming_steps(final)
    steps += _recoding_steps(final, entries)
    dataset = with_steps(source, steps)
    require(dataset.column_ids == ids and not any(stage.problems for stage in dataset.history))
    return dataset


def _step(key: str, **settings: Any) -> Step:
    return Step(key, settle(STEP_KINDS[key].options, settings))


def _edited_cell(line: Node, final: Dataset) -> tuple[int, int, str]:
    row, position, replaced = line.parts(3)
    return row.whole(len(final)), position.whole(len(final.columns)), replaced.text()


def _as_first_read(final: Dataset, first_names: Sequence[str], edits: Sequence[tuple[int, int, str]]) -> Dataset:
    """The source's columns. A change of type was not recorded, so it stays in them."""
    columns = []
    for position, (column, name) in enumerate(zip(final.columns, first_names, strict=False)):
        if own := [(row, text) for row, at, text in edits if at == position]:
            column = with_texts(column, np.array([row for row, _ in own]), [text for _, text in own])
        columns.append(replace(column, name=name, recoding=AS_READ))
    return replace(final, columns=tuple(columns), suggested_roles=final.suggested_roles[: len(columns)])


def _rows_of_the_source(final: Dataset, has_file: bool, notices: Sequence[Notice]) -> int:
    """Added rows stand last. Beside a DataFrame's, only their notices tell how many they are."""
    if has_file:
        count = int(np.count_nonzero(final.source_rows))
    else:
        added = (each.message for each in notices if each.message.template == _ADDED_ROWS_NOTICE)
        count = len(final) - sum(message.count for message in added if isinstance(message, Plural))
    require(count > 0)
    return count


def _part(dataset: Dataset, rows: Integers) -> Dataset:
    if len(rows) == len(dataset):
        return dataset
    columns = [with_tidy_levels(column.on_rows(rows)) for column in dataset.columns]
    part = Dataset.of(columns, dataset.source, dataset.suggested_roles, dataset.source_rows[rows])
    suspects = tuple(row - int(rows[0]) for row in dataset.suspect_rows if rows[0] <= row <= rows[-1])
    return replace(part, row_ids=rows.astype(np.int64), suspect_rows=suspects)


def _append_step(added: Dataset, files: Sequence[Path]) -> Step:
    name = ", ".join(PureWindowsPath(file).name for file in files) or added.source.name
    return _step("append", file=replace(added, source=Source(name, files[0] if files else None)))


def _edit_step(final: Dataset, edits: Sequence[tuple[int, int, str]]) -> Step:
    def typed(column: Column, row: int) -> str:
        is_number = column.kind is Kind.NUMERIC and not np.isnan(column.values[row])
        return exact_text(column.values[row]) if is_number else column.text(row)

    def as_restored(column: Column, text: str) -> str:
        return with_texts(column.on_rows(np.arange(1)), np.arange(1), [text]).text(0)

    return _step(
        "edit",
        rows=[row for row, _, _ in edits],
        columns=[final.columns[at].id for _, at, _ in edits],
        values=[typed(final.columns[at], row) for row, at, _ in edits],
        replaced=[as_restored(final.columns[at], text) for _, at, text in edits],
    )


def _group_steps(column: Column) -> list[Step]:
    levels, codes = replace(column, recoding=AS_READ).level_codes()
    others = next((level for level in levels if level in _UNGROUPED), "")
    met = np.unique(codes).tolist()
    steps = [
        _step("group", name=levels[code], rows=np.flatnonzero(codes == code), into=first_name(column.id), others=others)
        for code in [code for code in met if levels[code] != others] or met
    ]
    if column.kind is not Kind.CATEGORICAL:
        steps.append(_step("type", columns=[column.id], type=column.kind))
    return steps


def _renaming_steps(final: Dataset) -> list[Step]:
    """A name that another column still bears is reached through a spare one."""
    renamed = [column for column in final.columns if column.name != first_name(column.id)]
    wanted = {column.name for column in renamed}
    in_the_way = [column for column in renamed if first_name(column.id) in wanted]
    return [
        *(_step("rename", column=column.id, name=f"({column.id})") for column in in_the_way),
        *(_step("rename", column=column.id, name=column.name) for column in renamed),
    ]


def _recoding_steps(final: Dataset, entries: Sequence[Node]) -> list[Step]:
    missing, transformed = defaultdict(list), defaultdict(list)
    for column, entry in zip(final.columns, entries, strict=True):
        codes, zero = column.recoding.missing_codes, entry.get("blanks_are_zero", False).flag()
        if codes or zero:
            missing[codes, zero].append(column.id)
        if "transform" in entry:
            transformed[entry["transform"].member(Transform)].append(column.id)
    return [
        *(_step("missing", columns=ids, codes=codes, blanks_are_zero=zero) for (codes, zero), ids in missing.items()),
        *(_step("transform", columns=ids, function=function) for function, ids in transformed.items()),
    ]
