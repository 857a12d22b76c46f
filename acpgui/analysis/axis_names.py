"""The names that the user gives to axes. Each follows its variables, since a refit can reorder or mirror the axes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from acpgui.analysis.result import Result, Use
from acpgui.analysis.table import Listed, Table
from acpgui.base.lazy import LazyNames
from acpgui.base.messages import Message
from acpgui.data.ids import ColumnId
from acpgui.figures.style import Style

_MOST_MARKS = 200
_SAME_AXIS = 0.85  # Tucker's congruence

_lines: WeakKeyDictionary[Table, dict[str, int]] = WeakKeyDictionary()


class _Match(NamedTuple):
    former: int  # the axis's number when it was named
    congruence: float


def _keys(result: Result, table: Table) -> list[str]:
    """The id of each line of the pattern: a column's, with its level if the line is a category."""
    if table.kind.index.lists is Listed.CATEGORIES:
        return [level_key(level.column, level.title) for level in result.levels[: len(table.index)]]
    return list(result.dataset.ids_of(result.sample.active_columns))


def level_key(column: ColumnId, level: str) -> str:
    return f"{column}={level}"


def strongest(result: Result, axis: int, count: int) -> list[tuple[str, str, float]]:
    """The id, the title and the value of the variables by which an axis is known."""
    if (table := result.serving(Use.PATTERN)) is None:
        return []
    keys, values = _keys(result, table), np.nan_to_num(table.values[:, axis])
    return [(keys[at], table.index[at], float(values[at])) for at in np.argsort(-np.abs(values))[:count].tolist()]


def with_names(result: Result, style: Style, names: Mapping[int, str]) -> Style:
    given = {axis: name for axis, name in names.items() if name}
    axis_marks = {axis: {key: value for key, _, value in strongest(result, axis, _MOST_MARKS)} for axis in given}
    return replace(style, flipped=result.flips, axis_names=given, axis_marks=axis_marks)


def with_flip(result: Result, style: Style, axis: int) -> Style:
    axis_marks = dict(style.axis_marks)
    if match := _matches(result, style).get(axis):
        axis_marks[match.former] = {key: -value for key, value in axis_marks[match.former].items()}
    return replace(style, flipped=result.flips ^ {axis}, axis_marks=axis_marks)


def oriented(fitted: Result, style: Style) -> Result:
    """A named axis keeps the direction that its name describes. The others are flipped by number."""
    matches = _matches(fitted, style)
    turned = {axis for axis, match in matches.items() if match.congruence < 0}
    return fitted.flipped(style.flipped.difference(matches) | turned)


def own_names(result: Result, style: Style) -> dict[int, str]:
    """By axis of this result. A name that no axis resembles is left out, until one does again."""
    if result.serving(Use.PATTERN) is None or not style.axis_marks:
        return {axis: name for axis, name in style.axis_names.items() if axis < result.axes and name}
    return {axis: style.axis_names[match.former] for axis, match in _matches(result, style).items()}


def _matches(result: Result, style: Style) -> dict[int, _Match]:
    if not style.axis_marks or (table := result.serving(Use.PATTERN)) is None:
        return {}
    if table not in _lines:
        _lines[table] = {key: line for line, key in enumerate(_keys(result, table))}
    lines, candidates = _lines[table], list[tuple[int, _Match]]()
    for former in style.axis_names:
        known = {lines[key]: value for key, value in style.axis_marks.get(former, {}).items() if key in lines}
        before, now = np.array(list(known.values())), np.nan_to_num(table.values[list(known)])
        scores = before @ now / np.maximum(np.linalg.norm(before) * np.linalg.norm(now, axis=0), 1e-300)
        candidates += [(axis, _Match(former, score)) for axis, score in enumerate(scores) if abs(score) >= _SAME_AXIS]
    found: dict[int, _Match] = {}
    for axis, match in sorted(candidates, key=lambda candidate: -abs(candidate[1].congruence)):
        if axis not in found and all(match.former != other.former for other in found.values()):
            found[axis] = match
    return found


def full_name(result: Result, names: Mapping[int, str], axis: int) -> Message:
    usual = result.axis_names[axis]
    return Message("{axis}: {name}", axis=usual, name=names[axis]) if axis in names else usual


def named(result: Result, style: Style) -> Result:
    """The same result with the names in its tables, for people. Programs rely on the plain headings."""
    if not (names := own_names(result, style)):
        return result
    titles = [full_name(result, names, axis) for axis in range(result.axes)]

    def rename(table: Table) -> Table:
        index = LazyNames(titles.copy) if table.lists_axes else table.index
        columns = [*titles, *table.columns[result.axes :]] if table.has_axis_columns else table.columns
        return replace(table, index=index, columns=columns, compute=lambda: table.values)

    outputs = {key: rename(table) for key, table in result.outputs.items()}
    return replace(result, outputs=outputs, axis_names=titles, find=lambda: result.findings)
