"""What is remembered from one run to the next."""

import json
from collections.abc import Collection
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from acpgui.base.options import settle
from acpgui.figures.page import PAGE_OPTIONS, Page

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


def data_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)) / "acpgui"


def choice(name: str, choices: Collection[str]) -> str | None:
    """None when nothing was chosen, which leaves it to the system."""
    value = _settings().value(name)
    return value if isinstance(value, str) and value in choices else None


def state(name: str) -> QByteArray:
    value = _settings().value(name)
    return value if isinstance(value, QByteArray) else QByteArray()


def remember(name: str, value: str | QByteArray | None) -> None:
    _settings().remove(name) if value is None else _settings().setValue(name, value)


def page() -> Page:
    try:
        return Page(**settle(PAGE_OPTIONS, json.loads(str(_settings().value("page")))))
    except (ValueError, TypeError, AttributeError):
        return Page()


def remember_page(chosen: Page) -> None:
    remember("page", json.dumps(asdict(chosen)))
