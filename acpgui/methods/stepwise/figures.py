"""The figures of a regression: its steps, its coefficients and its residuals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.analysis.places import FIRST_PANEL, SECOND_PANEL, THIRD_PANEL, Shelf, Slot
from acpgui.analysis.result import FigureKind, Result
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Axis, Bars, Curve, Figure, Guide, Key, Legend, Mark, Plot, Points, Subject
from acpgui.figures.style import NOTHING, Style
from acpgui.methods.stepwise.tables import ROW_RESIDUALS, SELECTION_STEPS, STANDARDISED_COEFFICIENTS
from acpgui.stats.arrays import Floats

_MOST_BARS = 20


def _scatter(
    result: Result, style: Style, title: Text, *, axes: tuple[Axis, Axis], x: Floats, y: Floats, lines: Sequence[Mark]
) -> Figure:
    """The active rows, coloured as on a map. Those with the largest residuals are named first."""
    absent, sizes = np.full(len(result.sample.supplementary_rows), np.nan), np.zeros(len(result.dataset))
    sizes[result.sample.active_rows] = np.abs(result.table(ROW_RESIDUALS).column("residual"))
    plane = Plane.chosen(result, replace(style, centres=False, outline=NOTHING))
    drawn = cloud(plane, (np.append(x, absent), np.append(y, absent)))
    # A row whose priority is NaN is not to be labelled, and stays so.
    marks = [
        replace(mark, naming=replace(mark.naming, priority=mark.naming.priority * 0 + sizes[mark.ids]))
        for mark in drawn.marks
        if isinstance(mark, Points) and mark.naming
    ]
    return Figure("", title, [Plot(*axes, [*lines, *marks])], legends=drawn.legends, captions=drawn.captions)


def _diagonal(axis: Axis) -> Curve:
    return Curve(np.array([[axis.low, axis.low], [axis.high, axis.high]]), MUTED, 0.8, dashed=True)


def _observed_and_fitted(result: Result, style: Style) -> Figure:
    table = result.table(ROW_RESIDUALS)
    observed, fitted = table.column("observed"), table.column("fitted")
    across = Axis.around(result.axis_names[0], np.append(observed, fitted))
    axes = across, replace(across, title=table.column_title("observed"))
    figure = _scatter(
        result, style, Message("Observed and fitted values"), axes=axes, x=fitted, y=observed, lines=[_diagonal(across)]
    )
    values = result.values
    if not np.isfinite(values["cross_validated_r2"]):
        return figure
    caption = Message(
        "R² = {r2:.3f}; cross-validated, {honest:.3f}.", r2=values["r2"], honest=values["cross_validated_r2"]
    )
    return replace(figure, captions=[*figure.captions, caption])


def _residuals(result: Result, style: Style) -> Figure:
    fitted, errors = result.table(ROW_RESIDUALS).select("fitted", "residual").T
    axes = Axis.around(result.axis_names[0], fitted), Axis.around(Message("Residual"), np.append(errors, -errors))
    return _scatter(
        result, style, Message("Residuals"), axes=axes, x=fitted, y=errors, lines=[Guide(0, vertical=False)]
    )


def _quantiles(result: Result, style: Style) -> Figure:
    from scipy.special import ndtri

    errors = np.nan_to_num(result.table(ROW_RESIDUALS).column("standardised"))
    expected = ndtri((errors.argsort(kind="stable").argsort() + 0.5) / len(errors))
    axes = Axis.around(Message("Normal quantile"), expected), Axis.around(Message("Standardised residual"), errors)
    return _scatter(
        result, style, Message("Normal quantile plot"), axes=axes, x=expected, y=errors, lines=[_diagonal(axes[0])]
    )


def _coefficients(result: Result, _style: Style) -> Figure:
    table = result.table(STANDARDISED_COEFFICIENTS)
    order = np.argsort(-np.abs(table.column("estimate")), kind="stable")[:_MOST_BARS]
    estimates, errors = table.select("estimate", "standard_error")[order].T
    titles = [table.index[at] for at in order.tolist()]
    reach = np.outer(errors, [-2, 2]) + estimates[:, None]
    positions = {result.dataset.columns[at].title: at for at in result.sample.active_columns}
    colours = [palettes.MAIN if value > 0 else palettes.ACCENT for value in estimates]
    marks: list[Mark] = [
        Bars(
            Subject.VARIABLE,
            np.array([positions[title] for title in titles], dtype=int),
            estimates,
            colours=colours,
            horizontal=True,
        ),
        Guide(0, vertical=True),
        *(Curve(np.column_stack([ends, [place, place]]), INK) for place, ends in enumerate(reach)),
    ]
    across = Axis.around(Message("Standardised coefficient"), np.append(reach, 0))
    spare = max(0, 5 - len(order)) / 2  # a lone bar should not fill the panel
    plot = Plot(across, Axis("", len(order) - 0.4 + spare, -0.6 - spare, names=titles), marks)
    captions = [Message("Lines: ± 2 standard errors.") if titles else Message("No variable was chosen.")]
    if len(order) < len(table.index):
        captions.append(Message("The {shown} largest of {total:,}.", shown=len(order), total=len(table.index)))
    return Figure("", table.title, [plot], captions=captions)


def _steps(result: Result, _style: Style) -> Figure:
    table = result.table(SELECTION_STEPS)
    count, honest = len(table.index), result.values["cross_validated_r2"]
    marks: list[Mark] = [
        Curve(table.select("step", "adjusted_r2"), palettes.GROUPS[4], dashed=True),
        Curve(table.select("step", "r2"), palettes.MAIN, 1.5, dotted=count < 40),
    ]
    keys = [Key("R²", palettes.MAIN, None), Key(Message("Adjusted"), palettes.GROUPS[4], None, hollow=True)]
    if np.isfinite(honest):
        marks.append(Guide(honest, False, palettes.ACCENT))
        keys.append(Key(Message("Cross-validated"), palettes.ACCENT, None, hollow=True))
    plot = Plot(
        Axis("", -0.3, count - 0.7, names=list(table.index)),
        Axis.around("R²", np.append(table.select("r2", "adjusted_r2"), honest)),
        marks,
    )
    return Figure("", Message("Steps of the selection"), [plot], legends=[Legend("", keys)])


REGRESSION_FIGURES = (
    FigureKind(
        slot=FIRST_PANEL,
        title=Message("Observed and fitted"),
        build=_observed_and_fitted,
        table=ROW_RESIDUALS,
        replaces=True,
    ),
    FigureKind(slot=SECOND_PANEL, title=Message("Coefficients"), build=_coefficients, table=STANDARDISED_COEFFICIENTS),
    FigureKind(slot=THIRD_PANEL, title=Message("Steps"), build=_steps, table=SELECTION_STEPS),
    FigureKind(
        slot=Slot(key="residuals", menu=Shelf.OUTLIERS, report=Shelf.OUTLIERS, workbook=True),
        title=Message("Residuals"),
        build=_residuals,
        table=ROW_RESIDUALS,
    ),
    FigureKind(
        slot=Slot(key="quantiles", menu=Shelf.OUTLIERS),
        title=Message("Normal quantile plot"),
        build=_quantiles,
        table=ROW_RESIDUALS,
    ),
)
