"""Changes to a project's list of analyses."""

from dataclasses import replace
from itertools import count

from acpgui.base.errors import InputError, not_found
from acpgui.base.messages import Message, quoted, tr
from acpgui.base.text import tidy
from acpgui.project.project import Project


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
    names = (tr("Analysis {number}", number=number) for number in count(len(project.studies) + 1))
    copy = replace(project.study, name=next(name for name in names if name not in titles(project)))
    # Scripts call analyses by name, so a name must no longer follow the language.
    named = [replace(study, name=name) for study, name in zip(project.studies, titles(project), strict=True)]
    return Project.of_studies(project.dataset, [*named, copy], len(named), project.typed_in)


def rename(project: Project, name: str) -> Project:
    if (name := tidy(name)) == title(project, len(project.earlier)):
        return project
    if not name or name in titles(project):
        raise InputError(Message("Each analysis needs a name of its own."))
    return replace(project, name=name)


def remove(project: Project) -> Project:
    if not (others := [*project.earlier, *project.later]):
        raise InputError(Message("A project keeps at least one analysis."))
    return Project.of_studies(project.dataset, others, max(len(project.earlier) - 1, 0), project.typed_in)
