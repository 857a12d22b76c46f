"""Opens the window, or says why it cannot and what to run instead."""

import argparse
import os
import sys
from pathlib import Path

from acpgui.base.errors import InputError, qt_missing
from acpgui.base.messages import LANGUAGES, Message
from acpgui.project.examples import EXAMPLES


def open_window(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("acpgui")
    parser.add_argument("file", nargs="?", type=Path)
    parser.add_argument("--example", choices=EXAMPLES)
    parser.add_argument("--lang", choices=LANGUAGES)
    options = parser.parse_args(arguments)
    example = EXAMPLES.get(options.example)
    command = (
        f'acpgui pca "{options.file or (example.path if example else "FILE")}" --xlsx results.xlsx --figures figures'
    )
    headless = Message("Without a window, run:\n  {command}", command=command)
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise InputError(Message("There is no display to open the window on. {headless}", headless=headless))
    try:
        from acpgui.gui.shell.application import run_window
    except ImportError as error:
        raise qt_missing(error) from error
    return run_window(options.file, example, headless, options.lang)
