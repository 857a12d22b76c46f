"""Rows and columns that sum up the others: they must be named so, or stand apart, and their values must agree."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from itertools import dropwhile, takewhile
from typing import Any

import numpy as np

from acpgui.base.text import plain_number
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.reading.body import Census
from acpgui.stats.arrays import Floats, Mask

_WORDS = r"tot(?:al[es]?|aux)?|sommes?|sum|ensemble|overall|means?|moy(?:e|ennes?)?|average|avg"
_TOTAL = re.compile(rf"(?<![^\W_])(?:(?:sub|sous-?)(?=tot))?(?:{_WORDS})(?![^\W_])", re.IGNORECASE)
_ONLY_A_SUM = re.compile(r"sommes?|sum", re.IGNORECASE)
_ANYWHERE = re.compile(_WORDS)
_Statistic = Callable[[Floats], Any]
_SUMS: list[_Statistic] = [np.sum, np.mean]
_OTHER_STATISTICS: dict[re.Pattern[str], list[_Statistic]] = {
    re.compile(r"m[ée]diane?", re.IGNORECASE): [np.median],
    re.compile(r"min(?:imum|i)?\.?", re.IGNORECASE): [np.min],
    re.compile(r"max(?:imum|i)?\.?", re.IGNORECASE): [np.max],
    re.compile(r"n|count|effectifs?", re.IGNORECASE): [len],
    re.compile(r"s\.?e\.?m?\.?|erreur.?type|standard error", re.IGNORECASE): [
        lambda values: np.std(values, ddof=1) / np.sqrt(len(values))
    ],
    re.compile(r"(?:cv|rsd)\W*", re.IGNORECASE): [
        lambda values: np.std(values, ddof=1) / np.mean(values),
        lambda values: 100 * np.std(values, ddof=1) / np.mean(values),
    ],
    re.compile(r"range|[ée]tendue|q[13]|quartile.*|ic ?95.*|95 ?% ?ci", re.IGNORECASE): [np.ptp],
    re.compile(r"var(?:iance)?", re.IGNORECASE): [np.var, lambda values: np.var(values, ddof=1)],
    re.compile(r"[ée]cart.?type|s\.?d\.?|std\.?(?: ?dev)?|stdev|standard deviation", re.IGNORECASE): [
        np.std,
        lambda values: np.std(values, ddof=1),
    ],
}
_CLOSING_ROWS = 12
_MOST_SEARCHED_TEXTS = 50_000
_MOST_NAMED_ROWS = 2000
_JUDGED_COLUMNS = 40


def total_rows(census: Census, keep: Mask) -> tuple[dict[int, str], dict[int, str]]:
    """The rows that are totals, and those only named like one; each with its name."""
    closing = [int(row) for row in np.flatnonzero(keep)[-_CLOSING_ROWS:]]
    named = _named_rows(census, keep, closing)
    statistics = _statistic_rows(census, [row for row in closing if row not in named])
    others = keep.copy()
    others[[*named, *statistics]] = False
    totals, doubtful = _check_named(census, named, others)
    totals |= {
        row: name for row, (name, each) in statistics.items() if _agreement(census, row, others, each, 0.005) > 0.9
    }
    unnamed, apart = _unnamed_rows(census, closing, others)
    totals |= dict.fromkeys(_check_unnamed(census, unnamed, others, apart, beside_totals=bool(totals)), "")
    # Beside a row that does sum up the others, the name of a statistic is proof enough.
    if not totals.keys().isdisjoint(closing):
        totals |= {row: name for row, (name, _) in statistics.items() if not others[row:].any()}
        totals |= {
            row: "" for row in unnamed if apart and others[row] and not totals.keys().isdisjoint(range(unnamed[0], row))
        }
    return totals, {row: name for row, name in doubtful.items() if row in closing[-2:]}


def _statistic_rows(census: Census, rows: Sequence[int]) -> dict[int, tuple[str, list[_Statistic]]]:
    """The rows named as a median, a deviation and so on, each with its name and what that may mean."""
    names = {row: row_name(census, row) for row in rows}
    return {
        row: (name, statistics)
        for row, name in names.items()
        for pattern, statistics in _OTHER_STATISTICS.items()
        if pattern.fullmatch(name)
    }


def _check_named(census: Census, named: dict[int, str], others: Mask) -> tuple[dict[int, str], dict[int, str]]:
    """The named rows that sum up their own group or the whole table, and those that do not."""
    totals, doubtful, previous = dict[int, str](), dict[int, str](), -1
    for row in sorted(named):
        group = np.zeros_like(others)
        group[previous + 1 : row] = others[previous + 1 : row]
        # A sum is never met by chance; a mean is, in one column of two.
        is_mean = not _ONLY_A_SUM.fullmatch(named[row])
        least = max(0.5, min(2 / len(census.numeric), 1)) if census.numeric else 1
        agreed = any(
            _agreement(census, row, rows, _SUMS[:1], 0.005) >= 0.5
            or (is_mean and _agreement(census, row, rows, _SUMS, 0.005) >= least)
            for rows in (group, others)
        )
        (totals if agreed else doubtful)[row], previous = named[row], row
    return totals, doubtful


def _unnamed_rows(census: Census, closing: Sequence[int], others: Mask) -> tuple[list[int], bool]:
    """The closing rows that may be totals with no name, and whether they stand apart from the others.

    Under a table of names, those that have none; in a table of numbers alone, those after a gap, or else the last.
    """
    unnamed = list(takewhile(lambda row: not row_name(census, row) or not others[row], reversed(closing)))[::-1]
    if census.textual:
        return unnamed, True
    after_gap = list(dropwhile(lambda row: not census.after_gap(row), unnamed))
    return after_gap or unnamed[-1:], bool(after_gap)


def _check_unnamed(census: Census, unnamed: list[int], others: Mask, apart: bool, beside_totals: bool) -> list[int]:
    """Those that are exactly a statistic of the rows above."""
    above = others.copy()
    above[unnamed] = False
    found: list[int] = []
    for row in unnamed if above.sum() >= 3 else ():
        # With nothing to set it apart, a row that happens to be average is not a mean.
        statistics = _SUMS if apart else _SUMS[:1]
        if apart and (beside_totals or found):
            statistics = [*_SUMS, *(statistic for each in _OTHER_STATISTICS.values() for statistic in each)]
        if others[row] and census.numbers[row] >= 2 and _agreement(census, row, above, statistics, 1e-9) > 0.8:
            found.append(row)
    return found


def _may_name_a_total(texts: Iterable[str]) -> bool:
    """A quick look at many texts, which spares searching each."""
    return bool(_ANYWHERE.search("\n".join(texts).lower()))


def row_name(census: Census, row: int) -> str:
    return next(
        (cells.text(row) for cells in census.columns[:5] if np.isnan(cells.numbers[row]) and cells.text(row)), ""
    )


def _named_rows(census: Census, keep: Mask, closing: Sequence[int]) -> dict[int, str]:
    named = {row: name for row in closing if _TOTAL.search(name := row_name(census, row))}
    for cells in [cells for cells in census.columns[:5] + census.textual[:3] if cells.codes is not None]:  # type: ignore[operator]
        if len(cells.texts) <= _MOST_SEARCHED_TEXTS and _may_name_a_total(cells.texts.tolist()):
            matching = [at for at, text in enumerate(cells.texts) if _TOTAL.search(text)]
            rows = np.flatnonzero(np.isin(cells.codes, matching) & keep)
            if len(rows) <= min(_MOST_NAMED_ROWS, keep.sum() / 2):
                named |= {int(row): cells.text(row) for row in rows}
    return named


def _agreement(census: Census, row: int, rows: Mask, statistics: Sequence[_Statistic], slack: float) -> float:
    """The share of a row's numbers that are one of these statistics of the given rows."""
    agreed = []
    for cells in census.numeric[:_JUDGED_COLUMNS]:
        if np.isnan(value := cells.numbers[row]):
            continue
        values = cells.numbers[rows]
        values = values[~np.isnan(values)]
        if len(values) >= 2 and (value or values.any()):
            tolerance = max(_rounding(value), slack * min(abs(value), 10 * float(np.std(values[:1000]))))
            agreed.append(any(abs(statistic(values) - value) <= tolerance for statistic in statistics))
        if len(agreed) == 6 and not any(agreed):
            break
    return float(np.mean(agreed)) if agreed else 0


