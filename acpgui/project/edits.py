"""Changes to the data and to the roles. Each gives a new project, or raises InputError and changes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from acpgui.analysis.analysis import Filter
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted, tr
from acpgui.base.options import Settings
from acpgui.base.text import natural_key, plain_number, tidy
from acpgui.data.cells.spelling import is_gap, spell
from acpgui.data.column import Column, require_numeric
from acpgui.data.notices import DeclareCodes, Mending, Reanalyse, Reassign, Retype, ZeroBlanks
from acpgui.data.transforms import transformer
from acpgui.data.vocabulary import Kind, Role, RowRole
from acpgui.methods import find_method
from acpgui.project.project import Project, for_every_study
from acpgui.stats.arrays import Integers, Mask

_MOST_PASTED_CELLS = 2000


def set_role(project: Project, columns: Iterable[int], role: Role) -> Project:
    dataset = project.dataset
    columns = list(columns)
    if role is Role.SUPPLEMENTARY:  # a text column takes part as a category
        project = retype(
            project, [at for at in columns if dataset.columns[at].kind in (Kind.TEXT, Kind.DATE)], Kind.CATEGORICAL
        )
    return project.analysed(project.analysis.with_role(project.dataset, columns, role))


def set_method(project: Project, key: str, settings: Settings) -> Project:
    """A method that needs a column named starts with the last active one."""
    project = project.with_method(key, settings)
    analysis = project.analysis
    last = [project.dataset.columns[position].name for position in analysis.columns(Role.ACTIVE)[-1:]]
    named = {option.name: name for option in find_method(key).options if option.names_a_column for name in last}
    return project.analysed(replace(analysis, settings={**named, **analysis.settings}))


def set_option(project: Project, name: str, value: Any) -> Project:
    return project.analysed(replace(project.analysis, settings={**project.analysis.settings, name: value}))


def set_row_role(project: Project, rows: Integers | Mask, role: RowRole) -> Project:
    return project.analysed(project.analysis.with_row_role(rows, role))


def filter_rows(project: Project, column: int, kept_codes: Sequence[int], others: RowRole) -> Project:
    """The active rows of the other levels get the role `others`. A kept level with no active row comes back.

    Rows that are supplementary for another reason stay so: those added from elsewhere, and those of an excluded level.
    """
    codes, roles = project.dataset.columns[column].values, project.analysis.row_roles
    active, excluded = roles == RowRole.ACTIVE, roles == RowRole.EXCLUDED
    returning = np.isin(codes, np.setdiff1d(kept_codes, codes[active])) & (project.dataset.source_rows > 0)
    returning &= excluded | ~np.isin(codes, codes[excluded])
    project = set_row_role(
        set_row_role(project, active & ~np.isin(codes, kept_codes), others), returning, RowRole.ACTIVE
    )
    name, levels = project.dataset.columns[column].name, [*project.dataset.columns[column].levels, ""]
    filters = [each for each in project.analysis.filters if each.column != name]
    filters += [Filter(name, levels[code], others) for code in np.setdiff1d(codes, kept_codes).tolist()]
    return project.analysed(replace(project.analysis, filters=tuple(filters)))


def with_columns(project: Project, columns: Mapping[int, Column]) -> Project:
    if not columns:
        return project
    every = tuple(columns.get(position, column) for position, column in enumerate(project.dataset.columns))
    return replace(project, dataset=replace(project.dataset, columns=every, altered=True))


def typed_number(text: str) -> float:
    """What the user typed in a numeric cell; NaN for a gap."""
    if is_gap(text := tidy(text)):
        return np.nan
    if (spelt := spell(text)) is None:
        raise InputError(Message("{text} is not a number.", text=quoted(text)))
    # Nobody types a thousands separator here: a lone point or comma is the decimal mark.
    return spelt.value("," if "," in text else ".")


def set_cell(project: Project, row: int, position: int, text: str) -> Project:
    column, text = project.dataset.columns[position], tidy(text)
    if text in (column.text(row), column.shown(row, 15)):
        return project
    if column.kind is Kind.NUMERIC:
        values = column.values.copy()
        values[row] = typed_number(text)
        column = replace(column, values=values, unread={at: cell for at, cell in column.unread.items() if at != row})
    else:
        column = _with_level(column, np.array([row]), text)
    dataset = with_columns(project, {position: column}).dataset
    edited = {(row, position): project.dataset.columns[position].text(row), **dataset.edited}
    return replace(project, dataset=replace(dataset, edited=edited), typed_in=True)


def paste_cells(project: Project, rows: Sequence[int], first_column: int, lines: Sequence[Sequence[str]]) -> Project:
    """Writes a block over `rows`, from a column on. It is all written, or none of it."""
    if len(lines) > len(rows) or first_column + max(map(len, lines)) > len(project.dataset.columns):
        raise InputError(
            Message("The block does not fit from this cell. To open it instead, use Edit > Paste as a new table.")
        )
    if sum(map(len, lines)) > _MOST_PASTED_CELLS:
        raise InputError(Message("At most {limit:,} cells can be pasted into the table.", limit=_MOST_PASTED_CELLS))
    for row, line in zip(rows, lines, strict=False):
        for position, text in enumerate(line, first_column):
            project = set_cell(project, row, position, text)
    return project


def _with_level(column: Column, rows: Integers | Mask, level: str) -> Column:
    """Gives some rows a level, and forgets the levels that no row has any more."""
    levels, codes = column.levels, column.values.copy()
    known = np.flatnonzero(levels == level)
    if level and not known.size:
        levels = np.append(levels, np.array([level], dtype=object))
    codes[rows] = -1 if not level else known[0] if known.size else len(levels) - 1
    used = np.flatnonzero(np.bincount(codes + 1)[1:])
    if column.kind is Kind.CATEGORICAL:
        used = np.array(sorted(used, key=lambda code: natural_key(str(levels[code]))), dtype=np.intp)
    recoded = np.full(len(levels) + 1, -1, dtype=np.int32)
    recoded[used] = np.arange(len(used))
    return replace(column, values=recoded[codes], levels=levels[used])


@for_every_study
def rename(project: Project, position: int, name: str) -> Project:
    column, name, style = project.dataset.columns[position], tidy(name), project.style
    if name == column.name:
        return project
    if not name:
        raise InputError(Message("A column needs a name."))
    if name in project.dataset.positions:
        raise InputError(Message("There is already a column {name}.", name=quoted(name)))
    followers = {
        field: name for field in ("colour", "marker_size", "marker_shape") if getattr(style, field) == column.name
    }
    hidden = frozenset((name if owner == column.name else owner, level) for owner, level in style.hidden)
    marks = {
        axis: {name if key == column.name else key: value for key, value in each.items()}
        for axis, each in style.axis_marks.items()
    }
    renamed = replace(column, name=name, source_name=column.source_name or column.name)
    settings, filters = project.analysis.settings, project.analysis.filters
    filters = tuple(replace(each, column=name) if each.column == column.name else each for each in filters)
    project = project.analysed(replace(project.analysis, filters=filters))
    for option in find_method(project.analysis.method).options:
        if option.names_a_column and settings.get(option.name) == column.name:
            project = set_option(project, option.name, name)
    return with_columns(project, {position: renamed}).restyled(hidden=hidden, axis_marks=marks, **followers)


@for_every_study
def retype(project: Project, columns: Sequence[int], kind: Kind) -> Project:
    changed = {
        at: as_kind(project.dataset.columns[at], kind) for at in columns if project.dataset.columns[at].kind is not kind
    }
    if not changed:
        return project
    project = with_columns(project, changed)
    return project.analysed(project.analysis.with_natural_roles(project.dataset, changed))


def as_kind(column: Column, kind: Kind) -> Column:
    from acpgui.data.cells.decimals import settle_decimals
    from acpgui.data.cells.kinds import build_column, cells_of
    from acpgui.data.source import Reading

    if column.value_labels and (column.kind, kind) == (Kind.NUMERIC, Kind.CATEGORICAL):
        return column.as_categories()
    if column.value_labels and kind is Kind.NUMERIC:
        codes = {text: plain_number(value) for value, text in column.code_titles.items()}
        column = replace(column, levels=np.array([codes.get(level, level) for level in column.levels], dtype=object))
    cells = cells_of(replace(column, values=column.numbers) if column.kind is Kind.NUMERIC else column)
    settle_decimals([(column.name, cells)], None, Reading())
    if kind is Kind.NUMERIC and np.isnan(cells.numbers).all():
        raise InputError(Message("No cell of {name} can be read as a number.", name=quoted(column.name)))
    return replace(
        build_column(column.name, cells, kind, column.source_number),
        source_name=column.source_name,
        value_labels=column.value_labels,
    )


def recode(project: Project, columns: Iterable[int], **changes: Any) -> Project:
    """Changes the missing codes, the meaning of blanks or the transform of numeric columns."""
    changed = {}
    for position in columns:
        column = project.dataset.columns[position]
        require_numeric(column)
        column = changed[position] = replace(column, recoding=replace(column.recoding, **changes))
        if "transform" in changes:
            used = column.numbers[project.analysis.row_roles != RowRole.EXCLUDED]
            transformer(column, used)(used)  # refused now, rather than leaving the window without a result
    return with_columns(project, changed)


def set_weight(project: Project, columns: Iterable[int], weight: float) -> Project:
    if not (isinstance(weight, Real) and 1e-9 <= weight <= 1e9):
        raise InputError(
            Message("A variable's weight must be a positive number, not {value}.", value=quoted(str(weight)))
        )
    return recode(project, columns, weight=float(weight))


def save_as_group(project: Project, rows: Mask, name: str) -> Project:
    """Names some rows in a category of the user's own, which is added the first time, and colours by it."""
    dataset, title = project.dataset, tr("Group")
    if not (name := tidy(name)):
        raise InputError(Message("A group needs a name."))
    position = next((at for at, column in enumerate(dataset.columns) if not column.source_number), None)
    if position is None:
        while title in dataset.positions:
            title += "*"
        others = Column(
            title, Kind.CATEGORICAL, np.zeros(len(dataset), dtype=np.int32), np.array([tr("Others")], dtype=object)
        )
        project, position = add_column(project, others, Role.SUPPLEMENTARY), len(dataset.columns)
    column = _with_level(as_kind(project.dataset.columns[position], Kind.CATEGORICAL), rows, name)
    return replace(with_columns(project, {position: column}).restyled(colour=column.name), typed_in=True)


