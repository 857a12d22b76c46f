"""The weighted decomposition behind the linear methods (Escofier and Pagès's generalised PCA)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Columns, Floats, Mask
from acpgui.stats.blocks import sum_over_blocks, sum_over_variables
from acpgui.stats.eigen import all_eigenpairs, all_eigenvalues, leading_eigenpairs

# A cross-product resolves an eigenvalue to about 1e-16 of the largest: those below this share are computed again.
_WEAK = 1e-6
# Below this share of the table's squared magnitude, an eigenvalue is the rounding of the cells themselves.
_NULL = 1e-24
_NEVER_NULL = (
    1e-9  # of the first eigenvalue: such an axis counts in the percentages, however far the table is from zero
)
_ALL = slice(None)
_LONG = 20_000  # rows
_LARGE = 800  # from this side of a matrix, finding only the kept vectors pays


@dataclass(frozen=True)
class Wanted:
    """How many axes are kept."""

    fewest: int
    at_least: Callable[[Floats], int] | None = None  # may ask for more, given the eigenvalues

    def among(self, eigenvalues: Floats) -> int:
        if self.at_least is None or len(eigenvalues) <= self.fewest:
            return self.fewest
        return max(self.fewest, self.at_least(eigenvalues))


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
    eigenvalues: Floats  # the non-null ones, decreasing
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
        count, units = len(columns[0]), self.multipliers**2
        coefficients = np.ascontiguousarray((self.vectors * self.multipliers[:, None]).T)

        def place(rows: slice, block: Floats) -> float:
            np.matmul(coefficients, block, out=coordinates[:, rows])
            np.matmul(units, np.square(block, out=block), out=distances[rows])
            return 0

        def add_up(some: slice, block: Floats) -> Floats:
            return np.vstack([coefficients[:, some] @ block, units[some] @ np.square(block, out=block)])

        if len(columns) > count:
            sums = sum_over_variables(columns, self.means, add_up, tick)
            return sums[:-1].T, sums[-1]
        coordinates, distances = np.empty((len(coefficients), count)), np.empty(count)
        sum_over_blocks(columns, self.means, place, tick)
        return coordinates.T, distances

    def rebuild(self, coordinates: Floats) -> Floats:
        """The (n, p) rows that have these coordinates on the first axes, and none on the others."""
        return self.means + coordinates @ (self.vectors[:, : coordinates.shape[1]] / self.multipliers[:, None]).T


def decompose(
    columns: Columns,
    axes: int | Wanted,
    *,
    standardise: bool,
    row_weights: Floats | None = None,
    column_weights: Floats | None = None,
    constants: bool = False,
    only_kept: bool = False,
    tick: Tick = no_tick,
) -> Decomposition:
    """Diagonalises Q^½ Zᵀ D Z Q^½, where Z is the centred table, D holds the row weights and Q the column weights.

    Row weights sum to 1, and are equal when None. The cross-product is taken on the table's smaller side.
    With `constants`, a column that is not standardised may have no variance.
    With `only_kept`, the other eigenvalues are not given.
    """
    if row_weights is None and len(columns[0]) > _LONG and len(columns) < _LARGE:
        means, product = _means_and_product(columns, tick)
    else:
        means, product = weighted_means(columns, row_weights), None
    table = _Scaled(columns, means, standardise, row_weights, column_weights, tick)
    wanted = axes if isinstance(axes, Wanted) else Wanted(axes)
    rank = min(len(columns), len(columns[0]) - 1)
    if only_kept:
        rank = min(rank, wanted.fewest)
    if len(columns) > len(columns[0]):
        return _of_wide(table, rank, wanted, constants)
    return _of_tall(table, product, rank, wanted, constants)


@np.errstate(over="ignore", invalid="ignore")  # refused by name once the variances are known
def _means_and_product(columns: Columns, tick: Tick) -> tuple[Floats, Floats | None]:
    """Both in one pass, around the means of a few rows. No product if those were far enough off to cost a digit."""
    count = len(columns[0])
    guess = np.array([column[:: count // 100] for column in columns]).mean(axis=1)

    def visit(_rows: slice, block: Floats) -> Floats:
        return np.vstack([block @ block.T, block @ np.ones(block.shape[1])])

    sums = sum_over_blocks(columns, guess, visit, tick) / count
    shifts, product = sums[-1], sums[:-1] - np.outer(sums[-1], sums[-1])
    return guess + shifts, product if (shifts**2 <= np.diag(product)).all() else None


@dataclass(frozen=True, eq=False)
class _Scaled:
    """The table Q^½ Zᵀ D^½, which is only ever made a block at a time."""

    columns: Columns
    means: Floats
    standardise: bool
    row_weights: Floats | None
    column_weights: Floats | None
    tick: Tick

    @property
    def unit(self) -> float:
        """Equal weights are applied to the small product, which saves a pass over the table."""
        return 1 / len(self.columns[0]) if self.row_weights is None else 1.0

    def weighted(self, block: Floats, rows: slice) -> Floats:
        return block if self.row_weights is None else np.multiply(block, np.sqrt(self.row_weights[rows]), out=block)

    def multipliers(self, deviations: Floats, some: slice) -> Floats:
        multipliers = 1 / deviations if self.standardise else np.ones(len(deviations))
        return multipliers if self.column_weights is None else multipliers * np.sqrt(self.column_weights[some])


def _of_tall(table: _Scaled, product: Floats | None, rank: int, wanted: Wanted, constants: bool) -> Decomposition:
    def cross_product(coefficients: Floats | None = None) -> Floats:
        def visit(rows: slice, block: Floats) -> Floats:
            block = table.weighted(block, rows)
            block = block if coefficients is None else coefficients @ block
            return block @ block.T

        return sum_over_blocks(table.columns, table.means, visit, table.tick) * table.unit

    product = cross_product() if product is None else product
    deviations = np.sqrt(np.diag(product)) if constants else checked_deviations(np.diag(product))
    multipliers = table.multipliers(deviations, _ALL)
    product *= np.outer(multipliers, multipliers)
    values, vectors = _eigenpairs(product, lambda basis: cross_product(basis.T * multipliers), rank, wanted, table.tick)
    offsets = (table.means * multipliers) ** 2
    # Without all the vectors, none of the eigenvalues is weak.
    real = _real(values, offsets @ vectors**2 if vectors.shape[1] == rank else offsets.mean())
    vectors = vectors[:, real[: vectors.shape[1]]][:, : wanted.among(values)]
    return Decomposition(table.means, deviations, multipliers, values[real], vectors * orientation(vectors))


def _of_wide(table: _Scaled, rank: int, wanted: Wanted, constants: bool) -> Decomposition:
    variances, multipliers = np.empty((2, len(table.columns)))

    def first_visit(some: slice, block: Floats) -> Floats:
        block = table.weighted(block, _ALL)
        variances[some] = np.einsum("ij,ij->i", block, block) * table.unit
        with np.errstate(divide="ignore"):  # refused by name below
            multipliers[some] = table.multipliers(np.sqrt(variances[some]), some)
        block *= multipliers[some, None]
        return block.T @ block

    def times(basis: Floats) -> Floats:
        images = np.empty((len(table.columns), basis.shape[1]))

        def visit(some: slice, block: Floats) -> float:
            images[some] = table.weighted(block, _ALL) @ basis * (multipliers[some, None] * np.sqrt(table.unit))
            return 0

        sum_over_variables(table.columns, table.means, visit, table.tick)
        return images

    product = sum_over_variables(table.columns, table.means, first_visit, table.tick) * table.unit
    deviations = np.sqrt(variances) if constants else checked_deviations(variances)
    values, vectors = _eigenpairs(product, lambda basis: (images := times(basis)).T @ images, rank, wanted, table.tick)
    real = _real(values, float(np.mean((table.means * multipliers) ** 2)))
    vectors = times(vectors[:, real[: vectors.shape[1]]][:, : wanted.among(values)])
    vectors /= np.maximum(np.linalg.norm(vectors, axis=0), 1e-300)
    return Decomposition(table.means, deviations, multipliers, values[real], vectors * orientation(vectors))


def _real(eigenvalues: Floats, offsets: Floats | float) -> Mask:
    """Which are more than the rounding of the cells, given the table's squared distance from zero along each."""
    real = eigenvalues > np.minimum(_NULL * (eigenvalues[0] + offsets), _NEVER_NULL * eigenvalues[0])
    real[0] = True
    return real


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


