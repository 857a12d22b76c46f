"""Lists and builds the figures that a result declares."""

from dataclasses import replace

from acpgui.analysis.places import PANELS
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.table import DeclarationError
from acpgui.analysis.views.anchors import pins_of
from acpgui.base.messages import Text
from acpgui.figures.figure import Figure
from acpgui.figures.style import Style

MAIN_FIGURES = tuple(slot.key for slot in PANELS)


def available_figures(result: Result) -> dict[str, FigureKind]:
    """In the order of menus."""
    return dict(result.figures)


def usual_figures(result: Result) -> tuple[str, ...]:
    """What the window's panels open on."""
    opening = {kind.opening: key for key, kind in result.figures.items()}
    return tuple(opening.get(panel, panel.key) for panel in PANELS)


def exported_figures(result: Result) -> list[str]:
    """Those that go out when all are asked for."""
    return [key for key, kind in result.figures.items() if result.table(kind.table).exported]


def workbook_figures(result: Result) -> list[str]:
    return [key for key in exported_figures(result) if result.figures[key].slot.workbook]


def report_figures(result: Result) -> list[str]:
    exported = [result.figures[key] for key in exported_figures(result)]
    covered = {kind.covers for kind in exported}
    places = {
        kind.slot.key: kind.slot.report
        for kind in exported
        if kind.slot.report is not None and kind.slot not in covered
    }
    return sorted(places, key=places.__getitem__)


def wordings(figure: Figure) -> dict[tuple[str, str], Text]:
    """The titles that the user may reword, under their keys in the style. An axis's own goes with its number."""
    texts = {(figure.key, "title"): figure.title}
    if len(figure.plots) == 1:
        for side, axis, number in zip("xy", (figure.plots[0].x, figure.plots[0].y), figure.plane, strict=True):
            texts[figure.key, f"{side}{number}"] = axis.title
    return texts


def build_figure(key: str, result: Result, style: Style) -> Figure:
    if key not in result.figures:
        raise DeclarationError(f"This result of {result.method} declares no figure {key}.")
    figure = replace(result.figures[key].build(result, style), key=key)
    title, *axes = (style.wording.get(slot, text) for slot, text in wordings(figure).items())
    if axes:
        plot = figure.plots[0]
        figure = replace(
            figure, plots=[replace(plot, x=replace(plot.x, title=axes[0]), y=replace(plot.y, title=axes[1]))]
        )
    return replace(figure, title=title, pins=pins_of(result, style.moves.get((key, figure.plane), {})))
