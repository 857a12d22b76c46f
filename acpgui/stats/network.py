"""An autoencoder's weights and their gradient. A straight path runs beside the hidden layers of each half."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from acpgui.stats.arrays import Floats

_RUN = 4096


@dataclass(frozen=True)
class Design:
    sizes: tuple[int, ...]  # the variables, the hidden layers, then the code
    activation: str = "tanh"
    tied: bool = False
    bernoulli: bool = False

    @property
    def shapes(self) -> list[tuple[int, ...]]:
        """The encoder's matrices with its straight path last, its biases, the decoder's biases and its matrices."""
        matrices = [*pairwise(self.sizes), (self.sizes[0], self.sizes[-1])]
        biases = [(size,) for size in (*self.sizes[1:], *self.sizes[-2::-1])]
        return [*matrices, *biases, *([] if self.tied else matrices)]

    @property
    def parameters(self) -> int:
        return sum(int(np.prod(shape)) for shape in self.shapes)


@dataclass(frozen=True, eq=False)
class Half:
    matrices: Sequence[Floats]
    biases: Sequence[Floats]
    straight: Floats


class Network:
    """The weights are views of one vector, so that a step of training is a few operations on it."""

    def __init__(self, design: Design, vector: Floats) -> None:
        self.design, self.vector = design, vector
        ends = np.cumsum([0, *(np.prod(shape) for shape in design.shapes)])
        parts = [
            vector[start:stop].reshape(shape)
            for (start, stop), shape in zip(pairwise(ends), design.shapes, strict=True)
        ]
        depth = len(design.sizes) - 1
        forward, biases = parts[: depth + 1], parts[depth + 1 : 3 * depth + 1]
        backward = forward if design.tied else parts[3 * depth + 1 :]
        self.encoder = Half(forward[:-1], biases[:depth], forward[-1])
        self.decoder = Half([matrix.T for matrix in backward[-2::-1]], biases[depth:], backward[-1].T)

    def encode(self, inputs: Floats) -> Floats:
        return np.vstack(
            [self._layers(self.encoder, run)[-1] for run in _runs(inputs.astype(self.vector.dtype, copy=False))]
        )

    def outputs(self, codes: Floats) -> Floats:
        """The decoder's last layer: with a Bernoulli output, the log-odds."""
        return np.vstack([self._layers(self.decoder, run)[-1] for run in _runs(codes.astype(self.vector.dtype))])

    def decode(self, codes: Floats) -> Floats:
        return _logistic(self.outputs(codes)) if self.design.bernoulli else self.outputs(codes)

    def losses(self, inputs: Floats, targets: Floats) -> Floats:
        """Each row's mean loss over its cells: the squared error, or the cross-entropy."""
        losses = []
        for run, wanted in zip(_runs(inputs), _runs(targets), strict=True):
            outputs = self._layers(self.decoder, self._layers(self.encoder, run)[-1])[-1]
            if self.design.bernoulli:
                cells = np.maximum(outputs, 0) + np.log1p(np.exp(-np.abs(outputs))) - wanted * outputs
            else:
                cells = np.square(outputs - wanted)
            losses.append(cells.mean(axis=1, dtype=float))
        return np.concatenate(losses)

    def add_gradient(self, gradient: "Network", inputs: Floats, targets: Floats, weights: Floats) -> None:
        """Adds the gradient of `weights @ losses`."""
        inward = self._layers(self.encoder, inputs)
        outward = self._layers(self.decoder, inward[-1])
        errors = _logistic(outward[-1]) if self.design.bernoulli else outward[-1]
        errors -= targets
        errors *= (weights * ((1 if self.design.bernoulli else 2) / targets.shape[1]))[:, None]
        first = self._back(self.decoder, gradient.decoder, outward, errors)
        at_code = first @ self.decoder.matrices[0].T + errors @ self.decoder.straight.T
        self._back(self.encoder, gradient.encoder, inward, at_code)

    def _layers(self, half: Half, values: Floats) -> list[Floats]:
        layers = [values]
        for matrix, bias in zip(half.matrices, half.biases, strict=True):
            layer = layers[-1] @ matrix
            layer += bias
            layers.append(self._activate(layer) if len(layers) < len(half.matrices) else layer)
        layers[-1] += values @ half.straight
        return layers

    def _back(self, half: Half, gradient: Half, layers: Sequence[Floats], errors: Floats) -> Floats:
        """From the errors at a half's output to those at its first hidden layer."""
        np.add(gradient.straight, layers[0].T @ errors, out=gradient.straight)
        ones = np.ones(len(errors), dtype=errors.dtype)  # a product sums columns faster than `sum`
        for rank in range(len(half.matrices) - 1, -1, -1):
            np.add(gradient.matrices[rank], layers[rank].T @ errors, out=gradient.matrices[rank])
            np.add(gradient.biases[rank], ones @ errors, out=gradient.biases[rank])
            if rank:
                errors = errors @ half.matrices[rank].T
                errors *= self._slope(layers[rank])
        return errors

    def _activate(self, values: Floats) -> Floats:
        match self.design.activation:
            case "tanh":
                return np.tanh(values, out=values)
            case "relu":
                return np.maximum(values, 0, out=values)
            case "sigmoid":
                return _logistic(values)
        return values

    def _slope(self, outputs: Floats) -> Floats | float:
        match self.design.activation:
            case "tanh":
                return 1 - outputs * outputs
            case "relu":
                return (outputs > 0).astype(outputs.dtype)
            case "sigmoid":
                return outputs * (1 - outputs)
        return 1.0


def _logistic(values: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * values)  # never overflows


def _runs(rows: Floats) -> list[Floats]:
    return np.split(rows, range(_RUN, len(rows), _RUN))
