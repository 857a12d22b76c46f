"""Decides what kind of column some cells make, and builds it."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.text import natural_key, plain_number
from acpgui.data.cells.bounds import read_bounds
from acpgui.data.cells.decimals import settle_decimals
from acpgui.data.cells.durations import read_durations
from acpgui.data.cells.ratings import read_ratings
from acpgui.data.cells.sorting import Cells, distinct, sort_cells
from acpgui.data.cells.spelling import DATE, GAPS_AMONG_WORDS
from acpgui.data.column import Column, Objects
from acpgui.data.ids import FROM_SOURCE
from acpgui.data.source import Reading
from acpgui.data.vocabulary import Kind
from acpgui.stats.arrays import Integers

MOST_LEVELS = 10_000
_USUAL_LEVELS = 200
_SORTED_LEVELS = 200_000
_PADDED_CODE = re.compile(r"0[0-9]+")
_CORSICA = re.compile(r"0?2[AB][0-9]{0,7}")


def _holds_numbers(cells: Cells) -> bool:
    """Whether the words among the cells are few enough to be slips."""
    if cells.codes is None:
        return True
    is_word = cells.words()
    numbers, words = np.count_nonzero(~np.isnan(cells.numbers)), np.count_nonzero(is_word)
    if words > max(2, numbers / 3):
        texts = cells.texts[cells.codes[is_word][:200]]
        # Error cells and values under a detection limit can be many.
        return bool(numbers > 0 and np.mean([text[0] in "<>#" for text in texts]) > 0.9)
    return (numbers > words or not words) and not are_identifiers(cells)


def are_identifiers(cells: Cells) -> bool:
    """Whole numbers that name something: with leading zeros, with Corsica among them, or too long to be measured."""
    if (cells.numbers % 1 > 0).any():
        return False
    uses = cells.uses()
    if any(map(_CORSICA.fullmatch, cells.texts[cells.is_word & (uses > 0)][:1000])):
        return True
    spelt = {at: cells.texts[at] for at in cells.spellings if uses[at]}
    if not spelt or not "".join(spelt.values()).isdigit():
        return False
    lengths, padded = set(map(len, spelt.values())), [at for at, text in spelt.items() if _PADDED_CODE.fullmatch(text)]
    if max(lengths) > 17:
        return True
    if not padded:
        return False
    if min(lengths) == 2 and max(lengths) <= 3:  # such as 01 to 95, then 971
        return len(padded) >= 3 and uses.max() == 1
    # One 095 among weights is a habit of typing; one 01000 among postcodes is not.
    is_habit = min(lengths) < 5 and uses[padded].sum() < uses.sum() / 4 and min(spelt.values())[:2] != "00"
    return len(lengths) == 1 and not is_habit


def typed_column(name: str, cells: Cells, kinds: Mapping[str, Kind], source_number: int = 0) -> Column:
    """A column of the kind asked for under its name, or else of the kind that its cells suggest."""
    return build_column(name, cells, kinds.get(name, Kind.NUMERIC if _holds_numbers(cells) else None), source_number)


def build_column(name: str, cells: Cells, kind: Kind | None, source_number: int = 0) -> Column:
    """With no `kind`, the cells are known not to be numbers, and decide between the other kinds."""
    column_id = FROM_SOURCE + name
    if kind is Kind.NUMERIC:
        if cells.codes is None:
            return Column(column_id, name, kind, cells.numbers, source_number=source_number)
        rows = np.flatnonzero(cells.words())
        unread = dict(zip(rows.tolist(), cells.texts[cells.codes[rows]], strict=True))
        return Column(
            column_id,
            name,
            kind,
            cells.numbers,
            unread=unread,
            source_number=source_number,
            value_labels=cells.labels or {},
        )
    codes, levels = _levels(cells, as_categories=kind is Kind.CATEGORICAL)
    if kind is Kind.CATEGORICAL and len(levels) > MOST_LEVELS:
        raise InputError(
            Message(
                "{name} has {count:,} different values. A column of categories can have at most {limit:,}.",
                name=quoted(name),
                count=len(levels),
                limit=MOST_LEVELS,
            )
        )
    return Column(column_id, name, kind or _kind_of_words(codes, levels), codes, levels, source_number=source_number)


def as_kind(column: Column, kind: Kind) -> Column:
    """The same cells, read as another kind. Among numbers, a word counts as missing and is remembered."""
    if column.kind is kind:
        return column
    if column.value_labels and (column.kind, kind) == (Kind.NUMERIC, Kind.CATEGORICAL):
        return column.as_categories()
    if column.value_labels and kind is Kind.NUMERIC:
        codes = {text: plain_number(value) for value, text in column.code_titles.items()}
        column = replace(column, levels=np.array([codes.get(level, level) for level in column.levels], dtype=object))
    cells = _cells_of(replace(column, values=column.numbers) if column.kind is Kind.NUMERIC else column)
    if kind is Kind.NUMERIC:
        read_as_numbers(cells)
    settle_decimals([(column.name, cells)], None, Reading())
    rebuilt = build_column(column.name, cells, kind, column.source_number)
    return replace(rebuilt, id=column.id, value_labels=column.value_labels or rebuilt.value_labels, label=column.label)


def read_as_numbers(cells: Cells) -> None:
    """For a column that the user wants as numbers: every cell that can be one."""
    read_bounds(cells, Reading.below_limit)
    read_ratings([cells])
    read_durations(cells, None)


def _cells_of(column: Column) -> Cells:
    """A column's cells again, to be read as another kind."""
    if column.kind is not Kind.NUMERIC:
        return sort_cells([np.append(column.levels, "")[column.values]])
    if not column.unread:
        return Cells(column.values)
    part = column.values.astype(object)
    part[list(column.unread)] = list(column.unread.values())
    return sort_cells([part])


