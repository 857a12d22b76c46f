"""Runs a subcommand."""

import argparse
from collections.abc import Iterable
from typing import Any

from acpgui import api
from acpgui.analysis.axis_names import named
from acpgui.analysis.result import Result
from acpgui.analysis.views.encoding import check_style
from acpgui.base.errors import InputError, qt_missing
from acpgui.base.messages import Message
from acpgui.base.options import Option, settle
from acpgui.cli import printing
from acpgui.cli.parser import build_parser
from acpgui.data.source import READING_OPTIONS
from acpgui.figures.page import PAGE_OPTIONS, Page
from acpgui.figures.style import STYLE_OPTIONS, Style
from acpgui.methods import METHODS
from acpgui.project import storage


def run_command(arguments: list[str]) -> None:
    flags = build_parser().parse_args(arguments)
    if flags.command == "replay":
        saved = api.open_project(flags.file, flags.data, flags.analysis, flags.sheet)
    else:
        dataset = api.read(flags.file, **_given(flags, READING_OPTIONS))
        if flags.command == "inspect":
            (printing.print_reading_json if flags.json else printing.print_reading)(dataset)
            return
        roles = {name: getattr(flags, name) for name in (*api.ROLE_OPTIONS, "column_weights", "flip")}
        saved = api.new_project(dataset, flags.command, **roles, **_given(flags, METHODS[flags.command].options))
    if flags.save and not storage.is_project(flags.save):
        raise InputError(Message("A project's name must end in {ending}.", ending=storage.ENDING))
    result, typed = api.run(saved, flags.describe), _given(flags, STYLE_OPTIONS)
    checked = settle(STYLE_OPTIONS, typed)
    project = saved.project.restyled(**{name: checked[name] for name in typed})
    if flags.xlsx or flags.figures or flags.report or flags.save:
        check_style(result, Style(**checked))
    _export(result, project.style, flags)
    if flags.save:
        storage.save(flags.save, storage.Saved(project, result.learned))
    (printing.print_result_json if flags.json else printing.print_result)(result)
    if (flags.commentary or flags.describe) and not flags.json:
        print("\n" + api.commentary(result, x_axis=project.style.x_axis, y_axis=project.style.y_axis))


def _given(flags: argparse.Namespace, options: Iterable[Option]) -> dict[str, Any]:
    return {option.name: value for option in options if (value := getattr(flags, option.name)) is not None}


def _export(result: Result, style: Style, flags: argparse.Namespace) -> None:
    size = dict(zip(("width", "height"), flags.size, strict=True)) if flags.size else {}
    page = Page(**settle(PAGE_OPTIONS, _given(flags, PAGE_OPTIONS) | size))
    if flags.scored:
        from acpgui.writing.excel.workbook import write_scored_data

        write_scored_data(flags.scored, named(result, style))
    if flags.csv:
        from acpgui.writing.text_tables import write_all_csv

        write_all_csv(flags.csv, named(result, style))
    if not (flags.xlsx or flags.figures or flags.report):
        return
    try:
        from acpgui.figures.painting.output import start_qt_without_display
        from acpgui.writing import exports
    except ImportError as error:
        raise qt_missing(error) from error
    start_qt_without_display()
    if flags.report:
        exports.export_report(flags.report, result, style)
    if flags.xlsx:
        exports.export_workbook(flags.xlsx, result, style)
    if flags.figures:
        exports.export_figures(flags.figures, flags.format, result, style, page)
