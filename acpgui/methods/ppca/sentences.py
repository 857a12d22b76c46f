"""What is said of a probabilistic model."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.retention import advised_findings
from acpgui.analysis.result import Findings, Result
from acpgui.analysis.scaling import LINEAR_SIGNS, STANDARDISED
from acpgui.analysis.views.phrases import FEW
from acpgui.base.messages import Message, Plural, names
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.figures.style import Style
from acpgui.methods.ppca.criteria import Criteria
from acpgui.methods.ppca.posteriors import Posteriors

PPCA_CONVENTIONS = (
    STANDARDISED,
    (Message("Model"), Message("Tipping and Bishop's, by maximum likelihood. Coordinates are posterior means.")),
    LINEAR_SIGNS,
)


def best_axes(basis: Basis, criteria: Criteria) -> Findings:
    by_bic, by_rows = criteria.best("bic"), criteria.best("held-out")
    remark = Plural(
        "The BIC is best with {count} axis, and the likelihood of held-out rows with {other}.",
        "The BIC is best with {count} axes, and the likelihood of held-out rows with {other}.",
        by_bic,
        other=by_rows,
    )
    remedy = Remedy(Message("Let the BIC choose"), Reanalyse(basis.analysis.method, {"axes_by": "bic"}))
    disagrees = basis.settings["axes_by"] == "hand" and basis.settings["axes"] not in (None, by_bic)
    notices = [Notice(remark, remedy)] if disagrees else []
    remarks: list[Message] = [remark]
    if max(by_bic, by_rows) > max(basis.advised, 1):
        remarks.append(Message("These count every axis that improves the model, even one too weak to be read."))
    return Findings({"axes_by_bic": by_bic, "axes_by_held_out": by_rows}, notices, remarks)


def axes_to_read(basis: Basis, _result: Result, _style: Style) -> Iterator[Message]:
    if not basis.advised or basis.artefacts.first_axis_is_few_rows:
        return
    yield Plural(
        "Read {count} axis: it carries more inertia than unrelated variables would give.",
        "Read {count} axes: they carry more inertia than unrelated variables would give.",
        basis.advised,
    )
    if basis.settings["axes_by"] == "hand" and basis.settings["axes"] is None and basis.advised == 1 < basis.kept:
        yield Message("A second is kept to draw the map.")


def caution_on_axis(basis: Basis, _result: Result, axis: int) -> Iterator[Message]:
    assert basis.axes.chance is not None
    if axis >= basis.axes.chance().count and not basis.artefacts.first_axis_is_few_rows:
        yield Message("It is not among the axes that beat chance, so read it with caution.")


def model_findings(basis: Basis, found: Posteriors, judged: Posteriors) -> Findings:
    """`judged` tells the unlikely rows."""
    model, likelihood = found.model, float(basis.counts @ found.likelihoods)
    remarks = [
        Message(
            "The noise variance is {noise:.3g} on the standardised scale, and the log-likelihood {value:,.1f}.",
            noise=model.noise,
            value=likelihood,
        )
    ]
    if count := int(np.count_nonzero(judged.unlikely)):
        rows = names(basis.row_names(np.argsort(judged.p_values, kind="stable")[: min(count, FEW)]), count, FEW)
        remarks.append(
            Message(
                "Unlikely under the model: {rows}. That is {percent:.1f} % of the rows, where chance gives 1 %.",
                rows=rows,
                percent=100 * count / len(judged.unlikely),
            )
        )
    bic = float(np.log(basis.table.size) * model.parameters - 2 * likelihood)
    advice = advised_findings(basis.advised)
    values = {"noise_variance": model.noise, "log_likelihood": likelihood, "bic": bic, **advice.values}
    return Findings(values, advice.notices, [*(notice.message for notice in advice.notices), *remarks])
