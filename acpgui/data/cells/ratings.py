"""Answers on a rating scale, written as (5), as "5 - Strongly agree" or in words alone."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from acpgui.base.text import folded
from acpgui.data.cells.scales import SCALES, Scale, steps_of
from acpgui.data.cells.sorting import Cells
from acpgui.data.cells.spelling import is_gap, is_no_answer, spell
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind

_MOST_TEXTS = 40
_HIGHEST = 11
_BATTERY = 3  # so many items with the same numbered answers are ratings, whatever their words
_SURE = 100  # among so many answers, a step that nobody chose was not offered
_NUMBER, _WORDS = r"(?P<number>[-+]?[0-9]{1,2})", r"(?P<words>[^\W\d_]\D+?)"
_NUMBERED = (
    re.compile(rf"[(\[]{_NUMBER}[)\]](?: ?[-–=:]? ?{_WORDS})?"),
    re.compile(rf"{_NUMBER} ?(?:[-–—=:.)] ?| )\(?{_WORDS}\)?"),
    re.compile(rf"{_WORDS}(?: ?[(\[]| ?[-–=:]? ){_NUMBER}[)\]]?"),
)
_DEGREE = re.compile(r"\b(?:not at all|very|extremely|strongly|completely|pas du tout|tres|tout a fait|extremement)\b")


class Numbered(NamedTuple):
    number: int
    words: str

    @property
    def is_a_degree(self) -> bool:
        """Whether its words are those of a scale, rather than a name such as "North"."""
        return bool(self.words and (steps_of(self.words) or _DEGREE.search(folded(self.words))))


def numbered(text: str) -> Numbered | None:
    match = next(filter(None, (spelling.fullmatch(text) for spelling in _NUMBERED)), None) if len(text) < 150 else None
    return Numbered(int(match["number"]), match["words"] or "") if match else None


def read_ratings(columns: Sequence[Cells]) -> None:
    """Those of the columns that hold ratings get their numbers, and keep their words as `labels`."""
    few = [cells for cells in columns if cells.codes is not None and len(cells.texts) <= _MOST_TEXTS and not cells.unit]
    answers = {cells: found for cells in few if (found := _numbered_answers(cells))}
    sharing = Counter(each for found in answers.values() for each in set(found.values()))
    for cells, found in answers.items():
        if _are_ratings(cells, found, in_battery=min(sharing[each] for each in found.values()) >= _BATTERY):
            steps = {at: each for at, each in found.items() if not is_no_answer(each.words)}
            cells.give_values({at: steps[at].number if at in steps else np.nan for at in found})
            cells.labels = {float(each.number): cells.texts[at] for at, each in steps.items() if each.words}
    _read_worded([cells for cells in few if cells.labels is None and np.isnan(cells.numbers).all()])


def _are_few(cells: Cells, strays: list[int]) -> bool:
    """Notes under the table, or a header that is repeated, stand in the column too."""
    uses = cells.uses()
    return bool(uses[strays].sum() <= 0.1 * np.count_nonzero(cells.filled()) and uses[strays].max(initial=0) <= 2)


def _numbered_answers(cells: Cells) -> dict[int, Numbered]:
    """By position among its texts. Empty if the column holds much else."""
    candidates = (at for at, text in enumerate(cells.texts) if cells.is_word[at] or text[0] == "(")
    found = {at: each for at in candidates if (each := numbered(cells.texts[at]))}
    strays = [at for at in np.flatnonzero(cells.is_word).tolist() if at not in found]
    return found if found and _are_few(cells, strays) else {}


def _are_ratings(cells: Cells, found: dict[int, Numbered], in_battery: bool) -> bool:
    steps = [each for each in found.values() if not is_no_answer(each.words)]
    bare = np.unique(cells.numbers[~np.isin(cells.codes, list(found)) & ~np.isnan(cells.numbers)])  # type: ignore[arg-type]
    numbers = np.append(bare, [each.number for each in steps])
    wordings = {folded(each.words) for each in steps if each.words}
    if not numbers.size or (numbers % 1).any() or np.abs(numbers).max() > _HIGHEST:
        return False
    if any(each.is_a_degree for each in steps):
        return True
    if not wordings:  # (3) among bare numbers is an accountant's −3
        return bool(not steps or (not bare.size and len(steps) > 1))
    # "Site 1" and "Site 2" share their words; and one number has one meaning.
    worded = [each.number for each in steps if each.words]
    if not len(wordings) == len(set(worded)) == len(worded) or np.isin(worded, bare).any():
        return False
    return bool(in_battery or len(numbers) > len(worded) + 1 or (len(numbers) > len(worded) > 1))


def _read_worded(columns: Sequence[Cells]) -> None:
    fitting = {cells: _steps_by_scale(cells) for cells in columns}
    # Words such as "Important" are on several scales: the one that suits the most items is theirs.
    votes = Counter(scale for scales in fitting.values() for scale in scales)
    unchosen = Counter[Scale]()  # on a tie, the one that leaves the fewest steps unused
    for scale, steps in (pair for scales in fitting.values() for pair in scales.items()):
        unchosen[scale] += len(_offered(scale, set(steps.values()))) - len(set(steps.values()))
    merit = {scale: (votes[scale], -unchosen[scale]) for scale in votes}
    chosen = {cells: max(scales, key=merit.__getitem__) for cells, scales in fitting.items() if scales}
    for scale, group in groupby(sorted(chosen, key=lambda cells: SCALES.index(chosen[cells])), key=chosen.__getitem__):
        items = {cells: fitting[cells][scale] for cells in group}
        met = {step for steps in items.values() for step in steps.values()}
        if len(items) >= scale.fewest_items and len(met) >= scale.fewest_steps:
            _number(scale, items)


def _steps_by_scale(cells: Cells) -> dict[Scale, dict[int, int]]:
    """For each scale that holds the column's answers, the step of each text."""
    on_scales = {at: steps_of(text) for at, text in enumerate(cells.texts)}
    words = [at for at, text in enumerate(cells.texts) if not is_gap(text)]
    fitting = {}
    for scale in SCALES:
        steps = {at: each[scale] for at, each in on_scales.items() if scale in each}
        if steps and _are_few(cells, [at for at in words if at not in steps]):
            fitting[scale] = steps
    return fitting


