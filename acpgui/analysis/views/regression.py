"""The figures of a regression: its steps, its coefficients and its residuals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.individuals import cloud
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Message, Text
from acpgui.figures import palettes
from acpgui.figures.figure import INK, MUTED, Axis, Bars, Curve, Figure, Guide, Key, Legend, Mark, Plot, Points, Subject
from acpgui.figures.style import NOTHING, Style
from acpgui.stats.arrays import Floats

_MOST_BARS = 20


def _scatter(
    result: Result, style: Style, title: Text, axes: tuple[Axis, Axis], x: Floats, y: Floats, lines: Sequence[Mark]
) -> Figure:
    """The active rows, coloured as on a map. Those with the largest residuals are named first."""
    absent, sizes = np.full(len(result.sample.supplementary_rows), np.nan), np.zeros(len(result.dataset))
    sizes[result.sample.active_rows] = np.abs(result.outputs["row_residuals"].values[:, 2])
    plane = Plane.chosen(result, replace(style, centres=False, outline=NOTHING))
    drawn = cloud(plane, (np.append(x, absent), np.append(y, absent)))
    marks = [
        replace(mark, naming=replace(mark.naming, priority=mark.naming.priority * 0 + sizes[mark.ids]))
        for mark in drawn.marks
        if isinstance(mark, Points) and mark.naming
    ]
    return Figure("", title, [Plot(*axes, [*lines, *marks])], drawn.legends, drawn.captions)


def _diagonal(axis: Axis) -> Curve:
    return Curve(np.array([[axis.low, axis.low], [axis.high, axis.high]]), MUTED, 0.8, dashed=True)


def observed_and_fitted(result: Result, style: Style) -> Figure:
    table = result.outputs["row_residuals"]
    across, (observed, fitted) = Axis.around(result.axis_names[0], table.values[:, :2]), table.values[:, :2].T
    axes = across, replace(across, title=table.columns[0])
    figure = _scatter(result, style, Message("Observed and fitted values"), axes, fitted, observed, [_diagonal(across)])
    values = result.values
    caption = Message(
        "R² = {r2:.3f}; cross-validated, {honest:.3f}.", r2=values["r2"], honest=values["cross_validated_r2"]
    )
    return replace(figure, captions=[*figure.captions, *[caption] * bool(np.isfinite(values["cross_validated_r2"]))])


def residuals(result: Result, style: Style) -> Figure:
    _, fitted, errors, _ = result.outputs["row_residuals"].values.T
    axes = Axis.around(result.axis_names[0], fitted), Axis.around(Message("Residual"), np.append(errors, -errors))
    return _scatter(result, style, Message("Residuals"), axes, fitted, errors, [Guide(0, vertical=False)])


def quantiles(result: Result, style: Style) -> Figure:
    from scipy.special import ndtri

    errors = np.nan_to_num(result.outputs["row_residuals"].values[:, 3])
    expected = ndtri((errors.argsort(kind="stable").argsort() + 0.5) / len(errors))
    axes = Axis.around(Message("Normal quantile"), expected), Axis.around(Message("Standardised residual"), errors)
    return _scatter(result, style, Message("Normal quantile plot"), axes, expected, errors, [_diagonal(axes[0])])


def coefficients(result: Result, _style: Style) -> Figure:
    table = result.outputs["standardised_coefficients"]
    order = np.argsort(-np.abs(table.values[:, 0]), kind="stable")[:_MOST_BARS]
    (estimates, errors), titles = table.values[order, :2].T, [table.index[at] for at in order.tolist()]
    reach = np.outer(errors, [-2, 2]) + estimates[:, None]
    positions = {result.dataset.columns[at].title: at for at in result.sample.active_columns}
    colours = [palettes.MAIN if value > 0 else palettes.ACCENT for value in estimates]
    marks: list[Mark] = [
        Bars(
            Subject.VARIABLE,
            np.array([positions[title] for title in titles], dtype=int),
            estimates,
            colours,
            horizontal=True,
        ),
        Guide(0, vertical=True),
        *(Curve(np.column_stack([ends, [place, place]]), INK) for place, ends in enumerate(reach)),
    ]
    across = Axis.around(Message("Standardised coefficient"), np.append(reach, 0))
    spare = max(0, 5 - len(order)) / 2  # a lone bar should not fill the panel
    plot = Plot(across, Axis("", len(order) - 0.4 + spare, -0.6 - spare, titles), marks)
    captions = [Message("Lines: ± 2 standard errors.") if titles else Message("No variable was chosen.")]
    if len(order) < len(table.index):
        captions.append(Message("The {shown} largest of {total:,}.", shown=len(order), total=len(table.index)))
    return Figure("", table.title, [plot], captions=captions)


def steps(result: Result, _style: Style) -> Figure:
    table = result.outputs["steps"]
    values, honest = table.values, result.values["cross_validated_r2"]
    marks: list[Mark] = [
        Curve(values[:, [0, 4]], palettes.GROUPS[4], dashed=True),
        Curve(values[:, [0, 3]], palettes.MAIN, 1.5, dotted=len(values) < 40),
    ]
    keys = [Key("R²", palettes.MAIN, None), Key(Message("Adjusted"), palettes.GROUPS[4], None, hollow=True)]
    if np.isfinite(honest):
        marks.append(Guide(honest, False, palettes.ACCENT))
        keys.append(Key(Message("Cross-validated"), palettes.ACCENT, None, hollow=True))
    plot = Plot(
        Axis("", -0.3, len(values) - 0.7, list(table.index)), Axis.around("R²", np.append(values[:, 3:], honest)), marks
    )
    return Figure("", Message("Steps of the selection"), [plot], [Legend("", keys)])
