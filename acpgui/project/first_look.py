"""The analysis that the window opens a table on. Scripts and the command line do what they are told."""

from collections.abc import Iterator, Sequence

from acpgui.analysis.aids.variables import LOADING_CURVES
from acpgui.analysis.places import SECOND_PANEL
from acpgui.analysis.result import Result
from acpgui.base.messages import Message
from acpgui.data.dataset import Dataset
from acpgui.data.notices import AddStep, Notice, Reanalyse, Remedy, Show
from acpgui.data.vocabulary import Kind, Role
from acpgui.project.project import Project

_MOST_LEVELS = 30  # more make a list of names, not a question's answers


def first_project(dataset: Dataset) -> Project:
    project = Project.of(dataset)
    return project.with_method("mca") if _is_mostly_categories(*_counts(dataset)) else project


def _counts(dataset: Dataset) -> tuple[int, int]:
    """Of the categories and of the measurements, as they were read."""
    roles, columns = dataset.suggested_roles, dataset.columns
    categories = (columns[at] for at in dataset.worded if roles[at] is Role.SUPPLEMENTARY)
    count = sum(column.kind is Kind.CATEGORICAL and len(column.levels) <= _MOST_LEVELS for column in categories)
    return count, roles.count(Role.ACTIVE)


def _is_mostly_categories(categories: int, numbers: int) -> bool:
    return categories > 2 * numbers and categories >= 2


def first_look_notices(project: Project, result: Result, shown: Sequence[str]) -> Iterator[Notice]:
    """Why the screen is not that of a usual PCA, and what else it could show."""
    categories, numbers = _counts(project.dataset.as_read)
    if project.choices.method == "mca" and _is_mostly_categories(categories, numbers):
        message = Message(
            "{categories} of the {count} variables are categories, so this is a multiple correspondence analysis.",
            categories=categories,
            count=categories + numbers,
        )
        ways = (
            None,
            Remedy(Message("Analyse mixed data"), Reanalyse("famd")),
            Remedy(Message("Use PCA"), Reanalyse("pca")),
        )
        yield Notice(message, ways[min(numbers, 2)])
    columns = (
        project.dataset.columns[at] for at in (*result.sample.active_columns[:50], *result.sample.active_categories)
    )
    are_swapped = any(step.key == "labels" for step in project.dataset.steps)
    if not are_swapped and any(column.label and column.name not in column.label for column in columns):
        message = Message("The columns also have long labels, such as the wording of their questions.")
        yield Notice(message, Remedy(Message("Show the long labels"), AddStep("labels", {})))
    curves = result.figures.get(LOADING_CURVES.slot.key)
    if curves and curves.opening and curves.slot.key in shown:
        message = Message("The columns are the points of a spectrum, so it and its loadings are drawn as curves.")
        yield Notice(message, Remedy(Message("Show the correlation circle"), Show(SECOND_PANEL.key)))
