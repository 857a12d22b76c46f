"""An SPSS .sav file, with its value labels and its missing codes."""

import re
from collections import Counter
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from acpgui.base.apart import run_apart
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, tr
from acpgui.base.progress import Tick
from acpgui.base.text import folded, plain_number, tidy
from acpgui.data.cells.spelling import is_no_answer
from acpgui.data.column import Column, Recoding
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Remedy, Retype
from acpgui.data.source import Source
from acpgui.data.vocabulary import Kind
from acpgui.reading import limits, spss_parser
from acpgui.reading.frames import from_frame
from acpgui.reading.meanings import no_answer_notices
from acpgui.reading.roles import suggest_roles
from acpgui.reading.sheet_cells import plain_cell
from acpgui.stats.arrays import Floats, Mask

_BATTERY = 3  # items that share a scale of as many labels are ratings, whatever level of measurement they declare
_TIME_FORMAT = re.compile(r"[AEJS]?DATE|YMDHMS|QYR|MOYR|WKYR|(?P<time>[DM]?TIME)")
_FIRST_DAY = datetime(1582, 10, 14)
_LAST_SECOND = (datetime(9999, 1, 1) - _FIRST_DAY).total_seconds()


def _frame(content: bytes, tick: Tick) -> tuple[pd.DataFrame, Any]:
    try:
        parsed = run_apart(tick, spss_parser.parse, content, limits.MOST_CELLS)  # a damaged file can crash it
    except ChildProcessError:
        parsed = tr("its reader stopped")
    if isinstance(parsed, str):
        raise InputError(Message("It is a damaged SPSS file ({reason}).", reason=tidy(parsed)[:200]))
    columns, about = parsed
    # With a row for the names, as the limits count them.
    limits.check_size((about.number_rows or 0) + 1, about.number_columns or 0)
    return pd.DataFrame(columns, copy=False), about


def read_spss(stream: BinaryIO, source: Source, tick: Tick) -> Dataset:
    frame, about = _frame(stream.read(), tick)
    labels: dict[str, dict[Any, str]] = about.variable_value_labels
    for name in frame.select_dtypes(exclude="number").columns:
        codes = [span["lo"] for span in about.missing_ranges.get(name, [])]
        frame[name] = frame[name].mask(frame[name].isin(codes)).replace(labels.get(name, {}))
    for name in frame.select_dtypes(include="number").columns:
        if written := _TIME_FORMAT.match(about.original_variable_types.get(name) or ""):
            declared = _missing(frame[name].to_numpy(), about.missing_ranges.get(name, []))
            frame[name] = _as_written(frame[name].mask(declared), is_date=not written["time"])
    scales = Counter(tuple(each.items()) for each in labels.values())
    columns, named = list[Column](), list[int]()
    unanswered = dict[tuple[str, int], Column]()  # by such an answer's words, and the column's position
    for position, (name, column) in enumerate(zip(frame.columns, from_frame(frame).columns, strict=True)):
        label = tidy(about.column_names_to_labels.get(name) or "")
        column = replace(column, source_number=position + 1, label="" if label == column.name else label)
        if column.kind is Kind.NUMERIC and frame[name].dtype.kind == "f":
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
            elif codes := _unanswered_codes(column, met):
                unanswered[column.value_labels[codes[0]], position] = column
                column = replace(column, recoding=Recoding((*column.recoding.missing_codes, *codes)))
        columns.append(column)
    roles, notices = suggest_roles(columns, [False] * len(columns))
    if named:
        message = Message(
            "Read as categories, by their value labels: {columns}.", columns=names(columns[at].name for at in named)
        )
        notices.append(
            Notice(
                message, Remedy(Message("Read as numbers"), Retype(tuple(columns[at].id for at in named), Kind.NUMERIC))
            )
        )
    notices += no_answer_notices([text for text, _ in unanswered], list(unanswered.values()))
    if coded := [
        column.name for column in columns if column.recoding.missing_codes and about.missing_ranges.get(column.name)
    ]:
        notices.append(Notice(Message("The file's missing codes were applied to {columns}.", columns=names(coded))))
    return Dataset.of(columns, source, roles, np.arange(1, len(frame) + 1, dtype=np.int32)).with_notices(notices)


def _unanswered_codes(column: Column, met: list[float]) -> list[float]:
    """Those labelled "Don't know" or the like; and "Not sure", unless it is the middle of the scale."""

    def is_one(code: float, label: str) -> bool:
        is_outside = not min(column.value_labels) < code < max(column.value_labels) or code - 1 not in met
        return is_no_answer(label) or (is_outside and folded(label) in ("not sure", "unsure", "missing", "unknown"))

    return [code for code in met if code in column.value_labels and is_one(code, column.value_labels[code])]


def _missing(values: Floats, ranges: list[dict[str, Any]]) -> Mask:
    missing = np.zeros(len(values), dtype=bool)
    for span in (span for span in ranges if not isinstance(span["lo"], str)):
        missing |= (values >= span["lo"]) & (values <= span["hi"])
    return missing


def _as_written(seconds: "pd.Series[float]", is_date: bool) -> "pd.Series[Any]":
    """SPSS stores dates and times as seconds. One that no calendar has stays a number, for all to see."""

    def written(value: float) -> str:
        if not 0 <= value <= _LAST_SECOND:
            return plain_number(value)
        if not is_date:
            minutes, rest = divmod(value, 60)
            return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{'0' * (rest < 10)}{plain_number(round(rest, 6))}"
        return str(plain_cell(_FIRST_DAY + timedelta(seconds=round(value))))

    return seconds.map(written, na_action="ignore").astype(object)


def _declared(column: Column, labels: dict[Any, str], ranges: list[dict[str, Any]]) -> Column:
    missing = _missing(column.values, ranges)
    texts = {value: tidy(text) or plain_number(value) for value, text in labels.items() if not isinstance(value, str)}
    return replace(column, value_labels=texts, recoding=Recoding(tuple(np.unique(column.values[missing]).tolist())))
