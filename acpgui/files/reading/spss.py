"""An SPSS .sav file, with its value labels and its missing codes."""

from collections import Counter
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np

from acpgui.files.reading.frames import from_frame
from acpgui.files.reading.limits import check_size
from acpgui.files.reading.roles import suggest_roles
from acpgui.model.dataset import Column, Dataset, Recoding, plain_number, tidy
from acpgui.model.errors import InputError
from acpgui.model.messages import Message, names
from acpgui.model.notices import Notice, Remedy, Retype
from acpgui.model.source import Source
from acpgui.model.vocabulary import Kind

_BATTERY = 3  # items that share a scale of as many labels are ratings, whatever level of measurement they declare


def is_spss(stream: BinaryIO) -> bool:
    signature = stream.read(8)
    stream.seek(0)
    return signature in (b"$FL2@(#)", b"$FL3@(#)")


def read_spss(stream: BinaryIO, source: Source) -> Dataset:
    import pyreadstat

    try:
        about = pyreadstat.read_sav(stream, metadataonly=True)[1]
        check_size(about.number_rows or 0, about.number_columns or 0)
        stream.seek(0)
        frame, about = pyreadstat.read_sav(stream, user_missing=True)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(Message("It is a damaged SPSS file ({reason}).", reason=error)) from error
    labels: dict[str, dict[Any, str]] = about.variable_value_labels
    for name in frame.select_dtypes(exclude="number").columns:
        codes = [limits["lo"] for limits in about.missing_ranges.get(name, [])]
        frame[name] = frame[name].mask(frame[name].isin(codes)).replace(labels.get(name, {}))
    scales = Counter(tuple(each.items()) for each in labels.values())
    columns, named = list[Column](), list[int]()
    for position, (name, column) in enumerate(zip(frame.columns, from_frame(frame).columns, strict=True)):
        column = replace(column, source_number=position + 1)
        if column.kind is Kind.NUMERIC:
            column = _declared(column, labels.get(name, {}), about.missing_ranges.get(name, []))
            met = np.unique(column.numbers[~np.isnan(column.numbers)]).tolist() if column.value_labels else []
            rated = about.variable_measure.get(name) == "ordinal" or (
                len(met) > 2 and about.variable_measure.get(name) == "scale"
            )
            rated |= bool(met) and scales[tuple(labels[name].items())] >= _BATTERY and len(labels[name]) >= _BATTERY
            nominal = bool(met) and set(met) <= set(column.value_labels) and not rated
            if source.asked.kinds.get(column.name, Kind.CATEGORICAL if nominal else None) is Kind.CATEGORICAL:
                column = column.as_categories()
                named.append(position)
        columns.append(column)
    roles, notices = suggest_roles(columns, [False] * len(columns))
    if named:
        message = Message(
            "Read as categories, by their value labels: {columns}.", columns=names(columns[at].name for at in named)
        )
        notices.append(Notice(message, Remedy(Message("Read as numbers"), Retype(tuple(named), Kind.NUMERIC))))
    if coded := [column.name for column in columns if column.recoding.missing_codes]:
        notices.append(Notice(Message("The file's missing codes were applied to {columns}.", columns=names(coded))))
    return Dataset(tuple(columns), np.arange(1, len(frame) + 1, dtype=np.int32), source, roles, notices=tuple(notices))


def _declared(column: Column, labels: dict[Any, str], ranges: list[dict[str, Any]]) -> Column:
    missing = np.zeros(len(column.values), dtype=bool)
    for limits in (limits for limits in ranges if not isinstance(limits["lo"], str)):
        missing |= (column.values >= limits["lo"]) & (column.values <= limits["hi"])
    texts = {value: tidy(text) or plain_number(value) for value, text in labels.items() if not isinstance(value, str)}
    return replace(column, value_labels=texts, recoding=Recoding(tuple(np.unique(column.values[missing]).tolist())))
