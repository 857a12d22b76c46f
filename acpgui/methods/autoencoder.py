"""A neural network that squeezes each row through a few numbers and rebuilds it. Those numbers are its axes."""

import hashlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import Aid, Basis, listed_table
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.profiles import axis_descriptions
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.method import Family, Fit, Learned, Method, Placed, Variant, Watch
from acpgui.analysis.options import COMMON_OPTIONS
from acpgui.analysis.result import FLAG, GENERAL, Findings
from acpgui.analysis.scaling import SIGNS, STANDARDISED, Scaling, signed_by_correlations
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, quoted
from acpgui.base.options import Option, Settings
from acpgui.base.progress import stage
from acpgui.base.text import plain_number
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.arrays import Columns, Floats
from acpgui.stats.decomposition import decompose
from acpgui.stats.network import Design, Network
from acpgui.stats.training import Check, Lesson, starting_network, train

_MOST_LAYERS = 8
_MOST_PARAMETERS = 20_000_000
_SHOWING_PAUSE = 0.25  # seconds

TRAINING_OPTIONS = (
    Option(
        "hidden",
        Message("Hidden layers"),
        Message("The sizes of the encoder's hidden layers, such as 32 16. The decoder has the same in reverse."),
        int,
        (32, 16),
        bounds=(1, 4096),
        several=True,
    ),
    Option(
        "activation",
        Message("Activation"),
        Message("The curve that each hidden unit applies. A linear network can do no better than PCA."),
        str,
        "tanh",
        {"tanh": "tanh", "relu": "ReLU", "sigmoid": Message("Sigmoid"), "linear": Message("Linear")},
    ),
    Option(
        "loss",
        Message("Loss"),
        Message(
            "What training reduces. Bernoulli is for values from 0 to 1, such as pixels, and does not standardise."
        ),
        str,
        "mse",
        {"mse": Message("Squared error"), "bernoulli": Message("Bernoulli")},
        advanced=True,
    ),
    Option(
        "tied",
        Message("Tied weights"),
        Message("The decoder reuses the encoder's weights, which halves their number."),
        bool,
        False,
        advanced=True,
    ),
    Option(
        "validation",
        Message("Validation share"),
        Message("The share of rows kept out of training. It stops when they are no longer rebuilt any better."),
        float,
        0.15,
        bounds=(0, 0.9),
        advanced=True,
    ),
    Option(
        "epochs",
        Message("Most epochs"),
        Message("The most passes over the rows. By default, training takes at most 20,000 steps."),
        int,
        None,
        bounds=(1, 1_000_000),
        advanced=True,
    ),
)


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    bernoulli, scaling = settings["loss"] == "bernoulli", Scaling.of(table)
    if bernoulli:
        _require_shares(table)
        scaling = replace(scaling, units=np.ones(len(table.titles)))
    rows, weights = scaling.rows(table.columns), table.sample.weights
    # A code as wide as the table would only copy it.
    axes = min(settings["axes"], len(table.titles) - 1)
    linear = decompose(
        rows.T, axes, standardise=False, row_weights=table.unequal_weights, tick=stage(watch.tick, 0, 0.05)
    )
    sizes = (len(table.titles), *settings["hidden"], linear.vectors.shape[1])
    design = Design(sizes, settings["activation"], settings["tied"], bernoulli)
    if not 1 <= len(settings["hidden"]) <= _MOST_LAYERS or design.parameters > _MOST_PARAMETERS:
        raise InputError(
            Message(
                "The option “hidden” takes 1 to {layers} layers, with at most {weights:,} weights in all.",
                layers=_MOST_LAYERS,
                weights=_MOST_PARAMETERS,
            )
        )
    inputs = rows.astype(np.float32)  # twice as fast, and far finer than the training's own noise
    targets = np.clip(rows + scaling.means, 0, 1).astype(np.float32) if bernoulli else inputs
    lesson = Lesson(inputs, targets, (weights * len(weights)).astype(np.float32))
    coder = _Coder(table, scaling, design, rows, linear.mean_error)
    fingerprint = _fingerprint(table, design, settings)
    learned = watch.learned.pop(fingerprint, None)
    if learned is None or not _suits(learned, design):
        start = starting_network(design, lesson, linear.vectors, settings["seed"])
        checks = train(start, lesson, settings["validation"], settings["epochs"], settings["seed"])
        learned = _follow(checks, watch, partial(coder.fit, interim=True))
        # Only a sample is checked during training, so the whole table has the last word.
        if lesson.loss(Network(design, learned["weights"])) > lesson.loss(start):
            learned = {**learned, "weights": start.vector, "best": np.zeros(1)}
    watch.learned[fingerprint] = learned  # put back last, as the latest used
    chosen = {"axes": sizes[-1]} if axes < settings["axes"] else {}
    notices = list(_notices(learned, settings["seed"], chosen.get("axes", 0), bernoulli))
    chosen |= {"stopped_by_hand": 1} if learned["stopped"][0] else {}
    return replace(coder.fit(learned), notices=notices, chosen=chosen)


