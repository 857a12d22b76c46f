"""Undo and redo: the earlier projects are simply kept. They share whatever an edit did not touch."""

from acpgui.base.messages import Message
from acpgui.project.project import Project

MOST_STEPS = 200


class History:
    def __init__(self, project: Project) -> None:
        self.current = project
        self._past: list[tuple[Message, Project]] = []
        self._future: list[tuple[Message, Project]] = []

    @property
    def undoable(self) -> Message | None:
        """The name of the edit that undo would take back."""
        return self._past[-1][0] if self._past else None

    @property
    def redoable(self) -> Message | None:
        return self._future[-1][0] if self._future else None

    def record(self, title: Message, project: Project) -> None:
        self._past = [*self._past[1 - MOST_STEPS :], (title, self.current)]
        self._future, self.current = [], project

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _step(self, source: list[tuple[Message, Project]], destination: list[tuple[Message, Project]]) -> None:
        if source:
            title, project = source.pop()
            destination.append((title, self.current))
            self.current = project
