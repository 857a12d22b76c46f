"""One column's cells, sorted into numbers, gaps and words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from acpgui.base.text import are_tidy, plain_number, tidy
from acpgui.data.cells.spelling import Spelt, is_gap, spell
from acpgui.data.column import Objects
from acpgui.stats.arrays import Floats, Integers, Mask

# A run of one column's cells: floats with NaN for a blank, or objects that are floats, strings or None.
Part = NDArray[Any]

# Lines that are blank or hold a bare number, with no leading zero and no more digits than a float keeps.
PLAIN_LINES = {
    mark: re.compile(rf"(?:(?:-?(?:0|[1-9][0-9]{{0,14}})(?:[{mark}][0-9]++)?+(?:[eE][-+]?[0-9][0-9]?)?+)?+\n)*+")
    for mark in ".,"
}
# A mark that cannot be separating thousands.
PROOF = {mark: re.compile(rf"[{mark}](?![0-9]{{3}}\n)|(?:[0-9]{{4}}|(?<![0-9])0)[{mark}]") for mark in ".,"}
# The same with thousands separators, or one sign after the number. Only long columns are worth this second look.
_DRESSED_LINES = {
    mark: re.compile(
        rf"(?:(?:NA|-?(?:[1-9][0-9]{{0,2}}(?:[ '{other}][0-9]{{3}}){{1,4}}+|0|[1-9][0-9]{{0,14}})"
        rf"(?:[{mark}][0-9]++)?+ ?[%€$]?)?+\n)*+"
    )
    for mark, other in (".,", ",.")
}
_PROBE = 200
_NO_TEXTS, _NO_WORDS = np.empty(0, dtype=object), np.empty(0, dtype=bool)


@dataclass(eq=False)
class Cells:
    numbers: Floats  # NaN where there is none
    codes: Integers | None = None  # each cell's position in `texts`, -1 for a blank or a bare number
    texts: Objects = field(default_factory=lambda: _NO_TEXTS)
    is_word: Mask = field(default_factory=lambda: _NO_WORDS)  # for each text: neither number nor gap
    spellings: dict[int, Spelt] = field(default_factory=dict)  # by position in `texts`
    marks: dict[str, int] = field(default_factory=dict)  # the decimal marks that its numbers prove, counted
    unit: str = ""
    complete: bool = False  # known to be all numbers
    labels: Mapping[float, str] | None = None  # for ratings: the words of those that have some

    @property
    def mark(self) -> str | None:
        return max(self.marks, key=self.marks.__getitem__, default=None)

    @property
    def undecided(self) -> list[int]:
        """The texts, such as 1,234, that give a different number under each decimal mark."""
        return [at for at, each in self.spellings.items() if not each.mark and each.with_point != each.with_comma]

    def words(self) -> Mask:
        return np.zeros(len(self.numbers), bool) if self.codes is None else np.append(self.is_word, False)[self.codes]

    def is_blank(self) -> bool:
        return bool(np.isnan(self.numbers[0]) and not self.text(0) and not self.filled().any())

    def filled(self) -> Mask:
        return ~np.isnan(self.numbers) if self.codes is None else ~np.isnan(self.numbers) | (self.codes >= 0)

    def text(self, row: int) -> str:
        if self.codes is not None and self.codes[row] >= 0:
            return str(self.texts[self.codes[row]])
        return "" if np.isnan(self.numbers[row]) else plain_number(self.numbers[row])

    def take(self, rows: slice | Integers) -> "Cells":
        codes = None if self.codes is None else self.codes[rows]
        shared = self.texts, self.is_word, self.spellings, self.marks, self.unit, self.complete, self.labels
        return Cells(self.numbers[rows], codes, *shared)

    def uses(self) -> Integers:
        """How many cells hold each text."""
        return np.arange(0) if self.codes is None else np.bincount(self.codes + 1, minlength=len(self.texts) + 1)[1:]

    def give_values(self, values: Mapping[int, Spelt | float]) -> None:
        """To the texts at those positions. NaN makes one a gap."""
        spelt = {at: each if isinstance(each, Spelt) else Spelt(each, each, "") for at, each in values.items()}
        self.is_word[list(spelt)] = False
        self.spellings = {at: each for at, each in (self.spellings | spelt).items() if not np.isnan(each.value("."))}
        self.numbers = np.where(np.isin(self.codes, list(spelt)), np.nan, self.numbers)  # type: ignore[arg-type]
        self.read_with(self.mark or ".")

    def read_with(self, mark: str) -> None:
        """Gives the spelt numbers their value, with `mark` as the decimal mark wherever both could be."""
        if self.spellings and self.codes is not None:
            values = np.full(len(self.texts) + 1, np.nan)
            values[list(self.spellings)] = [spelt.value(mark) for spelt in self.spellings.values()]
            self.numbers = np.where(self.codes >= 0, values[self.codes], self.numbers)


def distinct(texts: Objects) -> tuple[NDArray[np.intp], Objects]:
    """Each text's position among the different ones, and those. With pandas, a small file would wait for its import."""
    listed = texts.tolist()
    if len(set(listed)) == len(listed):
        return np.arange(len(texts)), texts
    ranks = dict(zip(dict.fromkeys(listed), count(), strict=False))
    return np.fromiter(map(ranks.__getitem__, listed), np.intp, len(listed)), np.array(list(ranks), dtype=object)


