"""The aid that sets the methods side by side."""

from collections.abc import Sequence

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.axes import Axes
from acpgui.analysis.result import Findings
from acpgui.analysis.scaling import Scaling
from acpgui.analysis.table import Lines
from acpgui.base.messages import Message
from acpgui.base.progress import checkpoint
from acpgui.methods.comparison.figures import COMPARISON_FIGURES
from acpgui.methods.comparison.rivals import RIVAL_TITLES, HeldOut, aligned_planes, neighbours_kept
from acpgui.methods.comparison.sentences import verdict_notice
from acpgui.methods.comparison.tables import ALIGNED_MAPS, SCORES_OF_METHODS
from acpgui.stats.alignment import lies_on_a_curve
from acpgui.stats.arrays import Integers


def side_by_side(
    basis: Basis, *, table: ActiveTable, some: Integers, fits: Sequence[Axes | None], held_out: HeldOut
) -> Aid:
    """`fits` were made on `some` rows of that table, whose gaps may hold draws."""

    def scores() -> Lines:
        neighbours = 100 * neighbours_kept(basis.table, some, fits)
        return RIVAL_TITLES, {
            "error": held_out.means,
            "standard_error": held_out.standard_errors,
            "neighbours": neighbours,
        }

    titles = [Message("{method}, axis {axis}", method=title, axis=axis) for title in RIVAL_TITLES for axis in (1, 2)]
    maps = ALIGNED_MAPS.table(basis.row_names(some), lambda: aligned_planes(fits, len(some)), across=titles)

    def is_curved() -> bool:
        rows = Scaling.of(table).rows([column[some] for column in table.columns])
        return lies_on_a_curve(rows, basis.settings["seed"], checkpoint)

    def findings() -> Findings:
        notice = verdict_notice(held_out, basis.kept, is_curved)
        return Findings(notices=[notice], remarks=[notice.message])

    return Aid(leading=[SCORES_OF_METHODS.listed(scores), maps], figures=COMPARISON_FIGURES, findings=findings)
