"""What is remembered from one run to the next."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT_FILES = 8


def _settings() -> QSettings:
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "acpgui", "acpgui")


def recent_files() -> list[Path]:
    names = _settings().value("recent files", [], list)
    return [Path(name) for name in names] if isinstance(names, list) else []


def remember_file(path: Path) -> None:
    paths = [path, *(other for other in recent_files() if other != path)]
    _settings().setValue("recent files", [str(each) for each in paths[:_MOST_RECENT_FILES]])


def usual_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())
