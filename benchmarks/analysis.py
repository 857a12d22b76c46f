"""The methods through the Python API, beside scikit-learn."""

import tracemalloc

import numpy as np
import pandas as pd
import peers
from sklearn.decomposition import KernelPCA
from timing import best_times, factor_table, report

import acpgui


def ours(table: pd.DataFrame, method: str, **options: object) -> np.ndarray:
    result = acpgui.analyse(table, method, **options)
    return result.tables["row_coordinates"].to_numpy()


def agree(first: np.ndarray, second: np.ndarray, tolerance: float = 1e-6) -> None:
    np.testing.assert_allclose(np.abs(first[:1000]), np.abs(second[:1000]), atol=tolerance * np.abs(second).max())


def pca(rows: int, columns: int) -> None:
    table = factor_table(rows, columns)
    (mine, found), (theirs, expected) = best_times(lambda: ours(table, "pca"), lambda: peers.pca(table))
    agree(found, expected, 1e-4)
    report(f"PCA, {rows:,} × {columns:,}", mine, "StandardScaler + PCA", theirs)


def kernel_pca(rows: int, columns: int) -> None:
    table, solvers = factor_table(rows, columns), ("arpack", "randomized")

    def peer(solver: str) -> np.ndarray:
        model = KernelPCA(5, kernel="rbf", gamma=1 / columns, eigen_solver=solver, random_state=0)
        return model.fit_transform(peers.standardised(table))

    (mine, found), *solved = best_times(
        lambda: ours(table, "kpca", axes=5, gamma=1 / columns),
        *(lambda solver=solver: peer(solver) for solver in solvers),
    )
    agree(found, solved[0][1])
    theirs, solver = min((seconds, solver) for (seconds, _), solver in zip(solved, solvers, strict=True))
    report(f"Kernel PCA, {rows:,} × {columns}", mine, f"KernelPCA, {solver}", theirs)


def landmarks(rows: int, columns: int) -> None:
    table, gamma = factor_table(rows, columns), 1 / (2 * columns)
    (mine, found), (theirs, expected) = best_times(
        lambda: ours(table, "kpca", axes=5, gamma=gamma, landmarks=1000),
        lambda: peers.landmarks(table, gamma),
        rounds=2,
    )
    np.testing.assert_allclose(found.var(axis=0), expected.var(axis=0), rtol=0.01)
    report(f"Kernel PCA, {rows:,} × {columns}, 1,000 landmarks", mine, "Nystroem + PCA", theirs)


def memory(method: str, rows: int, columns: int) -> None:
    table = factor_table(rows, columns)
    tracemalloc.start()
    ours(table, method)
    size = table.memory_usage().sum()
    peak = size + tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    sizes = f"{peak / 1e6:,.0f} MB | the table | {size / 1e6:,.0f} MB | {peak / size:.1f}× its size"
    print(f"| Peak memory of {method}, {rows:,} × {columns} | {sizes} |", flush=True)


def run() -> None:
    for shape in (
        (100, 10),
        (100_000, 50),
        (1_000_000, 50),
        (200, 2_000),
        (200, 20_000),
        (2_000, 1_000),
        (20_000, 1_000),
    ):
        pca(*shape)
    for shape in ((1_000, 20), (10_000, 20)):
        kernel_pca(*shape)
    for rows in (20_000, 200_000):
        landmarks(rows, 20)
    memory("pca", 1_000_000, 50)
    memory("kpca", 1_000_000, 20)
