"""What the subcommands print: strict JSON, or a short summary."""

import json
import math
import sys
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np

from acpgui.analysis.advice import advice
from acpgui.analysis.result import Result
from acpgui.analysis.table import Table
from acpgui.base.messages import language, number, tr
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import KIND_TITLES, ROLE_TITLES, Kind, Role

_SUMMARY_COLUMNS = 60


def print_reading_json(dataset: Dataset) -> None:
    columns = [
        {"name": column.name, "kind": column.kind, "role": role, "missing": column.missing, "mean": _mean(column)}
        for column, role in zip(dataset.columns, dataset.suggested_roles, strict=True)
    ]
    _dump({"sheet": dataset.source.found.sheet, "rows": len(dataset), "notes": _notes(dataset), "columns": columns})


def print_reading(dataset: Dataset) -> None:
    print(dataset.summary(dataset.suggested_roles.count(Role.ACTIVE)), end="\n\n")
    lines = [[tr("Column"), tr("Type"), tr("Role"), tr("Missing"), tr("Mean")]]
    for column, role in list(zip(dataset.columns, dataset.suggested_roles, strict=True))[:_SUMMARY_COLUMNS]:
        mean = _mean(column)
        kind, shown = str(KIND_TITLES[column.kind]), "" if mean is None else number(mean)
        lines.append([column.name, kind, str(ROLE_TITLES[role]), str(column.missing), shown])
    _print_aligned(lines, text_columns=3)
    if len(dataset.columns) > _SUMMARY_COLUMNS:
        print(tr("… and {count:,} more columns", count=len(dataset.columns) - _SUMMARY_COLUMNS))
    _print_notes(_notes(dataset))


def print_result_json(result: Result) -> None:
    tables = {key: _table_json(table) for key, table in result.outputs.items() if table.exported}
    values = {key: value if math.isfinite(value) else None for key, value in result.values.items()}
    _dump({"method": result.method, "notes": result.notes, "values": values, "tables": tables})


def print_result(result: Result) -> None:
    print(
        tr(
            "{method} of {name}: {rows:,} active rows, {columns:,} active variables.",
            method=result.title,
            name=result.dataset.source.name,
            rows=len(result.sample.active_rows) or len(result.dataset),
            columns=result.sample.variable_count,
        ),
        end="\n\n",
    )
    table = next(iter(result.outputs.values()))
    lines = [[str(table.index_title), *map(str, table.columns)]]
    for line, name in enumerate(islice(table.index, table.kind.printed_lines)):
        lines.append([name, *(table.text(line, column) for column in range(len(table.columns)))])
    _print_aligned(lines, text_columns=1)
    _print_notes(result.notes)


def _notes(dataset: Dataset) -> list[str]:
    return [str(notice.message) for notice in (*dataset.notices, *advice(dataset, dataset.suggested_roles))]


def _mean(column: Column) -> float | None:
    if column.kind is not Kind.NUMERIC or column.missing == len(column.values):
        return None
    with np.errstate(over="ignore", invalid="ignore"):
        mean = float(np.nanmean(column.numbers))
    return mean if math.isfinite(mean) else None


def _table_json(table: Table) -> dict[str, Any]:
    defined = np.isfinite(table.values)
    values = table.values if defined.all() else np.where(defined, table.values.astype(object), np.array(None))
    with language("en"):
        return {"index": list(table.index), "columns": list(map(str, table.columns)), "data": values.tolist()}


def _dump(answer: dict[str, Any]) -> None:
    sys.stdout.write(json.dumps(answer, allow_nan=False) + "\n")


def _print_aligned(lines: Sequence[Sequence[str]], text_columns: int) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (
            cell.ljust(widths[at]) if at < text_columns else cell.rjust(widths[at]) for at, cell in enumerate(line)
        )
        print("  ".join(cells).rstrip())


def _print_notes(notes: Iterable[str]) -> None:
    if text := "\n".join(f"- {note}" for note in notes):
        print("\n" + text)
