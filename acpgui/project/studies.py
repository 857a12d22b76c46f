"""Changes to a project's list of analyses, and so to its list of tables."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Message, quoted, tr
from acpgui.base.text import tidy
from acpgui.data.dataset import Dataset
from acpgui.project.first_look import first_project
from acpgui.project.project import Project, Study


def title(project: Project, rank: int) -> str:
    """A first analysis has no name until it is given one."""
    return project.studies[rank].name or tr("Analysis {number}", number=1)


def titles(project: Project) -> list[str]:
    return [title(project, rank) for rank in range(len(project.studies))]


def find(project: Project, name: str) -> Project:
    if name not in (known := titles(project)):
        raise not_found(Message("The project has no analysis {name}.", name=quoted(name)), name, known)
    return project.showing(known.index(name))


def duplicate(project: Project) -> Project:
    """Adds a copy of the current analysis at the end, and shows it."""
    numbered = (tr("Analysis {number}", number=number) for number in count(len(project.studies) + 1))
    return _with_another(project, project.study, numbered)


def add_table(project: Project, dataset: Dataset) -> Project:
    """Adds a table with a first analysis, named after its sheet or its file, and shows it."""
    table, source = max(project.tables) + 1, dataset.source
    name = tidy(source.found.sheet if len(source.sheets) > 1 and source.found.sheet else Path(source.name).stem)
    candidates = (name if rank == 1 else f"{name} ({rank})" for rank in count(1))
    study = replace(first_project(dataset).study, table=table)
    return _with_another(replace(project, tables={**project.tables, table: dataset}), study, candidates)


def _with_another(project: Project, study: Study, candidate_names: Iterator[str]) -> Project:
    taken = titles(project)
    name = next(name for name in candidate_names if name and name not in taken)
    study = replace(study, id=max(each.id for each in project.studies) + 1, name=name)
    # Scripts call analyses by name, so a name must no longer follow the language.
    named = [replace(each, name=name) for each, name in zip(project.studies, taken, strict=True)]
    return replace(project, studies=(*named, study), current=len(named))


def rename(project: Project, name: str) -> Project:
    if (name := tidy(name)) == title(project, project.current):
        return project
    if not name or name in titles(project):
        raise InputError(Message("Each analysis needs a name of its own."))
    return project.with_study(replace(project.study, name=name))


def remove(project: Project) -> Project:
    """A table goes with its last analysis."""
    if not (others := tuple(study for study in project.studies if study is not project.study)):
        raise InputError(Message("A project keeps at least one analysis."))
    tables = {study.table: project.tables[study.table] for study in others}
    return replace(project, tables=tables, studies=others, current=max(project.current - 1, 0))
