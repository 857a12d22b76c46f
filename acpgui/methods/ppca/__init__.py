"""Probabilistic PCA on standardised columns: the closed form, or EM when cells are missing."""

from dataclasses import replace

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gaps import fill_gaps
from acpgui.analysis.method import Method, Variant
from acpgui.analysis.options import AXES, CLUSTERS, MISSING, OUTLIERS, SEED, THOROUGH, WEIGHTS_AS
from acpgui.analysis.preparation import prepare
from acpgui.base.messages import Message
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.methods.ppca.fitting import BY_EM, fit

_OPTIONS = (
    Option(
        "axes_by",
        Message("Number of axes"),
        Message("Set it yourself, or let the BIC or the likelihood of held-out rows choose it."),
        type=str,
        default="hand",
        choices={"hand": Message("Set by hand"), "bic": Message("By BIC"), "held-out": Message("By held-out rows")},
    ),
    replace(
        AXES,
        explanation=Message("How many axes the model has. By default, those that beat chance, and 2 at least."),
        applies=lambda settings: settings["axes_by"] == "hand",
    ),
    replace(
        MISSING,
        explanation=Message(
            "Estimating fits the model to the observed cells by EM, then predicts the others. So does imputing."
        ),
    ),
    WEIGHTS_AS,
    CLUSTERS,
    Option(
        "simulate",
        Message("Rows to simulate"),
        Message("How many new rows to draw from the model, in the table “Simulated rows”."),
        type=int,
        default=100,
        bounds=(0, 100_000),
        advanced=True,
    ),
    OUTLIERS,
    SEED,
    THOROUGH,
)


def _prepare(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    table = prepare(dataset, analysis, settings)
    return table if settings["missing"] in BY_EM else fill_gaps(table, settings, tick)


PPCA = Method(
    key="ppca",
    variants=(
        Variant(
            Message("Probabilistic PCA"),
            Message("PCA as a model with noise: for tables with gaps, and to know how sure each value is."),
        ),
    ),
    options=_OPTIONS,
    fit=fit,
    prepare=_prepare,
    copies=2,
)
