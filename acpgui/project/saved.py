"""All that a project file holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from acpgui.analysis.method import Learned
from acpgui.project.project import Project

Stamp = tuple[int, int]  # when a file was last written, and its size


@dataclass(frozen=True, eq=False)
class Saved:
    project: Project
    learned: Mapping[str, Learned] = field(default_factory=dict)  # trained models; the last used come last
    panels: Mapping[int, Sequence[str]] = field(default_factory=dict)  # the figures chosen in the window, by study
    home: Path | None = None  # for an automatic copy, the project file that it stands for
    home_stamp: Stamp | None = None  # of that file, as the copied work knew it
