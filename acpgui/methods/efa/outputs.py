"""How well the factors give the correlations back."""

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import EACH_VARIABLE, GENERAL, Across, Index, TableColumn, TableKind
from acpgui.base.messages import Message
from acpgui.methods.efa.sentences import judged_fit
from acpgui.stats.arrays import Floats
from acpgui.stats.factors import fit_indices

_MEASURES = {
    "chi2": "χ²",
    "df": Message("degrees of freedom"),
    "p_value": Message("p-value"),
    "rmsea": "RMSEA",
    "tli": "TLI",
    "bic": "BIC",
    "rmsr": "RMSR",
}
_MODEL_FIT = TableKind(
    key="model_fit",
    title=Message("Fit of the model"),
    explanation=Message("An RMSEA under 0.06 and a TLI over 0.95 are good. Between two models, the lower BIC wins."),
    index=Index(Message("Measure")),
    columns=(TableColumn("value", Message("value"), GENERAL),),
    report=Chapter.OWN,
)
_RESIDUAL_CORRELATIONS = TableKind(
    key="residual_correlations",
    title=Message("Residual correlations"),
    explanation=Message("What the factors leave of each correlation, with the uniquenesses along the diagonal."),
    index=EACH_VARIABLE,
    across=Across(faint=0.05),
)


def model_fit(basis: Basis, common: Floats) -> Aid:
    """`common` holds the (p, p) correlations that the factors account for."""
    (correlations, size), titles = basis.evidence, basis.table.titles
    indices = fit_indices(correlations, common, basis.kept, size)
    return Aid(
        leading=[_MODEL_FIT.listed(lambda: (list(_MEASURES.values()), {"value": [indices[key] for key in _MEASURES]}))],
        tables=[_RESIDUAL_CORRELATIONS.table(titles, lambda: correlations - common, across=titles)],
        findings=lambda: judged_fit(basis, indices),
    )
