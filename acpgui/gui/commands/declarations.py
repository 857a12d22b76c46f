"""The menu bar's commands, declared as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from acpgui.gui.session.session import Session
from acpgui.gui.widgets.look import icon


class Needs(Enum):
    NOTHING = auto()
    DATA = auto()
    RESULT = auto()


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
MenuItem = Command | Submenu | None  # None is a separator


class Commands:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.actions: dict[str, QAction] = {}
        self._entries: list[tuple[QAction, Command | Submenu]] = []

    def fill(self, menu: QMenu, entries: Sequence[MenuItem]) -> None:
        for entry in entries:
            if entry is None:
                menu.addSeparator()
            else:
                action = self._submenu(menu, entry) if isinstance(entry, Submenu) else self._action(menu, entry)
                self._entries.append((action, entry))

    def refresh(self) -> None:
        for action, entry in self._entries:
            action.setEnabled(self._is_available(entry))

    def _is_available(self, entry: Command | Submenu) -> bool:
        session = self._session
        if entry.needs is not Needs.RESULT:
            return entry.needs is Needs.NOTHING or session.is_open
        if isinstance(entry, Submenu):  # it lists what the result holds
            return session.fitting.is_current
        return session.is_open and session.fitting.failure is None  # a command can wait for the fit

    def _run(self, command: Command) -> None:
        if command.needs is Needs.NOTHING:
            command.run()
        else:
            self._session.settle(command.run, with_result=command.needs is Needs.RESULT)

    def _action(self, menu: QMenu, command: Command) -> QAction:
        action = self.actions[command.key] = menu.addAction(command.title)
        keys = command.shortcut
        shortcuts = [QKeySequence(keys)] if isinstance(keys, str) else QKeySequence.keyBindings(keys)
        if keys in _ALSO and QKeySequence(_ALSO[keys]) not in shortcuts:
            shortcuts.append(QKeySequence(_ALSO[keys]))
        action.setShortcuts(shortcuts)
        if command.icon:
            action.setIcon(icon(command.icon))
        action.triggered.connect(lambda: self._run(command))
        return action

    def _submenu(self, menu: QMenu, entry: Submenu) -> QAction:
        submenu = QMenu(entry.title, menu)
        submenu.setToolTipsVisible(True)

        def refill() -> None:
            submenu.clear()
            entry.fill(submenu)

        submenu.aboutToShow.connect(refill)
        return menu.addMenu(submenu)
