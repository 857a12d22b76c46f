"""KMO and Bartlett's test."""

from functools import cache

import numpy as np

from acpgui.methods.aids.basis import MOST_VARIABLES, VARIABLE, Aid, Basis
from acpgui.model.messages import Message, names
from acpgui.model.notices import Notice
from acpgui.model.result import Findings, Table
from acpgui.stats.adequacy import bartlett, kmo, redundant_variables

_KEYS = ("kmo", "bartlett_chi2", "bartlett_df", "bartlett_p")


def adequacy(basis: Basis) -> Aid:
    rows = len(basis.counts) or basis.table.size

    @cache
    def obstacle() -> Message | None:
        if basis.width >= rows:
            return Message("there are at least as many variables as rows")
        if basis.width > MOST_VARIABLES:
            return Message("there are over 1,000 variables")
        correlations, size = basis.evidence
        if basis.table.sample.filled and (size <= basis.width or np.linalg.eigvalsh(correlations)[0] < -1e-10):
            return Message("the gaps leave too few complete pairs of values to give consistent correlations")
        if redundant := redundant_variables(correlations):
            return Message(
                "{columns} are tied by an exact linear relation",
                columns=names(basis.table.titles[at] for at in redundant),
            )
        return None

    def findings() -> Findings:
        if (why := obstacle()) is not None:
            notice = Notice(Message("KMO and Bartlett's test cannot be computed, because {reason}.", reason=why))
            return Findings(dict.fromkeys(_KEYS, np.nan), [notice])
        return Findings(dict(zip(_KEYS, (kmo(basis.evidence[0])[0], *bartlett(*basis.evidence)), strict=True)))

    if basis.width >= rows or basis.width > MOST_VARIABLES:
        return Aid(findings=findings)
    table = Table(
        Message("KMO by variable"),
        Message("How much of a variable's correlation is shared rather than private to pairs; under 0.5 is poor."),
        VARIABLE,
        basis.table.titles,
        [Message("KMO")],
        lambda: (np.full(basis.width, np.nan) if obstacle() else kmo(basis.evidence[0])[1])[:, None],
    )
    return Aid({"column_kmo": table}, findings)
