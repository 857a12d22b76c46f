"""The weighted decomposition of the profiles."""

from functools import cache, partial

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.artefacts import artefacts
from acpgui.analysis.aids.clusters import clusters
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.aids.individuals import individuals
from acpgui.analysis.aids.retention import retention
from acpgui.analysis.aids.supplementary import supplementary_categories, supplementary_rows
from acpgui.analysis.axes import Axes, Spectrum
from acpgui.analysis.chance import wanted_axes
from acpgui.analysis.method import Fit, Watch
from acpgui.base.options import Settings
from acpgui.base.progress import stage
from acpgui.methods.ca.chance import Independence
from acpgui.methods.ca.checks import require_inertia
from acpgui.methods.ca.columns import count_columns, supplementary_counts
from acpgui.methods.ca.independence import independence
from acpgui.methods.ca.sentences import CA_CONVENTIONS
from acpgui.methods.ca.supplementary import supplementary_measurements
from acpgui.stats.decomposition import decompose


def fit(table: ActiveTable, settings: Settings, watch: Watch) -> Fit:
    profiles, weights = np.asarray(table.columns), table.sample.weights
    masses = profiles @ weights
    unrelated = Independence(table, masses, settings)
    linear = decompose(
        profiles,
        wanted_axes(settings, unrelated.most_advised),
        standardise=False,
        row_weights=weights,
        column_weights=1 / masses,
        constants=True,
        tick=stage(watch.tick, 0, 0.6),
    )
    require_inertia(linear.eigenvalues)
    row_coordinates, row_distances = linear.project(profiles, stage(watch.tick, 0.6, 1))
    column_coordinates = linear.vectors * np.sqrt(linear.eigenvalues[: linear.vectors.shape[1]] / masses[:, None])
    column_distances = (linear.deviations / masses) ** 2
    return Fit(
        axes=Axes(
            coordinates=row_coordinates,
            project=linear.project,
            distances=row_distances,
            spectrum=Spectrum(linear.eigenvalues, float(linear.eigenvalues.sum())),
            linear=linear,
            chance=cache(lambda: unrelated.chance(linear.eigenvalues)),
        ),
        aids=[
            scree,
            partial(artefacts, contributions=100 * linear.vectors**2),
            individuals,
            partial(
                count_columns,
                coordinates=column_coordinates,
                distances=column_distances,
                contributions=100 * linear.vectors**2,
            ),
            supplementary_rows,
            supplementary_counts,
            supplementary_measurements,
            supplementary_categories,
            partial(independence, unrelated=unrelated, distances=column_distances),
            clusters,
            partial(retention, own_rules=partial(unrelated.rivals, linear.eigenvalues)),
        ],
        conventions=CA_CONVENTIONS,
    )
