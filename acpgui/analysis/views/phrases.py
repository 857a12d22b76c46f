"""The pieces that the sentences of several aids share: ranked lists of names, and what is said of them."""

from collections.abc import Iterator, Sequence

import numpy as np

from acpgui.analysis.points import PointTables
from acpgui.analysis.result import Result
from acpgui.analysis.table import Table
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, listing, names, quoted
from acpgui.figures.style import COS2, Style
from acpgui.stats.arrays import Floats, Integers, Mask

FEW = 5  # names in a sentence
STRONG = 0.5  # a correlation worth naming
V_LIMIT = 1.96  # a v-test that chance gives one time in twenty
POOR = 0.2  # a cos² on the plane under which a position misleads


def largest(scores: Floats, among: Mask, most: int = FEW) -> Integers:
    """The positions of the highest scores among some, the highest first."""
    candidates = np.flatnonzero(among)
    if len(candidates) > 1000:
        candidates = candidates[np.argpartition(-scores[candidates], most)[:most]]
    return candidates[np.argsort(-scores[candidates], kind="stable")][:most]


def top_names(table: Table, scores: Floats, among: Mask) -> Message:
    """The names of those of the table's lines that score highest."""
    return names((table.index[at] for at in largest(scores, among).tolist()), int(among.sum()), FEW)


def top_values(table: Table, values: Floats, among: Mask, *, most: int = FEW) -> Message:
    """The names of those of the table's lines whose values are largest in size, each with its value."""
    items = (
        Message("{name} ({value:.2f})", name=quoted(table.index[at]), value=values[at])
        for at in largest(np.abs(values), among, most).tolist()
    )
    return listing(items, int(among.sum()), most)


def heaviest_sides(table: Table, contributions: Floats, axis: int) -> Iterator[Message]:
    """The lines of a table that contribute more than the mean, on each side of an axis."""
    heavy, positions = contributions > contributions.mean(), table.values[:, axis]
    if (side := heavy & (positions > 0)).any():
        yield Message("On the positive side, it owes most to {rows}.", rows=top_names(table, contributions, side))
    if (side := heavy & (positions < 0)).any():
        yield Message("On the negative side, it owes most to {rows}.", rows=top_names(table, contributions, side))


def badly_shown(result: Result, style: Style, points: PointTables) -> Message | None:
    """The names of the points that the plane shows worst, if it shows any badly."""
    cos2 = Plane.chosen(result, style).measure(points, COS2)
    if cos2 is None or not (poor := cos2 < POOR).any():
        return None
    return top_names(result.table(points.cos2), -cos2, poor)


def traits(profile: Table, lines: Sequence[int]) -> Iterator[Message]:
    """What sets a group apart, from some lines of a table with the columns own, overall and v_test."""
    own, overall, v_tests = profile.column("own"), profile.column("overall"), profile.column("v_test")

    def listed(found: list[int]) -> Message:
        items = (
            Message(
                "{name} ({own:.4g} against {overall:.4g})",
                name=quoted(profile.index[at]),
                own=own[at],
                overall=overall[at],
            )
            for at in found
        )
        return listing(items, len(found), 4)

    if above := [at for at in lines if v_tests[at] > V_LIMIT]:
        yield Message("Above average: {traits}.", traits=listed(above))
    if below := [at for at in lines if v_tests[at] < -V_LIMIT]:
        yield Message("Below average: {traits}.", traits=listed(below))
