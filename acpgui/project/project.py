"""The work in hand."""

from dataclasses import dataclass, field, replace
from typing import Any

from acpgui.model.analysis import Analysis
from acpgui.model.dataset import Dataset
from acpgui.model.examples import Example
from acpgui.model.style import Style


@dataclass(frozen=True, eq=False)
class Project:
    dataset: Dataset
    analysis: Analysis
    style: Style = field(default_factory=Style)
    typed_in: bool = False  # it holds cells that exist nowhere else

    @classmethod
    def of(cls, dataset: Dataset, example: Example | None = None) -> "Project":
        analysis = Analysis.suggested(dataset)
        if example is not None:
            analysis = analysis.with_named_roles(dataset, supplementary=example.supplementary)
            analysis = replace(analysis, method=example.method)
        return cls(dataset, analysis)

    def restyled(self, **changes: Any) -> "Project":
        return replace(self, style=replace(self.style, **changes))

    def analysed(self, analysis: Analysis) -> "Project":
        return replace(self, analysis=analysis)
