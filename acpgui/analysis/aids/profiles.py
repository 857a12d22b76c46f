"""What is tied to each axis, and what sets a group of rows apart. Filled cells never count in a test."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.basis import P_VALUE, WHOLE, Aid, Basis, Lines, Shares, listed_table
from acpgui.analysis.aids.outliers import SHARE_COLUMNS, percents
from acpgui.analysis.result import GENERAL, Table
from acpgui.base.messages import Message, Text
from acpgui.base.progress import checkpoint
from acpgui.data.rows import Rows
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Floats, Integers, Mask, ratio
from acpgui.stats.association import category_positions, correlations_with_axes
from acpgui.stats.significance import compare_means, compare_shares, explained_p, normal_p

SIGNIFICANT = 0.05
PROFILE_COLUMNS = [
    (Message("in the group"), GENERAL),
    (Message("overall"), GENERAL),
    (Message("v-test"), ".2f"),
    (Message("p-value"), P_VALUE),
]
FEATURE = Message("Variable or category")
_MOST_LEVELS = 200
_RUN_CELLS = 200_000
_MOST_EXPLAINED_ROWS = 10_000


def axis_descriptions(basis: Basis) -> Aid:
    def ties() -> Iterator[tuple[str, int, Floats, Floats]]:
        """A name, the column that its statistic goes in, and that statistic and its p-value on each axis."""
        coordinates, observed = basis.fit.coordinates, basis.observed()
        correlations = correlations_with_axes(
            [values for _, values in observed], coordinates, basis.table.sample.weights
        )
        sizes = np.array([basis.counts @ ~np.isnan(values) for _, values in observed])
        p_values = explained_p(correlations**2, sizes[:, None])
        for (name, _), line, chances in zip(observed, correlations, p_values, strict=True):
            yield name, 1, line, chances
        for variable, levels, codes in basis.categories():
            placed = category_positions(codes, coordinates, basis.counts)
            yield (
                variable,
                2,
                placed.eta2,
                explained_p(placed.eta2, basis.counts @ (codes >= 0), len(placed.centres) - 1),
            )
            for code, v_tests in zip(np.unique(codes[codes >= 0]).tolist(), placed.v_tests, strict=True):
                yield f"{variable}={levels[code]}", 3, v_tests, normal_p(v_tests)

    def lines() -> Lines:
        found = [
            (axis, place, float(p_values[axis]), -abs(statistics[axis]), name, statistics[axis])
            for name, place, statistics, p_values in ties()
            for axis in np.flatnonzero(p_values < SIGNIFICANT).tolist()
        ]
        found.sort()
        values = np.full((len(found), 5), np.nan)
        for line, (axis, place, p_value, _, _, statistic) in zip(values, found, strict=True):
            line[[0, place, 4]] = axis + 1, statistic, p_value
        return [each[4] for each in found], values

    def mirror(values: Floats, signs: Floats) -> Floats:
        return values * np.where([False, True, False, True, False], signs[values[:, 0].astype(int) - 1, None], 1)

    columns: list[tuple[Text, str]] = [
        (Message("axis"), WHOLE),
        (Message("correlation"), ".3f"),
        ("η²", ".3f"),
        (Message("v-test"), ".2f"),
        (Message("p-value"), P_VALUE),
    ]
    explanation = Message(
        "What is tied to the rows' scores on each axis, at p < 0.05. "
        "Active variables built the axes, so their p-values only rank them."
    )
    withheld = basis.unless_slow(basis.width > MOST_VARIABLES)
    return Aid(
        {
            "axis_description": listed_table(
                Message("What each axis means"), explanation, FEATURE, columns, lines, mirror, withheld
            )
        }
    )


def group_profiles(basis: Basis, groups: Integers, count: int) -> tuple[list[str], Floats]:
    """The names of the variables and levels, and for each group their (count, names, 4) values in PROFILE_COLUMNS."""
    observed, blocks = basis.observed(), []
    names, run = [name for name, _ in observed], max(1, _RUN_CELLS // len(groups))
    for start in range(0, len(observed), run):
        checkpoint(0)
        table = np.array([values for _, values in observed[start : start + run]])
        blocks.append(compare_means(groups, count, table, basis.counts))
    for name, levels, codes in basis.categories():
        if 0 < len(levels) <= _MOST_LEVELS:
            names += [f"{name}={level} (%)" for level in levels]
            blocks.append(compare_shares(groups, count, codes, len(levels), basis.counts))
    profiles = np.concatenate([np.empty((count, 0, 3)), *blocks], axis=1)
    return names, np.concatenate([profiles, normal_p(profiles[:, :, 2:])], axis=2)


def by_strength(profile: Floats) -> Integers:
    return np.argsort(-np.abs(profile[:, 2]), kind="stable")


def _outside_profile(basis: Basis, rows: Integers) -> tuple[list[str], Floats]:
    """Supplementary rows are no part of the whole, so their means are tested as those of another sample."""
    table, lines = basis.table, []
    others, names = Rows(basis.dataset, rows), list(table.titles)
    pairs = [(table.observed(rank), own) for rank, own in enumerate(table.transformed(others))]
    for levels in table.categories:
        names += [f"{label} (%)" for label in levels.labels]
        codes = levels.codes_of(others)
        pairs += [(100.0 * line, 100.0 * (codes == code)) for code, line in enumerate(levels.indicators())]
    for observed, own in pairs:
        own = own[~np.isnan(own)]
        counts = basis.counts * ~np.isnan(observed)
        mean = np.average(np.nan_to_num(observed), weights=counts)
        variance = np.average(np.nan_to_num(observed - mean) ** 2, weights=counts)
        own_mean = own.mean() if own.size else np.nan
        lines.append(
            [
                own_mean,
                mean,
                ratio(np.array(own_mean - mean), np.sqrt(variance * (1 / max(own.size, 1) + 1 / counts.sum()))),
            ]
        )
    profile = np.array(lines)
    return names, np.column_stack([profile, normal_p(profile[:, 2])])


def selection_profile(basis: Basis, parts: Shares | None, selection: Mask) -> Table:
    """What sets the selected active rows apart or, if there are none, the selected supplementary rows."""
    sample = basis.table.sample

    def lines() -> Lines:
        rows, picked = sample.described(selection), selection[sample.active_rows]
        if rows.size and not picked.any():
            names, profile = _outside_profile(basis, rows)
        else:
            names, profiles = group_profiles(basis, picked.astype(np.intp), 2)
            profile = profiles[1]
        shares = np.full((len(names), 2), np.nan)
        if parts is not None and 0 < len(rows) <= _MOST_EXPLAINED_ROWS:
            shares[: basis.width] = percents(np.array([each.sum(axis=0) for each in parts(rows)])).T
        order = by_strength(profile)
        return [names[at] for at in order], np.hstack([profile, shares])[order]

    return listed_table(
        Message("What sets the selection apart"),
        Message("Means, or percents of a category, in the selection; beyond ±2, a v-test is unlikely by chance."),
        FEATURE,
        [*PROFILE_COLUMNS, *SHARE_COLUMNS],
        lines,
    )
