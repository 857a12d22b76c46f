"""Rules for how many axes to keep."""

import numpy as np

from acpgui.stats.arrays import Floats, Tick, no_tick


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
    random, width, freedom = np.random.default_rng(seed), len(spreads), size - 1
    rank, spectra = min(width, freedom), []
    for draw in range(draws):
        tick(draw / draws)
        factor = random.standard_normal((width, rank))
        if freedom >= width:  # Bartlett's factor of a Wishart matrix: its cost does not grow with the rows
            factor = np.tril(factor, -1) + np.diag(np.sqrt(random.chisquare(freedom - np.arange(width))))
        factor *= (spreads / np.linalg.norm(factor, axis=1))[:, None]
        spectra.append(np.linalg.eigvalsh(factor.T @ factor)[::-1])
    return np.quantile(spectra, 0.95, axis=0)
