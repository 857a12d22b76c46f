"""The history of a training, as a table and as a curve."""

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.method import Learned
from acpgui.analysis.places import THIRD_PANEL
from acpgui.analysis.result import FigureKind, Findings, Result
from acpgui.analysis.table import FLAG, GENERAL, Index, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.figures import palettes
from acpgui.figures.figure import MUTED, Axis, Curve, Figure, Guide, Key, Legend, Mark, Plot
from acpgui.figures.style import Style
from acpgui.methods.autoencoder.sentences import training_remarks

_TRAINING = TableKind(
    key="training",
    title=Message("Training"),
    explanation=Message(
        "The loss at each check, on the training rows and on the validation rows, and which weights are kept."
    ),
    index=Index(Message("Check")),
    columns=(
        TableColumn("epoch", Message("epoch"), ".1f"),
        TableColumn("training", Message("training"), GENERAL),
        TableColumn("validation", Message("validation"), GENERAL),
        TableColumn("kept", Message("kept"), FLAG),
    ),
)


def training_history(_basis: Basis, learned: Learned, linear_error: float) -> Aid:
    (epochs, training, validation), best = learned["history"].T, int(learned["best"][0])
    columns = {"epoch": epochs, "training": training, "validation": validation, "kept": np.arange(len(epochs)) == best}
    values = {
        "epochs_run": float(epochs[-1]),
        "validation_loss": float(validation[best]),
        "pca_mse": float(linear_error),
    }
    return Aid(
        tables=[_TRAINING.listed(lambda: (range(len(epochs)), columns))],
        figures=[FigureKind(slot=THIRD_PANEL, title=Message("Training"), build=_loss_curve, table=_TRAINING)],
        findings=lambda: Findings(values, remarks=training_remarks(linear_error)),
    )


def _loss_curve(result: Result, _style: Style) -> Figure:
    table = result.table(_TRAINING)
    epochs, keys = table.column("epoch"), []
    marks: list[Mark] = [Guide(float(epochs[table.column("kept").argmax()]), vertical=True)]
    for name, title, colour in (
        ("training", Message("Training rows"), palettes.MAIN),
        ("validation", Message("Validation rows"), palettes.ACCENT),
    ):
        defined, dashed = np.isfinite(table.column(name)), name == "validation"
        if defined[0]:
            marks.append(Curve(table.select("epoch", name)[defined], colour, 1.5, dashed=dashed))
            keys.append(Key(title, colour, None, hollow=dashed))
    keys.append(Key(Message("Weights kept"), MUTED, None, hollow=True))
    losses = table.select("training", "validation")
    # A loss that soars must not flatten the rest of the curve.
    losses = np.minimum(losses, 2 * max(np.nanmax(losses[0]), np.median(losses[np.isfinite(losses)])))
    plot = Plot(Axis(Message("Epoch"), 0, 1.02 * epochs[-1] or 1), Axis.around(Message("Loss"), losses), marks)
    return Figure("scree", Message("Training of the autoencoder"), [plot], legends=[Legend("", keys)])
