"""A result in plain sentences. Each says only what a number in the tables supports."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acpgui.analysis.axis_rules import RULE_TITLES, Rule
from acpgui.analysis.result import Result, Table
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Joined, Message, Plural, Text, listing, names, quoted
from acpgui.data.column import Column
from acpgui.data.vocabulary import SALIENT, Kind
from acpgui.figures.style import COS2, Style
from acpgui.stats.arrays import Floats, Integers, Mask
from acpgui.stats.significance import limit_multiples

_STRONG = 0.5  # a correlation worth naming
_POOR = 0.2  # a cos² on the plane under which a position misleads
_FEW, _MOST_LOADINGS = 5, 12
_V_LIMIT = 1.96


@dataclass(frozen=True, eq=False)
class Section:
    title: Text
    sentences: list[Message]


def commentary(
    result: Result, style: Style, selection: Mask | None = None, selection_first: bool = True
) -> list[Section]:
    plane = Plane.chosen(result, style)
    # Factors have no order of merit, so each is read, not only the two on the plane.
    describe, axes = (_factor, list(range(result.axes))) if result.has_factors else (_axis, plane.real_axes)
    sections = [
        Section(Message("Overview"), list(_overview(plane))),
        *(Section(plane.axis_title(axis), list(describe(result, axis))) for axis in axes if result.signed),
        Section(Message("What the plane shows badly"), list(_badly_shown(plane))),
        Section(Message("Individuals that stand out"), list(_outliers(result))),
        Section(Message("Clusters"), list(_clusters(result))),
    ]
    chosen = Section(
        Message("The selection"), list(_selection(result, result.described if selection is None else selection))
    )
    sections.insert(0 if selection_first else len(sections), chosen)
    return [section for section in sections if section.sentences]


def recommendation(result: Result) -> Message:
    counts = result.outputs["axes_rules"].values[:, 0]
    if np.isnan(counts[Rule.PARALLEL]):
        return Plural(
            "Over its {total:,} computed axes, the scree plot bends after the first.",
            "Over its {total:,} computed axes, the scree plot bends after the first {count}.",
            int(counts[Rule.ELBOW]),
            total=len(result.outputs["eigenvalues"].index),
        )
    if not counts[Rule.PARALLEL]:
        return Message("No axis carries more inertia than unrelated variables would give (parallel analysis).")
    if result.has_factors:
        return Plural(
            "Parallel analysis finds {count} factor that is stronger than chance would give.",
            "Parallel analysis finds {count} factors that are stronger than chance would give.",
            int(counts[Rule.PARALLEL]),
        )
    if _kept_by_most(result) > counts[Rule.PARALLEL]:
        return Message(
            "Keep {fewest} to {most} axes: parallel analysis, which is strict, keeps {fewest}, "
            "and most rules at least {most}.",
            fewest=int(counts[Rule.PARALLEL]),
            most=_kept_by_most(result),
        )
    return Plural(
        "Keep {count} axis: it carries more inertia than unrelated variables would give, and the next does not.",
        "Keep {count} axes: they carry more inertia than unrelated variables would give, and the next does not.",
        int(counts[Rule.PARALLEL]),
    )


def _largest(scores: Floats, among: Mask, most: int = _FEW) -> Integers:
    candidates = np.flatnonzero(among)
    if len(candidates) > 1000:
        candidates = candidates[np.argpartition(-scores[candidates], most)[:most]]
    return candidates[np.argsort(-scores[candidates], kind="stable")][:most]


def _named(table: Table, scores: Floats, among: Mask) -> Message:
    return names((table.index[at] for at in _largest(scores, among).tolist()), int(among.sum()), _FEW)


def _valued(table: Table, values: Floats, among: Mask, most: int = _FEW) -> Message:
    items = (
        Message("{name} ({value:.2f})", name=quoted(table.index[at]), value=values[at])
        for at in _largest(np.abs(values), among, most).tolist()
    )
    return listing(items, int(among.sum()), most)


def _overview(plane: Plane) -> Iterator[Message]:
    result = plane.result
    yield (
        Message("{method} of a correlation matrix.", method=result.title)
        if not result.sample.active_rows.size
        else Message(
            "{method} of {rows:,} individuals on {columns:,} variables.",
            method=result.title,
            rows=len(result.sample.active_rows),
            columns=result.sample.variable_count,
        )
    )
    if result.shares is not None and not result.has_factors:
        yield Message(
            "This plane ({axes}) shows {percent:.1f} % of the inertia.",
            axes=Joined(", ", (result.axis_names[axis] for axis in plane.real_axes)),
            percent=result.shares[plane.real_axes].sum(),
        )
    yield from result.findings.remarks
    if (rules := result.outputs.get("axes_rules")) and rules.exported:
        yield recommendation(result)
        counts = [(rule, count) for rule, count in zip(Rule, rules.values[:, 0], strict=True) if not np.isnan(count)]
        each = (Message("{rule}: {count}", rule=RULE_TITLES[rule], count=int(count)) for rule, count in counts)
        yield Message("What each rule keeps. {rules}.", rules=Joined(", ", each))


def _kept_by_most(result: Result) -> int:
    return int(np.nanmedian(result.outputs["axes_rules"].values[:, 0]))


def _correlated(table: Table, axis: int) -> Iterator[Message]:
    values = table.values[:, axis]
    high, low = (
        _valued(table, values, side) if side.any() else None for side in (values >= _STRONG, values <= -_STRONG)
    )
    if high and low:
        yield Message(
            "It opposes high values of {high}, on its positive side, to high values of {low}.", high=high, low=low
        )
    elif high:
        yield Message("It rises with {variables}.", variables=high)
    elif low:
        yield Message("It falls as these rise: {variables}.", variables=low)
    else:
        yield Message("No active variable has a correlation of {limit:.1f} with it.", limit=_STRONG)


def _sides(table: Table, contributions: Floats, axis: int) -> Iterator[Message]:
    """The lines of a table that contribute more than the mean, on each side of an axis."""
    heavy, positions = contributions > contributions.mean(), table.values[:, axis]
    if (side := heavy & (positions > 0)).any():
        yield Message("On the positive side, it owes most to {rows}.", rows=_named(table, contributions, side))
    if (side := heavy & (positions < 0)).any():
        yield Message("On the negative side, it owes most to {rows}.", rows=_named(table, contributions, side))


def _axis(result: Result, axis: int) -> Iterator[Message]:
    outputs = result.outputs
    if "column_correlations" in outputs:
        yield from _correlated(outputs["column_correlations"], axis)
    for prefix in ("category", "column")[: 1 if "column_correlations" in outputs else 2]:
        if f"{prefix}_contributions" in outputs:
            yield from _sides(
                outputs[f"{prefix}_coordinates"], outputs[f"{prefix}_contributions"].values[:, axis], axis
            )
    if axis >= result.values.get("recommended_axes", np.inf) and "axes_thresholds" in outputs:
        if result.values["recommended_axes"] and axis < _kept_by_most(result):
            yield Message("Most rules keep it, though it does not beat chance in parallel analysis.")
        else:
            yield Message("It is not among the axes that beat chance, so read it with caution.")
    if (table := outputs.get("row_coordinates")) is not None:
        contributions, positions = result.sample.weights * table.values[:, axis] ** 2, table.values[:, axis]
        heavy = contributions > contributions.mean()
        if (side := heavy & (positions > 0)).any():
            yield Plural(
                "The individual that contributes most on its positive side is {rows}.",
                "The individuals that contribute most on its positive side are {rows}.",
                int(side.sum()),
                rows=_named(table, contributions, side),
            )
        if (side := heavy & (positions < 0)).any():
            yield Plural(
                "The individual that contributes most on its negative side is {rows}.",
                "The individuals that contribute most on its negative side are {rows}.",
                int(side.sum()),
                rows=_named(table, contributions, side),
            )
    yield from _supplementary(result, axis)


def _factor(result: Result, axis: int) -> Iterator[Message]:
    table = result.outputs["loadings"]
    loadings = table.values[:, axis]
    if (side := loadings >= SALIENT).any():
        yield Message("Positive loadings: {variables}.", variables=_valued(table, loadings, side, _MOST_LOADINGS))
    if (side := loadings <= -SALIENT).any():
        yield Message("Negative loadings: {variables}.", variables=_valued(table, loadings, side, _MOST_LOADINGS))
    if axis in result.findings.axis_remarks:
        yield result.findings.axis_remarks[axis]
    yield from _supplementary(result, axis)


def _supplementary(result: Result, axis: int) -> Iterator[Message]:
    table = result.outputs.get("supplementary_column_correlations")
    if table and (tied := np.abs(table.values[:, axis]) >= _STRONG).any():
        variables = _valued(table, table.values[:, axis], tied)
        yield Message("Supplementary variables correlated with it: {variables}.", variables=variables)
    table = result.outputs.get("supplementary_category_v_test")
    if table and (tied := np.abs(table.values[:, axis]) > _V_LIMIT).any():
        levels = _valued(table, table.values[:, axis], tied)
        yield Message("Categories that stand away from the centre, with their v-tests: {levels}.", levels=levels)


def _badly_shown(plane: Plane) -> Iterator[Message]:
    for prefix in ("column", "category", "row"):
        if (cos2 := plane.measure(prefix, COS2)) is None or not (poor := cos2 < _POOR).any():
            continue
        which = _named(plane.result.outputs[f"{prefix}_cos2"], -cos2, poor)
        if prefix == "column":
            yield Message(
                "Variables with a cos² under {limit:.1f}, whose places say little here: {names}.",
                limit=_POOR,
                names=which,
            )
        elif prefix == "category":
            yield Message("Categories with a cos² under {limit:.1f}: {names}.", limit=_POOR, names=which)
        else:
            yield Message(
                "Individuals with a cos² under {limit:.1f}, whose positions may mislead: {names}.",
                limit=_POOR,
                names=which,
            )


def _outliers(result: Result) -> Iterator[Message]:
    if "row_distances" not in result.outputs:
        return
    table, values = result.outputs["row_distances"], result.values
    limits = np.array([values["t2_limit"], values["q_limit"]])
    t2, q = (table.values[:, :2] / limits).T
    if (t2 > 1).any():
        yield Message("Far out along the kept axes, past the 99 % limit of T²: {rows}.", rows=_named(table, t2, t2 > 1))
    if (q > 1).any():
        yield Message(
            "Badly described by the kept axes, past the 99 % limit of Q: {rows}.", rows=_named(table, q, q > 1)
        )
    if (others := result.outputs.get("supplementary_row_distances")) and (beyond := others.values[:, 2] > 0).any():
        excess = limit_multiples(others.values[:, :2], limits)
        yield Message("Supplementary individuals past a limit: {rows}.", rows=_named(others, excess, beyond))
    if table.values[:, 2].any():
        yield Message("About 1 % of ordinary individuals pass each limit by chance.")
        if values.get("recommended_axes") and values["outlier_axes"] > max(
            values["recommended_axes"], _kept_by_most(result)
        ):
            yield Message(
                "These distances use {count} axes, more than are advised. Keep fewer to judge on the main ones alone.",
                count=values["outlier_axes"],
            )
        if (causes := result.outputs.get("outlier_causes")) is not None:
            yield Message(
                "The cells most responsible, farthest individual first: {cells}.",
                cells=names(causes.index, len(causes.index), 6),
            )
    elif not np.isnan(limits).all():
        yield Message("No active individual passes the 99 % limits.")


def _traits(labels: list[str], profile: Floats) -> Iterator[Message]:
    """From lines of means in the group, overall means and v-tests, the strongest first."""
    for sign in (1, -1):
        found = np.flatnonzero(sign * profile[:, 2] > _V_LIMIT).tolist()
        items = (
            Message(
                "{name} ({own:.4g} against {overall:.4g})",
                name=quoted(labels[at]),
                own=profile[at, 0],
                overall=profile[at, 1],
            )
            for at in found
        )
        if found:
            traits = listing(items, len(found), 4)
            yield (
                Message("Above average: {traits}.", traits=traits)
                if sign > 0
                else Message("Below average: {traits}.", traits=traits)
            )


def _is_one_level(column: Column, selection: Mask) -> bool:
    return np.array_equal(column.values == column.values[selection.argmax()], selection)


def _excess(result: Result, rows: Integers) -> Floats:
    """The largest T² and Q among some rows, as multiples of their limits."""
    for key in ("row_distances", "supplementary_row_distances"):
        if (table := result.outputs.get(key)) and table.rows is not None and rows[0] in table.rows:
            largest = table.values[np.searchsorted(table.rows, rows), :2].max(axis=0)
            return np.nan_to_num(largest / [result.values["t2_limit"], result.values["q_limit"]])
    return np.zeros(2)


def _selection(result: Result, selection: Mask | None) -> Iterator[Message]:
    if selection is None or not selection.any():
        return
    rows = result.sample.described(selection)
    if not rows.size or np.array_equal(rows, result.sample.active_rows):
        yield Message("To be described, a selection needs some, but not all, of the analysed individuals.")
        return
    table = result.profile(selection)
    yield Plural(
        "{rows} is compared with the active individuals as a whole.",
        "These {count:,} rows are compared with the active individuals as a whole: {rows}.",
        len(rows),
        rows=names(result.analysis.row_names(result.dataset, rows), len(rows), _FEW),
    )
    # A category that is the selection itself says nothing about it.
    titles = {
        f"{column.name}="
        for column in result.dataset.columns
        if column.kind is Kind.CATEGORICAL and _is_one_level(column, selection)
    }
    labels = list(table.index)
    telling = [at for at, label in enumerate(labels) if not label.startswith(tuple(titles))]
    yield from list(_traits([labels[at] for at in telling], table.values[telling])) or [
        Message("No variable sets it apart at p < 0.05.")
    ]
    excess = _excess(result, rows)
    if len(rows) == 1 and excess.any():
        yield Message("Its T² is {t2:.1f} times the 99 % limit, and its Q {q:.1f} times.", t2=excess[0], q=excess[1])
    for column, distance, multiple in zip((4, 5), ("T²", "Q"), excess, strict=True):
        if multiple <= 1 < excess.max():  # only the one that makes it an outlier needs explaining
            continue
        shares = np.nan_to_num(table.values[:, column])
        parts = [
            Message("{name} ({share:.0f} %)", name=quoted(table.index[at]), share=shares[at])
            for at in _largest(shares, shares > 0)[:3].tolist()
        ]
        if parts:
            yield Message("{distance} comes mostly from {variables}.", distance=distance, variables=Joined(", ", parts))


def _clusters(result: Result) -> Iterator[Message]:
    if "row_clusters" not in result.outputs:
        return
    sizes = np.bincount(result.outputs["row_clusters"].values[:, 0].astype(int))[1:]
    yield Message(
        "The {count} clusters account for {percent:.1f} % of the inertia on the kept axes.",
        count=len(sizes),
        percent=result.values["between_inertia_percent"],
    )
    traits, typical = result.outputs["cluster_description"], result.outputs["cluster_paragons"]
    labels = list(traits.index)
    for cluster, size in enumerate(sizes.tolist(), 1):
        lines, members = (np.flatnonzero(table.values[:, 0] == cluster).tolist() for table in (traits, typical))
        opening = Plural(
            "Cluster {number} has {count:,} individual: {rows}.",
            "Cluster {number} has {count:,} individuals, such as {rows}.",
            size,
            number=cluster,
            rows=names(typical.index[at] for at in members[:3]),
        )
        yield Joined(" ", [opening, *_traits([labels[at] for at in lines], traits.values[lines, 1:])])
