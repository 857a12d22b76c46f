"""A project's edits by name, as a user thinks of them."""

import numpy as np

import acpgui
from acpgui import api
from acpgui.data.vocabulary import RowRole
from acpgui.project import edits, replay, table_edits
from acpgui.project.project import Project
from acpgui.project.saved import Saved


def opened(frame, path):
    frame.to_csv(path, index=False)
    return Project.of(acpgui.read(path))


def reloaded(project, frame):
    """The source is saved again with this content, then F5."""
    frame.to_csv(project.dataset.source.origin, index=False)
    return replay.reloaded(project, acpgui.read(project.dataset.source.origin))


def on_another_file(project, frame, path):
    frame.to_csv(path, index=False)
    return replay.on_other_data(project, replay.read_like(project, path))


def ids(project, *names):
    return [project.dataset.id_named(name) for name in names]


def rows(project, *labels):
    return project.dataset.row_ids[project.analysis.row_names(project.dataset).find(labels)]


def step(project, key, *names, **settings):
    return table_edits.add_step(project, key, {"columns": ids(project, *names), **settings})


def renamed(project, name, new_name):
    return table_edits.add_step(project, "rename", {"column": project.dataset.id_named(name), "name": new_name})


def typed(project, label, name, text):
    return table_edits.set_cell(project, rows(project, label)[0], project.dataset.id_named(name), text)


def excluding(project, *positions):
    return edits.set_row_role(project, project.dataset.row_ids[list(positions)], RowRole.EXCLUDED)


def cells(project, name, role=None):
    """A column's texts; with a role, on the rows that have it."""
    column = project.dataset.columns[project.dataset.find(name)]
    chosen = (
        range(len(project.dataset)) if role is None else np.flatnonzero(project.analysis.row_roles == role).tolist()
    )
    return [column.text(row) for row in chosen]


def roles(project):
    return {column.name: role for column, role in zip(project.dataset.columns, project.analysis.roles, strict=True)}


def result(project):
    return api.run(Saved(project))


def notes(project):
    return " ".join(result(project).notes)
