"""A table as it was read, in a project file: its cells as two arrays, and all else as JSON."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.data.column import AS_READ, Column, Recoding
from acpgui.data.dataset import Dataset, Departed, DepartedRow
from acpgui.data.ids import FROM_SOURCE, ColumnId
from acpgui.data.source import Source
from acpgui.data.vocabulary import Kind, Role
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.nodes import Json, Node, require
from acpgui.project.storage.notices import read_notice, read_reading, write_notice, write_reading


def write_dataset(archive: Archive, folder: str, dataset: Dataset) -> Json:
    columns, departed = dataset.columns, dataset.departed
    return {
        "numbers": archive.put(
            f"{folder}/numbers", [each.values for each in columns if each.kind is Kind.NUMERIC], "<f8"
        ),
        "codes": archive.put(
            f"{folder}/codes", [each.values for each in columns if each.kind is not Kind.NUMERIC], "<i4"
        ),
        "row_ids": archive.put(f"{folder}/row_ids", [dataset.row_ids], "<i8"),
        "source_rows": archive.put(f"{folder}/source_rows", [dataset.source_rows], "<i4"),
        "columns": [_write_column(*each) for each in zip(columns, dataset.suggested_roles, strict=True)],
        "suspect_rows": list(map(int, dataset.suspect_rows)),
        "sample_size": dataset.sample_size,
        "notices": list(map(write_notice, dataset.notices)),
        "departed_rows": [[row_id, row.label, row.number] for row_id, row in departed.rows.items()],
        "departed_columns": dict(departed.columns),
        "source": _write_source(dataset.source),
    }


def _write_source(source: Source) -> Json:
    return {
        "name": source.name,
        "file": str(source.origin) if isinstance(source.origin, Path) else None,
        "pasted": source.origin if isinstance(source.origin, str) else None,
        "asked": write_reading(source.asked),
        "found": write_reading(source.found),
        "sheets": source.sheets,
    }


def _write_column(column: Column, role: Role) -> Json:
    always = {
        "id": column.id,
        "name": column.name,
        "kind": column.kind,
        "suggested_role": role,
        "source_number": int(column.source_number),
    }
    optional = {
        "label": column.label,
        "levels": column.levels.tolist(),
        "unread": [[int(row), text] for row, text in column.unread.items()],
        "value_labels": list(column.value_labels.items()),
        "missing_codes": column.recoding.missing_codes,
    }
    return always | {key: value for key, value in optional.items() if value}


def read_dataset(archive: Archive, entry: Node, home: Path) -> Dataset:
    """`home` is the project's folder: a source that has moved along with it is found there."""
    ids = [each["id"].text() for each in entry["columns"]]
    require(all(each.startswith(FROM_SOURCE) for each in ids))
    dataset = read_cells(archive, entry, ids, home)
    row_ids = archive.integers(entry["row_ids"], len(dataset)).astype(np.int64, copy=False)
    require(np.diff(np.sort(row_ids)).all())
    departed_rows = {}
    for row_id, label, number in (each.parts(3) for each in entry["departed_rows"]):
        departed_rows[row_id.whole()] = DepartedRow(label.text(), number.whole())
    departed = Departed(departed_rows, {each: name.text() for each, name in entry["departed_columns"].items()})
    notices = tuple(read_notice(each, Node.text) for each in entry["notices"])
    return replace(dataset, row_ids=row_ids, departed=departed, notices=notices)


def read_cells(archive: Archive, entry: Node, ids: Sequence[ColumnId], home: Path) -> Dataset:
    """What every format stores alike."""
    source_rows, entries = archive.integers(entry["source_rows"]), list(entry["columns"])
    count = len(source_rows)
    require(count and entries and len(set(ids)) == len({each["name"].text() for each in entries}) == len(entries))
    numbers, codes = list(archive.get(entry["numbers"], "f"))[::-1], list(archive.get(entry["codes"], "i"))[::-1]
    columns = []
    for column_id, each in zip(ids, entries, strict=True):
        lines = numbers if each["kind"].member(Kind) is Kind.NUMERIC else codes
        require(lines and lines[-1].shape == (count,))
        columns.append(_read_column(each, column_id, lines.pop()))
    require(not numbers and not codes)
    roles = [each["suggested_role"].member(Role) for each in entries]
    return replace(
        Dataset.of(columns, _read_source(entry["source"], home), roles, source_rows),
        suspect_rows=tuple(row.whole(count) for row in entry["suspect_rows"]),
        sample_size=entry["sample_size"].optional(Node.whole),
    )


def located(name: str, home: Path) -> Path:
    require("\0" not in name)
    beside = home / PureWindowsPath(name).name  # which splits on either kind of slash
    with suppress(OSError):  # a name too long for this system, or a folder that may not be read
        if not Path(name).exists() and beside.is_file():
            return beside.absolute()
    return Path(name)


def _read_source(entry: Node, home: Path) -> Source:
    file, pasted = entry["file"].optional(Node.text), entry["pasted"].optional(Node.text)
    return Source(
        name=entry["name"].text(),
        origin=located(file, home) if file else pasted or None,
        asked=read_reading(entry["asked"]),
        found=read_reading(entry["found"]),
        sheets=tuple(entry["sheets"].texts()),
    )


def _read_column(entry: Node, column_id: ColumnId, values: NDArray[Any]) -> Column:
    kind, levels = entry["kind"].member(Kind), entry.get("levels", []).texts()
    require(not np.isinf(values).any() if kind is Kind.NUMERIC else -1 <= values.min() <= values.max() < len(levels))
    unread, labels = ([pair.parts(2) for pair in entry.get(key, [])] for key in ("unread", "value_labels"))
    codes = tuple(code.number() for code in entry.get("missing_codes", []))
    return Column(
        id=column_id,
        name=entry["name"].text(),
        kind=kind,
        values=values.astype(float if kind is Kind.NUMERIC else np.int32, copy=False),
        levels=np.array(levels, dtype=object),
        unread={row.whole(len(values)): text.text() for row, text in unread},
        recoding=Recoding(codes) if codes else AS_READ,
        source_number=entry["source_number"].whole(2**31),
        value_labels={value.number(): text.text() for value, text in labels},
        label=entry.get("label", "").text(),
    )
