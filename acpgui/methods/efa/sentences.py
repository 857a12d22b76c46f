"""The verdict on a factor model."""

from collections.abc import Mapping

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.factors import most_factors


def judged_fit(basis: Basis, indices: Mapping[str, float]) -> Findings:
    if not np.isfinite(indices["rmsea"]):
        return Findings(indices)
    poor, good = indices["rmsea"] > 0.08, indices["rmsea"] < 0.06 and indices["tli"] >= 0.9495
    figures = Message("RMSEA = {rmsea:.3f}, TLI = {tli:.3f}, χ² = {chi2:,.1f} on {df:,.0f} d.f.", **indices)
    if poor:
        remark = Message("The model fits poorly: {figures}", figures=figures)
    elif good:
        remark = Message("The model fits well: {figures}", figures=figures)
    elif indices["tli"] < 0.9:
        remark = Message("The RMSEA is acceptable, but the TLI is low: {figures}", figures=figures)
    else:
        remark = Message("The model fits acceptably: {figures}", figures=figures)
    # Parallel analysis finds too few factors when they are strongly correlated.
    more = Remedy(Message("Try one more factor"), Reanalyse(basis.analysis.method, {"axes": basis.kept + 1}))
    notice = Notice(remark, more if basis.kept < most_factors(basis.width) else None, warning=True)
    return Findings(indices, [notice] if poor else [], [remark])
