"""The file that a project was last read from or saved to."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from acpgui.analysis.method import Learned
from acpgui.project.project import Project
from acpgui.project.saved import Saved, Stamp


def file_stamp(path: Path | None) -> Stamp | None:
    try:
        status = None if path is None else path.stat()
    except OSError:
        return None
    return None if status is None else (status.st_mtime_ns, status.st_size)


@dataclass(frozen=True, eq=False)
class Home:
    path: Path | None  # None for work that is in no project file yet
    saved: Saved
    stamp: Stamp | None  # of the file, when this work last agreed with it
    behind: bool = False  # the file lacks some of `saved`

    @classmethod
    def at(cls, path: Path | None, saved: Saved) -> "Home":
        return cls(path, saved, file_stamp(path))

    @classmethod
    def of_copy(cls, copy: Saved) -> "Home":
        """For work recovered after a crash. Its file may have been saved again since."""
        return cls(copy.home, copy, copy.home_stamp, behind=True)

    @property
    def was_changed(self) -> bool:
        return file_stamp(self.path) not in (None, self.stamp)

    def path_for(self, project: Project) -> Path | None:
        """This month's data must not be saved over last month's."""
        return self.path if project.edition == self.saved.project.edition else None

    def holds(self, project: Project, learned: Mapping[str, Learned]) -> bool:
        # Without a file, merely opening an example that trains would count as work.
        trained = self.path and any(self.saved.learned.get(key) is not model for key, model in list(learned.items()))
        return not (self.behind or trained) and project.holds_the_same(self.saved.project)
