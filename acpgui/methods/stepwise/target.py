"""Sets the target apart from the candidates."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gaps import complete_table
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.base.options import Settings
from acpgui.base.progress import Tick
from acpgui.data.column import require_numeric
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice
from acpgui.data.transforms import transformer
from acpgui.data.vocabulary import MOST_VARIABLES, Role, RowRole
from acpgui.stats.constants import is_constant


def prepare_with_target(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    """The target is no candidate, and is never imputed: rows that lack it are predicted instead."""
    if settings["target"] is None:
        raise InputError(Message("Choose the variable to predict (option target)."))
    position = dataset.find(settings["target"])
    require_numeric(target := dataset.columns[position])
    unknown = np.flatnonzero(np.isnan(target.numbers) & (analysis.row_roles == RowRole.ACTIVE))
    if len(unknown) == np.count_nonzero(analysis.row_roles == RowRole.ACTIVE):
        raise InputError(Message("The target {name} has no value on the active rows.", name=quoted(target.name)))
    if analysis.roles[position] in (Role.ACTIVE, Role.SUPPLEMENTARY):
        analysis = analysis.without_column(position)
    table = complete_table(dataset, analysis.with_row_role(unknown, RowRole.SUPPLEMENTARY), settings, tick, fewest=1)
    if len(table.titles) > MOST_VARIABLES:
        raise InputError(Message("Stepwise selection takes at most {limit:,} candidates.", limit=MOST_VARIABLES))
    values = target.numbers[table.sample.active_rows]
    if is_constant(values):
        raise InputError(Message("The target {name} is constant on the active rows.", name=quoted(target.name)))
    message = Plural(
        "{count:,} row has no {target}, and is predicted instead: {rows}.",
        "{count:,} rows have no {target}, and are predicted instead: {rows}.",
        len(unknown),
        target=quoted(target.name),
        rows=names(analysis.row_names(dataset, unknown[:8]), len(unknown)),
    )
    notices = [*table.notices, Notice(message, warning=True)] if len(unknown) else table.notices
    return replace(table, target=(target.title, transformer(target, values)(values)), notices=notices)
