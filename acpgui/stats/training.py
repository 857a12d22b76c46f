"""Trains an autoencoder by mini-batch Adam (Kingma and Ba, 2015), from the solution that PCA gives."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Floats, Integers
from acpgui.stats.network import Design, Network

_RATE = 0.01
_ROUND = 50  # steps between two checks
_MOST_ROUNDS = 400
_PATIENCE = 5  # checks without gain before the rate is lowered
_LOWERINGS = 3
_GAIN = 0.003
_CHECKED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class Lesson:
    """(n, p) centred inputs, what should come out, and the rows' weights."""

    inputs: Floats
    targets: Floats
    weights: Floats

    def part(self, rows: Integers) -> "Lesson":
        inputs = self.inputs.take(rows, axis=0)
        targets = inputs if self.targets is self.inputs else self.targets.take(rows, axis=0)
        return Lesson(inputs, targets, self.weights[rows])

    def loss(self, network: Network) -> float:
        return float(self.weights @ network.losses(self.inputs, self.targets) / self.weights.sum())


@dataclass(frozen=True, eq=False)
class Check:
    """Where a training stands."""

    best: Network
    history: Floats  # (m, 3): epochs, and the losses on the training and the validation rows
    best_line: int
    done: float


def starting_network(design: Design, lesson: Lesson, axes: Floats, seed: int) -> Network:
    """Its straight paths hold the (p, k) principal axes, and its hidden layers as yet add nothing."""
    network, random = (
        Network(design, np.zeros(design.parameters, dtype=lesson.inputs.dtype)),
        np.random.default_rng(seed),
    )
    encoder, decoder = network.encoder, network.decoder
    for half in (encoder,) if design.tied else (encoder, decoder):
        for matrix, bias in zip(half.matrices[:-1], half.biases, strict=False):
            matrix[:] = random.normal(0, len(matrix) ** -0.5, matrix.shape)
            bias[:] = random.normal(0, 0.5, bias.shape)
    if design.tied:  # the code's own layer stays at zero, and the decoder's biases must not reach the output
        encoder.straight[:] = axes
        decoder.biases[-1][:] -= network.outputs(np.zeros((1, axes.shape[1])))[0]
    else:
        spreads = np.maximum((lesson.inputs[:_CHECKED_ROWS] @ axes).std(axis=0), 1e-6)
        encoder.straight[:], decoder.straight[:] = axes / spreads, (axes * spreads).T
    if design.bernoulli:
        means = np.clip(lesson.weights @ lesson.targets / lesson.weights.sum(), 1e-3, 1 - 1e-3)
        decoder.biases[-1][:] += np.log(means / (1 - means))
    return network


def split_rows(count: int, validation: float, seed: int) -> tuple[Integers, Integers]:
    """The rows to train on, and those kept for validation."""
    order = np.random.default_rng([seed, 1]).permutation(count)
    held = min(int(np.ceil(validation * count)), count - 1)
    return order[held:], order[:held]


def train(
    start: Network, lesson: Lesson, split: tuple[Integers, Integers], epochs: int | None, seed: int
) -> Iterator[Check]:
    """Yields after each round. The best network has the lowest validation loss, and fits no worse than the start."""
    random, (taught, kept_out) = np.random.default_rng([seed, 2]), split
    held = len(kept_out)
    seen, unseen = lesson.part(taught[:_CHECKED_ROWS]), lesson.part(kept_out[: 2 * _CHECKED_ROWS])
    size = min(len(taught), int(np.clip(len(taught) // 16, 64, 256)))
    most = _MOST_ROUNDS * _ROUND if epochs is None else -(-epochs * len(taught) // size)
    network, gradient = Network(start.design, start.vector.copy()), Network(start.design, np.zeros_like(start.vector))
    optimiser, batches = _Adam(network.vector), _batches(taught, size, random)
    rate, lowered, waited = _RATE / max(1, (max(start.design.sizes[1:]) / 64) ** 0.5), 0, 0
    history, best, best_line, mark = list[tuple[float, float, float]](), start, 0, np.inf
    while True:
        with np.errstate(all="ignore"):  # a loss that overflows is simply never the best
            losses = seen.loss(network), unseen.loss(network) if held else np.nan
        history.append((optimiser.steps * size / len(taught), *losses))
        judged = 2 if held else 1
        if history[-1][judged] < history[best_line][judged] and losses[0] <= history[0][1]:
            best, best_line = Network(start.design, network.vector.copy()), len(history) - 1
        waited = 0 if history[-1][judged] < mark * (1 - _GAIN) else waited + 1
        mark = mark if waited else history[-1][judged]
        if waited >= _PATIENCE:
            rate, lowered, waited = rate / 3, lowered + 1, 0
        yield Check(best, np.array(history), best_line, max(optimiser.steps / most, lowered / (_LOWERINGS + 1)))
        if lowered > _LOWERINGS or optimiser.steps >= most:
            return
        with np.errstate(all="ignore"):
            for _ in range(min(_ROUND, most - optimiser.steps)):
                batch = lesson.part(next(batches))
                gradient.vector[:] = 0
                network.add_gradient(gradient, batch.inputs, batch.targets, batch.weights / size)
                optimiser.step(gradient.vector, rate * min(1, (optimiser.steps + 1) / 20))


def _batches(rows: Integers, size: int, random: np.random.Generator) -> Iterator[Integers]:
    while True:
        yield from random.permutation(rows)[: len(rows) // size * size].reshape(-1, size)


class _Adam:
    def __init__(self, vector: Floats) -> None:
        self.steps, self._vector = 0, vector
        self._mean, self._square = np.zeros_like(vector), np.zeros_like(vector)

    def step(self, gradient: Floats, rate: float) -> None:
        self.steps += 1
        self._mean += 0.1 * (gradient - self._mean)
        self._square += 0.01 * (gradient * gradient - self._square)
        rate *= (1 - 0.99**self.steps) ** 0.5 / (1 - 0.9**self.steps)
        self._vector -= rate * self._mean / (np.sqrt(self._square) + 1e-8)
