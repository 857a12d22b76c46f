"""An analysis of format 1, from positions and names to ids."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from acpgui.analysis.aids.clusters import CLUSTER_COLUMN
from acpgui.analysis.analysis import possible_roles
from acpgui.analysis.axis_names import level_key
from acpgui.analysis.levels import NO_ANSWER
from acpgui.analysis.method import Learned
from acpgui.analysis.result import Result
from acpgui.analysis.views.anchors import anchor_of
from acpgui.analysis.views.encoding import chosen_colour, drawable_column
from acpgui.analysis.views.individuals import columns_with_centres
from acpgui.base.errors import InputError
from acpgui.base.options import Refers
from acpgui.data.dataset import Dataset
from acpgui.data.ids import FROM_SOURCE, ColumnId, first_name
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.figures.figure import Offset, Subject
from acpgui.figures.style import CONTRIBUTION, COS2, NOTHING, Anchor, Moves, Style
from acpgui.methods import run
from acpgui.project.choices import Choices, Filter, RowChoices
from acpgui.project.edits import WEIGHT_BOUNDS
from acpgui.project.project import Project, Study
from acpgui.project.resolving import filtered_roles, levels_met, resolve
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.format_1.table import read_old_table
from acpgui.project.storage.nodes import Node, require
from acpgui.project.storage.studies import read_method, read_offset, read_style
from acpgui.stats.arrays import Integers

_CENTRES_PER_COLUMN = 1000


def read_old_project(archive: Archive, document: Node, home: Path, learned: Mapping[str, Learned]) -> Project:
    dataset = read_old_table(archive, document["data"], home)
    # The weights of variables belonged to the table, and so to all its analyses.
    weights = {
        column_id: entry["weight"].number(*WEIGHT_BOUNDS)
        for column_id, entry in zip(dataset.column_ids, document["data"]["columns"], strict=True)
        if "weight" in entry
    }
    studies = []
    for rank, entry in enumerate(document["analyses"]):
        choices = replace(_choices(archive, entry, dataset), column_weights=weights)
        style = _style_by_id(read_style(entry), dataset)
        moves = _moves(entry["moved_labels"], dataset, choices, style, learned)
        studies.append(Study(rank, entry["name"].text(), 0, choices, replace(style, moves=moves)))
    return Project({0: dataset}, tuple(studies), document["current"].whole(len(studies)))


def _choices(archive: Archive, entry: Node, dataset: Dataset) -> Choices:
    method, settings = read_method(entry)
    roles = [role.member(Role) for role in entry["roles"].parts(len(dataset.columns))]
    require(
        all(role in possible_roles(column, method.takes) for role, column in zip(roles, dataset.columns, strict=True))
    )
    require(roles.count(Role.LABEL) <= 1 and roles.count(Role.WEIGHT) <= 1)
    for option in (each for each in method.options if each.refers_to is Refers.COLUMN and each.name in settings):
        settings[option.name] = option.converted(settings[option.name], partial(_id_named, dataset))
    settings = _with_earlier_rules(method.key, settings, roles)
    row_roles = archive.integers(entry["row_roles"], len(dataset), below=len(RowRole))
    filters = _filters(entry["filters"], dataset, row_roles)
    by_hand = np.flatnonzero(row_roles != filtered_roles(dataset, filters))
    return Choices(
        roles=dict(zip(dataset.column_ids, roles, strict=True)),
        waiting=frozenset(dataset.ids_of(position.whole(len(roles)) for position in entry["waiting"])),
        method=method.key,
        settings=settings,
        rows=RowChoices(dataset.row_ids[by_hand], row_roles[by_hand]),
        filters=filters,
    )


def _with_earlier_rules(method: str, settings: dict[str, Any], roles: Sequence[Role]) -> dict[str, Any]:
    """These choices had no option, and their defaults have changed. The project must give the same axes and groups."""
    earlier = {"weights_as": "counts"} if Role.WEIGHT in roles else {}
    if settings.get("clusters") == "auto":
        earlier["clusters"] = "hcpc"
    if method == "efa" and settings.get("axes") is None:
        earlier["axes_by"] = "parallel"
    if method == "kpca" and settings.get("gamma") is None:
        earlier["gamma_from"] = "median"
    return settings | earlier


def _id_named(dataset: Dataset, name: str) -> ColumnId:
    """A name that no column bears gives an id that none has."""
    with suppress(InputError):
        return dataset.id_named(name)
    return FROM_SOURCE + name


def _filters(entries: Node, dataset: Dataset, row_roles: Integers) -> tuple[Filter, ...]:
    """They listed the levels that they rejected, and lapsed once a row of such a level was made active again."""
    rejected: dict[tuple[ColumnId, RowRole], set[str]] = defaultdict(set)
    for name, level, role in (entry.parts(3) for entry in entries):
        if name.text() in dataset.by_name:
            column = dataset.columns[dataset.by_name[name.text()]]
            levels, codes = column.level_codes()
            members = np.array([each == level.text() for each in levels])[codes]
            if (row_roles[members] != RowRole.ACTIVE).all():
                rejected[column.id, role.member(RowRole)].add(level.text())
    return tuple(
        Filter(column, frozenset(levels_met(dataset.column(column)) - levels), frozenset(levels), role)
        for (column, role), levels in rejected.items()
    )


def _style_by_id(style: Style, dataset: Dataset) -> Style:
    def column_id(name: str) -> ColumnId:
        is_cluster = name not in dataset.by_name and name.rstrip("*") == first_name(CLUSTER_COLUMN)
        return CLUSTER_COLUMN if is_cluster else _id_named(dataset, name)

    def choice(name: str | None) -> str | None:
        is_measure = name in (COS2, CONTRIBUTION) and name not in dataset.by_name
        return name if name is None or name == NOTHING or is_measure else column_id(name)

    keys = {}
    for column in dataset.columns if style.axis_marks else ():
        keys[column.name] = keys[column.title] = column.id
        if column.kind is Kind.CATEGORICAL or column.holds_codes:
            keys |= {
                f"{column.name}={level}": level_key(column.id, level) for level in [*column.level_codes()[0], NO_ANSWER]
            }
    return replace(
        style,
        colour=choice(style.colour),
        marker_size=choice(style.marker_size),
        marker_shape=choice(style.marker_shape),
        hidden=frozenset((column_id(name), level) for name, level in style.hidden),
        axis_marks={
            axis: {keys.get(name, name): value for name, value in marks.items()}
            for axis, marks in style.axis_marks.items()
        },
    )


def _moves(
    entries: Node, dataset: Dataset, choices: Choices, style: Style, learned: Mapping[str, Learned]
) -> dict[tuple[str, tuple[int, int]], Moves]:
    @cache
    def result() -> Result | None:
        """Categories and centres went by their rank in the result, so it takes the result to name them."""
        with suppress(InputError):
            return run(dataset, resolve(choices, dataset), learned=dict(learned))
        return None

    moves: dict[tuple[str, tuple[int, int]], dict[Anchor, Offset]] = {}
    for figure, x_axis, y_axis, subject, position, across, down in (entry.parts(7) for entry in entries):
        kind, at, anchor = subject.member(Subject), position.whole(), None
        if kind is Subject.ROW and at < len(dataset):
            anchor = Anchor(kind, int(dataset.row_ids[at]))
        elif kind is Subject.VARIABLE and at < len(dataset.columns):
            anchor = Anchor(kind, dataset.columns[at].id)
        elif kind in (Subject.CATEGORY, Subject.CENTRE) and (found := result()) is not None:
            anchor = _level_anchor(found, style, kind, at)
        if anchor is not None:  # or else its point had already gone from the figure
            moves.setdefault((figure.text(), (x_axis.whole(), y_axis.whole())), {})[anchor] = read_offset(across, down)
    return dict(moves)


def _level_anchor(result: Result, style: Style, subject: Subject, position: int) -> Anchor | None:
    if subject is Subject.CATEGORY:
        return anchor_of(result, (subject, position)) if position < len(result.levels) else None
    grouping = drawable_column(result, chosen_colour(result, style))
    columns = columns_with_centres(result, grouping if grouping and grouping.kind is not Kind.NUMERIC else None)
    rank, code = divmod(position, _CENTRES_PER_COLUMN)
    if rank >= len(columns) or code >= len(columns[rank].levels):
        return None
    return Anchor(subject, columns[rank].id, columns[rank].levels[code])
