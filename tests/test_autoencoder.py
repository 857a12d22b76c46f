"""The autoencoder: its gradient, its promise never to do worse than PCA, and the way it is stopped."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import load_digits, make_s_curve
from sklearn.decomposition import PCA

import acpgui
from acpgui import methods
from acpgui.stats.network import Design, Network


@pytest.mark.parametrize("tied", [False, True])
@pytest.mark.parametrize("bernoulli", [False, True])
@pytest.mark.parametrize("activation", ["tanh", "relu", "sigmoid", "linear"])
@pytest.mark.parametrize("hidden", [(4,), (4, 3)])
def test_the_gradient_matches_finite_differences(hidden, activation, bernoulli, tied):
    design, random = Design((5, *hidden, 2), activation, tied, bernoulli), np.random.default_rng(0)
    vector, targets, weights = random.normal(0, 0.5, design.parameters), random.random((7, 5)), random.random(7)
    gradient = Network(design, np.zeros_like(vector))
    Network(design, vector).add_gradient(gradient, targets - 0.5, targets, weights)

    def loss(vector):
        return weights @ Network(design, vector).losses(targets - 0.5, targets)

    differences = [(loss(vector + step) - loss(vector - step)) / 2e-6 for step in 1e-6 * np.eye(len(vector))]
    assert_allclose(gradient.vector, differences, atol=1e-7)


def test_a_bernoulli_autoencoder_beats_pca_on_held_out_digits():
    pixels = np.random.default_rng(0).permutation(load_digits().data / 16)
    pixels = pixels[:, pixels[:1400].std(axis=0) > 0]
    taught, held = pd.DataFrame(pixels[:1400]).add_prefix("p"), pd.DataFrame(pixels[1400:]).add_prefix("p")
    rebuilt = acpgui.analyse(taught, "autoencoder", axes=2, loss="bernoulli").reconstruct(held).to_numpy()
    linear = PCA(2).fit(taught)
    assert 0 <= rebuilt.min() <= rebuilt.max() <= 1
    assert ((held - rebuilt) ** 2).mean(axis=None) < 0.8 * (
        (held - linear.inverse_transform(linear.transform(held))) ** 2
    ).mean(axis=None)


@pytest.mark.parametrize("seed", range(8))
def test_it_never_ends_worse_than_pca(seed):
    random = np.random.default_rng(seed)
    rows, columns = random.integers(4, 80), random.integers(3, 12)
    table = random.standard_t(3, (rows, columns)) @ random.normal(size=(columns, columns))
    options = {"tied": seed % 2 == 1, "activation": ["tanh", "relu", "sigmoid", "linear"][seed // 2]}
    error = acpgui.analyse(table, "autoencoder", axes=2, **options).values["reconstruction_mse"]
    assert error <= acpgui.analyse(table, axes=2).values["reconstruction_mse"] + 1e-6


@pytest.fixture(scope="module")
def bent():
    return acpgui.analyse(make_s_curve(600, noise=0.02, random_state=0)[0], "autoencoder", axes=2)


def test_it_unfolds_a_surface_and_shows_no_percentages(bent):
    assert bent.values["reconstruction_mse"] < bent.values["pca_mse"] / 5
    assert bent.shares is None and not {"eigenvalues", "row_cos2", "row_contributions"} & set(bent.tables)
    assert "%" not in acpgui.commentary(bent)
    squares = (bent.tables["residuals"] / bent.tables["column_summary"]["standard deviation"]) ** 2
    assert_allclose(bent.tables["row_errors"].iloc[:, 0], squares.mean(axis=1))
    assert_allclose(bent.tables["column_errors"].iloc[:, 0], squares.mean())


def test_stopping_keeps_the_best_weights_and_they_are_not_learned_twice(bent):
    learned, checks = {}, iter(range(100))
    stopped = methods.run(bent.dataset, bent.analysis, learned=learned, stopped=lambda: next(checks) >= 3)
    history = stopped.tables["training"]
    assert len(history) == 4 and history["kept"].argmax() == history["validation"].argmin()
    assert bent.values["reconstruction_mse"] < stopped.values["reconstruction_mse"] < stopped.values["pca_mse"]
    clustered = methods.run(bent.dataset, replace(bent.analysis, settings={"axes": 2, "clusters": 3}), learned=learned)
    assert clustered.tables["row_coordinates"].equals(stopped.tables["row_coordinates"])
    assert "stopped by hand" in " ".join(clustered.notes)
    other = methods.run(bent.dataset, replace(bent.analysis, settings={"axes": 2, "seed": 1}), learned=learned)
    assert len(other.tables["training"]) > 4


def test_bernoulli_refuses_values_outside_zero_and_one(iris):
    with pytest.raises(acpgui.InputError, match=r"Sepal\.Length"):
        acpgui.analyse(iris, "autoencoder", loss="bernoulli")


def test_the_comparison_tells_curved_tables_from_flat_ones():
    random = np.random.default_rng(0)
    flat = random.normal(size=(300, 2)) @ random.normal(size=(2, 6)) + random.normal(0, 0.5, (300, 6))
    curved = acpgui.analyse(make_s_curve(400, noise=0.02, random_state=0)[0], "compare")
    assert "is worth it" in curved.notes[-1] and curved.tables["comparison"]["held-out error"].idxmin() == "Autoencoder"
    result = acpgui.analyse(flat, "compare")
    assert "not worth it" in result.notes[-1]
    scaled, errors = (flat - flat.mean(axis=0)) / flat.std(axis=0), []
    for held in np.array_split(np.random.default_rng(0).permutation(300), 5):
        taught = np.delete(scaled, held, axis=0)
        units = taught.std(axis=0)
        peer = PCA(2).fit(taught / units)
        errors.append((scaled[held] - peer.inverse_transform(peer.transform(scaled[held] / units)) * units) ** 2)
    assert result.tables["comparison"].iloc[0, 0] == pytest.approx(np.mean(errors))
