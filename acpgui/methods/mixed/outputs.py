"""The aids that are MCA's and FAMD's own."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.result import Findings
from acpgui.analysis.table import Lines
from acpgui.methods.mixed.checks import axes_of_odd_levels
from acpgui.methods.mixed.figures import LINKS_SQUARE
from acpgui.methods.mixed.sentences import corrected_remarks
from acpgui.methods.mixed.tables import BENZECRI, CATEGORY_SUMMARY, GREENACRE, VARIABLE_LINKS
from acpgui.stats.arrays import Floats


def corrected_scree(basis: Basis, *, benzecri: Floats, greenacre: Floats) -> Aid:
    aid = scree(basis, more={BENZECRI: benzecri, GREENACRE: greenacre})

    def findings() -> Findings:
        # The corrections share out whatever exceeds the mean eigenvalue, even when that is only chance.
        return Findings(remarks=[] if basis.is_all_chance else list(corrected_remarks(benzecri, greenacre)))

    return replace(aid, findings=findings)


def variable_links(basis: Basis, links: Floats) -> Aid:
    """`links` has a line for each numeric variable, then for each categorical one."""
    titles = [*basis.table.titles, *(levels.name for levels in basis.table.categories)]
    return Aid(tables=[basis.axis_table(VARIABLE_LINKS, titles, links.view)], figures=[LINKS_SQUARE])


def odd_levels(basis: Basis, contributions: Floats) -> Aid:
    """`contributions` is (levels, k)."""

    def findings() -> Findings:
        notices = list(axes_of_odd_levels(basis.table, basis.analysis.method, contributions))
        return Findings(notices=notices, remarks=[notice.message for notice in notices])

    return Aid(findings=findings)


def level_summary(basis: Basis) -> Aid:
    def lines() -> Lines:
        labels = [label for levels in basis.table.categories for label in levels.labels]
        shares = np.concatenate([levels.shares for levels in basis.table.categories])
        # An effective size is no head count.
        total = basis.table.size if basis.settings["weights_as"] == "counts" else len(basis.counts)
        return labels, {"individuals": shares * total, "percent": shares * 100}

    return Aid(tables=[CATEGORY_SUMMARY.listed(lines)])
