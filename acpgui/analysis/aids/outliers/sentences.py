"""What the notices and the commentary say of outliers."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.outliers.distances import LEVEL, Distances
from acpgui.analysis.aids.outliers.tables import OUTLIER_CAUSES, ROW_DISTANCES, SUPPLEMENTARY_DISTANCES
from acpgui.analysis.aids.retention.rules import kept_by_most
from acpgui.analysis.places import Topic
from acpgui.analysis.result import AnyPassage, Passage, Result, SelectionPassage
from acpgui.analysis.table import Table
from acpgui.analysis.views.phrases import largest, top_names
from acpgui.base.messages import Joined, Message, Plural, names, quoted
from acpgui.data.notices import Notice, Remedy, Show
from acpgui.figures.style import Style
from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.significance import limit_multiples

_MOST_ROWS_NOTICED = 10_000


def far_out(distances: Distances) -> Iterator[Notice]:
    """Names the rows that chance would hardly give even once in a table of this size."""
    basis, count = distances.basis, len(distances.values)
    if count > _MOST_ROWS_NOTICED:  # so large a table always has some
        return
    # When the axes leave little, a residual can be unusual and still be no concern, unless it is most of what is left.
    concern = min(basis.spectrum.inertia / 10, distances.q.sum() / 2)
    beyond = distances.values > np.maximum(distances.limits_at(1 - (1 - LEVEL) / count), [0, concern])
    rows = distances.outliers[beyond[distances.outliers].any(axis=1)]
    if rows.size:
        message = Plural(
            "{rows} lies far out along the axes, or far from them.",
            "{rows} lie far out along the axes, or far from them.",
            len(rows),
            rows=names(basis.row_names(rows), len(rows), 4),
        )
        shown = Show("outliers", tuple(basis.table.sample.active_rows[rows].tolist()))
        yield Notice(message, Remedy(Message("Show the outliers"), shown))


def _outliers(result: Result, _style: Style) -> Iterator[Message]:
    table, values = result.table(ROW_DISTANCES), result.values
    limits = np.array([values["t2_limit"], values["q_limit"]])
    t2, q = (table.select("t2", "q") / limits).T
    if (t2 > 1).any():
        yield Message(
            "Far out along the kept axes, past the 99 % limit of T²: {rows}.", rows=top_names(table, t2, t2 > 1)
        )
    if (q > 1).any():
        yield Message(
            "Badly described by the kept axes, past the 99 % limit of Q: {rows}.", rows=top_names(table, q, q > 1)
        )
    if (others := result.get(SUPPLEMENTARY_DISTANCES)) and (beyond := others.column("outlier") > 0).any():
        excess = limit_multiples(others.select("t2", "q"), limits)
        yield Message("Supplementary individuals past a limit: {rows}.", rows=top_names(others, excess, beyond))
    if table.column("outlier").any():
        yield Message("About 1 % of ordinary individuals pass each limit by chance.")
        advised = values.get("recommended_axes")
        if advised and values["outlier_axes"] > max(advised, kept_by_most(result)):
            yield Message(
                "These distances use {count} axes, more than are advised. Keep fewer to judge on the main ones alone.",
                count=values["outlier_axes"],
            )
        if (causes := result.get(OUTLIER_CAUSES)) is not None:
            yield Message(
                "The cells most responsible, farthest individual first: {cells}.",
                cells=names(causes.index, len(causes.index), 6),
            )
    elif not np.isnan(limits).all():
        yield Message("No active individual passes the 99 % limits.")


def _excess(result: Result, rows: Integers) -> Floats:
    """The largest T² and Q among some rows, as multiples of their limits."""
    for kind in (ROW_DISTANCES, SUPPLEMENTARY_DISTANCES):
        if (table := result.get(kind)) and table.rows is not None and rows[0] in table.rows:
            lines = np.searchsorted(table.rows, rows)
            farthest = np.array([table.column(name)[lines].max() for name in ("t2", "q")])
            return np.nan_to_num(farthest / [result.values["t2_limit"], result.values["q_limit"]])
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


OUTLIER_PASSAGES: tuple[AnyPassage, ...] = (
    Passage(Topic(Message("Individuals that stand out"), rank=20), _outliers),
    SelectionPassage(_selection),
)
