"""What a probabilistic model adds: likelihoods, uncertainties, simulated rows and a way to count the axes."""

from functools import cache, partial

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.outliers.distances import Distances
from acpgui.analysis.places import OVERVIEW, Turn
from acpgui.analysis.result import AnyPassage, AxisPassage, Findings, Passage
from acpgui.analysis.table import Cells
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.methods.ppca.criteria import Criteria
from acpgui.methods.ppca.figures import LIKELIHOOD_BY_AXES, UNLIKELY_ROWS
from acpgui.methods.ppca.posteriors import Posteriors
from acpgui.methods.ppca.sentences import axes_to_read, best_axes, caution_on_axis, model_findings
from acpgui.methods.ppca.tables import AXES_LIKELIHOODS, ROW_LIKELIHOODS, ROW_STANDARD_ERRORS, SIMULATED_ROWS
from acpgui.stats.arrays import Floats

_QUICK_CELLS_WITH_GAPS = 10_000


def axes_by_likelihood(basis: Basis, criteria: Criteria) -> Aid:
    slow = basis.width > MOST_VARIABLES or (criteria.has_gaps and criteria.rows.size > _QUICK_CELLS_WITH_GAPS)
    withheld = basis.unless_slow(slow and basis.settings["axes_by"] == "hand")
    table = AXES_LIKELIHOODS.listed(
        lambda: (range(1, len(criteria.values["bic"]) + 1), criteria.values), withheld=withheld
    )
    findings = partial(best_axes, basis, criteria) if withheld is None else Findings
    passages: list[AnyPassage] = [
        Passage(OVERVIEW, partial(axes_to_read, basis), Turn.CAUTION),
        AxisPassage(partial(caution_on_axis, basis), Turn.CAUTION),
    ]
    return Aid(tables=[table], figures=[LIKELIHOOD_BY_AXES], passages=passages, findings=findings)


def row_likelihoods(basis: Basis, found: Posteriors) -> Aid:
    @cache
    def judged() -> Posteriors:
        return found.without(Distances(basis).set_aside, basis.table.columns, basis.table.sample.weights)

    def by_row() -> Cells:
        return {
            "likelihood": judged().likelihoods,
            "distance": judged().distances,
            "p_value": judged().p_values,
            "outlier": judged().unlikely,
        }

    def simulated() -> Floats:
        return found.scaling.restored(found.model.simulate(basis.settings["simulate"], basis.settings["seed"]))

    tables = [
        ROW_LIKELIHOODS.table(basis.row_names(), by_row),
        basis.axis_table(ROW_STANDARD_ERRORS, basis.row_names(), found.coordinate_errors),
    ]
    if draws := [str(draw + 1) for draw in range(basis.settings["simulate"])]:
        tables.append(SIMULATED_ROWS.table(draws, simulated, across=basis.table.titles, withheld=basis.unless_wide()))
    return Aid(tables=tables, figures=[UNLIKELY_ROWS], findings=lambda: model_findings(basis, found, judged()))
