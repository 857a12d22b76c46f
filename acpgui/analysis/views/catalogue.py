"""Every figure, and which of them a result can give."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from acpgui.analysis.result import Result
from acpgui.analysis.views import (
    categories,
    charts,
    comparison,
    diagnostics,
    factors,
    individuals,
    models,
    regression,
    variables,
)
from acpgui.analysis.views.anchors import pins_of
from acpgui.base.messages import Message, Text
from acpgui.figures.figure import Figure
from acpgui.figures.style import Style


@dataclass(frozen=True)
class FigureKind:
    title: Message
    build: Callable[[Result, Style], Figure]
    table: str  # the one it cannot do without
    fewest_axes: int = 1
    unless: str = ""  # a table whose presence makes it pointless


def _bars(title: Message, table: str) -> list[FigureKind]:
    return [FigureKind(title, partial(charts.ranked_bars, key=table), table)]


_HEAT_MAP = FigureKind(Message("Loadings heat map"), factors.loadings_heat_map, "sorted_loadings")
_CATEGORIES = FigureKind(Message("Categories map"), categories.categories_map, "category_coordinates")
# Under each name, the first kind whose table the result has. So every method fills the three main panels.
FIGURES = {
    "individuals": [
        FigureKind(Message("Aligned maps"), comparison.aligned_maps, "aligned_maps"),
        FigureKind(Message("Observed and fitted"), regression.observed_and_fitted, "row_residuals"),
        FigureKind(Message("Rows and columns"), categories.joint_map, "column_masses"),
        FigureKind(Message("Individuals map"), individuals.individuals_map, "row_coordinates"),
        _HEAT_MAP,
    ],
    "variables": [
        FigureKind(Message("Held-out error"), comparison.held_out_errors, "comparison"),
        FigureKind(Message("Coefficients"), regression.coefficients, "standardised_coefficients"),
        FigureKind(Message("Columns map"), categories.columns_map, "column_masses"),
        FigureKind(Message("Loadings plot"), variables.loadings_plot, "sorted_loadings", fewest_axes=2),
        FigureKind(Message("Loadings"), factors.loading_bars, "sorted_loadings"),
        FigureKind(Message("Correlation circle"), variables.correlation_circle, "column_correlations"),
        _CATEGORIES,
    ],
    "scree": [
        FigureKind(Message("Neighbours kept"), comparison.neighbours_kept, "comparison"),
        FigureKind(Message("Steps"), regression.steps, "steps"),
        FigureKind(Message("Training"), models.loss_curve, "training"),
        FigureKind(Message("Scree plot"), diagnostics.scree_with_advice, "eigenvalues"),
    ],
    "categories": [_CATEGORIES],
    "links": [FigureKind(Message("Links of the variables"), categories.links_square, "variable_links")],
    "loadings_map": [_HEAT_MAP],
    "paths": [FigureKind(Message("Path diagram"), factors.path_diagram, "sorted_loadings")],
    "axes_rules": [
        FigureKind(Message("How many axes"), diagnostics.axes_rules, "axes_rules"),
        FigureKind(Message("How many axes"), models.likelihood_by_axes, "axes_likelihoods"),
    ],
    "outliers": [
        FigureKind(Message("Outliers"), diagnostics.outlier_plot, "row_distances"),
        FigureKind(Message("Outliers"), models.unlikely_rows, "row_likelihoods"),
    ],
    "outlier_residuals": [FigureKind(Message("Residuals of outliers"), charts.residual_curves, "outlier_residuals")],
    "residuals": [FigureKind(Message("Residuals"), regression.residuals, "row_residuals")],
    "quantiles": [FigureKind(Message("Normal quantile plot"), regression.quantiles, "row_residuals")],
    "dendrogram": [FigureKind(Message("Dendrogram"), diagnostics.dendrogram, "cluster_tree")],
    "biplot": [FigureKind(Message("Biplot"), variables.biplot, "column_coordinates", unless="column_masses")],
    "planes": [FigureKind(Message("Matrix of planes"), individuals.planes_matrix, "row_coordinates", fewest_axes=3)],
    "column_contributions": _bars(Message("Contributions of variables"), "column_contributions"),
    "column_cos2": _bars(Message("cos² of variables"), "column_cos2"),
    "category_contributions": _bars(Message("Contributions of categories"), "category_contributions"),
    "row_contributions": _bars(Message("Contributions of individuals"), "row_contributions"),
    "row_cos2": _bars(Message("cos² of individuals"), "row_cos2"),
    "column_errors": _bars(Message("Error by variable"), "column_errors"),
    "row_errors": _bars(Message("Error by individual"), "row_errors"),
    "correlations": [FigureKind(Message("Correlation heat map"), charts.correlation_heat_map, "correlation_matrix")],
    "loadings": [FigureKind(Message("Loadings as curves"), charts.loading_curves, "column_coordinates")],
}
MAIN_FIGURES = ("individuals", "variables", "scree")


def available_figures(result: Result) -> dict[str, FigureKind]:
    def drawable(kind: FigureKind) -> bool:
        table = result.outputs.get(kind.table)
        # Other withheld tables are only slow; this one would not fit in memory.
        fits = table is not None and (table.exported or kind.table != "correlation_matrix")
        return fits and result.axes >= kind.fewest_axes and kind.unless not in result.outputs

    found: dict[str, FigureKind] = {}
    for key, kinds in FIGURES.items():
        if (kind := next(filter(drawable, kinds), None)) and kind not in found.values():
            found[key] = kind
    return found


def usual_figures(result: Result) -> tuple[str, ...]:
    """What the window opens on. Common factors are read by their loadings, and their scores are only estimates."""
    is_factorial = "model_fit" in result.outputs and "loadings_map" in available_figures(result)
    return ("loadings_map", *MAIN_FIGURES[1:]) if is_factorial else MAIN_FIGURES


def exported_figures(result: Result) -> list[str]:
    """Those that go out when all are asked for."""
    return [key for key, kind in available_figures(result).items() if result.outputs[kind.table].exported]


def wordings(figure: Figure) -> dict[tuple[str, str], Text]:
    """The titles that the user may reword, under their keys in the style. An axis's own goes with its number."""
    texts = {(figure.key, "title"): figure.title}
    if len(figure.plots) == 1:
        for side, axis, number in zip("xy", (figure.plots[0].x, figure.plots[0].y), figure.plane, strict=True):
            texts[figure.key, f"{side}{number}"] = axis.title
    return texts


def build_figure(key: str, result: Result, style: Style) -> Figure:
    figure = replace(available_figures(result)[key].build(result, style), key=key)
    title, *axes = (style.wording.get(slot, text) for slot, text in wordings(figure).items())
    if axes:
        plot = figure.plots[0]
        figure = replace(
            figure, plots=[replace(plot, x=replace(plot.x, title=axes[0]), y=replace(plot.y, title=axes[1]))]
        )
    return replace(figure, title=title, pins=pins_of(result, style.moves.get((key, figure.plane), {})))
