"""The menu entries for columns, selected rows and axes, which several widgets offer."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QMenu, QWidget

from acpgui.analysis.axis_names import full_name, own_names, with_flip
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, tr
from acpgui.base.text import plain_number
from acpgui.data.vocabulary import KIND_TITLES, ROLE_EXPLANATIONS, ROLE_TITLES, TRANSFORM_TITLES, Kind, Role, RowRole
from acpgui.gui.commands.clipboard import copy_data_rows
from acpgui.gui.dialogs.naming import NamingDialog
from acpgui.gui.dialogs.prompts import ask_text
from acpgui.gui.dialogs.recoding import MissingValuesDialog
from acpgui.gui.session.document import Document
from acpgui.gui.widgets.look import add_entry
from acpgui.project import edits

_MOST_FLIPS = 12


def set_option(document: Document, name: str, value: Any) -> None:
    analysis = document.project.analysis
    if name not in analysis.settings or analysis.settings[name] != value:
        document.edit(Message("Change an option"), partial(edits.set_option, name=name, value=value))


def set_role(document: Document, positions: Sequence[int], role: Role) -> None:
    slow = any(document.project.dataset.columns[position].kind in (Kind.TEXT, Kind.DATE) for position in positions)
    document.edit(Message("Change a role"), partial(edits.set_role, columns=positions, role=role), slow)


def set_selected_rows(document: Document, role: RowRole) -> None:
    document.edit(Message("Change the role of rows"), partial(edits.set_row_role, rows=document.selection, role=role))
    if role is RowRole.EXCLUDED:
        document.select(np.zeros_like(document.selection))


def _window(menu: QMenu) -> QWidget:
    """The window under a menu, which outlives it."""
    widget: QWidget | None = menu
    while isinstance(widget, QMenu):
        widget = widget.parentWidget()
    assert widget is not None
    return widget.window()


def add_role_entries(menu: QMenu, document: Document, positions: Sequence[int]) -> None:
    project = document.project
    for role in Role:
        able = [
            position
            for position in positions
            if role in project.analysis.possible_roles(project.dataset.columns[position])
        ]
        if able and (len(positions) == 1 or role not in (Role.LABEL, Role.WEIGHT)):
            held = all(project.analysis.roles[position] is role for position in positions)
            add_entry(menu, ROLE_TITLES[role], partial(set_role, document, able, role), held, ROLE_EXPLANATIONS[role])


def add_column_entries(menu: QMenu, document: Document, positions: Sequence[int]) -> None:
    window, columns = _window(menu), [document.project.dataset.columns[position] for position in positions]
    add_role_entries(menu, document, positions)
    menu.addSeparator()
    kinds = menu.addMenu(tr("Type"))
    for kind, title in KIND_TITLES.items():
        retype = partial(
            document.edit, Message("Change a type"), partial(edits.retype, columns=positions, kind=kind), True
        )
        add_entry(kinds, title, retype, all(column.kind is kind for column in columns))
    if numeric := [
        position for position, column in zip(positions, columns, strict=True) if column.kind is Kind.NUMERIC
    ]:
        transforms = menu.addMenu(tr("Transform"))
        for transform, title in TRANSFORM_TITLES.items():
            recode = partial(edits.recode, columns=numeric, transform=transform)
            applied = all(column.recoding.transform is transform for column in columns)
            add_entry(transforms, title, partial(document.edit, Message("Transform"), recode, True), applied)

        def weigh(text: str) -> None:
            document.edit(
                Message("Weight a variable"),
                lambda project: edits.set_weight(project, numeric, edits.typed_number(text)),
            )

        weight = plain_number(document.project.dataset.columns[numeric[0]].recoding.weight)
        add_entry(
            menu,
            tr("Weight of the variable…"),
            lambda: ask_text(window, tr("Weight"), tr("How much it counts; the usual is 1:"), weight, weigh),
        )
        add_entry(menu, tr("Missing values…"), lambda: MissingValuesDialog(window, document, numeric).open())
    if len(positions) == 1:
        name = columns[0].name

        def rename(text: str) -> None:
            document.edit(Message("Rename"), partial(edits.rename, position=positions[0], name=text))

        add_entry(menu, tr("Rename…"), lambda: ask_text(window, tr("Rename"), tr("Name of the column:"), name, rename))
        if columns[0].kind in (Kind.NUMERIC, Kind.CATEGORICAL):
            add_entry(menu, tr("Colour the map by it"), lambda: document.restyle(Message("Colour"), colour=name))


def add_row_entries(menu: QMenu, document: Document) -> None:
    window, rows = _window(menu), document.selection
    roles = document.project.analysis.row_roles[rows]
    for role, title in (
        (RowRole.EXCLUDED, tr("Exclude and refit")),
        (RowRole.SUPPLEMENTARY, tr("Make supplementary")),
        (RowRole.ACTIVE, tr("Make active")),
    ):
        if (roles != role).any():
            add_entry(menu, title, partial(set_selected_rows, document, role))

    def save(name: str) -> None:
        document.edit(Message("Save as a group"), partial(edits.save_as_group, rows=rows, name=name), slow=True)
        document.select(np.zeros_like(rows))

    add_entry(
        menu,
        tr("Save as a group…"),
        lambda: ask_text(window, tr("Save as a group"), tr("Name of the group:"), "", save),
    )
    add_entry(menu, tr("Copy the selected rows"), partial(copy_data_rows, document))


def add_axis_entries(menu: QMenu, document: Document) -> None:
    result, window, style = document.result, _window(menu), document.project.style
    if result is None or not result.signed:
        return
    names = own_names(result, style)
    for axis in range(min(result.axes, _MOST_FLIPS)) if result.has_factors else Plane.chosen(result, style).real_axes:
        after = with_flip(result, style, axis)
        flip = partial(document.restyle, Message("Flip an axis"), flipped=after.flipped, axis_marks=after.axis_marks)
        add_entry(menu, tr("Flip {axis}", axis=full_name(result, names, axis)), flip, axis in result.flips, alone=True)
    title = tr("Name the factors…") if result.has_factors else tr("Name the axes…")
    add_entry(menu, title, lambda: NamingDialog(window, document, result).open())
