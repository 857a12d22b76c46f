"""Whether χ² applies to these correlations, and by how much gaps enlarge it."""

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.options import Settings
from acpgui.base.progress import checkpoint
from acpgui.stats.adequacy import pair_share, pairwise_correlations
from acpgui.stats.arrays import Floats
from acpgui.stats.association import as_correlations
from acpgui.stats.completion import complete
from acpgui.stats.expected_axes import expected_covariances
from acpgui.stats.factors import LEAST_UNIQUENESS, degrees_of_freedom, extract, fit_indices
from acpgui.stats.normal import NormalModel

_NEGLIGIBLE_GAPS = 0.005  # of the cells
_ROWS = 2000
_FREEDOM_TO_SIMULATE = 1500  # over all the draws, which makes their mean good to 4 %
_FEWEST_DRAWS, _MOST_DRAWS = 2, 40


def inflation(table: ActiveTable, common: Floats, factors: int, settings: Settings) -> float:
    """The mean χ² of tables drawn from the model with the same gaps, over its degrees of freedom. NaN: no test."""
    width, freedom = len(common), degrees_of_freedom(len(common), factors)
    if settings["correlation"] == "polychoric" and len(table.sample.weights):
        return np.nan
    if table.observed_share > 1 - _NEGLIGIBLE_GAPS or freedom <= 0 or settings["missing"] == "mean":
        return 1.0
    some = table.some_rows(max(_ROWS, 10 * width), settings["seed"])
    gaps, weights = np.isnan(table.observed_table()[:, some]), table.sample.weights[some]
    size, weights = table.size * weights.sum(), weights / weights.sum()
    # Rows that count many individuals have their gaps in the same places, but are simulated as one each.
    size = min(size, 1 / (weights @ weights))
    truth = as_correlations(common + np.diag(np.maximum(1 - np.diag(common), LEAST_UNIQUENESS)))
    model, statistics = NormalModel(np.zeros(width), truth), []
    for draw in range(int(np.clip(_FREEDOM_TO_SIMULATE // freedom, _FEWEST_DRAWS, _MOST_DRAWS))):
        cells = np.where(gaps, np.nan, model.simulate(len(some), settings["seed"] + draw).T)
        if table.is_pairwise or settings["correlation"] == "spearman":
            correlations = pairwise_correlations(cells, weights)
            correlations = np.where(np.isnan(correlations), truth, correlations)
        else:
            completion = complete(cells, weights, size, checkpoint)
            completion.fill(cells)
            correlations = as_correlations(expected_covariances(cells, completion))
        if np.linalg.eigvalsh(correlations)[0] < 1e-8:
            return np.nan
        loadings = extract(correlations, factors, settings["extraction"], checkpoint).loadings
        statistics.append(
            fit_indices(correlations, loadings @ loadings.T, factors, size * pair_share(gaps, weights))["chi2"]
        )
    return float(np.mean(statistics) / freedom)
