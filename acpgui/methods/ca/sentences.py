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
from acpgui.methods.ca.chance import Independence
from acpgui.stats.significance import chi2_p

_MOST_SCARCE = 0.2  # Cochran's share of expected counts under 5
_NO_PATTERN = Message(
    "The cells vary more than random counts do, but in no common pattern: shuffled columns give axes as strong."
)

CA_CONVENTIONS = (
    (Message("Distance"), Message("χ², between profiles. Rows and columns are weighted by their totals.")),
    (Message("Map"), Message("Symmetric: rows and columns both have principal coordinates.")),
    LINEAR_SIGNS,
)


def heaviest_columns(result: Result, axis: int) -> Iterator[Message]:
    contributions = result.table(COLUMN_CONTRIBUTIONS).values[:, axis]
    return heaviest_sides(result.table(COLUMN_POINTS.coordinates), contributions, axis)


def judged_independence(basis: Basis, unrelated: Independence) -> Findings:
    weights, inertia, total = basis.table.sample.weights, basis.spectrum.inertia, unrelated.total
    chi2, freedom = total * inertia, (len(weights) - 1) * (basis.width - 1)
    values = {"chi2": chi2, "df": freedom, "p_value": np.nan, "inertia": inertia}
    if not unrelated.are_counts:
        untested = Message("Some cells are not whole numbers, so they are no counts and the χ² test does not apply.")
        return Findings(values, [Notice(untested)])
    p_value = float(chi2_p(chi2, freedom))
    test = chi2_test(chi2, freedom, p_value)
    scarce = np.searchsorted(np.sort(weights), 5 / (total * unrelated.masses)).sum() / (len(weights) * basis.width)
    if scarce > _MOST_SCARCE and not np.isnan(by_simulation := unrelated.simulated_p(inertia)):
        p_value = by_simulation
        test = Message(
            "{test}, by simulation, since {share:.0f} % of the expected counts are under 5",
            test=chi2_test(chi2, freedom, p_value),
            share=100 * scarce,
        )
    values["p_value"] = p_value
    if p_value < 0.05:
        remarks = [Message("Rows and columns are not independent ({test}).", test=test)]
        if not basis.advised and unrelated.is_shuffled(basis.spectrum.eigenvalues):
            remarks.append(_NO_PATTERN)
        return Findings(values, remarks=remarks)
    remark = Message("Rows and columns may be independent, and the map may show only chance ({test}).", test=test)
    return Findings(values, [Notice(remark, warning=True)] if basis.advised else [], [remark])
