"""How many factors the correlations hold."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np

from acpgui.analysis.axes import Chance
from acpgui.analysis.chance import FEWEST_DRAWS, draws_for, simulation_cost
from acpgui.base.lazy import lazy
from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.base.progress import Tick, checkpoint
from acpgui.stats.arrays import Floats
from acpgui.stats.factors import Extraction, degrees_of_freedom, extract, fit_indices, most_factors
from acpgui.stats.permutations import padded
from acpgui.stats.retention import Alteration, NoiseLaw, average_partials, chance_eigenvalues, leading_run, reduced

_CLOSE_FIT = 0.05  # the RMSEA at which no factor is added
_ROWS_PER_VARIABLE = 2  # with fewer, squared multiple correlations are mostly chance
_NEARLY_SINGULAR = 1e-3
_MOST_COMPONENTS = 50


@dataclass(frozen=True, eq=False, kw_only=True)
class Counting:
    correlations: Floats
    eigenvalues: Floats  # the positive ones
    size: float  # NaN when unknown
    settings: Settings
    noise_factors: Floats | None = None  # for polychoric correlations
    _extractions: dict[int, Extraction] = field(default_factory=dict)

    @property
    def _width(self) -> int:
        return len(self.correlations)

    def extraction(self, count: int, tick: Tick = checkpoint) -> Extraction:
        if count not in self._extractions:
            self._extractions[count] = extract(self.correlations, count, self.settings["extraction"], tick)
        return self._extractions[count]

    def common(self, count: int) -> Floats:
        """(p, p) the correlations that so many factors account for."""
        loadings = self.extraction(count).loadings
        return loadings @ loadings.T

    def _simulate(self, alter: Alteration | None) -> Floats:
        draws = draws_for(simulation_cost(self._width, self.size), self.settings) or FEWEST_DRAWS
        size, seed = max(round(self.size), 2), self.settings["seed"]
        return chance_eigenvalues(np.ones(self._width), size, draws, seed, checkpoint, alter=alter)

    @lazy
    def _limits(self) -> Floats:
        """Those of parallel analysis."""
        if self.noise_factors is not None:
            return padded(self._simulate(partial(np.multiply, self.noise_factors)), len(self.eigenvalues))
        if not draws_for(simulation_cost(self._width, self.size), self.settings):
            return NoiseLaw(self._width, self.size).highest(self.eigenvalues)
        return padded(self._simulate(None), len(self.eigenvalues))

    @lazy
    def components(self) -> int:
        """By parallel analysis or, without a sample size, by Kaiser's rule."""
        return leading_run(self.eigenvalues, self._limits if self.size > 0 else 1.0)

    @lazy
    def by_reduced_matrix(self) -> float:
        """Parallel analysis with squared multiple correlations on the diagonal; NaN where those cannot be trusted."""
        is_sound = len(self.eigenvalues) == self._width and self.eigenvalues[-1] > _NEARLY_SINGULAR
        if not is_sound or self.noise_factors is not None or not self.size > _ROWS_PER_VARIABLE * self._width:
            return np.nan
        own = np.linalg.eigvalsh(reduced(self.correlations))[::-1]
        return leading_run(own, np.maximum(self._simulate(reduced), 0))

    def _needs_more(self, count: int) -> bool:
        if self.noise_factors is None:
            rmsea = fit_indices(self.correlations, self.common(count), count, self.size)["rmsea"]
            if rmsea <= _CLOSE_FIT:
                return False
            if not np.isnan(self.by_reduced_matrix):
                return count < self.by_reduced_matrix
        # There is no usable χ², so what is left must beat chance by itself, and matter.
        residuals = self.correlations - self.common(count)
        np.fill_diagonal(residuals, 0)
        noise = np.mean(np.square(1 if self.noise_factors is None else self.noise_factors)) / self.size
        left = (residuals**2).sum() / 2 / max(degrees_of_freedom(self._width, count), 1)
        return bool(np.linalg.eigvalsh(residuals)[-1] > self._limits[0] - 1 and left - noise > (_CLOSE_FIT / 2) ** 2)

    @lazy
    def advised(self) -> int:
        """Parallel analysis misses factors that are correlated, so more are added while the model needs them."""
        most = most_factors(self._width)
        count = min(self.components, most)
        if self.size > 0 and self.settings["axes_by"] == "fit":
            while 0 < count < most and self._needs_more(count):
                count += 1
        return count

    def chance(self) -> Chance:
        return Chance(simulated=self._limits, limits=self._limits, count=self.advised, variables=self._width)

    @lazy
    def average_partials(self) -> Floats:
        return average_partials(self.correlations, min(self._width - 1, _MOST_COMPONENTS))

    def rivals(self) -> dict[Message, float]:
        return {
            Message("Parallel analysis, reduced matrix"): self.by_reduced_matrix,
            Message("Velicer's MAP"): int(np.nanargmin(self.average_partials)),
        }
