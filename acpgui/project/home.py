"""The file that a project was last read from or saved to."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from acpgui.analysis.method import Learned
from acpgui.project.project import Project
from acpgui.project.storage import Saved


def _stamp(path: Path | None) -> tuple[int, int] | None:
    try:
        return None if path is None else ((status := path.stat()).st_mtime_ns, status.st_size)
    except OSError:
        return None


@dataclass(frozen=True, eq=False)
class Home:
    path: Path | None  # None for a table that is in no project file yet
    saved: Saved
    stamp: tuple[int, int] | None
    behind: bool  # the file lacks some of `saved`

    @classmethod
    def at(cls, path: Path | None, saved: Saved, behind: bool = False) -> "Home":
        return cls(path, saved, _stamp(path), behind)

    @property
    def was_changed(self) -> bool:
        return _stamp(self.path) not in (None, self.stamp)

    def path_for(self, project: Project) -> Path | None:
        """This month's data must not be saved over last month's."""
        return self.path if project.dataset.source.origin == self.saved.project.dataset.source.origin else None

    def holds(self, project: Project, learned: Mapping[str, Learned]) -> bool:
        # Without a file, merely opening an example that trains would count as work.
        trained = self.path and any(self.saved.learned.get(key) is not model for key, model in list(learned.items()))
        return not (self.behind or trained) and project.holds_the_same(self.saved.project)
