"""The aids that are MCA's and FAMD's own."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.eigenvalues import scree
from acpgui.analysis.result import Findings
from acpgui.analysis.table import Lines
from acpgui.methods.mixed.figures import LINKS_SQUARE
from acpgui.methods.mixed.sentences import corrected_remarks
from acpgui.methods.mixed.tables import BENZECRI, CATEGORY_SUMMARY, GREENACRE, VARIABLE_LINKS
from acpgui.stats.arrays import Floats


def corrected_scree(basis: Basis, *, benzecri: Floats, greenacre: Floats) -> Aid:
    aid = scree(basis, more={BENZECRI: benzecri, GREENACRE: greenacre})
    return replace(aid, findings=lambda: Findings(remarks=list(corrected_remarks(benzecri, greenacre))))


def variable_links(basis: Basis, links: Floats) -> Aid:
    """`links` has a line for each numeric variable, then for each categorical one."""
    titles = [*basis.table.titles, *(levels.name for levels in basis.table.categories)]
    return Aid(tables=[basis.axis_table(VARIABLE_LINKS, titles, links.view)], figures=[LINKS_SQUARE])


def level_summary(basis: Basis) -> Aid:
    def lines() -> Lines:
        labels = [label for levels in basis.table.categories for label in levels.labels]
        shares = np.concatenate([levels.shares for levels in basis.table.categories])
        return labels, {"individuals": shares * basis.table.size, "percent": shares * 100}

    return Aid(tables=[CATEGORY_SUMMARY.listed(lines)])