def _suits(learned: Learned, design: Design) -> bool:
    """A model from a project file is not taken on trust."""
    lines = len(learned.get("history", ()))
    shapes = {"weights": (design.parameters,), "history": (lines, 3), "best": (1,), "stopped": (1,)}
    return {name: values.shape for name, values in learned.items()} == shapes and 0 <= learned["best"][0] < lines


def _require_shares(table: ActiveTable) -> None:
    for rank, title in enumerate(table.titles):
        values = table.observed(rank)
        for value in values[(values < 0) | (values > 1)][:1]:
            raise InputError(
                Message(
                    "The Bernoulli loss needs values from 0 to 1, but {column} holds {value}.",
                    column=quoted(title),
                    value=plain_number(value),
                )
            )


def _fingerprint(table: ActiveTable, design: Design, settings: Settings) -> str:
    """Of all that training depends on, taken before imputation and coarsely enough to hold on another machine."""
    names = (*(option.name for option in TRAINING_OPTIONS), "seed", "missing", "impute_axes")
    digest = hashlib.sha256(repr((design.sizes, [settings[name] for name in names])).encode())
    weights = (table.sample.weights, np.ones(0) if table.column_weights is None else table.column_weights)
    for values in (*map(table.observed, range(len(table.titles))), *weights):
        fractions, exponents = np.frexp(np.nan_to_num(values - np.nanmin(values, initial=np.inf), nan=-1))
        digest.update(fractions.astype("<f4").tobytes() + exponents.astype("<i2").tobytes())
    return digest.hexdigest()[:32]


def _follow(checks: Iterator[Check], watch: Watch, as_fit: Callable[[Learned], Fit]) -> Learned:
    due = time.monotonic() + _SHOWING_PAUSE
    for check in checks:
        watch.tick(0.05 + 0.9 * check.done)
        stopped = watch.stopped() and check.done < 1
        learned = {
            "weights": check.best.vector,
            "history": check.history,
            "best": np.array([float(check.best_line)]),
            "stopped": np.array([float(stopped)]),
        }
        if stopped:
            break
        if watch.show is not None and (now := time.monotonic()) > due:
            watch.show(as_fit(learned))
            due = time.monotonic() + max(_SHOWING_PAUSE, 5 * (time.monotonic() - now))
    return learned


