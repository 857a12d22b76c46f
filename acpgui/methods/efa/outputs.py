"""How well the factors give the correlations back."""

from collections.abc import Callable

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import Chapter
from acpgui.analysis.table import EACH_VARIABLE, GENERAL, P_VALUE, WHOLE, Across, Index, Lines, TableColumn, TableKind
from acpgui.base.messages import Message, Text
from acpgui.methods.efa.counting import Counting
from acpgui.methods.efa.sentences import judged_fit
from acpgui.stats.factors import fit_indices, most_factors
from acpgui.stats.permutations import padded

_MEASURES: dict[str, Text] = {
    "chi2": "χ²",
    "df": Message("degrees of freedom"),
    "p_value": Message("p-value"),
    "rmsea": "RMSEA",
    "tli": "TLI",
    "bic": "BIC",
    "rmsr": "RMSR",
    "rmsea_lower": Message("RMSEA, lower (5 %)"),
    "rmsea_upper": Message("RMSEA, upper (95 %)"),
}
_MODEL_FIT = TableKind(
    key="model_fit",
    title=Message("Fit of the model"),
    explanation=Message("An RMSEA under 0.06 and a TLI over 0.95 are good, if the RMSEA's interval stays under 0.08."),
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


_FORMATS = {"chi2": ".1f", "df": WHOLE, "p_value": P_VALUE, "bic": ".1f"}
_FIT_BY_COUNT = TableKind(
    key="fit_by_factors",
    title=Message("Fit by number of factors"),
    explanation=Message(
        "How well each number of factors fits. The lowest BIC and the lowest MAP each suggest a number."
    ),
    index=Index(Message("Factors")),
    columns=(
        *(TableColumn(key, title, _FORMATS.get(key, ".3f")) for key, title in _MEASURES.items()),
        TableColumn("map", "MAP", ".4f"),
    ),
    report=Chapter.EIGENVALUES + 1,
)
_MORE_FACTORS = 2  # that are tried, beyond those kept or advised
_QUICK_WIDTH = 120


def model_fit(basis: Basis, counting: Counting, inflation: Callable[[int], float]) -> Aid:
    """`inflation` is that of χ² under a true model with so many factors."""
    (correlations, size), titles = basis.evidence, basis.table.titles
    count = basis.settings["axes"] or basis.kept  # a factor that carries nothing was extracted all the same

    def indices(factors: int) -> dict[str, float]:
        # It is simulated once: it depends on the gaps far more than on the factors.
        return fit_indices(correlations, counting.common(factors), factors, size, inflation(count))

    def own() -> dict[str, float]:
        return fit_indices(correlations, counting.common(count), basis.kept, size, inflation(count))

    def by_count() -> Lines:
        counts = range(1, min(max(count, counting.advised) + _MORE_FACTORS, most_factors(basis.width)) + 1)
        lines = [indices(factors) for factors in counts]
        partials = padded(counting.average_partials[1:], len(counts))
        return counts, {**{key: [line[key] for line in lines] for key in _MEASURES}, "map": partials}

    def measures() -> Lines:
        found = own()
        return list(_MEASURES.values()), {"value": [found[key] for key in _MEASURES]}

    return Aid(
        leading=[_MODEL_FIT.listed(measures)],
        tables=[
            _FIT_BY_COUNT.listed(by_count, withheld=basis.unless_slow(basis.width > _QUICK_WIDTH)),
            _RESIDUAL_CORRELATIONS.table(titles, lambda: correlations - counting.common(count), across=titles),
        ],
        findings=lambda: judged_fit(basis, own(), applies=not np.isnan(inflation(count))),
    )