def _rounding(value: float) -> float:
    """Half a unit of the last digit shown, but no more than a twentieth of the value."""
    decimals = max(-int(Decimal(plain_number(value)).as_tuple().exponent), 0)
    return max(min(0.51 * 10.0**-decimals, 0.05 * abs(value)), 1e-12 * abs(value))


def total_columns(columns: Sequence[Column]) -> list[int]:
    """The columns named as a total that equal the sum or the mean of a run of other numeric columns."""
    if not _may_name_a_total([column.name for column in columns]):
        return []
    numeric = [position for position, column in enumerate(columns) if column.kind is Kind.NUMERIC]
    named = [position for position in numeric if _names_a_total(columns[position].name)]
    if not named or len(numeric) < 3:
        return []
    rows = slice(None, None, max(len(columns[0].values) // 60, 1))
    table = np.array([columns[position].values[rows] for position in numeric])
    totals: list[int] = []
    for position in named[:_JUDGED_COLUMNS] * 2:  # a grand total shows once its subtotals are known
        rank = numeric.index(position)
        terms = [other for other, at in enumerate(numeric) if at != position and at not in totals]
        if position not in totals and _sums_a_run(table[rank], table[terms], int(np.searchsorted(terms, rank))):
            totals.append(position)
    return sorted(totals)


def is_named_total(name: str) -> bool:
    """Whether a name says nothing else than "total" or "mean"."""
    return bool(_TOTAL.fullmatch(name))


def _names_a_total(name: str) -> bool:
    return len(name) > 2 and bool(_TOTAL.search(name if name.islower() else re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)))


def _sums_a_run(total: Floats, terms: Floats, place: int) -> bool:
    known = ~np.isnan(total)
    total, terms = total[known], terms[:, known]
    if len(total) < 2 or np.ptp(total) == 0:
        return False
    tolerance = max(2 * min(map(_rounding, total[total != 0])), 0.002 * float(np.std(total)))
    zero = np.zeros((1, len(total)))
    sums = np.vstack([zero, np.nancumsum(terms, axis=0)])
    counts = np.vstack([zero, np.cumsum(~np.isnan(terms), axis=0)])
    # A run starts at the table's edge or near the total, and ends likewise.
    bounds = sorted({*range(min(6, len(sums))), *range(max(place - 30, 0), min(place + 31, len(sums))), len(terms)})
    for start in bounds:
        stops = [stop for stop in bounds if stop >= start + 2]
        run = sums[stops] - sums[start]
        for candidate in (run, run / np.maximum(counts[stops] - counts[start], 1)):
            if ((np.abs(candidate - total) <= tolerance).mean(axis=1) >= 0.9).any():
                return True
    return False
