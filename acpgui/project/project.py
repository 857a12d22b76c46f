"""The work in hand."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any, Concatenate, ParamSpec

from acpgui.analysis.analysis import Analysis
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.figures.style import Style
from acpgui.methods import find_method
from acpgui.project.examples import Example

_Arguments = ParamSpec("_Arguments")


@dataclass(frozen=True)
class Study:
    """One named analysis of a project's table."""

    name: str
    analysis: Analysis
    style: Style


@dataclass(frozen=True, eq=False)
class Project:
    """A table and its analyses. The current one stands in the open, between the earlier and the later ones."""

    dataset: Dataset
    analysis: Analysis
    style: Style = field(default_factory=Style)
    typed_in: bool = False  # it holds cells that exist nowhere else
    name: str = ""
    earlier: tuple[Study, ...] = ()
    later: tuple[Study, ...] = ()

    @classmethod
    def of_studies(cls, dataset: Dataset, studies: Sequence[Study], current: int, typed_in: bool) -> "Project":
        study, earlier, later = studies[current], tuple(studies[:current]), tuple(studies[current + 1 :])
        return cls(dataset, study.analysis, study.style, typed_in, study.name, earlier, later)

    @property
    def study(self) -> Study:
        return Study(self.name, self.analysis, self.style)

    @property
    def studies(self) -> tuple[Study, ...]:
        return (*self.earlier, self.study, *self.later)

    def showing(self, rank: int) -> "Project":
        return self.of_studies(self.dataset, self.studies, rank, self.typed_in)

    def alone(self) -> "Project":
        return replace(self, earlier=(), later=())

    def holds_the_same(self, other: "Project") -> bool:
        """Whichever analysis each shows."""
        return self.dataset is other.dataset and self.studies == other.studies

    @classmethod
    def of(cls, dataset: Dataset, example: Example | None = None) -> "Project":
        project = cls(dataset, Analysis.suggested(dataset))
        if example is None:
            return project
        project = project.with_method(example.method, example.settings).restyled(colour=example.colour)
        return project.analysed(project.analysis.with_named_roles(dataset, supplementary=example.supplementary))

    def with_method(self, key: str, settings: Settings | None = None) -> "Project":
        """Keeps the settings that mean the same in both methods, and gives the columns roles that suit the new one."""
        method, before = find_method(key), self.analysis
        shared = [option.name for option in method.options if option in find_method(before.method).options]
        kept = {name: before.settings[name] for name in shared if name in before.settings} | dict(settings or {})
        return self.analysed(replace(before.taking(self.dataset, method.takes), method=key, settings=kept))

    def restyled(self, **changes: Any) -> "Project":
        return replace(self, style=replace(self.style, **changes))

    def analysed(self, analysis: Analysis) -> "Project":
        return replace(self, analysis=analysis)


def for_every_study(
    edit: Callable[Concatenate[Project, _Arguments], Project],
) -> Callable[Concatenate[Project, _Arguments], Project]:
    """For an edit that reshapes the table, which every analysis must follow."""

    @wraps(edit)
    def apply(project: Project, /, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> Project:
        each = [project.showing(rank).alone() for rank in range(len(project.studies))]
        edited = [edit(one, *arguments, **options) for one in each]
        current = edited[rank := len(project.earlier)]
        if current is each[rank]:
            return project
        studies = [replace(after.study, name=before.name) for before, after in zip(each, edited, strict=True)]
        return Project.of_studies(current.dataset, studies, rank, current.typed_in)

    return apply
