"""What the bundle needs beyond the imports that PyInstaller follows, and what it can do without."""

import re
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

from scripts.bundle import Entry

UNUSED_MODULES = [
    # Development tools, which optional imports of the dependencies would bring in.
    *("babel", "matplotlib", "mypy", "pygments", "pytest", "rich", "setuptools", "sklearn", "tkinter"),
    # acpgui opens no connection, and hashlib has its own digests to fall back on.
    *("PySide6.QtNetwork", "ssl", "_ssl", "_hashlib"),
    *("PySide6.QtTest", "readline", "sqlite3", "pydoc_data"),
    # Pillow reads and writes PNG and JPEG only, and draws no text.
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL._imagingft", "PIL._imagingtk"),
]

_UNUSED_FILES = re.compile(
    "|".join(
        (
            r"PySide6/(Qt/)?translations/(?!qtbase_fr\.qm$)",
            # For devices without a desktop.
            r"PySide6/(Qt/)?plugins/(egldeviceintegrations|generic)/",
            r"PySide6/(Qt/)?plugins/platforms/(lib)?q(direct2d|eglfs|linuxfb|minimal|vkkhrdisplay|vnc)",
            r"PySide6/(Qt/)?plugins/imageformats/(lib)?q(pdf|tga|tiff|wbmp|webp)",
            r"PySide6/opengl32sw\.dll",  # everything is painted without OpenGL
            r"lxml/(html/|isoschematron/|objectify\.)",
            r"(?i:pyside6\w*|shiboken6)-[^/]+/sboms/.*\.json",  # the .spdx files say the same
            r"pyqtgraph/(colors/maps|icons/peegee)/",
            r"[^/]+\.dist-info/direct_url\.json",  # it names a folder of the building machine
        )
    )
)


def data_files(root: Path) -> list[tuple[str, str]]:
    return [
        (str(root / "resources"), "acpgui/resources"),
        (str(root / "docs"), "acpgui/docs"),
        *copy_metadata("acpgui", recursive=True),  # versions and licences, for the About box
        *collect_data_files("chardet"),
    ]


def hidden_imports() -> list[str]:
    # Compiled modules import one another where PyInstaller cannot see it.
    return [*collect_submodules("chardet"), *collect_submodules("pyreadstat")]


def without_unused_files(files: list[Entry]) -> list[Entry]:
    return [entry for entry in files if not _UNUSED_FILES.match(Path(entry[0]).as_posix())]
