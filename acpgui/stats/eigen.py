"""Eigenproblems that can be cancelled, however large they are."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from acpgui.base.apart import run_apart
from acpgui.base.progress import Tick
from acpgui.stats.arrays import Floats

_LONGEST_SIDE = 2500  # of a matrix that LAPACK diagonalises in about a second

_Value = TypeVar("_Value")


def stoppable(work: Callable[[Floats], _Value], matrix: Floats, tick: Tick, effort: float = 1.0) -> _Value:
    """LAPACK cannot be interrupted, so long work goes to a process that can be killed.

    `effort` is the time that the work takes, over that of `eigh` on the same matrix.
    """
    if effort * matrix.shape[-1] ** 3 <= _LONGEST_SIDE**3:
        return work(matrix)
    try:
        return run_apart(tick, work, matrix)
    except ChildProcessError as error:  # what the system does to a process that takes too much
        raise MemoryError from error


def all_eigenvalues(matrix: Floats, tick: Tick) -> Floats:
    """Decreasing, from the lower triangle."""
    return stoppable(np.linalg.eigvalsh, matrix, tick, effort=0.45)[..., ::-1]


def all_eigenpairs(matrix: Floats, tick: Tick) -> tuple[Floats, Floats]:
    """The same, with a vector in each column."""
    values, vectors = stoppable(np.linalg.eigh, matrix, tick)
    return values[::-1].copy(), vectors[:, ::-1].copy()


def leading_eigenpairs(
    times: Callable[[Floats], Floats], size: int, count: int, tolerance: float, tick: Tick
) -> tuple[Floats, Floats] | None:
    """The first few, by Lanczos's method, of the matrix that `times` multiplies by. None if they do not settle."""
    from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

    products = 0

    def product(vector: Floats) -> Floats:
        nonlocal products
        products += 1
        tick(1 - 0.97**products)
        return times(vector.ravel())

    operator, random = LinearOperator((size, size), product, dtype=np.float64), np.random.default_rng(0)
    try:
        values, vectors = eigsh(
            operator, count, which="LA", ncv=max(3 * count, 18), tol=tolerance, maxiter=300, rng=random
        )
    except ArpackError:
        return None
    order = np.argsort(-values, kind="stable")
    return values[order], vectors[:, order]
