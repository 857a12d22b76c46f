"""The menu entries for columns, selected rows and axes, which several widgets offer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QWidget

from acpgui.analysis.analysis import possible_roles
from acpgui.analysis.axis_names import full_name, own_names, with_flip
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, tr
from acpgui.base.text import plain_number
from acpgui.data.cells.entry import typed_number
from acpgui.data.column import AS_READ, Column
from acpgui.data.ids import ColumnId
from acpgui.data.steps import STEP_KINDS
from acpgui.data.vocabulary import KIND_TITLES, ROLE_EXPLANATIONS, ROLE_TITLES, TRANSFORM_TITLES, Kind, Role, RowRole
from acpgui.gui.commands.clipboard import copy_data_rows
from acpgui.gui.dialogs.naming import NamingDialog
from acpgui.gui.dialogs.prompts import ask_text
from acpgui.gui.dialogs.step import StepDialog
from acpgui.gui.session.editor import Effort
from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import add_entry
from acpgui.project import edits, table_edits
from acpgui.stats.arrays import Integers

_MOST_FLIPS = 12


def set_option(session: Session, name: str, value: Any) -> None:
    settings = session.project.choices.settings
    if name not in settings or settings[name] != value:
        session.editor.edit(Message("Change an option"), partial(edits.set_option, name=name, value=value))


def set_role(session: Session, columns: Sequence[Column], role: Role) -> None:
    must_retype = any(column.kind in (Kind.TEXT, Kind.DATE) for column in columns)
    change = partial(edits.set_role, columns=_ids(columns), role=role)
    session.editor.edit(Message("Change a role"), change, Effort.BY_ROW if must_retype else Effort.SLIGHT)


def set_row_role(session: Session, rows: Integers, role: RowRole, title: Message | None = None) -> None:
    """`rows` are ids."""
    change = partial(edits.set_row_role, rows=rows, role=role)
    session.editor.edit(title or Message("Change the role of rows"), change, Effort.BY_ROW)
    if role is RowRole.EXCLUDED:
        session.selection.clear()


def add_step(session: Session, key: str, **settings: Any) -> None:
    change = partial(table_edits.add_step, key=key, settings=settings)
    session.editor.edit(STEP_KINDS[key].title, change, Effort.BY_ROW)


def declare_missing_values(window: QWidget, session: Session, columns: Sequence[Column] = ()) -> None:
    """By default, for every column of numbers."""
    numeric = [each for each in columns or session.project.dataset.columns if each.kind is Kind.NUMERIC]
    recoding = numeric[0].recoding if numeric else AS_READ
    settings = {"columns": _ids(numeric), "codes": recoding.missing_codes, "blanks_are_zero": recoding.blanks_are_zero}
    StepDialog(window, session, STEP_KINDS["missing"], settings).open()


def _ids(columns: Sequence[Column]) -> tuple[ColumnId, ...]:
    return tuple(column.id for column in columns)


def _window(menu: QMenu) -> QWidget:
    """The window under a menu, which outlives it."""
    widget: QWidget | None = menu
    while isinstance(widget, QMenu):
        widget = widget.parentWidget()
    assert widget is not None
    return widget.window()


def add_column_entries(menu: QMenu, session: Session, positions: Sequence[int]) -> None:
    columns = [session.project.dataset.columns[position] for position in positions]
    _add_role_entries(menu, session, columns)
    menu.addSeparator()
    kinds = menu.addMenu(tr("Type"))
    for kind, title in KIND_TITLES.items():
        retype = partial(add_step, session, "type", columns=_ids(columns), type=kind)
        add_entry(kinds, title, retype, all(column.kind is kind for column in columns))
    if numeric := [column for column in columns if column.kind is Kind.NUMERIC]:
        _add_number_entries(menu, session, numeric)
    if len(columns) == 1:
        _add_single_column_entries(menu, session, columns[0])


def _add_role_entries(menu: QMenu, session: Session, columns: Sequence[Column]) -> None:
    dataset, analysis = session.project.dataset, session.project.analysis
    held = {analysis.roles[dataset.by_id[column.id]] for column in columns}
    for role in Role:
        able = [column for column in columns if role in possible_roles(column, analysis.takes)]
        if able and (len(columns) == 1 or role not in (Role.LABEL, Role.WEIGHT)):
            choose = partial(set_role, session, able, role)
            add_entry(menu, ROLE_TITLES[role], choose, held == {role}, ROLE_EXPLANATIONS[role])


def _add_number_entries(menu: QMenu, session: Session, columns: Sequence[Column]) -> None:
    window, ids = _window(menu), _ids(columns)
    transforms = menu.addMenu(tr("Transform"))
    for transform, title in TRANSFORM_TITLES.items():
        applied = all(column.recoding.transform is transform for column in columns)
        add_entry(transforms, title, partial(add_step, session, "transform", columns=ids, function=transform), applied)
    if len(ids) > 1:
        add_entry(transforms, STEP_KINDS["clr"].title, partial(add_step, session, "clr", columns=ids))

    def weigh(text: str) -> None:
        session.editor.edit(
            Message("Weight a variable"), lambda project: edits.set_weight(project, ids, typed_number(text))
        )

    weight = plain_number(session.project.choices.column_weights.get(ids[0], 1))
    ask_weight = partial(ask_text, window, tr("Weight"), tr("How much it counts; the usual is 1:"), weight, weigh)
    add_entry(menu, tr("Weight of the variable…"), ask_weight)
    add_entry(menu, tr("Missing values…"), partial(declare_missing_values, window, session, columns))


def _add_single_column_entries(menu: QMenu, session: Session, column: Column) -> None:
    def rename(text: str) -> None:
        add_step(session, "rename", column=column.id, name=text)

    ask_name = partial(ask_text, _window(menu), tr("Rename"), tr("Name of the column:"), column.name, rename)
    add_entry(menu, tr("Rename…"), ask_name)
    if column.kind in (Kind.NUMERIC, Kind.CATEGORICAL):
        add_entry(
            menu, tr("Colour the map by it"), partial(session.editor.restyle, Message("Colour"), colour=column.id)
        )


def add_row_entries(menu: QMenu, session: Session) -> None:
    rows, roles = session.selection.ids, session.project.analysis.row_roles[session.selection.rows]
    for role, title in (
        (RowRole.EXCLUDED, tr("Exclude and refit")),
        (RowRole.SUPPLEMENTARY, tr("Make supplementary")),
        (RowRole.ACTIVE, tr("Make active")),
    ):
        if (roles != role).any():
            add_entry(menu, title, partial(set_row_role, session, rows, role))

    def save(name: str) -> None:
        change = partial(table_edits.save_as_group, rows=rows, name=name)
        session.editor.edit(Message("Save as a group"), change, Effort.BY_ROW)
        session.selection.clear()

    ask_name = partial(ask_text, _window(menu), tr("Save as a group"), tr("Name of the group:"), "", save)
    add_entry(menu, tr("Save as a group…"), ask_name)
    add_entry(menu, tr("Copy the selected rows"), partial(copy_data_rows, session))


def add_axis_entries(menu: QMenu, session: Session) -> None:
    result, window, style = session.result, _window(menu), session.project.style
    if result is None or not result.signed:
        return
    names = own_names(result, style)
    for axis in range(min(result.axes, _MOST_FLIPS)) if result.has_factors else Plane.chosen(result, style).real_axes:
        after = with_flip(result, style, axis)
        flip = partial(
            session.editor.restyle, Message("Flip an axis"), flipped=after.flipped, axis_marks=after.axis_marks
        )
        add_entry(menu, tr("Flip {axis}", axis=full_name(result, names, axis)), flip, axis in result.flips, alone=True)
    title = tr("Name the factors…") if result.has_factors else tr("Name the axes…")
    add_entry(menu, title, lambda: NamingDialog(window, session, result).open())
