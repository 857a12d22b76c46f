"""A dataset in a project file: its cells as two arrays, and all else as JSON."""

from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.data.column import Column, Recoding
from acpgui.data.dataset import Dataset
from acpgui.data.source import Source
from acpgui.data.vocabulary import Kind, Role, Transform
from acpgui.project.storage.archive import Archive, Json, of_type, require
from acpgui.project.storage.notices import read_notice, read_reading, write_notice, write_reading


def write_dataset(archive: Archive, dataset: Dataset) -> Json:
    columns, source = dataset.columns, dataset.source
    return {
        "numbers": archive.put("data/numbers", [each.values for each in columns if each.kind is Kind.NUMERIC], "<f8"),
        "codes": archive.put("data/codes", [each.values for each in columns if each.kind is not Kind.NUMERIC], "<i4"),
        "source_rows": archive.put("data/source_rows", [dataset.source_rows], "<i4"),
        "columns": [_write_column(*each) for each in zip(columns, dataset.suggested_roles, strict=True)],
        "suspect_rows": list(map(int, dataset.suspect_rows)),
        "edited": [[int(row), int(column), text] for (row, column), text in dataset.edited.items()],
        "sample_size": dataset.sample_size,
        "altered": dataset.altered,
        "notices": list(map(write_notice, dataset.notices)),
        "source": {
            "name": source.name,
            "file": str(source.origin) if isinstance(source.origin, Path) else None,
            "pasted": source.origin if isinstance(source.origin, str) else None,
            "asked": write_reading(source.asked),
            "found": write_reading(source.found),
            "sheets": source.sheets,
            "appended": list(map(str, source.appended)),
        },
    }


def _write_column(column: Column, role: Role) -> Json:
    recoding = column.recoding
    optional = {
        "levels": column.levels.tolist(),
        "unread": [[int(row), text] for row, text in column.unread.items()],
        "value_labels": list(column.value_labels.items()),
        "source_name": column.source_name,
        "missing_codes": recoding.missing_codes,
        "blanks_are_zero": recoding.blanks_are_zero,
        "transform": recoding.transform is not Transform.NONE and recoding.transform,
        "weight": recoding.weight != 1 and recoding.weight,
    }
    always = {
        "name": column.name,
        "kind": column.kind,
        "suggested_role": role,
        "source_number": int(column.source_number),
    }
    return always | {key: value for key, value in optional.items() if value}


def read_dataset(archive: Archive, entry: Json, folder: Path) -> Dataset:
    """`folder` holds the project: a source that has moved along with it is found there."""
    numbers, codes = iter(archive.get(entry["numbers"], "f")), iter(archive.get(entry["codes"], "i"))
    (source_rows,) = archive.get(entry["source_rows"], "i")
    columns = tuple(
        _read_column(each, next(numbers if each["kind"] == Kind.NUMERIC else codes, None), len(source_rows))
        for each in entry["columns"]
    )
    require(source_rows.ndim == 1 and len(source_rows) and 0 < len(columns) == len({each.name for each in columns}))
    require(next(numbers, None) is None and next(codes, None) is None)
    edited = {(of_type(int, row), of_type(int, at)): of_type(str, text) for row, at, text in entry["edited"]}
    require(all(0 <= row < len(source_rows) and 0 <= at < len(columns) for row, at in edited))
    require(all(0 <= of_type(int, row) < len(source_rows) for row in entry["suspect_rows"]))
    return Dataset(
        columns,
        source_rows,
        _read_source(entry["source"], folder),
        tuple(Role(each["suggested_role"]) for each in entry["columns"]),
        tuple(entry["suspect_rows"]),
        tuple(read_notice(each, len(columns)) for each in entry["notices"]),
        edited,
        bool(entry["altered"]),
        entry["sample_size"] and of_type(int, entry["sample_size"]),
    )


def _read_source(entry: Json, folder: Path) -> Source:
    def located(name: str) -> Path:
        beside = folder / PureWindowsPath(name).name  # which splits on either kind of slash
        return beside.absolute() if not Path(name).exists() and beside.is_file() else Path(name)

    return Source(
        of_type(str, entry["name"]),
        located(entry["file"]) if entry["file"] else (entry["pasted"] and of_type(str, entry["pasted"])) or None,
        read_reading(entry["asked"]),
        read_reading(entry["found"]),
        tuple(of_type(str, sheet) for sheet in entry["sheets"]),
        appended=tuple(map(located, entry["appended"])),
    )


def _read_column(entry: Json, values: NDArray[Any] | None, count: int) -> Column:
    kind, levels = Kind(entry["kind"]), [of_type(str, level) for level in entry.get("levels", ())]
    if values is None or values.shape != (count,):
        raise ValueError("a column has no cells")
    require(not np.isinf(values).any() if kind is Kind.NUMERIC else -1 <= values.min() <= values.max() < len(levels))
    unread = {of_type(int, row): of_type(str, text) for row, text in entry.get("unread", ())}
    recoding = Recoding(
        tuple(map(float, entry.get("missing_codes", ()))),
        bool(entry.get("blanks_are_zero")),
        Transform(entry.get("transform", Transform.NONE)),
        float(entry.get("weight", 1)),
    )
    require(all(0 <= row < count for row in unread) and 1e-9 <= recoding.weight <= 1e9)
    return Column(
        of_type(str, entry["name"]),
        kind,
        values,
        np.array(levels, dtype=object),
        unread,
        recoding,
        of_type(int, entry["source_number"]),
        of_type(str, entry.get("source_name", "")),
        {float(value): of_type(str, text) for value, text in entry.get("value_labels", ())},
    )
