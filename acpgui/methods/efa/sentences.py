"""The verdict on a factor model, and what is said of its gaps."""

from collections.abc import Mapping

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import Findings
from acpgui.base.messages import Message, Plural, names
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.factors import most_factors

_CLOSE, _FAIR, _POOR = 0.05, 0.08, 0.10  # RMSEA (MacCallum, Browne and Sugawara, 1996)
_GOOD_TLI, _LOW_TLI = 0.9495, 0.9


def pairwise_gaps(table: ActiveTable) -> Message:
    return Plural(
        "{count:,} cell is missing, in {columns}. Each correlation uses the rows that have both values; "
        "the cell is filled for the scores alone.",
        "{count:,} cells are missing, in {columns}. Each correlation uses the rows that have both values; "
        "the cells are filled for the scores alone.",
        sum(map(len, table.gaps.values())),
        columns=names(table.names[rank] for rank in table.gaps),
    )


def judged_fit(basis: Basis, indices: Mapping[str, float], *, applies: bool) -> Findings:
    if basis.is_all_chance:
        return Findings(indices, remarks=[Message("No factor beats chance, so the fit gets no verdict.")])
    if not applies:
        remark = Message(
            "χ², the RMSEA and the TLI do not apply to these correlations, so the fit gets no verdict. "
            "The factors leave residual correlations of about {rmsr:.3f}.",
            rmsr=indices["rmsr"],
        )
        return Findings(indices, remarks=[remark])
    if not np.isfinite(indices["rmsea"]):
        return Findings(indices)
    figures = Message(
        "RMSEA = {rmsea:.3f} (90 % interval: {rmsea_lower:.3f} to {rmsea_upper:.3f}), TLI = {tli:.3f}, "
        "χ² = {chi2:,.1f} on {df:,.0f} d.f.",
        **indices,
    )
    lower, upper = indices["rmsea_lower"], indices["rmsea_upper"]
    if lower > _FAIR or (lower > _CLOSE and indices["rmsea"] > _POOR and indices["p_value"] < 0.001):
        remark = Message("The model fits poorly: {figures}", figures=figures)
        more = Remedy(Message("Try one more factor"), Reanalyse(basis.analysis.method, {"axes": basis.kept + 1}))
        notice = Notice(remark, more if basis.kept < most_factors(basis.width) else None, warning=True)
        return Findings(indices, [notice], [remark])
    if upper > _POOR or (upper > _FAIR and lower < _CLOSE):
        remark = Message("The sample is too small to tell whether the model fits: {figures}", figures=figures)
    elif upper > _FAIR:
        remark = Message("The model's fit is mediocre: {figures}", figures=figures)
    elif indices["tli"] >= _GOOD_TLI and indices["rmsea"] < 0.06:
        remark = Message("The model fits well: {figures}", figures=figures)
    elif indices["tli"] < _LOW_TLI:
        remark = Message("The RMSEA is acceptable, but the TLI is low: {figures}", figures=figures)
    else:
        remark = Message("The model fits acceptably: {figures}", figures=figures)
    return Findings(indices, remarks=[remark])
