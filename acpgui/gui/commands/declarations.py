"""The menu bar's commands, declared as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from acpgui.gui.session.document import Document
from acpgui.gui.widgets.look import icon


class Needs(Enum):
    NOTHING = auto()
    DATA = auto()
    RESULT = auto()

    def met(self, document: Document) -> bool:
        return self is Needs.NOTHING or (document.is_open if self is Needs.DATA else document.is_current)


@dataclass(frozen=True)
class Command:
    key: str
    title: str
    run: Callable[[], object]
    needs: Needs = Needs.DATA
    shortcut: QKeySequence.StandardKey | str = ""
    icon: str = ""


@dataclass(frozen=True)
class Submenu:
    """Its entries are made each time it opens."""

    title: str
    fill: Callable[[QMenu], object]
    needs: Needs = Needs.DATA


# Keys that users try whatever their platform's standard is.
_ALSO: dict[object, str] = {
    QKeySequence.StandardKey.Redo: "Ctrl+Y",
    QKeySequence.StandardKey.HelpContents: "F1",
    QKeySequence.StandardKey.SaveAs: "Ctrl+Shift+S",
}
Entry = Command | Submenu | None  # None is a separator


class Commands:
    def __init__(self, document: Document) -> None:
        self._document = document
        self.actions: dict[str, QAction] = {}
        self._needs: list[tuple[QAction, Needs]] = []

    def fill(self, menu: QMenu, entries: Sequence[Entry]) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            else:
                action = self._submenu(menu, entry) if isinstance(entry, Submenu) else self._action(menu, entry)
                self._needs.append((action, entry.needs))

    def refresh(self) -> None:
        for action, needs in self._needs:
            action.setEnabled(needs.met(self._document))

    def _action(self, menu: QMenu, command: Command) -> QAction:
        action = self.actions[command.key] = menu.addAction(command.title)
        keys = command.shortcut
        shortcuts = [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        if keys in _ALSO and QKeySequence(_ALSO[keys]) not in shortcuts:
            shortcuts.append(QKeySequence(_ALSO[keys]))
        action.setShortcuts(shortcuts)
        if command.icon:
            action.setIcon(icon(command.icon))
        action.triggered.connect(lambda: command.run())
        return action

    def _submenu(self, menu: QMenu, entry: Submenu) -> QAction:
        submenu = QMenu(entry.title, menu)
        submenu.setToolTipsVisible(True)

        def refill() -> None:
            submenu.clear()
            entry.fill(submenu)

        submenu.aboutToShow.connect(refill)
        return menu.addMenu(submenu)