def _offered(scale: Scale, met: set[int]) -> tuple[int, ...]:
    """The steps that the question must have offered, for these to have been chosen."""
    if not scale.symmetric:
        return tuple(sorted(met))
    last, middle = len(scale.steps) - 1, len(scale.steps) // 2
    low, high = {step for step in met if step < middle}, {last - step for step in met if step > middle}
    # The two sides may be worded differently, as "Pas du tout satisfait" and "Très satisfait" are.
    if len(low) != len(high):
        met = met | ({last - step for step in low - high} if len(low) > len(high) else high - low)
        if len([step for step in met if step < middle]) != len([step for step in met if step > middle]):
            met = low | {last - step for step in high} | (met & {middle})
    return tuple(sorted(met))


def _number(scale: Scale, items: dict[Cells, dict[int, int]]) -> None:
    """Items share one numbering, unless some clearly have a shorter scale of their own."""
    wording = {step: cells.texts[at] for cells, steps in items.items() for at, step in steps.items()}
    own = {cells: _offered(scale, set(steps.values())) for cells, steps in items.items()}
    answers = Counter[tuple[int, ...]]()
    for cells, offered in own.items():
        answers[offered] += int(cells.uses().sum())
    for cells, steps in items.items():
        offered = own[cells]
        is_apart = answers[offered] >= _SURE and list(own.values()).count(offered) >= _BATTERY
        if not (is_apart and len(offered) >= 4 and {offered[0], offered[-1]} >= {min(wording), max(wording)}):
            offered = _offered(scale, set(wording))
        numbers = {step: float(rank) for rank, step in enumerate(offered, 1)}
        cells.give_values({at: numbers[step] for at, step in steps.items()})
        words = wording | {step: cells.texts[at] for at, step in steps.items()}
        cells.labels = {number: words[step] for step, number in numbers.items() if step in words}


def numbered_like(column: Column, labels: Mapping[float, str]) -> Column:
    """Words take the numbers that they have in another table, since a few rows do not show the whole scale."""
    known = {folded(text): number for number, text in labels.items()}
    if column.kind is Kind.NUMERIC:
        own = {number: folded(text) for number, text in column.value_labels.items()}
        if all(known.get(text, number) == number for number, text in own.items()) and all(
            text in known or number not in labels for number, text in own.items()
        ):
            return column
        column = column.as_categories()
    if known.keys().isdisjoint(map(folded, column.levels)):
        return column
    numbers = [
        known.get(folded(text), spelt.value(".") if (spelt := spell(text)) else np.nan) for text in column.levels
    ]
    values = np.append(numbers, np.nan)[column.values]
    strays = np.flatnonzero(np.isnan(values) & (column.values >= 0)).tolist()
    unread = {row: column.text(row) for row in strays if not is_gap(column.text(row))}
    return replace(
        column, kind=Kind.NUMERIC, values=values, levels=column.levels[:0], unread=unread, value_labels=labels
    )
