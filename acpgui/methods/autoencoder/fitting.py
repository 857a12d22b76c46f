"""Trains the network, and turns its code into axes."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import AidMaker
from acpgui.analysis.aids.axis_descriptions import axis_descriptions
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.data_summary import data_summary
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.reconstruction import rebuilding_errors, rebuilt_table
from acpgui.analysis.aids.supplementary import SUPPLEMENTARY_AIDS
from acpgui.analysis.aids.variables import variables
from acpgui.analysis.axes import Axes, Nature, Placed
from acpgui.analysis.chance import noise_law, wanted_axes
from acpgui.analysis.method import Fit, Learned, Watch
from acpgui.analysis.scaling import Scaling, signed_by_correlations
from acpgui.base.options import Settings
from acpgui.base.progress import stage
from acpgui.methods.autoencoder.checks import require_shares, require_trainable, training_notices
from acpgui.methods.autoencoder.learning import fingerprint_of, follow_training, suits
from acpgui.methods.autoencoder.outputs import training_history
from acpgui.methods.autoencoder.sentences import network_conventions
from acpgui.methods.kpca.structure import any_structure
from acpgui.stats.arrays import Columns, Floats, Integers
from acpgui.stats.decomposition import decompose
from acpgui.stats.network import Design, Network
from acpgui.stats.training import Lesson, split_rows, starting_network, train


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    bernoulli, scaling = settings["loss"] == "bernoulli", Scaling.of(table)
    if bernoulli:
        require_shares(table)
        scaling = replace(scaling, units=np.ones(len(table.titles)))
    rows, weights = scaling.rows(table.columns), table.sample.weights
    # A code as wide as the table would only copy it.
    most, wanted = len(table.titles) - 1, wanted_axes(settings, noise_law(table).most_advised)
    linear = decompose(
        rows.T, wanted, standardise=False, row_weights=table.unequal_weights, tick=stage(watch.tick, 0, 0.05)
    )
    linear = replace(linear, vectors=linear.vectors[:, :most])
    sizes = (len(table.titles), *settings["hidden"], linear.vectors.shape[1])
    design = Design(sizes, settings["activation"], settings["tied"], bernoulli)
    require_trainable(design, settings["hidden"])
    inputs = rows.astype(np.float32)  # twice as fast, and far finer than the training's own noise
    targets = np.clip(rows + scaling.means, 0, 1).astype(np.float32) if bernoulli else inputs
    lesson = Lesson(inputs, targets, (weights * len(weights)).astype(np.float32))
    coder = _Coder(
        table=table,
        scaling=scaling,
        design=design,
        rows=rows,
        linear_error=linear.mean_error,
        chance=any_structure(table, settings),
    )
    fingerprint = fingerprint_of(table, design, settings)
    learned = watch.learned.pop(fingerprint, None)
    if learned is None or not suits(learned, design):
        split = split_rows(len(rows), settings["validation"], settings["seed"])
        start = starting_network(design, lesson, _starting_axes(rows, weights, split, linear.vectors), settings["seed"])
        checks = train(start, lesson, split, settings["epochs"], settings["seed"])
        learned = follow_training(checks, watch, partial(coder.fit, interim=True))
        # Only a sample is checked during training, so the whole table has the last word, with its own PCA.
        plain = starting_network(design, lesson, linear.vectors, settings["seed"])
        if lesson.loss(Network(design, learned["weights"])) > lesson.loss(plain):
            learned = {**learned, "weights": plain.vector, "best": np.zeros(1)}
    watch.learned[fingerprint] = learned  # put back last, as the latest used
    chosen = {"axes": sizes[-1]} if most < (settings["axes"] or 0) else {}
    notices = list(
        training_notices(learned, seed=settings["seed"], narrowed_to=chosen.get("axes", 0), bernoulli=bernoulli)
    )
    chosen |= {"stopped_by_hand": 1} if learned["stopped"][0] else {}
    return replace(coder.fit(learned), notices=notices, chosen=chosen)


def _starting_axes(rows: Floats, weights: Floats, split: tuple[Integers, Integers], overall: Floats) -> Floats:
    """Those of the training rows alone, or the validation loss would flatter the network."""
    taught, held = split
    if not held.size or len(taught) < 2:
        return overall
    shares = weights[taught] / weights[taught].sum()
    own = decompose(rows[taught].T, overall.shape[1], standardise=False, row_weights=shares, constants=True).vectors
    return np.pad(own, ((0, 0), (0, overall.shape[1] - own.shape[1])))


@dataclass(frozen=True, eq=False, kw_only=True)
class _Coder:
    table: ActiveTable
    scaling: Scaling
    design: Design
    rows: Floats
    linear_error: float
    chance: AidMaker

    def fit(self, learned: Learned, interim: bool = False) -> Fit:
        network, weights = Network(self.design, learned["weights"].astype(float)), self.table.sample.weights
        codes = network.encode(self.rows)
        centre = weights @ codes
        codes -= centre
        # The nearest uncorrelated axes of unit variance: the circle then reads as usual, and the map does not spin.
        variances, directions = np.linalg.eigh(codes.T @ (codes * weights[:, None]))
        turn = directions / np.sqrt(np.maximum(variances, 1e-12 * variances[-1])) @ directions.T
        signs, correlations = signed_by_correlations(self.table, codes @ turn)
        if interim:  # signs that changed during training would make the map jump
            signs, correlations = np.ones(len(turn)), correlations * signs
        turn, back = turn * signs, np.linalg.inv(turn * signs)

        def project(columns: Columns) -> Placed:
            return (network.encode(self.scaling.rows(columns)) - centre) @ turn, None

        def rebuild(coordinates: Floats) -> Floats:
            outputs = network.decode(coordinates @ back + centre)
            return outputs if self.design.bernoulli else self.scaling.restored(outputs)

        return Fit(
            axes=Axes(coordinates=codes @ turn, project=project, rebuild=rebuild, nature=Nature(curved=True)),
            aids=[
                individuals,
                partial(variables, correlations=correlations),
                *SUPPLEMENTARY_AIDS,
                partial(training_history, learned=learned, linear_error=self.linear_error),
                axis_descriptions,
                clusters,
                rebuilt_table,
                rebuilding_errors,
                data_summary,
                self.chance,
            ],
            conventions=network_conventions(self.design),
        )
