"""What is said of a correspondence analysis."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.adequacy import chi2_test
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.points import COLUMN_CONTRIBUTIONS, COLUMN_POINTS
from acpgui.analysis.result import Findings, Result
from acpgui.analysis.scaling import LINEAR_SIGNS
from acpgui.analysis.views.phrases import heaviest_sides
from acpgui.base.messages import Message
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Floats
from acpgui.stats.significance import chi2_p

CA_CONVENTIONS = (
    (Message("Distance"), Message("χ², between profiles. Rows and columns are weighted by their totals.")),
    (Message("Map"), Message("Symmetric: rows and columns both have principal coordinates.")),
    LINEAR_SIGNS,
)


def heaviest_columns(result: Result, axis: int) -> Iterator[Message]:
    contributions = result.table(COLUMN_CONTRIBUTIONS).values[:, axis]
    return heaviest_sides(result.table(COLUMN_POINTS.coordinates), contributions, axis)


def judged_independence(basis: Basis, masses: Floats) -> Findings:
    """The χ² test, and the reasons to doubt it. `masses` are the columns'."""
    table, weights, inertia = basis.table, basis.table.sample.weights, basis.spectrum.inertia
    total, freedom = table.chosen["total"], (len(weights) - 1) * (basis.width - 1)
    p_value, notices = float(chi2_p(total * inertia, freedom)), []
    scarce = np.searchsorted(np.sort(weights), 5 / (total * masses)).sum() / (len(weights) * basis.width)
    if any(
        (np.nan_to_num(basis.dataset.columns[at].numbers[table.sample.active_rows]) % 1).any()
        for at in table.sample.active_columns
    ):
        notices.append(Notice(Message("Some cells are not whole numbers. The χ² test holds only for true counts.")))
    elif scarce > 0.2:
        message = Message(
            "{share:.0f} % of the expected counts are under 5, so the χ² test is only a rough guide.",
            share=100 * scarce,
        )
        notices.append(Notice(message))
    test = chi2_test(total * inertia, freedom, p_value)
    remark = Message("Rows and columns are not independent ({test}).", test=test)
    if p_value >= 0.05:
        remark = Message("Rows and columns may be independent, and the map may show only chance ({test}).", test=test)
        notices.append(Notice(remark, warning=True))
    values = {"chi2": total * inertia, "df": freedom, "p_value": p_value, "inertia": inertia}
    return Findings(values, notices, [remark])
