"""The subcommands and their flags, which derive from the declared options."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from acpgui import __version__
from acpgui.api import FLIP
from acpgui.base.flags import add_flags, flag_of, visible
from acpgui.base.messages import LANGUAGES, tr
from acpgui.base.options import Option
from acpgui.data.source import READING_OPTIONS
from acpgui.data.steps import STEP_KINDS
from acpgui.figures.page import FORMATS, PAGE_OPTIONS
from acpgui.figures.style import STYLE_OPTIONS
from acpgui.methods import METHODS
from acpgui.project.examples import EXAMPLES


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "acpgui",
        usage=f"acpgui [FILE | --example {{{','.join(EXAMPLES)}}}]\n       acpgui COMMAND FILE [options]",
        description=tr("Exploratory factor analysis. With no command, opens the window."),
    )
    parser.add_argument("--version", action="version", version=f"acpgui {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND", prog="acpgui")
    _add_table(commands.add_parser("inspect", help=tr("Say how a file is read.")))
    replay = commands.add_parser("replay", help=tr("Run a saved analysis again."), allow_abbrev=False)
    _add_common(replay, "PROJECT", READING_OPTIONS[:1])
    replay.add_argument("--data", metavar="FILE", type=Path, help=tr("A newer file to run it on."))
    replay.add_argument("--analysis", metavar="NAME", help=tr("Which of the project's analyses to run."))
    _add_outputs(replay)
    for key, method in METHODS.items():
        command = commands.add_parser(key, help=str(method.variants[0].title), allow_abbrev=False)
        _add_table(command)
        _add_roles(command.add_argument_group(tr("roles")))
        add_flags(command.add_argument_group(tr("method")), (*method.options, FLIP))
        _add_outputs(command)
    return parser


def _add_table(command: argparse.ArgumentParser) -> None:
    _add_common(command, "FILE", READING_OPTIONS)
    usages = "; ".join(" ".join([key, *map(flag_of, visible(kind.options))]) for key, kind in STEP_KINDS.items())
    command.add_argument(
        "--step",
        metavar='"NAME FLAGS"',
        action="append",
        help=tr("Prepares the table; it may be repeated. The steps are: {steps}.", steps=usages),
    )


def _add_common(command: argparse.ArgumentParser, file: str, reading: Iterable[Option]) -> None:
    command.add_argument("file", metavar=file, type=Path)
    command.add_argument("--json", action="store_true", help=tr("Print JSON instead of a summary."))
    command.add_argument(
        "--lang", choices=LANGUAGES, help=tr("The language of messages and exports; by default, the system's.")
    )
    add_flags(command.add_argument_group(tr("reading")), reading)


def _add_roles(group: argparse._ArgumentGroup) -> None:
    several: dict[str, Any] = {"nargs": "+", "action": "extend"}
    group.add_argument("--label", metavar="COLUMN", help=tr("The column that names the rows."))
    group.add_argument("--active", metavar="COLUMN", **several, help=tr("The only columns that build the axes."))
    group.add_argument(
        "--supplementary", metavar="COLUMN", **several, help=tr("Columns placed on the axes afterwards.")
    )
    group.add_argument(
        "--supplementary-rows", metavar="LABEL", **several, help=tr("Rows placed on the axes afterwards.")
    )
    group.add_argument("--weights", metavar="COLUMN", help=tr("The column that weights the rows."))
    group.add_argument(
        "--column-weights", metavar="COLUMN=W", type=_weight, **several, help=tr("Weights of variables.")
    )
    group.add_argument("--ignored", metavar="COLUMN", **several, help=tr("Columns that stay out of the analysis."))
    group.add_argument("--excluded-rows", metavar="LABEL", **several, help=tr("Rows that stay out of the analysis."))


def _add_outputs(command: argparse.ArgumentParser) -> None:
    group = command.add_argument_group(tr("outputs"))
    add_flags(command.add_argument_group(tr("figures")), (*PAGE_OPTIONS, *STYLE_OPTIONS))
    group.add_argument(
        "--save", metavar="PROJECT.acp", type=Path, help=tr("Save the data and the analysis as a project.")
    )
    group.add_argument(
        "--describe",
        metavar="NAME",
        nargs="+",
        action="extend",
        help=tr("Rows, or column=level, to set against the rest."),
    )
    group.add_argument("--xlsx", metavar="FILE", type=Path, help=tr("Write the tables and figures to a workbook."))
    group.add_argument("--report", metavar="FILE", type=Path, help=tr("Write a report: .docx, .pdf or .html."))
    group.add_argument("--scored", metavar="FILE", type=Path, help=tr("Write the data with its scores: .xlsx or .csv."))
    group.add_argument("--commentary", action="store_true", help=tr("Print the commentary after the summary."))
    group.add_argument("--csv", metavar="DIR", type=Path, help=tr("Write each table to a CSV file in this folder."))
    group.add_argument("--figures", metavar="DIR", type=Path, help=tr("Write each figure to this folder."))
    group.add_argument("--format", choices=FORMATS, default="png", help=tr("The figures' file format."))
    group.add_argument(
        "--size", metavar="WxH", type=_size, help=tr("The figures' size in millimetres, such as 160x120.")
    )


def _weight(text: str) -> tuple[str, float]:
    name, _, weight = text.rpartition("=")
    try:
        return name, float(weight.replace(",", "."))
    except ValueError:
        raise argparse.ArgumentTypeError(tr("give a column and its weight, such as height=2")) from None


def _size(text: str) -> tuple[float, float]:
    try:
        width, height = map(float, text.lower().replace("×", "x").split("x"))
    except ValueError:
        raise argparse.ArgumentTypeError(tr("give a width and a height in millimetres, such as 160x120")) from None
    return width, height
