"""The figures of a fitted model: its training, its likelihood, and the rows it finds unlikely."""

import numpy as np

from acpgui.analysis.result import Result
from acpgui.analysis.views.diagnostics import flagged_rows
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED, Axis, Curve, Figure, Guide, Key, Legend, Mark, Plot
from acpgui.figures.style import Style


def loss_curve(result: Result, _style: Style) -> Figure:
    history = result.outputs["training"].values
    marks: list[Mark] = [Guide(float(history[history[:, 3].argmax(), 0]), vertical=True)]
    keys = []
    for column, title, colour in (
        (1, Message("Training rows"), palettes.MAIN),
        (2, Message("Validation rows"), palettes.ACCENT),
    ):
        if np.isfinite(history[0, column]):
            points = history[np.isfinite(history[:, column])][:, [0, column]]
            marks.append(Curve(points, colour, 1.5, dashed=column == 2))
            keys.append(Key(title, colour, None, hollow=column == 2))
    keys.append(Key(Message("Weights kept"), MUTED, None, hollow=True))
    # A loss that soars must not flatten the rest of the curve.
    losses = np.minimum(history[:, 1:3], 2 * np.nanmax(history[0, 1:3]))
    plot = Plot(Axis(Message("Epoch"), 0, 1.02 * history[-1, 0] or 1), Axis.around(Message("Loss"), losses), marks)
    return Figure("scree", Message("Training of the autoencoder"), [plot], [Legend("", keys)])


def likelihood_by_axes(result: Result, _style: Style) -> Figure:
    values, plots = result.outputs["axes_likelihoods"].values, list[Plot]()
    places, counts = np.arange(len(values)), [str(count + 1) for count in range(len(values))]
    for column, title, sign in ((1, Message("BIC (lower is better)"), -1), (2, Message("Held-out log-likelihood"), 1)):
        points = np.column_stack([places, values[:, column]])[np.isfinite(values[:, column])]
        if len(points):
            marks: list[Mark] = [
                Guide(points[(sign * points[:, 1]).argmax(), 0], True, palettes.ACCENT),
                Curve(points, palettes.MAIN, 1.5, dotted=True),
            ]
            across = Axis(Message("Axes"), -0.5, len(values) - 0.5, counts)
            plots.append(Plot(across, Axis.around(title, points[:, 1]), marks, cell=(0, len(plots))))
    return Figure("axes_rules", Message("How many axes to keep"), plots, captions=[Message("Dashed line: the best.")])


def unlikely_rows(result: Result, style: Style) -> Figure:
    likelihoods, distances, p_values, beyond = result.outputs["row_likelihoods"].values.T
    ranks = result.sample.active_rows + 1.0
    frame = Plot(Axis.around(Message("Row"), ranks, 0.03), Axis.around(Message("Log-likelihood"), likelihoods), [])
    priority = np.where(p_values < 0.03, distances, np.nan)
    return flagged_rows(result, style, frame, (ranks, likelihoods), priority, beyond > 0)
