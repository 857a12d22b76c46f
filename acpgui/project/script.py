"""The lines of Python that repeat a project's analysis."""

from pathlib import Path

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.data.source import READING_OPTIONS
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project import studies
from acpgui.project.project import Project


def as_python(project: Project, saved_as: Path | None, stopped: bool = False) -> str:
    """`saved_as` is a file that holds the project as it stands.

    It serves when options cannot say what was done, as with a training that was `stopped`.
    """
    source, options = project.dataset.source, None if stopped else _options(project)
    if options is not None:
        asked = {option.name: getattr(source.asked, option.name) for option in READING_OPTIONS}
        reading = {name: value for name, value in asked.items() if value is not None and value is not False}
        lines = [
            "data = " + _call("read", [repr(str(source.origin))], reading),
            "result = " + _call("analyse", ["data", repr(project.analysis.method)], options),
        ]
    elif saved_as is not None:
        named = {"analysis": studies.title(project, len(project.earlier))} if len(project.studies) > 1 else {}
        lines = ["result = " + _call("replay", [repr(str(saved_as))], named)]
    else:
        raise InputError(
            Message("Options alone cannot repeat this work. Save the project first, so that Python can open it.")
        )
    return "\n".join(["import acpgui", "", *lines, "print(result.tables)", ""])


def _call(function: str, arguments: list[str], options: dict[str, object] | dict[str, str]) -> str:
    arguments = [*arguments, *(f"{name}={value!r}" for name, value in options.items())]
    if len(line := ", ".join(arguments)) > 80:
        line = "".join(f"\n    {argument}," for argument in arguments) + "\n"
    return f"acpgui.{function}({line})"


def _options(project: Project) -> dict[str, object] | None:
    dataset, analysis = project.dataset, project.analysis
    if (
        dataset.altered
        or dataset.source.asked.kinds
        or not dataset.source.files
        or not dataset.source.files[0].is_file()
    ):
        return None
    usual, options = Project.of(dataset).with_method(analysis.method).analysis, dict[str, object]()
    for name, role in (
        ("label", Role.LABEL),
        ("weights", Role.WEIGHT),
        ("supplementary", Role.SUPPLEMENTARY),
        ("active", Role.ACTIVE),
        ("ignored", Role.IGNORED),
    ):
        if changed := [dataset.columns[at].name for at in analysis.columns(role) if usual.roles[at] is not role]:
            # `active` stands for the only active columns.
            every = [dataset.columns[at].name for at in analysis.columns(role)]
            options[name] = (
                every if role is Role.ACTIVE else changed[0] if role in (Role.LABEL, Role.WEIGHT) else changed
            )
    for name, row_role in (("supplementary_rows", RowRole.SUPPLEMENTARY), ("excluded_rows", RowRole.EXCLUDED)):
        if (rows := np.flatnonzero((analysis.row_roles == row_role) & (usual.row_roles != row_role))).size:
            options[name] = list(analysis.row_names(dataset, rows))
    again = usual.with_named_roles(dataset, **options)  # type: ignore[arg-type]
    if again.roles != analysis.roles or not np.array_equal(again.row_roles, analysis.row_roles):
        return None  # rows of the same name, say
    flips = {"flip": sorted(axis + 1 for axis in project.style.flipped)} if project.style.flipped else {}
    return options | dict(analysis.settings) | flips
