"""What sets a group of rows apart. Filled cells never count in a test."""

import numpy as np

from acpgui.analysis.aids.aid import Shares
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.outliers.distances import percents
from acpgui.analysis.aids.outliers.tables import SHARE_COLUMNS
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import GENERAL, P_VALUE, Index, Lines, Table, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.data.rows import Rows
from acpgui.stats.arrays import Floats, Integers, Mask, ratio
from acpgui.stats.significance import compare_means, compare_shares, normal_p

SIGNIFICANT = 0.05
_MOST_LEVELS = 200
_RUN_CELLS = 200_000
_MOST_EXPLAINED_ROWS = 10_000

FEATURES = Index(Message("Variable or category"))
PROFILE_COLUMNS = (
    TableColumn("own", Message("in the group"), GENERAL),
    TableColumn("overall", Message("overall"), GENERAL),
    TableColumn("v_test", Message("v-test"), ".2f"),
    TableColumn("p_value", Message("p-value"), P_VALUE),
)
_SELECTION_PROFILE = TableKind(
    key="selection_profile",
    title=Message("What sets the selection apart"),
    explanation=Message(
        "Means, or percents of a category, in the selection; beyond ±2, a v-test is unlikely by chance."
    ),
    index=FEATURES,
    columns=(*PROFILE_COLUMNS, *SHARE_COLUMNS),
    report=Chapter.SELECTION,
)

Profile = dict[str, Floats]  # by name, the PROFILE_COLUMNS of one group


def _profile(comparisons: Floats) -> Profile:
    """From (m, 3) lines of the mean in the group, the overall mean and the v-test."""
    own, overall, v_tests = comparisons.T
    return {"own": own, "overall": overall, "v_test": v_tests, "p_value": normal_p(v_tests)}


def group_profiles(basis: Basis, groups: Integers, count: int) -> tuple[list[str], list[Profile]]:
    """The names of the variables and levels, and the profile of each of the `count` groups."""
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
    return names, [_profile(comparisons) for comparisons in profiles]


def active_features(basis: Basis, count: int) -> Mask:
    """Which of the `count` lines of `group_profiles` are active variables, or their levels."""
    active, sample = np.zeros(count, dtype=bool), basis.table.sample
    numbers = basis.width + len(sample.supplementary_variables) + len(sample.supplementary_counts)
    levels = sum(len(each.titles) for each in basis.table.categories if len(each.titles) <= _MOST_LEVELS)
    active[: basis.width] = active[numbers : numbers + levels] = True
    return active


def by_strength(profile: Profile) -> Integers:
    return np.argsort(-np.abs(profile["v_test"]), kind="stable")


def _outside_profile(basis: Basis, rows: Integers) -> tuple[list[str], Profile]:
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
        standard_error = np.sqrt(variance * (1 / max(own.size, 1) + 1 / counts.sum()))
        lines.append([own_mean, mean, ratio(np.array(own_mean - mean), standard_error)])
    return names, _profile(np.array(lines))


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
        t2_shares, q_shares = shares = np.full((2, len(names)), np.nan)
        if parts is not None and 0 < len(rows) <= _MOST_EXPLAINED_ROWS:
            shares[:, : basis.width] = percents(np.array([each.sum(axis=0) for each in parts(rows)]))
        order, columns = by_strength(profile), profile | {"t2_share": t2_shares, "q_share": q_shares}
        return [names[at] for at in order], {name: column[order] for name, column in columns.items()}

    return _SELECTION_PROFILE.listed(lines)
