"""From the names that the command line and Python give to the ids that a project keeps."""

import argparse
import shlex
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.flags import add_flags, typed_flags
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Option, Refers, Settings, as_list
from acpgui.data.dataset import Dataset
from acpgui.data.ids import ColumnId
from acpgui.data.preparing import with_step
from acpgui.data.rows import RowNames
from acpgui.data.source import Reading
from acpgui.data.steps import find_step_kind
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project.edits import set_row_role
from acpgui.project.project import Project

COLUMN_ROLES = {
    "active": Role.ACTIVE,
    "supplementary": Role.SUPPLEMENTARY,
    "label": Role.LABEL,
    "weights": Role.WEIGHT,
    "ignored": Role.IGNORED,
}
ROW_ROLES = {"supplementary_rows": RowRole.SUPPLEMENTARY, "excluded_rows": RowRole.EXCLUDED}
ROLE_OPTIONS = (*COLUMN_ROLES, *ROW_ROLES)


def with_named_roles(project: Project, given: Mapping[str, object]) -> Project:
    """Applies the ROLE_OPTIONS. With `active`, the other measurements are ignored."""
    dataset, choices = project.dataset, project.choices
    if given.get("active") is not None:
        choices = choices.with_role(dataset, choices.columns(Role.ACTIVE), Role.IGNORED)
    taken: set[ColumnId] = set()
    for option, role in COLUMN_ROLES.items():
        if columns := [dataset.id_named(name) for name in as_list(given.get(option))]:
            for column in map(dataset.column, taken.intersection(columns)):
                raise InputError(Message("The column {name} is given two roles.", name=quoted(column.name)))
            taken.update(columns)
            choices = choices.with_role(dataset, columns, role)
    project = project.with_choices(choices)
    for option, row_role in ROW_ROLES.items():
        if labels := as_list(given.get(option)):
            rows = project.analysis.row_names(dataset).find(labels)
            project = set_row_role(project, np.unique(dataset.row_ids[rows]), row_role)
    return project


def settings_by_id(dataset: Dataset, options: Sequence[Option], given: Settings) -> Settings:
    """A table is given by its file's name."""
    settings = dict(given)
    for option in (option for option in options if given.get(option.name) is not None):
        value = given[option.name]
        if option.refers_to is Refers.COLUMN:
            settings[option.name] = option.converted(value, dataset.id_named)
        elif option.refers_to is Refers.ROW:
            row_names = RowNames.of(dataset, dataset.suggested_label)
            settings[option.name] = dataset.row_ids[row_names.find(as_list(value))]
        elif option.refers_to is Refers.TABLE:
            from acpgui.reading.reader import read_table  # the window starts without it

            settings[option.name] = read_table(Path(value).absolute(), Reading())
    return settings


class _StepParser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(Message("{reason}.", reason=message))


def with_typed_steps(dataset: Dataset, texts: Iterable[str] | str | None) -> Dataset:
    """Each text is a step's name and its flags, such as "transform --columns Weight --function log"."""
    for text in as_list(texts):
        try:
            dataset = _with_typed_step(dataset, str(text))
        except InputError as error:
            message = Message("The step {text} cannot be done. {cause}", text=quoted(str(text)), cause=error.message)
            raise InputError(message) from error
    return dataset


def _with_typed_step(dataset: Dataset, text: str) -> Dataset:
    try:
        key, *arguments = shlex.split(text) or [""]
    except ValueError as error:
        raise InputError(Message("A quotation mark is not closed.")) from error
    kind, parser = find_step_kind(key), _StepParser(add_help=False, allow_abbrev=False)
    add_flags(parser, kind.options)
    given = typed_flags(parser.parse_args(arguments), kind.options)
    return with_step(dataset, key, settings_by_id(dataset, kind.options, given))
