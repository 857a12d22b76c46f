"""Exact kernel PCA (Schölkopf, Smola and Müller), from one triangle of the kernel."""

from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.eigen import all_eigenpairs, all_eigenvalues, leading_eigenpairs
from acpgui.stats.kernels import Kernel
from acpgui.stats.threads import in_threads

_STRIP_ROWS = 64
_WHOLE_SPECTRUM_ROWS = 500
_LEADING_EIGENVALUES = 12
_SPARE_EIGENVALUES_ROWS = 4000  # beyond, eigenvalues that only lengthen the scree plot would double the time
# Below this share of the kernel's largest entry, an eigenvalue is rounding.
_NULL = 1e-12


class DegenerateKernelError(ArithmeticError):
    """The kernel overflows, or has no positive axis that can be computed."""


@dataclass(frozen=True, eq=False)
class KernelMap:
    """Places rows on k axes, from their kernel values with m support rows."""

    kernel: Kernel
    support: Floats  # in the kernel's right form
    dual: Floats  # (m, k)
    offsets: Floats  # (k,) what centres the coordinates
    to_mean: Floats  # (m,) gives a row's mean kernel value with the training rows
    grand_mean: float

    def project(self, rows: Floats, tick: Tick = no_tick) -> tuple[Floats, Floats]:
        """The (n, k) coordinates of rows, centred with the training means, and their squared distances."""
        coefficients = np.column_stack([self.dual, self.to_mean])
        coordinates, distances = np.empty((self.dual.shape[1], len(rows))).T, np.empty(len(rows))

        def place(part: slice, strip: Floats) -> float:
            products = strip @ coefficients
            coordinates[part] = products[:, :-1] - self.offsets
            distances[part] = self.kernel.diagonal(rows[part]) - 2 * products[:, -1] + self.grand_mean
            return 0

        self.kernel.sum_over_strips(rows, self.support, place, tick)
        return coordinates, distances


@dataclass(frozen=True, eq=False)
class KernelAxes:
    """The kernel principal axes of n rows, of which k are kept."""

    mapping: KernelMap
    eigenvalues: Floats  # positive, decreasing; only the leading ones for a large table
    inertia: float  # the sum of all the positive eigenvalues
    negative_inertia: float  # the size of the sum of the negative ones
    coordinates: Floats  # (n, k)
    distances: Floats  # (n,) squared, to the centre, in the feature space


def kernel_axes(rows: Floats, kernel: Kernel, axes: int, weights: Floats, tick: Tick = no_tick) -> KernelAxes:
    """Diagonalises D^½ K̃ D^½, where K̃ is the kernel of (n, p) rows centred on both sides and D holds the weights."""
    from scipy.linalg.blas import dsymv

    count = len(rows)
    left, right = kernel.factors(rows)
    lower = np.zeros((count, count))

    def fill_strip(start: int) -> None:
        tick(0.5 * (start / count) ** 2)
        stop = min(start + _STRIP_ROWS, count)
        kernel.fill(left[start:stop], right[:stop], lower[start:stop, :stop])

    in_threads(fill_strip, range(0, count, _STRIP_ROWS))

    def times_kernel(vector: Floats) -> Floats:
        return np.asarray(dsymv(1.0, lower.T, vector, lower=0))

    means, diagonal, roots = times_kernel(weights), np.diag(lower).copy(), np.sqrt(weights)
    if not np.isfinite(means).all():
        raise DegenerateKernelError
    grand_mean = means @ weights
    distances = diagonal - 2 * means + grand_mean
    floor = _NULL * max(np.abs(diagonal).max(), np.abs(means).max())
    inertia, negative = float(distances @ weights), 0.0

    def centred_in_place() -> Floats:
        np.subtract(lower, means, out=lower)
        np.subtract(lower, (means - grand_mean)[:, None], out=lower)
        np.multiply(lower, roots, out=lower)
        return np.multiply(lower, roots[:, None], out=lower)

    def times_centred(vector: Floats) -> Floats:
        scaled = roots * vector
        product = times_kernel(scaled - weights * scaled.sum())
        return np.asarray(roots * (product - weights @ product))

    wanted = max(axes, _LEADING_EIGENVALUES) if count <= _SPARE_EIGENVALUES_ROWS else axes
    if count <= max(_WHOLE_SPECTRUM_ROWS, 4 * wanted):
        values, vectors = all_eigenpairs(centred_in_place(), tick)
        spectrum = values
    else:
        # An eigenvalue's error goes as the square of this tolerance.
        found = leading_eigenpairs(times_centred, count, wanted, 1e-9, lambda done: tick(0.5 + 0.5 * done))
        if found is None:
            raise DegenerateKernelError
        values, vectors = found
        spectrum = all_eigenvalues(centred_in_place(), tick) if kernel.may_be_indefinite else values
    if kernel.may_be_indefinite:
        inertia, negative = float(spectrum[spectrum > floor].sum()), float(-spectrum[spectrum < -floor].sum())
    values = values[values > floor]
    if not values.size or inertia < 1000 * floor:  # what is left after centring is mostly rounding
        raise DegenerateKernelError
    kept = values[:axes]
    coordinates = vectors[:, : len(kept)] * np.sqrt(kept) / roots[:, None]
    dual = coordinates * weights[:, None] / kept
    dual -= weights[:, None] * dual.sum(axis=0)
    mapping = KernelMap(kernel, right, dual, means @ dual, weights, float(grand_mean))
    return KernelAxes(mapping, values, inertia, negative, coordinates, distances)