@for_every_study
def add_column(project: Project, column: Column, role: Role) -> Project:
    dataset = project.dataset
    dataset = replace(
        dataset, columns=(*dataset.columns, column), suggested_roles=(*dataset.suggested_roles, role), altered=True
    )
    return replace(project, dataset=dataset, analysis=replace(project.analysis, roles=(*project.analysis.roles, role)))


def apply_remedy(project: Project, change: Mending) -> Project:
    match change:
        case Retype():
            project = retype(project, change.columns, change.kind)
        case Reassign():
            project = set_role(project, change.columns, change.role)
        case Reanalyse():
            project = set_method(project, change.method, change.settings)
            if change.active is not None:
                others = set(project.analysis.columns(Role.ACTIVE)).difference(change.active)
                project = set_role(set_role(project, others, Role.SUPPLEMENTARY), change.active, Role.ACTIVE)
        case ZeroBlanks():
            project = recode(project, change.columns, blanks_are_zero=True)
        case DeclareCodes():
            for position, code in change.codes:
                project = recode(
                    project, [position], missing_codes=(*project.dataset.columns[position].recoding.missing_codes, code)
                )
    notices = tuple(each for each in project.dataset.notices if each.remedy is None or each.remedy.change is not change)
    return replace(project, dataset=replace(project.dataset, notices=notices))
