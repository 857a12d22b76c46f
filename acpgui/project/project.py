"""The work in hand: tables, and analyses that each name one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from acpgui.analysis.analysis import Analysis
from acpgui.base.lazy import lazy
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.figures.style import Style
from acpgui.project.choices import Choices
from acpgui.project.resolving import resolve

TableId = int


@dataclass(frozen=True)
class Study:
    """One named analysis, with its style."""

    id: int
    name: str  # empty for a first one that was never named
    table: TableId
    choices: Choices
    style: Style


@dataclass(frozen=True, eq=False)
class Project:
    """Its properties, and the changes below, bear on the current analysis and on that one's table."""

    tables: Mapping[TableId, Dataset]  # each is a source and its steps: see `Dataset.history`
    studies: tuple[Study, ...]
    current: int = 0  # a rank in `studies`
    edition: str = ""  # changes when it is run on another file: that is new work, not to be saved over the old

    @classmethod
    def of(cls, dataset: Dataset) -> "Project":
        return cls({0: dataset}, (Study(0, "", 0, Choices.suggested(dataset), Style()),))

    @property
    def study(self) -> Study:
        return self.studies[self.current]

    @property
    def dataset(self) -> Dataset:
        return self.tables[self.study.table]

    @property
    def choices(self) -> Choices:
        return self.study.choices

    @property
    def style(self) -> Style:
        return self.study.style

    @lazy
    def analysis(self) -> Analysis:
        return resolve(self.choices, self.dataset)

    @property
    def sharing_the_table(self) -> list[Study]:
        """The analyses of the current table, the current one first."""
        others = (study for study in self.studies if study.table == self.study.table and study is not self.study)
        return [self.study, *others]

    @property
    def files(self) -> list[Path]:
        """Those that its data came from."""
        return [path for dataset in self.tables.values() for path in dataset.source.files]

    def holds_the_same(self, other: "Project") -> bool:
        """Whichever analysis each shows."""
        return self.tables == other.tables and self.studies == other.studies

    def showing(self, rank: int) -> "Project":
        return self if rank == self.current else replace(self, current=rank)

    def rank_of(self, study_id: int) -> int | None:
        return next((rank for rank, study in enumerate(self.studies) if study.id == study_id), None)

    def with_study(self, changed: Study) -> "Project":
        return replace(self, studies=tuple(changed if study.id == changed.id else study for study in self.studies))

    def with_choices(self, choices: Choices) -> "Project":
        return self.with_study(replace(self.study, choices=choices))

    def with_style(self, style: Style) -> "Project":
        return self.with_study(replace(self.study, style=style))

    def restyled(self, **changes: Any) -> "Project":
        return self.with_style(replace(self.style, **changes))

    def with_dataset(self, dataset: Dataset) -> "Project":
        return self if dataset is self.dataset else replace(self, tables={**self.tables, self.study.table: dataset})

    def with_method(self, key: str, settings: Settings | None = None) -> "Project":
        return self.with_choices(self.choices.with_method(self.dataset, key, settings or {}))