def sort_cells(parts: Sequence[Part]) -> Cells:
    """Reads a column from its runs of cells. Work on strings is done run by run, which keeps the window responsive."""
    marks: Counter[str] = Counter()
    pieces = [_split(part, marks) for part in parts]
    numbers = pieces[0][0] if len(pieces) == 1 else np.concatenate([piece[0] for piece in pieces])
    if not any(len(texts) for _, _, texts in pieces):
        with np.errstate(over="ignore", invalid="ignore"):
            total = numbers.sum()
        if np.isfinite(total) or not np.isinf(numbers).any():
            return Cells(numbers, marks=marks, complete=bool(np.isfinite(total)))
    codes, row, known = np.full(len(numbers), -1, dtype=np.int32), 0, 0
    for values, part_codes, texts in pieces:
        if part_codes is not None:
            codes[row : row + len(values)] = np.where(part_codes < 0, -1, part_codes + known)
        row, known = row + len(values), known + len(texts)
    # Unlike `concatenate`, this lets other threads run between pieces.
    texts = np.fromiter(chain.from_iterable(piece[2].tolist() for piece in pieces), object, known)
    if (infinite := np.isinf(numbers)).any():
        numbers, codes[infinite], texts = np.where(infinite, np.nan, numbers), len(texts), np.append(texts, "inf")
    if len(pieces) > 1 and len(texts) <= 200_000:
        merged, texts = distinct(texts)
        codes = np.append(merged, -1).astype(np.int32)[codes]
    cells = Cells(numbers, codes, texts, np.ones(len(texts), dtype=bool), marks=marks)
    # A long list of names is not searched one by one for numbers.
    if len(texts) <= 10 * _PROBE or sum(map(bool, map(spell, texts[:: len(texts) // _PROBE]))) > _PROBE / 20:
        _spell_texts(cells)
    return cells


def _spell_texts(cells: Cells) -> None:
    assert cells.codes is not None
    spellings = {at: spelt for at, text in enumerate(cells.texts) if (spelt := spell(text))}
    units = Counter(spelt.unit for spelt in spellings.values() if spelt.unit)
    if units:
        # "500 g" among kilograms is not the number 500.
        cells.unit = units.most_common(1)[0][0]
        spellings = {at: spelt for at, spelt in spellings.items() if spelt.unit in ("", cells.unit)}
    if cells.unit == "s" and any(spelt.flagged for spelt in spellings.values()):
        cells.unit = ""  # it is one more flag
    if cells.unit in ("h", "min", "g", "kg", "l", "ml"):  # among which "2 d" is another unit, not a flag
        spellings = {
            at: spelt for at, spelt in spellings.items() if not (spelt.flagged and cells.texts[at][-1].isalpha())
        }
    if cells.unit == "%" and _are_fractions(cells.numbers[~np.isnan(cells.numbers)], spellings.values()):
        spellings = {
            at: Spelt(s.with_point / 100, s.with_comma / 100, "%") if s.unit else s for at, s in spellings.items()
        }
    cells.spellings = spellings
    cells.is_word[:] = [at not in spellings and not is_gap(text) for at, text in enumerate(cells.texts)]
    cells.marks = Counter(cells.marks) + Counter(spelt.mark for spelt in spellings.values() if spelt.mark)
    cells.read_with(".")


def _are_fractions(stored: Floats, typed: Iterable[Spelt]) -> bool:
    """Whether a sheet's own numbers are percentages stored as fractions, beside others typed as "12 %"."""
    percents = [abs(spelt.value(".")) for spelt in typed if spelt.unit]
    return bool(stored.size and np.abs(stored).max() <= 1 < np.median(percents))


def _split(part: Part, marks: Counter[str]) -> tuple[Floats, Integers | None, Objects]:
    """A run's bare numbers, the position of each other cell among its texts, and those texts."""
    if part.dtype != object:
        return part, None, _NO_TEXTS
    numbers = np.full(len(part), np.nan)
    if set(map(type, part)) != {str}:
        is_text = np.array([type(cell) is str for cell in part], dtype=bool)
        numbers[~is_text] = part[~is_text].astype(float)
        if not is_text.any():
            return numbers, None, _NO_TEXTS
        part = np.where(is_text, part, "")
    # Beside stored numbers, "12 %" may mean 0.12, which only the slow path sees.
    if (bare := _bare_numbers(part, marks, dressed=bool(np.isnan(numbers).all()))) is not None:
        return np.where(np.isnan(bare), numbers, bare), None, _NO_TEXTS
    if len(part) > 20 * _PROBE and len(set(part[:: len(part) // (5 * _PROBE)])) >= 5 * _PROBE:
        codes, texts = np.arange(len(part)), part
    else:
        codes, texts = distinct(part)
    if not are_tidy(texts):
        merged, texts = distinct(np.array([tidy(text) for text in texts], dtype=object))
        codes = merged[codes]
    if (blank := texts == "").any():
        codes, texts = np.where(blank, -1, np.cumsum(~blank) - 1)[codes], texts[~blank]
    return numbers, codes, texts


def _bare_numbers(part: Part, marks: Counter[str], dressed: bool) -> Floats | None:
    """The fast path, for strings that are all bare numbers with a proven decimal mark."""
    if part[0][:1].isalpha() and part[0] != "NA":
        return None
    lines = "\n".join(part) + "\n"
    mark = "," if "," in lines else "."
    if not PLAIN_LINES[mark].fullmatch(lines):
        if not dressed or len(part) < 5 * _PROBE or (undressed := _undressed(lines)) is None:
            return None
        lines, mark = undressed
    elif mark in lines and not PROOF[mark].search(lines):
        return None
    if lines.count("\n") != len(part):
        return None
    if mark in lines:
        marks[mark] += lines.count(mark)
    return np.array([float(line or "nan") for line in lines[:-1].replace(",", ".").split("\n")])


def _undressed(lines: str) -> tuple[str, str] | None:
    """The lines as bare numbers, and their decimal mark, if they fit just one."""
    lines = lines.replace("\u00a0", " ").replace("\u202f", " ").replace("−", "-")
    fitting = [mark for mark in ".," if _DRESSED_LINES[mark].fullmatch(lines)]
    if (
        not fitting
        or (len(fitting) == 2 and ("." in lines or "," in lines))
        or sum(sign in lines for sign in "%€$") > 1
    ):
        return None
    other = "," if fitting[0] == "." else "."
    if other in lines and not re.search(rf"[{other}][0-9]{{3}}[.,]", lines):
        return None  # nothing proves that 1,234 is no slip for 1.234, and the slow path will say so
    for dressing in ("NA", *" '%€$", other):
        lines = lines.replace(dressing, "")
    return lines, fitting[0]