@dataclass(frozen=True, eq=False)
class _Coder:
    table: ActiveTable
    scaling: Scaling
    design: Design
    rows: Floats
    linear_error: float

    def fit(self, learned: Learned, interim: bool = False) -> Fit:
        network, weights = Network(self.design, learned["weights"].astype(float)), self.table.sample.weights
        codes = network.encode(self.rows)
        centre = weights @ codes
        codes -= centre
        # The nearest uncorrelated axes of unit variance: the circle then reads as usual, and the map does not spin.
        variances, directions = np.linalg.eigh(codes.T @ (codes * weights[:, None]))
        turn = directions / np.sqrt(np.maximum(variances, 1e-12 * variances[-1])) @ directions.T
        signs, tables = signed_by_correlations(self.table, codes @ turn)
        if interim:  # signs that changed during training would make the map jump
            signs, tables = (
                np.ones(len(turn)),
                {key: each * signs if "cos2" not in key else each for key, each in tables.items()},
            )
        turn, back = turn * signs, np.linalg.inv(turn * signs)

        def project(columns: Columns) -> Placed:
            return (network.encode(self.scaling.rows(columns)) - centre) @ turn, None

        def rebuild(coordinates: Floats) -> Floats:
            outputs = network.decode(coordinates @ back + centre)
            return outputs if self.design.bernoulli else self.scaling.restored(outputs)

        return Fit(
            codes @ turn,
            None,
            project,
            conventions=[
                (Message("Variables"), Message("Centred, not standardised."))
                if self.design.bernoulli
                else STANDARDISED,
                (Message("Network"), Message("A straight path, started from PCA, runs beside the hidden layers.")),
                (Message("Axes"), Message("The code, made uncorrelated and of variance 1. They are in no order.")),
                SIGNS,
            ],
            tables=tables,
            aids=[
                partial(_history, learned=learned, linear_error=self.linear_error),
                *(axis_descriptions, clusters, rebuilt_table, rebuilding_errors, data_summary),
            ],
            rebuild=rebuild,
        )


def _notices(learned: Learned, seed: int, narrowed_to: int, bernoulli: bool) -> Iterator[Notice]:
    if learned["stopped"][0]:
        message = Message("Training was stopped by hand. The best weights found until then are kept.")
        again = Reanalyse(
            "autoencoder", {"seed": (seed + 1) % 2**31}
        )  # another model, so that Undo finds this one again
        yield Notice(message, Remedy(Message("Train again, to the end"), again))
    elif not learned["best"][0]:
        yield Notice(
            Message("Training did not improve on the starting network. The table may be too small for it.")
            if bernoulli
            else Message("Training found nothing better than PCA, so these axes are those of PCA.")
        )
    if narrowed_to:
        yield Notice(
            Plural(
                "{count} axis is kept: with as many axes as variables, the network would only copy the table.",
                "{count} axes are kept: with as many axes as variables, the network would only copy the table.",
                narrowed_to,
            )
        )


def _history(basis: Basis, learned: Learned, linear_error: float) -> Aid:
    history, best = learned["history"], int(learned["best"][0])
    table = listed_table(
        Message("Training"),
        Message("The loss at each check, on the training rows and on the validation rows, and which weights are kept."),
        Message("Check"),
        [
            (Message("epoch"), ".1f"),
            (Message("training"), GENERAL),
            (Message("validation"), GENERAL),
            (Message("kept"), FLAG),
        ],
        lambda: (range(len(history)), np.column_stack([history, np.arange(len(history)) == best])),
    )
    values = {"epochs_run": history[-1, 0], "validation_loss": history[best, 2], "pca_mse": linear_error}
    remarks = [
        Message("Its axes are not ordered variances, so they have no percentages."),
        Message("PCA with as many axes leaves a mean squared error of {error:.3g}.", error=values["pca_mse"]),
    ]
    findings = Findings({key: float(value) for key, value in values.items()}, remarks=remarks)
    return Aid({"training": table}, lambda: findings)


METHOD = Method(
    "autoencoder",
    (Variant(Message("Autoencoder"), Message("A neural network that unfolds curves and surfaces, given many rows.")),),
    (COMMON_OPTIONS[0], *TRAINING_OPTIONS, *COMMON_OPTIONS[1:]),
    fit,
    Family.BEYOND,
    copies=2.5,
)
