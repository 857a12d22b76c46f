"""A named analysis and its style, in a project file."""

from dataclasses import replace
from typing import Any

import numpy as np

from acpgui.analysis.method import Method
from acpgui.base.options import settle
from acpgui.data.vocabulary import Role, RowRole
from acpgui.figures.figure import Offset, Subject
from acpgui.figures.style import STYLE_OPTIONS, Anchor, Style
from acpgui.methods import METHODS, find_method
from acpgui.project.choices import Choices, Filter, RowChoices
from acpgui.project.edits import WEIGHT_BOUNDS
from acpgui.project.project import Study
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.nodes import Json, Node, require

_FARTHEST_MOVE = 1e6  # of a label, in drawing units
_MOST_AXES = 10_000
_LARGEST_MARK = 1e150  # its square must still be a number


def write_study(archive: Archive, folder: str, study: Study) -> Json:
    choices = study.choices
    # The defaults are kept too, so that a later version which changes one still gives the same numbers.
    settings = settle(find_method(choices.method).options, choices.settings)
    return {
        "name": study.name,
        "table": study.table,
        "method": choices.method,
        "settings": settings,
        "left_to_default": [name for name in settings if name not in choices.settings],
        "roles": dict(choices.roles),
        "waiting": sorted(choices.waiting),
        "column_weights": dict(choices.column_weights),
        "rows": archive.put(f"{folder}/rows", [choices.rows.ids], "<i8"),
        "row_roles": archive.put(f"{folder}/row_roles", [choices.rows.roles], "i1"),
        "filters": [
            {"column": each.column, "kept": sorted(each.kept), "rejected": sorted(each.rejected), "others": each.others}
            for each in choices.filters
        ],
        **_write_style(study.style),
    }


def _write_style(style: Style) -> Json:
    return {
        "style": {option.name: getattr(style, option.name) for option in STYLE_OPTIONS},
        "flipped": sorted(style.flipped),
        "axis_names": list(style.axis_names.items()),
        "axis_marks": list(style.axis_marks.items()),
        "hidden": sorted(style.hidden),
        "wording": [[*slot, text] for slot, text in style.wording.items()],
        "moved_labels": [
            [figure, *plane, list(anchor), *offset]
            for (figure, plane), moves in style.moves.items()
            for anchor, offset in moves.items()
        ],
    }


def read_study(archive: Archive, entry: Node, study_id: int) -> Study:
    method, settings = read_method(entry)
    rows = archive.integers(entry["rows"]).astype(np.int64)
    roles = {column: role.member(Role) for column, role in entry["roles"].items()}
    require(all(list(roles.values()).count(role) <= 1 for role in (Role.LABEL, Role.WEIGHT)))
    choices = Choices(
        roles=roles,
        waiting=frozenset(entry["waiting"].texts()),
        method=method.key,
        settings=settings,
        column_weights={column: weight.number(*WEIGHT_BOUNDS) for column, weight in entry["column_weights"].items()},
        rows=RowChoices(rows, archive.integers(entry["row_roles"], len(rows), below=len(RowRole))),
        filters=tuple(map(_read_filter, entry["filters"])),
    )
    moves: dict[tuple[str, tuple[int, int]], dict[Anchor, Offset]] = {}
    for figure, x_axis, y_axis, anchor, across, down in (each.parts(6) for each in entry["moved_labels"]):
        on_figure = moves.setdefault((figure.text(), (x_axis.whole(), y_axis.whole())), {})
        on_figure[_read_anchor(anchor)] = read_offset(across, down)
    return Study(
        study_id, entry["name"].text(), entry["table"].whole(), choices, replace(read_style(entry), moves=moves)
    )


def read_method(entry: Node) -> tuple[Method, dict[str, Any]]:
    """With the settings that the user chose, and those whose default has changed since."""
    method, unset = entry["method"].one_of(METHODS), entry["left_to_default"].texts()
    saved, defaults = entry["settings"].settings(method.options), settle(method.options, {})
    return method, {name: value for name, value in saved.items() if name not in unset or value != defaults[name]}


def _read_filter(entry: Node) -> Filter:
    kept, rejected = frozenset(entry["kept"].texts()), frozenset(entry["rejected"].texts())
    return Filter(entry["column"].text(), kept, rejected, entry["others"].member(RowRole))


def _read_anchor(entry: Node) -> Anchor:
    subject, owner, level = entry.parts(3)
    kind = subject.member(Subject)
    return Anchor(kind, owner.whole() if kind is Subject.ROW else owner.text(), level.text())


def read_offset(across: Node, down: Node) -> Offset:
    return across.number(-_FARTHEST_MOVE, _FARTHEST_MOVE), down.number(-_FARTHEST_MOVE, _FARTHEST_MOVE)


def read_style(entry: Node) -> Style:
    """Without its moved labels, which the formats store differently."""

    def lines(key: str, count: int) -> list[list[Node]]:
        return [line.parts(count) for line in entry.get(key, [])]

    return Style(
        **entry["style"].settings(STYLE_OPTIONS),
        flipped=frozenset(axis.whole(_MOST_AXES) for axis in entry["flipped"]),
        axis_names={axis.whole(_MOST_AXES): name.text() for axis, name in lines("axis_names", 2)},
        axis_marks={
            axis.whole(_MOST_AXES): {key: value.number(-_LARGEST_MARK, _LARGEST_MARK) for key, value in marks.items()}
            for axis, marks in lines("axis_marks", 2)
        },
        hidden=frozenset((column.text(), level.text()) for column, level in lines("hidden", 2)),
        wording={(figure.text(), slot.text()): text.text() for figure, slot, text in lines("wording", 3)},
    )
