"""The lines of Python that repeat a project's analysis."""

from pathlib import Path

import numpy as np

from acpgui.analysis.analysis import Analysis
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.data.dataset import Dataset
from acpgui.data.source import READING_OPTIONS
from acpgui.data.vocabulary import Role
from acpgui.project import studies
from acpgui.project.by_name import COLUMN_ROLES, ROW_ROLES, with_named_roles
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
        named = {"analysis": studies.title(project, project.current)} if len(project.studies) > 1 else {}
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
    """None when options cannot say what was done."""
    dataset, analysis, source = project.dataset, project.analysis, project.dataset.source
    is_readable = isinstance(source.origin, Path) and source.origin.is_file()
    if dataset.history or source.asked.kinds or analysis.obstacles or not is_readable:
        return None
    usual = Project.of(dataset).with_method(analysis.method)
    options = _role_options(dataset, analysis, usual.analysis)
    again = with_named_roles(usual, options).analysis
    if again.roles != analysis.roles or not np.array_equal(again.row_roles, analysis.row_roles):
        return None  # rows of the same name, say
    if analysis.column_weights:
        options["column_weights"] = {dataset.columns[at].name: each for at, each in analysis.column_weights.items()}
    if project.style.flipped:
        options["flip"] = sorted(axis + 1 for axis in project.style.flipped)
    return options | dict(analysis.settings)


def _role_options(dataset: Dataset, analysis: Analysis, usual: Analysis) -> dict[str, object]:
    options: dict[str, object] = {}
    for name, role in COLUMN_ROLES.items():
        every = analysis.columns(role)
        if changed := [dataset.columns[at].name for at in every if usual.roles[at] is not role]:
            if role is Role.ACTIVE:  # the option stands for the only active columns
                options[name] = [dataset.columns[at].name for at in every]
            else:
                options[name] = changed[0] if role in (Role.LABEL, Role.WEIGHT) else changed
    for name, row_role in ROW_ROLES.items():
        rows = np.flatnonzero((analysis.row_roles == row_role) & (usual.row_roles != row_role))
        if rows.size:
            options[name] = list(analysis.row_names(dataset, rows))
    return options
