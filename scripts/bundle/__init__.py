"""What pyinstaller.spec puts in the bundle, in general and on each platform."""

from pathlib import Path

# PyInstaller's description of a file: where it goes in the bundle, where it comes from, and its kind.
Entry = tuple[str, str, str]

DESKTOP_FILES = Path(__file__).resolve().parent / "desktop"
PROJECT_MIME_TYPE = "application/x-acpgui-project"
