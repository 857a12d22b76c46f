"""From a table of counts to its rows' profiles."""

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.preparation import Preparation
from acpgui.base.options import Settings
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Role
from acpgui.methods.ca.checks import (
    checked_counts,
    require_raw_counts,
    row_code_notices,
    without_empty_lines,
    without_margins,
)


def prepare_profiles(dataset: Dataset, analysis: Analysis, settings: Settings, _tick: Tick) -> ActiveTable:
    work = Preparation(dataset, analysis)
    work.require_enough()
    require_raw_counts(work)
    for position in analysis.columns(Role.WEIGHT):
        work.check_weights(position)
    if settings["missing"] == "drop":
        work.set_aside_gaps(drop=True)
    work.report_zeroed({at: count for at in work.gappy() if (count := int(work.gaps(at).sum()))})
    counts = without_margins(work, checked_counts(dataset, work.active, work.rows))
    work.notices += row_code_notices(work, counts)
    counts = without_empty_lines(work, counts)
    totals = counts.sum(axis=0)
    profiles = counts / totals
    totals = totals * np.prod([work.numbers(at) for at in analysis.columns(Role.WEIGHT)], axis=0)
    titles = [dataset.columns[position].name for position in work.active]
    return ActiveTable(
        sample=work.sample(totals / totals.sum()),
        ids=dataset.ids_of(work.active),
        names=titles,
        titles=titles,
        columns=profiles,
        counts=totals / totals.mean(),  # in tests on rows, each counts for one on average
        fill_with_zero=True,
        notices=work.notices,
        as_profiles=True,
        chosen={"total": float(totals.sum())},
    )