def _eigenpairs(
    product: Floats, product_within: Callable[[Floats], Floats], rank: int, wanted: Wanted, tick: Tick
) -> tuple[Floats, Floats]:
    """The `rank` first eigenvalues, and at least the wanted vectors.

    The weak ones are taken again from the data, within their own subspace.
    """
    if len(product) >= max(_LARGE, 30 * wanted.fewest):
        values = all_eigenvalues(product, tick)[:rank]
        axes = wanted.among(values)
        pays = values[-1] > _WEAK * values[0] and len(product) >= 30 * axes
        found = leading_eigenpairs(product.__matmul__, len(product), axes, 0, tick) if pays else None
        # Lanczos's method can miss the twin of a repeated eigenvalue.
        if found is not None and np.allclose(found[0], values[:axes], rtol=1e-9, atol=0):
            return values, found[1]
    (values, vectors), start = all_eigenpairs(product, tick), 0
    while values[start] > _NULL * values[0]:
        start += int(np.count_nonzero(values[start:] > _WEAK * values[start]))
        if start >= rank:
            break
        values[start:], rotation = all_eigenpairs(product_within(vectors[:, start:]), tick)
        for first in range(0, len(vectors), 500):
            tick(0)
            vectors[first : first + 500, start:] @= rotation
    return values[:rank], vectors[:, :rank]
