"""Rows and columns that are the exact sum of others, whatever they are called."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from acpgui.reading.body import Census
from acpgui.reading.totals import row_name
from acpgui.stats.arrays import Floats, Integers, Mask

_JUDGED_COLUMNS = 12
_MOST_ROWS_IN_GROUPS = 50_000
_MOST_LEVELS = 4  # of subtotals within subtotals
_MOST_SEARCHED_COLUMNS = 400
_JUDGED_ROWS = 300
_DIGITS_OF_PROOF = 5  # an agreement that chance gives once in 100,000 tries


def summing_rows(census: Census, keep: Mask) -> dict[int, str]:
    """Those that add up all the others, or a run of them just above or just below. Each comes with its name."""
    judged = [cells.numbers for cells in census.numeric[:_JUDGED_COLUMNS] if not (cells.numbers[:1000] < 0).any()]
    if not census.textual or not judged:
        return {}
    rows, found = np.flatnonzero(keep), list[int]()
    for _ in range(_MOST_LEVELS):
        if len(rows) < 4:
            break
        table = np.nan_to_num(np.array([numbers[rows] for numbers in judged]), copy=False)
        sums = _sum_of_all(table)
        if not sums and len(rows) <= _MOST_ROWS_IN_GROUPS:
            below, above = _sums_of_next(table), _sums_of_next(table[:, ::-1])
            sums = below if len(below) >= len(above) else [len(rows) - 1 - row for row in above]
        if not sums:
            break
        found += rows[sums].tolist()
        rows = np.delete(rows, sums)
    return {row: row_name(census, row) for row in found}


def _proof(totals: Floats, terms: Floats) -> float:
    """How many digits agree, in the columns that add up. Rates and means do not, and prove nothing either way."""
    whole = ~(terms % 1).any(axis=1) & (totals % 1 == 0)
    unit = np.where(whole, 1, 10.0 ** -_decimals(totals))
    # Rounded figures add up only to their rounding.
    tolerance = np.where(whole, 0.5, unit * (0.5 + np.sqrt(terms.shape[1]) / 2))
    agreed = (np.abs(terms.sum(axis=1) - totals) <= tolerance) & (np.count_nonzero(terms, axis=1) >= 2) & (totals > 0)
    if not agreed.any():
        return 0
    # Columns that are multiples of one another say the same thing once.
    _, first = np.unique((terms[agreed].max(axis=1) / totals[agreed]).round(9), return_index=True)
    digits = np.log10(np.maximum(totals[agreed] / tolerance[agreed] / 4, 1))[first].sum()
    return float(digits - np.log10(math.comb(len(totals), int(agreed.sum())))) if len(first) > 1 else 0


def _decimals(values: Floats) -> Integers:
    return np.argmax([*(np.abs(values - values.round(places)) < 1e-9 for places in range(6)), values == values], axis=0)


def _sum_of_all(table: Floats) -> list[int]:
    largest = table.argmax(axis=1)
    # Only a row that holds about half of a column's sum is worth a closer look.
    halves = np.abs(2 * table.max(axis=1) - table.sum(axis=1)) <= 0.05 * table.max(axis=1)
    rows = sorted(set(largest[halves].tolist()))
    return [row for row in rows if _proof(table[:, row], np.delete(table, row, axis=1)) >= _DIGITS_OF_PROOF - 2][:1]


def _sums_of_next(table: Floats) -> list[int]:
    count = table.shape[1]
    running = np.cumsum(np.maximum(table, 0), axis=1)
    # In each column, the run that each row would close. Those on which two columns concur are tried.
    stops = np.sort(
        [np.searchsorted(line, line + own * (1 - 1e-4)) for line, own in zip(running, table, strict=True)], axis=0
    )
    runs = set[tuple[int, int]]()
    for stop in np.where(stops[1:] == stops[:-1], stops[1:], count):
        rows = np.flatnonzero((stop < count) & (stop >= np.arange(count) + 2))
        errors = np.abs(running[:, stop[rows]] - running[:, rows] - table[:, rows])
        close = np.count_nonzero((errors <= 1e-4 * table[:, rows]) & (table[:, rows] >= 20), axis=0) >= 2
        runs |= set(zip(rows[close].tolist(), stop[rows[close]].tolist(), strict=True))
    needed = _DIGITS_OF_PROOF + np.log10(count)
    proven = [
        (row, stop)
        for row, stop in sorted(runs)[:5000]
        if _proof(table[:, row], table[:, row + 1 : stop + 1]) >= needed
    ]
    # Subtotals do not overlap, whereas each term of a series may be the sum of those before.
    if any(later <= stop < end for (_, stop), (later, end) in pairwise(proven)):
        return []
    return sorted({row for row, _ in proven})


def summing_columns(columns: Sequence[Floats]) -> list[int]:
    """The positions of those that add up a run of others, once the subtotals in that run are passed over."""
    if not 3 <= len(columns) <= _MOST_SEARCHED_COLUMNS:
        return []
    table = np.array([values[:: max(len(values) // _JUDGED_ROWS, 1)] for values in columns])
    kept, found = np.arange(len(columns)), list[int]()
    for _ in range(_MOST_LEVELS):
        if not (sums := _sums_of_runs(table[kept])):
            break
        found += kept[sums].tolist()
        kept = np.delete(kept, sums)
    return sorted(found)


def _sums_of_runs(table: Floats) -> list[int]:
    # One number stands for each column, so that only the runs that match it are checked row by row.
    filled = np.nan_to_num(table)
    marks = filled @ np.random.default_rng(0).uniform(1, 2, table.shape[1])
    running = np.append(0, np.cumsum(marks))
    starts, stops = np.triu_indices(len(running), 2)
    order = np.argsort(runs := running[stops] - running[starts])
    slack = 1e-11 * np.abs(running).max()
    lows, highs = np.searchsorted(runs[order], [marks - slack, marks + slack])
    found = list[int]()
    for column in np.flatnonzero(highs > lows).tolist():
        for run in order[lows[column] : highs[column]][:20].tolist():
            terms = filled[starts[run] : stops[run]]
            is_apart = not starts[run] <= column < stops[run] and not any(
                starts[run] <= at < stops[run] for at in found
            )
            telling = np.count_nonzero(terms, axis=0) >= 2
            is_varied = len(np.unique(filled[column, telling])) >= 4 and telling.sum() >= 6
            # Two columns far from their sum are as likely a measurement and its parts, all meant to be analysed.
            is_apart &= len(terms) > 2 or column in (starts[run] - 1, stops[run])
            if is_apart and is_varied and np.allclose(terms.sum(axis=0), filled[column], rtol=1e-9, atol=0):
                found.append(column)
                break
    return found
