"""Texts that the user types or pastes, into a column's cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.text import natural_key, plain_number, tidy
from acpgui.data.cells.kinds import read_as_numbers
from acpgui.data.cells.sorting import sort_cells
from acpgui.data.cells.spelling import is_gap, spell
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers

_THREE_DECIMALS = re.compile(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$")


def typed_number(text: str) -> float:
    """What the user typed in a numeric cell; NaN for a gap."""
    if is_gap(text := tidy(text)):
        return np.nan
    if (spelt := spell(text)) is None:
        raise InputError(Message("{text} is not a number.", text=quoted(text)))
    # Nobody types a thousands separator here: a lone point or comma is the decimal mark.
    return spelt.value("," if "," in text else ".")


def exact_text(value: float) -> str:
    """A number as a text that gives it back to the last digit."""
    if np.isnan(value):
        return ""
    return text if float(text := plain_number(value)) == value else repr(float(value))


def unambiguous(number: str) -> str:
    """1.234 as 1.2340, whose point cannot be taken for a thousands separator."""
    return _THREE_DECIMALS.sub(r"\g<0>0", number)


def with_texts(column: Column, rows: Integers, texts: Sequence[str]) -> Column:
    """Among numbers, a text that is none counts as missing and is remembered, as in a file."""
    if column.kind is not Kind.NUMERIC:
        distinct_texts = {text: code for code, text in enumerate(dict.fromkeys(texts))}
        codes = np.array([distinct_texts[text] for text in texts], dtype=np.intp)
        return with_levels(column, rows, list(distinct_texts), codes)
    values, unread = column.values.copy(), dict(column.unread)
    for row, text in zip(rows.tolist(), texts, strict=True):
        unread.pop(row, None)
        try:
            values[row] = typed_number(text)
        except InputError:
            values[row], unread[row] = np.nan, text
    return replace(column, values=values, unread=unread)


def with_levels(column: Column, rows: Integers, texts: Sequence[str], chosen: Integers) -> Column:
    """Gives each of these rows the text at its place in `chosen`, an empty one being a gap."""
    wanted = set(texts)
    known = {level: code for code, level in enumerate(column.levels.tolist()) if level in wanted}
    new = [text for text in texts if text and text not in known]
    known |= {text: code for code, text in enumerate(new, len(column.levels))}
    values = column.values.copy()
    values[rows] = np.array([known[text] if text else -1 for text in texts], dtype=np.int32)[chosen]
    levels = np.append(column.levels, np.array(new, dtype=object))
    return with_tidy_levels(replace(column, values=values, levels=levels))


def with_tidy_levels(column: Column) -> Column:
    """Without the levels that no row has; categories come in natural order."""
    if column.kind is Kind.NUMERIC:
        return column
    used = np.flatnonzero(np.bincount(column.values + 1)[1:])
    if column.kind is Kind.CATEGORICAL:
        used = np.array(sorted(used, key=lambda code: natural_key(str(column.levels[code]))), dtype=np.intp)
    recoded = np.full(len(column.levels) + 1, -1, dtype=np.int32)
    recoded[used] = np.arange(len(used))
    return replace(column, values=recoded[column.values], levels=column.levels[used])


def pasted_numbers(columns: Sequence[Sequence[str]], decimal: str) -> list[list[str]]:
    """Columns of pasted texts, read as a file's are. `decimal` is the mark if nothing in them proves one."""
    read = [sort_cells([np.array(texts, dtype=object)]) for texts in columns]
    for cells in read:
        read_as_numbers(cells)
    proven = next((cells.mark for cells in read if cells.mark), decimal)
    for cells in read:
        cells.read_with(cells.mark or proven)
    return [
        [
            text if is_word else exact_text(value)
            for text, value, is_word in zip(texts, cells.numbers, cells.words(), strict=True)
        ]
        for texts, cells in zip(columns, read, strict=True)
    ]
