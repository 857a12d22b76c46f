"""For methods whose axes have no eigenvalues: whether the table holds anything but chance."""

from functools import cache

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import Aid, AidMaker
from acpgui.analysis.aids.retention import advised_findings
from acpgui.analysis.chance import pca_chance
from acpgui.analysis.result import Findings
from acpgui.analysis.scaling import Scaling
from acpgui.base.options import Settings
from acpgui.methods.kpca.chance import KernelChance
from acpgui.stats.kernels import Kernel, default_gamma

_WIDTH_ROWS = 500


def any_structure(table: ActiveTable, settings: Settings) -> AidMaker:
    """Advises as many axes as PCA does or, when that is none, as many as kernel PCA does."""

    @cache
    def findings() -> Findings:
        count = pca_chance(table, settings).count
        if not count:
            scaling, some = Scaling.of(table), table.some_rows(_WIDTH_ROWS, settings["seed"])
            gamma = default_gamma("rbf", scaling.rows([column[some] for column in table.columns]), near=True)
            curved = KernelChance(table, scaling, Kernel("rbf", gamma), settings["seed"])
            chance = curved.of(np.empty(0))
            count = min(chance.count or int(chance.unseen_shape), len(table.titles) - 1)
        found = advised_findings(count)
        return Findings(found.values, found.notices, [notice.message for notice in found.notices])

    return lambda _basis: Aid(findings=findings)
