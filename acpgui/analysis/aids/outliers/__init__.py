"""Rows that stand far out on the main axes (Hotelling's T²), or far from them (the residual Q)."""

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.outliers.distances import Distances
from acpgui.analysis.aids.outliers.figures import OUTLIER_PLOT, RESIDUAL_CURVES
from acpgui.analysis.aids.outliers.reference import Refit
from acpgui.analysis.aids.outliers.sentences import far_out, outlier_passages
from acpgui.analysis.aids.outliers.tables import cause_tables, distance_tables
from acpgui.analysis.result import Findings


def outliers(basis: Basis, curved_refit: Refit | None = None) -> Aid:
    distances = Distances(basis, curved_refit)
    tables, figures = distance_tables(distances), [OUTLIER_PLOT]
    is_linear = basis.axes.linear is not None  # only then can a distance be shared out among the variables
    if is_linear:
        tables += cause_tables(distances)
        figures.append(RESIDUAL_CURVES)

    def findings() -> Findings:
        t2, q = distances.limits.tolist()
        values = {"t2_limit": t2, "q_limit": q, "outlier_axes": distances.reference.axes}
        if basis.table.sample.supplementary_rows.size:
            values["new_t2_limit"], values["new_q_limit"] = distances.new_row_limits.tolist()
        return Findings(values, list(far_out(distances)))

    return Aid(
        tables=tables,
        figures=figures,
        passages=outlier_passages(distances),
        findings=findings,
        shares=distances.shares if is_linear else None,
    )
