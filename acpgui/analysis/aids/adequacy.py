"""KMO and Bartlett's test."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import TOO_WIDE, Basis
from acpgui.analysis.result import Findings
from acpgui.analysis.table import EACH_VARIABLE, Cells, TableColumn, TableKind
from acpgui.base.messages import Message, names
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.adequacy import bartlett, kmo, redundant_variables
from acpgui.stats.arrays import Floats

_VERDICTS = ((0.5, Message("poor")), (0.7, Message("mediocre")), (0.8, Message("fair")), (np.inf, Message("good")))
_KEYS = ("kmo", "bartlett_chi2", "bartlett_df", "bartlett_p")
_TOO_FEW_ROWS = Message("there are at least as many variables as rows")

_COLUMN_KMO = TableKind(
    key="column_kmo",
    title=Message("KMO by variable"),
    explanation=Message(
        "How much of a variable's correlation is shared rather than private to pairs; under 0.5 is poor."
    ),
    index=EACH_VARIABLE,
    columns=(TableColumn("kmo", Message("KMO")),),
)


def redundancy(titles: Sequence[str], correlations: Floats, size: float) -> Message | None:
    """Why the correlations cannot be inverted, if they cannot."""
    if not (redundant := redundant_variables(correlations)):
        return None
    tied = Message("{columns} are tied by an exact linear relation", columns=names(titles[at] for at in redundant))
    return _TOO_FEW_ROWS if size <= len(correlations) else tied


def adequacy(basis: Basis, commented: bool = True, evidence: Callable[[], tuple[Floats, float]] | None = None) -> Aid:
    """A method with curved axes turns `commented` off, since these tests judge only straight ones.

    One whose own model shapes the correlations gives other `evidence`.
    """
    tested = cache(evidence or (lambda: basis.evidence))
    rows = len(basis.table.sample.weights) or basis.table.size

    @cache
    def obstacle() -> Message | None:
        if basis.width >= rows:
            return _TOO_FEW_ROWS
        if basis.width > MOST_VARIABLES:
            return TOO_WIDE
        correlations, size = tested()
        if basis.table.sample.filled and (size <= basis.width or np.linalg.eigvalsh(correlations)[0] < -1e-10):
            return Message("the gaps leave too few complete pairs of values to give consistent correlations")
        return redundancy(basis.table.titles, correlations, size)

    def findings() -> Findings:
        if (why := obstacle()) is not None:
            notice = Notice(
                Message("KMO and Bartlett's test cannot be computed, because {reason}.", reason=why), minor=True
            )
            return Findings(dict.fromkeys(_KEYS, np.nan), [notice])
        values = dict(zip(_KEYS, (kmo(tested()[0])[0], *bartlett(*tested())), strict=True))
        # A few far rows, or a fixed total, make correlations that these tests would take for real.
        is_telling = commented and not (basis.artefacts.first_axis_is_few_rows or basis.artefacts.closure)
        return Findings(values, remarks=list(_remarks(basis.width, *values.values())) if is_telling else ())

    if basis.width >= rows or basis.width > MOST_VARIABLES:
        return Aid(findings=findings)

    def by_variable() -> Cells:
        return {"kmo": np.full(basis.width, np.nan) if obstacle() else kmo(tested()[0])[1]}

    return Aid(tables=[_COLUMN_KMO.table(basis.table.titles, by_variable)], findings=findings)


def _remarks(width: int, measure: float, chi2: float, freedom: float, p_value: float) -> Iterator[Message]:
    if width > 2 and not np.isnan(measure):  # that of two variables is always 0.5
        verdict = next(words for limit, words in _VERDICTS if measure < limit)
        yield Message(
            "The KMO measure of shared correlation is {kmo:.2f}, which is {verdict}.", kmo=measure, verdict=verdict
        )
    test = chi2_test(chi2, freedom, p_value)
    if p_value < 0.05:
        yield Message("Bartlett's test finds that the variables are correlated ({test}).", test=test)
    elif p_value >= 0.05:
        yield Message("Bartlett's test finds no evidence that the variables are correlated ({test}).", test=test)


def chi2_test(chi2: float, freedom: float, p_value: float) -> Message:
    chance = Message("p < {p:.3f}", p=0.001) if p_value < 0.001 else Message("p = {p:.3f}", p=p_value)
    return Message("χ² = {chi2:,.1f}, {freedom:,} d.f., {p}", chi2=chi2, freedom=int(freedom), p=chance)
