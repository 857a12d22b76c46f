"""The weighted decomposition behind the linear methods (Escofier and Pagès's generalised PCA)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Columns, Floats, Tick, no_tick
from acpgui.stats.blocks import sum_over_blocks

# A cross-product resolves an eigenvalue to about 1e-16 of the largest: those below this share are computed again.
_WEAK = 1e-6
# Below this share of the table's squared magnitude, an eigenvalue is the rounding of the cells themselves.
_NULL = 1e-24


class ScaleError(ArithmeticError):
    """A column's variance overflows or underflows."""

    def __init__(self, column: int) -> None:
        super().__init__(column)
        self.column = column


@dataclass(frozen=True, eq=False)
class Decomposition:
    """The principal axes of p variables, of which k are kept."""

    means: Floats  # (p,)
    deviations: Floats  # (p,) standard deviations, with weights that sum to 1
    multipliers: Floats  # (p,) applied to centred columns: √(column weight), over the deviation when standardising
    eigenvalues: Floats  # every non-null one, decreasing
    vectors: Floats  # (p, k), orthonormal

    @property
    def column_correlations(self) -> Floats:
        """(p, k) correlation of each variable with each kept axis."""
        spread = np.sqrt(self.eigenvalues[: self.vectors.shape[1]])
        return np.clip(self.vectors * spread / (self.multipliers * self.deviations)[:, None], -1, 1)

    @property
    def mean_error(self) -> float:
        """The share of a variable's variance that the kept axes leave out, on average."""
        return max(0.0, float(1 - (self.column_correlations**2).sum(axis=1).mean()))

    def project(self, columns: Columns, tick: Tick = no_tick) -> tuple[Floats, Floats]:
        """The (n, k) coordinates of rows, and their (n,) squared distances to the centre."""
        count = len(columns[0])
        coordinates, distances = np.empty((self.vectors.shape[1], count)), np.empty(count)
        coefficients = np.ascontiguousarray((self.vectors * self.multipliers[:, None]).T)

        def place(rows: slice, block: Floats) -> float:
            np.matmul(coefficients, block, out=coordinates[:, rows])
            np.matmul(self.multipliers**2, np.square(block, out=block), out=distances[rows])
            return 0

        sum_over_blocks(columns, self.means, place, tick)
        return coordinates.T, distances

    def rebuild(self, coordinates: Floats) -> Floats:
        """The (n, p) rows that have these coordinates on the first axes, and none on the others."""
        return self.means + coordinates @ (self.vectors[:, : coordinates.shape[1]] / self.multipliers[:, None]).T


def decompose(
    columns: Columns,
    axes: int,
    *,
    standardise: bool,
    row_weights: Floats | None = None,
    column_weights: Floats | None = None,
    constants: bool = False,
    tick: Tick = no_tick,
) -> Decomposition:
    """Diagonalises Q^½ Zᵀ D Z Q^½, where Z is the centred table, D holds the row weights and Q the column weights.

    Row weights sum to 1, and are equal when None. The cross-product is taken on the table's smaller side.
    With `constants`, a column that is not standardised may have no variance.
    """
    width, count = len(columns), len(columns[0])
    means = weighted_means(columns, row_weights)
    root_weights = np.sqrt(row_weights) if row_weights is not None else None

    def cross_product(coefficients: Floats | None = None) -> Floats:
        def visit(rows: slice, block: Floats) -> Floats:
            if root_weights is not None:
                block *= root_weights[rows]
            block = block if coefficients is None else coefficients @ block
            return block @ block.T

        return sum_over_blocks(columns, means, visit, tick) * unit

    # Equal weights are applied to the small product, which saves a pass over the table.
    unit = 1 / count if row_weights is None else 1.0
    with np.errstate(over="ignore", invalid="ignore"):
        if width <= count:
            product = cross_product()
            variances = np.diag(product)
        else:
            table = np.asarray(columns) - means[:, None]
            table *= np.sqrt(unit) if root_weights is None else root_weights
            variances = np.einsum("ij,ij->i", table, table)
    deviations = np.sqrt(variances) if constants else checked_deviations(variances)
    multipliers = 1 / deviations if standardise else np.ones(width)
    if column_weights is not None:
        multipliers = multipliers * np.sqrt(column_weights)

    rank = min(width, count - 1)
    if width <= count:

        def product_within(basis: Floats) -> Floats:
            return cross_product((basis * multipliers[:, None]).T)

        eigenvalues, vectors = _eigenpairs(product * np.outer(multipliers, multipliers), product_within, rank)
        offsets = (means * multipliers) ** 2 @ vectors**2
    else:
        table *= multipliers[:, None]
        eigenvalues, vectors = _eigenpairs(table.T @ table, lambda basis: (part := table @ basis).T @ part, rank)
        offsets = np.full(len(eigenvalues), np.mean((means * multipliers) ** 2))
    real = eigenvalues > _NULL * (eigenvalues[0] + offsets)
    real[0] = True
    eigenvalues, vectors = eigenvalues[real], vectors[:, real][:, :axes]
    if width > count:
        vectors = table @ vectors
        vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-300)
    return Decomposition(means, deviations, multipliers, eigenvalues, vectors * orientation(vectors))


@np.errstate(over="ignore", invalid="ignore")  # refused by name once the variances are known
def weighted_means(columns: Columns, weights: Floats | None) -> Floats:
    """The mean of each column; weights sum to 1."""
    if isinstance(columns, np.ndarray):
        return np.asarray(columns.mean(axis=1) if weights is None else columns @ weights)
    return np.array([column.mean() if weights is None else column @ weights for column in columns])


def checked_deviations(variances: Floats) -> Floats:
    """Square roots of variances that floating point can work with."""
    unusable = np.flatnonzero(~((variances > 1e-290) & (variances < 1e290)))
    if unusable.size:
        raise ScaleError(int(unusable[0]))
    return np.sqrt(variances)


def orientation(coefficients: Floats) -> Floats:
    """The sign that makes each column sum to a positive number or, on a tie, start with one."""
    tolerance = 1e-8 * np.abs(coefficients).max(axis=0)
    sums = coefficients.sum(axis=0)
    firsts = coefficients[(np.abs(coefficients) > tolerance).argmax(axis=0), np.arange(coefficients.shape[1])]
    return np.where(np.where(np.abs(sums) > tolerance, sums, firsts) < 0, -1.0, 1.0)


def _eigenpairs(product: Floats, product_within: Callable[[Floats], Floats], rank: int) -> tuple[Floats, Floats]:
    """Decreasing eigenpairs. The weak ones are taken again from the data, within their own subspace."""
    values, vectors = np.linalg.eigh(product)
    values, vectors = values[::-1].copy(), vectors[:, ::-1].copy()
    start = 0
    while values[start] > _NULL * values[0]:
        start += int(np.count_nonzero(values[start:] > _WEAK * values[start]))
        if start >= rank:
            break
        weak_values, rotation = np.linalg.eigh(product_within(vectors[:, start:]))
        values[start:], vectors[:, start:] = weak_values[::-1], vectors[:, start:] @ rotation[:, ::-1]
    return values[:rank], vectors[:, :rank]
