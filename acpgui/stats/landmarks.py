"""Kernel PCA of a large table through a few landmark rows (Nyström's method), streamed in strips."""

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.eigen import stoppable
from acpgui.stats.kernel_axes import DegenerateKernelError, KernelAxes, KernelMap
from acpgui.stats.kernels import Kernel

_PILOT_ROWS = 10_000
_SPARE_DIRECTIONS = 40
_LISTED_EIGENVALUES = 12
_CHECKED_ROWS = 400
_NULL = 1e-9  # of the first eigenvalue; the landmarks' kernel is inverted, which costs digits


def landmark_axes(
    rows: Floats, kernel: Kernel, axes: int, weights: Floats, landmarks: int, seed: int, tick: Tick = no_tick
) -> KernelAxes:
    """The kernel must be positive semi-definite.

    A pilot sample finds a few dozen promising directions among the landmarks; all the rows then settle the axes
    within those. Only the pilot costs the square of the number of landmarks.
    """
    random = np.random.default_rng(seed)
    left, support = kernel.factors(rows[random.permutation(len(rows))[:landmarks]])
    among = kernel.fill(left, support, np.empty((len(left), len(left))))
    if not 0 < np.trace(among) < 1e100:  # products of kernel values would overflow
        raise DegenerateKernelError
    tick(0.05)
    among[np.diag_indices(len(left))] += 1e-9 * np.trace(among) / len(left)
    whitening = stoppable(_whitening, among, tick, effort=0.5)
    pilot = (
        rows[random.choice(len(rows), _PILOT_ROWS, p=weights)] if len(rows) > _PILOT_ROWS or np.ptp(weights) else rows
    )
    directions = whitening @ _leading_directions(pilot, kernel, support, whitening, axes + _SPARE_DIRECTIONS, tick)

    def moments(part: slice, strip: Floats) -> Floats:
        features = strip @ directions
        return np.concatenate([weights[part] @ strip, (features.T * weights[part] @ features).ravel()])

    sums = kernel.sum_over_strips(rows, support, moments, lambda done: tick(0.4 + 0.3 * done))
    means, products = sums[: len(support)], sums[len(support) :].reshape(directions.shape[1], -1)
    values, rotation = np.linalg.eigh(products - np.outer(means @ directions, means @ directions))
    order = np.argsort(-values)[: min(np.count_nonzero(values > _NULL * values.max()), max(axes, _LISTED_EIGENVALUES))]
    dual, centre = directions @ rotation[:, order[:axes]], means @ whitening
    mapping = KernelMap(kernel, support, dual, means @ dual, whitening @ centre, float(centre @ centre))
    coordinates, distances = mapping.project(rows, lambda done: tick(0.7 + 0.3 * done))
    inertia = float(distances @ weights)
    if not order.size or not inertia > 1e-7 * mapping.grand_mean:
        raise DegenerateKernelError
    return KernelAxes(mapping, values[order], inertia, 0.0, coordinates, distances)


def _whitening(among: Floats) -> Floats:
    """From kernel values to orthonormal features."""
    return np.linalg.inv(np.linalg.cholesky(among)).T


def _leading_directions(
    pilot: Floats, kernel: Kernel, support: Floats, whitening: Floats, count: int, tick: Tick
) -> Floats:
    """An orthonormal basis that holds the leading axes of the pilot rows, by subspace iteration."""
    strip = kernel.fill(kernel.factors(pilot)[0], support, np.empty((len(pilot), len(support))))
    strip -= strip.mean(axis=0)
    basis = np.random.default_rng(0).standard_normal((len(support), min(count, len(support))))
    for step in range(6):
        tick(0.15 + 0.04 * step)
        basis = np.linalg.qr(whitening.T @ (strip.T @ (strip @ (whitening @ basis))))[0]
    return basis


def eigenvalue_error(found: KernelAxes, rows: Floats, weights: Floats, seed: int, tick: Tick = no_tick) -> float:
    """The estimated relative error of the worst kept eigenvalue.

    On some rows, the exact kernel is applied to each axis. An exact axis would come back times its eigenvalue.
    """
    kernel, eigenvalues = found.mapping.kernel, found.eigenvalues[: found.coordinates.shape[1]]
    checked = np.random.default_rng([seed, 1]).choice(len(rows), _CHECKED_ROWS, p=weights)
    units = found.coordinates / np.sqrt(eigenvalues)
    images = kernel.sum_over_strips(
        rows, kernel.factors(rows[checked])[1], lambda part, strip: strip.T @ (units[part] * weights[part, None]), tick
    )
    residuals = images / eigenvalues - units[checked]
    residuals -= residuals.mean(axis=0)  # the kernel's centring
    return float((np.abs((units[checked] * residuals).mean(axis=0)) + (residuals**2).mean(axis=0)).max())
