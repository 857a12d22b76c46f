"""What an aid declares."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.result import AnyPassage, FigureKind, Findings, Use
from acpgui.analysis.table import Table, TableKind
from acpgui.data.column import Column
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Floats, Integers

# For some of the dataset's rows, each variable's (m, p) part in their T² and in their Q.
Shares = Callable[[Integers], tuple[Floats, Floats]]


@dataclass(frozen=True, eq=False, kw_only=True)
class Aid:
    """Making one must be cheap: the work belongs in the tables' `compute`, and in `findings`."""

    leading: Sequence[Table] = ()  # the method's own results, which are listed ahead of every aid's `tables`
    tables: Sequence[Table] = ()
    uses: Mapping[Use, TableKind] = field(default_factory=dict)
    figures: Sequence[FigureKind] = ()
    passages: Sequence[AnyPassage] = ()
    findings: Callable[[], Findings] = Findings
    notices: Sequence[Notice] = ()  # those that cost nothing to find
    derived: Sequence[Column] = ()  # new columns for the dataset's rows, such as their clusters
    shares: Shares | None = None


AidMaker = Callable[[Basis], Aid]
