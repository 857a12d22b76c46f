"""Rules for how many axes to keep."""

import numpy as np

from acpgui.base.progress import Tick, no_tick
from acpgui.stats.arrays import Floats
from acpgui.stats.eigen import stoppable
from acpgui.stats.threads import in_threads

_RUN_CELLS = 200_000


def leading_run(eigenvalues: Floats, thresholds: Floats | float) -> int:
    """How many axes exceed their threshold before the first that does not."""
    above = eigenvalues > np.asarray(thresholds) * (1 + 1e-10)
    return len(above) if above.all() else int(above.argmin())


def broken_stick(pieces: int) -> Floats:
    """The expected shares of a stick broken at random, longest first (Frontier)."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def elbow(eigenvalues: Floats) -> int:
    """The number of axes before the point that lies furthest under the line from the first to the last."""
    sag = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues)) - eigenvalues
    return max(1, int(sag.argmax()))


def chance_eigenvalues(spreads: Floats, size: int, draws: int, seed: int, tick: Tick = no_tick) -> Floats:
    """The 95th percentile of each eigenvalue for independent normal variables with these deviations (Horn)."""
    width, freedom = len(spreads), size - 1
    rank = min(width, freedom)
    run = int(np.clip(_RUN_CELLS // (width * rank), 1, draws // 4))
    below = np.tril_indices(width if freedom >= width else 0, -1)

    def spectra(first: int) -> Floats:
        tick(first / draws)
        random, count = np.random.default_rng([seed, first]), min(run, draws - first)
        if freedom >= width:  # Bartlett's factor of a Wishart matrix: its cost does not grow with the rows
            factors, places = np.zeros((count, width, width)), np.arange(width)
            factors[:, below[0], below[1]] = random.standard_normal((count, len(below[0])))
            factors[:, places, places] = np.sqrt(random.chisquare(freedom - places, (count, width)))
        else:
            factors = random.standard_normal((count, width, rank))
        factors *= (spreads / np.sqrt(np.einsum("ijk,ijk->ij", factors, factors)))[:, :, None]
        return stoppable(_squared_singular_values, factors, tick, effort=0.7 + 0.5 * width / rank)

    return np.quantile(np.vstack(in_threads(spectra, range(0, draws, run))), 0.95, axis=0)


def _squared_singular_values(matrices: Floats) -> Floats:
    return np.linalg.eigvalsh(matrices.mT @ matrices)[:, ::-1]
