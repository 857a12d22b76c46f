"""Probabilistic PCA, the autoencoder, stepwise selection and image compression, through the Python API."""

import time
from functools import partial

import numpy as np
import peers
from PIL import Image
from sklearn.datasets import load_digits
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
from timing import best_times, factor_table, report

import acpgui
from acpgui.project.examples import EXAMPLE_IMAGE
from acpgui.stats.compression import Compression


def probabilistic_pca(rows: int, columns: int) -> None:
    table = factor_table(rows, columns)

    def ours() -> float:
        return acpgui.analyse(table, "ppca").tables["row_likelihoods"].iloc[:, 0].sum()

    (mine, found), (theirs, expected) = best_times(ours, lambda: peers.log_likelihood(table))
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    report(f"Probabilistic PCA and its likelihoods, {rows:,} × {columns}", mine, "StandardScaler + PCA.score", theirs)


def surface(rows: int, columns: int) -> np.ndarray:
    random = np.random.default_rng(0)
    waves = random.uniform(-1, 1, (rows, 2)) @ random.normal(0, 1.5, (2, columns)) + random.uniform(0, 6, columns)
    return np.sin(waves) + random.normal(0, 0.1, (rows, columns))


def autoencoder(name: str, values: np.ndarray) -> None:
    """The time that the fewest epochs take to reach the peer's error on held-out rows; medians over three seeds."""
    values = np.random.default_rng(0).permutation(values)
    taught, held = np.split(values, [int(0.8 * len(values))])
    scaler, times = StandardScaler().fit(taught), []
    taught, held = scaler.transform(taught), scaler.transform(held)
    for seed in range(3):
        [(theirs, goal)] = best_times(partial(peers.autoencoder_error, taught, held, seed), rounds=1)
        mine = np.inf
        for epochs in (1, 2, 4, 8, 16, 32, 64, 128, None):
            start = time.perf_counter()
            result = acpgui.analyse(taught, "autoencoder", axes=2, epochs=epochs, seed=seed)
            if ((result.reconstruct(held) - held) ** 2).mean(axis=None) <= goal:
                mine = time.perf_counter() - start
                break
        times.append((mine, theirs))
    mine, theirs = np.median(times, axis=0)
    report(f"Autoencoder to the peer's held-out error, {name}", mine, "MLPRegressor, same layers", theirs)


def image(side: int) -> None:
    pixels = np.asarray(Image.open(EXAMPLE_IMAGE).resize((side, side)))
    lines = pixels.reshape(side, -1).astype(float)
    (mine, found), (theirs, expected) = best_times(
        lambda: Compression.of(pixels, 200).variance_kept(20),
        lambda: PCA(200, random_state=0).fit(lines).explained_variance_ratio_[:20].sum(),
    )
    np.testing.assert_allclose(found, expected, rtol=1e-4)
    report(f"200 directions of an image, {side:,} × {side:,}", mine, "PCA", theirs)


def stepwise(rows: int, columns: int) -> None:
    table = factor_table(rows, columns)
    table["y"] = (table.iloc[:, :15] / table.iloc[:, :15].std()).sum(axis=1) + np.random.default_rng(1).normal(
        size=rows
    )

    def ours() -> list[str]:
        result = acpgui.analyse(table, "stepwise", target="y", direction="forward")
        assert result.values["cross_validated_r2"] > 0
        return list(result.tables["coefficients"].index[1:])

    (mine, found), (theirs, expected) = best_times(ours, lambda: peers.forward_selection(table), rounds=2)
    assert found == expected
    report(f"Stepwise with cross-validation, {rows:,} × {columns}", mine, "refitting each candidate, once", theirs)


def run() -> None:
    for rows in (50_000, 500_000):
        probabilistic_pca(rows, 50)
    pixels = load_digits().data
    autoencoder("1,437 digits", pixels[:, pixels.std(axis=0) > 1])
    for rows in (5_000, 50_000):
        autoencoder(f"{int(0.8 * rows):,} × 30", surface(rows, 30))
    for rows in (10_000, 100_000):
        stepwise(rows, 100)
    for side in (600, 2000):
        image(side)
