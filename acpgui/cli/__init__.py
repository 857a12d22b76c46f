"""The command line: `acpgui [FILE]` opens the window, and a subcommand works without one."""

import io
import locale
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from acpgui.base.errors import InputError
from acpgui.base.messages import LANGUAGES, language, tr


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if sys.stdout is None or sys.stderr is None:  # a windowed program has no console on Windows
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    with language(_language(arguments)):
        return _run(arguments)


def _language(arguments: list[str]) -> str:
    """Read ahead of the other flags, whose help and errors it is for."""
    typed = re.findall(r"(?:^|\0)--lang[\0=](\w+)", "\0".join(arguments))
    variables = (os.environ.get(name) for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    code = [next(filter(None, variables), None) or locale.getlocale()[0] or "", *typed][-1][:2].lower()
    return code if code in LANGUAGES else "en"


def _run(arguments: list[str]) -> int:
    try:
        if _opens_the_window(arguments):
            from acpgui.cli.window import open_window

            return open_window(arguments)
        from acpgui.cli.commands import run_command

        run_command(arguments)
        return 0
    except InputError as error:
        print(f"acpgui: {error}", file=sys.stderr)
    except MemoryError:
        print("acpgui: " + tr("There is not enough memory for this."), file=sys.stderr)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    return 2


def _opens_the_window(arguments: list[str]) -> bool:
    from acpgui.methods import METHODS

    if not arguments or arguments[0].startswith(("--example", "--lang")):
        return True
    first = arguments[0]
    is_command = first.startswith("-") or first in ("inspect", "replay", *METHODS)
    return not is_command and (len(arguments) == 1 or Path(first).exists())
