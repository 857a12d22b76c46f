"""What the notices and the commentary say of outliers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from acpgui.analysis.aids.outliers.distances import Distances
from acpgui.analysis.aids.outliers.reference import LEVEL
from acpgui.analysis.aids.outliers.tables import OUTLIER_CAUSES, ROW_DISTANCES, SUPPLEMENTARY_DISTANCES
from acpgui.analysis.places import Topic
from acpgui.analysis.result import AnyPassage, Passage, Result, SelectionPassage
from acpgui.analysis.table import Table
from acpgui.analysis.views.phrases import largest, top_names
from acpgui.base.messages import Joined, Message, Plural, names, quoted
from acpgui.data.notices import Notice, Remedy, Show
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.significance import binomial_p, limit_multiples

_MOST_ROWS_NOTICED = 10_000


def far_out(distances: Distances) -> Iterator[Notice]:
    """Names the rows that chance would hardly give even once in a table of this size."""
    basis, count = distances.basis, len(distances.values)
    if count > _MOST_ROWS_NOTICED:  # so large a table always has some
        return
    # When the axes leave little, a residual can be unusual and still be no concern, unless it is most of what is left.
    concern = min(basis.spectrum.inertia / 10, distances.values[:, 1].sum() / 2)
    beyond = distances.values > np.maximum(distances.reference.limits(1 - (1 - LEVEL) / count), [0, concern])
    rows = distances.outliers[beyond[distances.outliers].any(axis=1)]
    if rows.size:
        message = Plural(
            "{rows} lies far out along the axes, or far from them.",
            "{rows} lie far out along the axes, or far from them.",
            len(rows),
            rows=names(basis.row_names(rows), len(rows), 4),
        )
        sentences: list[Message] = [message]
        if len(distances.outliers) > len(rows):  # the figure marks them all
            sentences.append(Message("In all, {count:,} rows are over a 99 % limit.", count=len(distances.outliers)))
        shown = Show("outliers", tuple(basis.table.sample.active_rows[rows].tolist()))
        few = basis.artefacts.few_rows  # they have a notice of their own
        is_told = few is not None and bool(np.isin(rows, few.ranks).all())
        yield Notice(Joined(" ", sentences), Remedy(Message("Show the outliers"), shown), minor=is_told)


def _outliers(distances: Distances, result: Result, _style: Style) -> Iterator[Message]:
    if np.isnan(distances.limits).all():
        return
    table, count = result.table(ROW_DISTANCES), len(distances.outliers)
    t2, q = (distances.values / distances.limits).T
    yield from _how_judged(distances)
    if (t2 > 1).any():
        yield Message("Far out along the axes, over the 99 % limit of T²: {rows}.", rows=top_names(table, t2, t2 > 1))
    if (q > 1).any():
        yield Message(
            "Farther from the axes than the others are, over the 99 % limit of Q: {rows}.",
            rows=top_names(table, q, q > 1),
        )
    if count:
        yield _beside_chance(count, len(t2))
        if (causes := result.get(OUTLIER_CAUSES)) is not None and len(causes.index):
            yield Message(
                "The cells most responsible, farthest individual first: {cells}.",
                cells=names(causes.index, len(causes.index), 6),
            )
    else:
        yield Message("No active individual exceeds the 99 % limits.")
    few = distances.basis.artefacts.few_rows
    if few is not None and distances.straightened and (tail := few.ranks[distances.excess[few.ranks] <= 1]).size:
        rows = names(distances.basis.row_names(tail), len(tail))
        yield Message("Far out on the map, but ordinary on the scale of logarithms: {rows}.", rows=rows)
    if others := result.get(SUPPLEMENTARY_DISTANCES):
        excess = limit_multiples(distances.supplementary, distances.new_row_limits)
        tails = distances.supplementary_on_map * (excess <= 1) * bool(distances.straightened)
        if (tails > 1).any():
            yield Message(
                "Supplementary individuals far out on the map, but ordinary on the scale of logarithms: {rows}.",
                rows=top_names(others, tails, tails > 1),
            )
        if (excess > 1).any():
            rows = top_names(others, excess, excess > 1)
            yield Message("Supplementary individuals that exceed the limits for new rows: {rows}.", rows=rows)
        elif not (tails > 1).any():
            yield Message("No supplementary individual exceeds the limits for new rows.")


def _how_judged(distances: Distances) -> Iterator[Message]:
    yield Plural(
        "Distances are measured on the first axis.",
        "Distances are measured on the first {count} axes.",
        distances.reference.axes,
    )
    if count := int(distances.reference.set_aside.sum()):
        yield Plural(
            "The axes were found again without the farthest row, which would widen the limits.",
            "The axes were found again without the {count:,} farthest rows, which would hide one another.",
            count,
        )
    if distances.straightened:
        titles = names(distances.basis.table.titles[rank] for rank in distances.straightened)
        yield Message("Skewed variables are judged by their logarithms: {columns}.", columns=titles)


def _beside_chance(flagged: int, count: int) -> Message:
    if binomial_p(flagged, count, 2 * (1 - LEVEL)) > 1 - LEVEL:  # there are two limits
        return Message(
            "That is {flagged:,} of {count:,}. Chance alone puts about 2 % of ordinary rows over a limit, "
            "so only those far over it deserve a look.",
            flagged=flagged,
            count=count,
        )
    return Message(
        "That is {flagged:,} of {count:,}, more than the 2 % that chance gives: the table holds errors, "
        "a separate group, or variables with long tails.",
        flagged=flagged,
        count=count,
    )


def _excess(result: Result, rows: Integers) -> Floats:
    """The largest T² and Q among some rows, as multiples of their limits."""
    for kind, prefix in ((ROW_DISTANCES, ""), (SUPPLEMENTARY_DISTANCES, "new_")):
        if (table := result.get(kind)) and table.rows is not None and rows[0] in table.rows:
            lines = np.searchsorted(table.rows, rows)
            farthest = np.array([table.column(name)[lines].max() for name in ("t2", "q")])
            return np.nan_to_num(farthest / [result.values[f"{prefix}{name}_limit"] for name in ("t2", "q")])
    return np.zeros(2)


def _selection(result: Result, rows: Integers, profile: Table) -> Iterator[Message]:
    excess = _excess(result, rows)
    if len(rows) == 1 and excess.any():
        yield Message("Its T² is {t2:.1f} times the 99 % limit, and its Q {q:.1f} times.", t2=excess[0], q=excess[1])
    for column, distance, multiple in zip(("t2_share", "q_share"), ("T²", "Q"), excess, strict=True):
        if multiple <= 1 < excess.max():  # only the one that makes it an outlier needs explaining
            continue
        shares = np.nan_to_num(profile.column(column))
        parts = [
            Message("{name} ({share:.0f} %)", name=quoted(profile.index[at]), share=shares[at])
            for at in largest(shares, shares > 0)[:3].tolist()
        ]
        if parts:
            yield Message("{distance} comes mostly from {variables}.", distance=distance, variables=Joined(", ", parts))


def outlier_passages(distances: Distances) -> list[AnyPassage]:
    topic = Topic(Message("Individuals that stand out"), rank=20)
    return [Passage(topic, partial(_outliers, distances)), SelectionPassage(_selection)]
