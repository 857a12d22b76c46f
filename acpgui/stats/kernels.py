"""The six kernels, with scikit-learn's formulas."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from acpgui.base.progress import Tick
from acpgui.stats.arrays import Floats
from acpgui.stats.threads import sum_over_runs

_WIDTH_SAMPLE = 1000
_NEAR = 0.15  # a quantile of the distances
_NARROWEST = 0.25  # of the median: narrower, a tight group takes the first axes for itself
_ROUNDING = 1e-14  # of the largest distance: nearer rows are copies of one another
_STRIP_CELLS = 200_000
_SHARES = 8


@dataclass(frozen=True)
class Kernel:
    name: str
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 1.0

    @property
    def may_be_indefinite(self) -> bool:
        return self.name == "sigmoid" or (self.name == "poly" and self.coef0 < 0)

    def factors(self, rows: Floats) -> tuple[Floats, Floats]:
        """Left and right forms of (n, p) rows, such that `fill` needs one matrix product for a block."""
        ones = np.ones((len(rows), 1))
        squares = np.einsum("ij,ij->i", rows, rows)[:, None]
        match self.name:
            case "rbf":
                return self.gamma * np.hstack([2 * rows, -squares, -ones]), np.hstack([rows, ones, squares])
            case "poly" | "sigmoid":
                return np.hstack([self.gamma * rows, self.coef0 * ones]), np.hstack([rows, ones])
            case "cosine":
                rows = rows / np.sqrt(np.where(squares > 1e-24, squares, np.inf))
        return rows, rows

    def fill(self, left: Floats, right: Floats, out: Floats) -> Floats:
        """Writes into `out` the kernel between every left row and every right row."""
        if self.name == "laplacian":
            from scipy.spatial.distance import cdist

            np.multiply(cdist(left, right, "cityblock"), -self.gamma, out=out)
        else:
            np.matmul(left, right.T, out=out)
        return self._finish(out)

    def sum_over_strips(
        self, rows: Floats, support: Floats, visit: Callable[[slice, Floats], Floats | float], tick: Tick
    ) -> Floats:
        """The sum of `visit(part, strip)`, where `strip` is the kernel between `rows[part]` and the support."""
        size = max(_STRIP_CELLS // len(support), 32)

        def visit_run(start: int, buffer: Floats) -> Floats | float:
            part = slice(start, start + size)
            left = self.factors(rows[part])[0]
            return visit(part, self.fill(left, support, buffer[: len(left)]))

        return sum_over_runs(range(0, len(rows), size), _SHARES, (size, len(support)), visit_run, tick)

    def diagonal(self, rows: Floats) -> Floats:
        """The kernel of each row with itself."""
        if self.name in ("rbf", "laplacian"):
            return np.ones(len(rows))
        return self._finish(np.einsum("ij,ij->i", *self.factors(rows)))

    def _finish(self, values: Floats) -> Floats:
        match self.name:
            case "rbf" | "laplacian":
                np.exp(values, out=values)
            case "sigmoid":
                np.tanh(values, out=values)
            case "poly":
                base = values.copy()
                with np.errstate(over="ignore"):
                    for _ in range(self.degree - 1):  # several times faster than np.power
                        values *= base
        return values


def default_gamma(name: str, rows: Floats, near: bool = False) -> float:
    """One over the median distance between rows (squared for rbf, city-block for laplacian); otherwise 1/p.

    With `near`, a shorter distance is taken. It is much shorter only in few dimensions, where shapes can be nested.
    """
    if name not in ("rbf", "laplacian"):
        return 1 / rows.shape[1]
    from scipy.spatial.distance import pdist

    if len(rows) > _WIDTH_SAMPLE:
        # Taken evenly by distance to the centre, so the order of the rows does not matter.
        order = np.argsort(np.einsum("ij,ij->i", rows, rows), kind="stable")
        rows = rows[order[((np.arange(_WIDTH_SAMPLE) + 0.5) * len(rows) / _WIDTH_SAMPLE).astype(int)]]
    distances = pdist(rows, "sqeuclidean") if name == "rbf" else pdist(rows, "cityblock")
    distances = distances[distances > _ROUNDING * distances.max(initial=0)]
    if not distances.size:
        return 1 / rows.shape[1]
    short, median = np.quantile(distances, [_NEAR, 0.5])
    return float(1 / max(short, _NARROWEST * median) if near else 1 / median)
