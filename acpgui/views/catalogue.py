"""Every figure, and which of them a result can give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from acpgui.model.figure import Figure
from acpgui.model.messages import Message, Text
from acpgui.model.result import Result
from acpgui.model.style import Style
from acpgui.views import charts, diagnostics, individuals, variables


@dataclass(frozen=True)
class FigureKind:
    title: Message
    build: Callable[[Result, Style], Figure]
    table: str  # the one it cannot do without
    fewest_axes: int = 1


def _bars(title: Message, table: str) -> FigureKind:
    return FigureKind(title, partial(charts.ranked_bars, key=table), table)


FIGURES = {
    "individuals": FigureKind(Message("Individuals map"), individuals.individuals_map, "row_coordinates"),
    "variables": FigureKind(Message("Correlation circle"), variables.correlation_circle, "column_correlations"),
    "scree": FigureKind(Message("Scree plot"), diagnostics.scree_with_advice, "eigenvalues"),
    "axes_rules": FigureKind(Message("How many axes"), diagnostics.axes_rules, "axes_rules"),
    "outliers": FigureKind(Message("Outliers"), diagnostics.outlier_plot, "row_distances"),
    "dendrogram": FigureKind(Message("Dendrogram"), diagnostics.dendrogram, "cluster_tree"),
    "biplot": FigureKind(Message("Biplot"), variables.biplot, "column_coordinates"),
    "planes": FigureKind(Message("Matrix of planes"), individuals.planes_matrix, "row_coordinates", fewest_axes=3),
    "column_contributions": _bars(Message("Contributions of variables"), "column_contributions"),
    "column_cos2": _bars(Message("cos² of variables"), "column_cos2"),
    "row_contributions": _bars(Message("Contributions of individuals"), "row_contributions"),
    "row_cos2": _bars(Message("cos² of individuals"), "row_cos2"),
    "correlations": FigureKind(Message("Correlation heat map"), charts.correlation_heat_map, "correlation_matrix"),
    "loadings": FigureKind(Message("Loadings as curves"), charts.loading_curves, "column_coordinates"),
}
MAIN_FIGURES = ("individuals", "variables", "scree")


def available_figures(result: Result) -> list[str]:
    keys = [key for key, kind in FIGURES.items() if kind.table in result.outputs and result.axes >= kind.fewest_axes]
    # Other withheld tables are only slow; this one would not fit in memory.
    return [key for key in keys if key != "correlations" or result.outputs["correlation_matrix"].exported]


def exported_figures(result: Result) -> list[str]:
    """Those that go out when all are asked for."""
    return [key for key in available_figures(result) if result.outputs[FIGURES[key].table].exported]


def wordings(figure: Figure) -> dict[tuple[str, str], Text]:
    """The titles that the user may reword, under their keys in the style. An axis's own goes with its number."""
    texts = {(figure.key, "title"): figure.title}
    if len(figure.plots) == 1:
        for side, axis, number in zip("xy", (figure.plots[0].x, figure.plots[0].y), figure.plane, strict=True):
            texts[figure.key, f"{side}{number}"] = axis.title
    return texts


def build_figure(key: str, result: Result, style: Style) -> Figure:
    figure = FIGURES[key].build(result, style)
    title, *axes = (style.wording.get(slot, text) for slot, text in wordings(figure).items())
    if axes:
        plot = figure.plots[0]
        figure = replace(
            figure, plots=[replace(plot, x=replace(plot.x, title=axes[0]), y=replace(plot.y, title=axes[1]))]
        )
    return replace(figure, title=title)
