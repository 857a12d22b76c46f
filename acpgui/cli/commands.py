"""Runs a subcommand."""

import argparse
from dataclasses import replace

from acpgui import api
from acpgui.analysis.axis_names import named
from acpgui.analysis.result import Result
from acpgui.analysis.views.encoding import check_style, style_choice
from acpgui.base.errors import InputError, qt_missing
from acpgui.base.flags import typed_flags
from acpgui.base.messages import Message, quoted
from acpgui.base.options import Settings, settle
from acpgui.cli import printing
from acpgui.cli.parser import build_parser
from acpgui.data.source import READING_OPTIONS
from acpgui.figures.page import PAGE_OPTIONS, Page
from acpgui.figures.style import COLUMN_STYLES, STYLE_OPTIONS, Style
from acpgui.methods import METHODS
from acpgui.project import storage
from acpgui.project.by_name import ROLE_OPTIONS
from acpgui.project.project import Project
from acpgui.writing.atomic import PROJECT_ENDING, is_project_name, require_not_among


def run_command(arguments: list[str]) -> None:
    flags = build_parser().parse_args(arguments)
    if flags.command == "replay":
        saved = api.open_project(flags.file, flags.data, flags.analysis, flags.sheet)
    else:
        dataset = api.read(flags.file, steps=flags.step, **typed_flags(flags, READING_OPTIONS))
        if flags.command == "inspect":
            (printing.print_reading_json if flags.json else printing.print_reading)(dataset)
            return
        roles = {name: getattr(flags, name) for name in (*ROLE_OPTIONS, "column_weights", "flip")}
        saved = api.new_project(dataset, flags.command, **roles, **typed_flags(flags, METHODS[flags.command].options))
    _check_destinations(saved.project, flags)
    result = api.run(saved, flags.describe)
    project = saved.project.restyled(**_typed_style(result, flags))
    _export(result, project.style, flags)
    if flags.save:
        storage.save(flags.save, replace(saved, project=project, learned=result.learned))
    (printing.print_result_json if flags.json else printing.print_result)(result)
    if (flags.commentary or flags.describe) and not flags.json:
        print("\n" + api.commentary(result, x_axis=project.style.x_axis, y_axis=project.style.y_axis))


def _check_destinations(project: Project, flags: argparse.Namespace) -> None:
    """Before any work is done, or any file written."""
    if flags.save and not is_project_name(flags.save):
        raise InputError(Message("A project's name must end in {ending}.", ending=PROJECT_ENDING))
    exports = [path for path in (flags.xlsx, flags.report, flags.scored) if path]
    for rank, path in enumerate(exports):
        require_not_among(path, [flags.file, *project.files])
        if path.resolve() in (other.resolve() for other in exports[:rank]):
            raise InputError(Message("Two outputs are given the same name, {name}.", name=quoted(path.name)))


def _typed_style(result: Result, flags: argparse.Namespace) -> Settings:
    typed = typed_flags(flags, STYLE_OPTIONS)
    style = {name: value for name, value in settle(STYLE_OPTIONS, typed).items() if name in typed}
    if flags.xlsx or flags.figures or flags.report or flags.save:
        style |= {name: style_choice(result, style[name]) for name in COLUMN_STYLES if name in style}
        check_style(result, Style(**style))
    return style


def _export(result: Result, style: Style, flags: argparse.Namespace) -> None:
    size = dict(zip(("width", "height"), flags.size, strict=True)) if flags.size else {}
    page = Page(**settle(PAGE_OPTIONS, typed_flags(flags, PAGE_OPTIONS) | size))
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