def _levels(cells: Cells, as_categories: bool) -> tuple[Integers, Objects]:
    """The texts that are met, in natural order if they may be categories, and each cell's position among them."""
    codes = np.full(len(cells.numbers), -1, dtype=np.int32) if cells.codes is None else cells.codes
    texts = cells.texts
    if (bare := (codes < 0) & ~np.isnan(cells.numbers)).any():
        values, positions = np.unique(cells.numbers[bare], return_inverse=True)
        codes = codes.copy()
        codes[bare] = len(texts) + positions
        texts = np.append(texts, np.array([plain_number(value) for value in values.tolist()], dtype=object))
    if len(texts) > _SORTED_LEVELS and not as_categories:
        return codes, texts
    used = np.bincount(codes + 1, minlength=len(texts) + 1)[1:] > 0
    gaps = GAPS_AMONG_WORDS
    if "NA" in (met := texts[used]) and _are_two_letter_codes(met):
        gaps = gaps - {"NA"}  # Namibia, North America
    if not gaps.isdisjoint(met):
        used[used] = [text not in gaps for text in met]
    positions, levels = distinct(texts[used])
    if len(levels) <= (MOST_LEVELS if as_categories else _USUAL_LEVELS):
        order = np.array(sorted(range(len(levels)), key=lambda at: natural_key(str(levels[at]))), dtype=np.intp)
        positions, levels = np.argsort(order)[positions], levels[order]
    recoded = np.full(len(texts) + 1, -1, dtype=np.int32)
    recoded[:-1][used] = positions
    return recoded[codes], levels


def _are_two_letter_codes(texts: Objects) -> bool:
    return len(texts) > 2 and bool(
        np.mean([len(text) == 2 and text.isalpha() and text.isupper() for text in texts]) > 0.5
    )


def _kind_of_words(codes: Integers, levels: Objects) -> Kind:
    sample = levels[:: max(len(levels) // 100, 1)]
    if len(sample) and np.mean([bool(DATE.fullmatch(text)) for text in sample]) > 0.8:
        return Kind.DATE
    few = len(levels) <= min(_USUAL_LEVELS, 0.7 * np.count_nonzero(codes >= 0))
    return Kind.CATEGORICAL if few else Kind.TEXT
