"""Reads factors by their loadings: sorted by factor, with communalities, variances and reliabilities."""

from dataclasses import replace
from functools import partial

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.loadings.figures import HEAT_MAP, LOADING_BARS, LOADINGS_PLOT, PATH_DIAGRAM
from acpgui.analysis.aids.loadings.scales import Scales
from acpgui.analysis.aids.loadings.sentences import describe_factor, remarks_on_factors
from acpgui.analysis.aids.loadings.tables import pattern_tables, reading_tables
from acpgui.analysis.places import FIRST_PANEL
from acpgui.analysis.points import LOADINGS
from acpgui.analysis.result import AxisPassage, Findings, Use
from acpgui.stats.rotation import Factors


def factor_loadings(basis: Basis, factors: Factors, *, opening: bool = False) -> Aid:
    """With `opening`, the window opens on the heat map of the loadings, and not on the individuals."""
    scales = Scales(basis, factors)
    has_rows = bool(len(basis.table.sample.weights))
    heat_map = (
        replace(HEAT_MAP, opening=FIRST_PANEL if opening else None) if has_rows else replace(HEAT_MAP, slot=FIRST_PANEL)
    )
    return Aid(
        leading=reading_tables(scales),
        tables=pattern_tables(scales),
        uses={Use.PATTERN: LOADINGS},
        figures=[heat_map, LOADINGS_PLOT if basis.kept > 1 else LOADING_BARS, PATH_DIAGRAM],
        passages=[AxisPassage(partial(describe_factor, scales))],
        findings=lambda: Findings(remarks=list(remarks_on_factors(scales))),
    )
