"""The work in hand."""

from dataclasses import dataclass, field, replace
from typing import Any

from acpgui.methods import find_method
from acpgui.model.analysis import Analysis
from acpgui.model.dataset import Dataset
from acpgui.model.examples import Example
from acpgui.model.options import Settings
from acpgui.model.style import Style


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    analysis: Analysis
    style: Style = field(default_factory=Style)
    typed_in: bool = False  # it holds cells that exist nowhere else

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
