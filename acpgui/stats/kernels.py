"""The six kernels, with scikit-learn's formulas."""

from dataclasses import dataclass

import numpy as np

from acpgui.stats.arrays import Floats

_WIDTH_SAMPLE = 1000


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

    def diagonal(self, left: Floats, right: Floats) -> Floats:
        """The kernel of each row with itself."""
        if self.name in ("rbf", "laplacian"):
            return np.ones(len(left))
        return self._finish(np.einsum("ij,ij->i", left, right))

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


def default_gamma(name: str, rows: Floats) -> float:
    """One over the median distance between rows (squared for rbf, city-block for laplacian); otherwise 1/p."""
    if name not in ("rbf", "laplacian"):
        return 1 / rows.shape[1]
    from scipy.spatial.distance import pdist

    if len(rows) > _WIDTH_SAMPLE:
        # Taken evenly by distance to the centre, so the order of the rows does not matter.
        order = np.argsort(np.einsum("ij,ij->i", rows, rows), kind="stable")
        rows = rows[order[((np.arange(_WIDTH_SAMPLE) + 0.5) * len(rows) / _WIDTH_SAMPLE).astype(int)]]
    distances = pdist(rows, "sqeuclidean") if name == "rbf" else pdist(rows, "cityblock")
    distances = distances[distances > 0]
    return float(1 / np.median(distances)) if distances.size else 1 / rows.shape[1]
