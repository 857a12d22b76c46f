"""From a table of counts to its rows' profiles."""

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.preparation import Preparation
from acpgui.analysis.weights import effective_counts, shares_of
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
from acpgui.methods.ca.supplementary import sorted_by_nature


def prepare_profiles(dataset: Dataset, analysis: Analysis, settings: Settings, _tick: Tick) -> ActiveTable:
    work = Preparation(dataset, analysis)
    work.require_enough()
    require_raw_counts(work)
    for position in analysis.columns(Role.WEIGHT):
        work.check_weights(position, settings["weights_as"])
    if settings["missing"] == "drop":
        work.set_aside_gaps(drop=True)
    work.report_zeroed({at: count for at in work.gappy() if (count := int(work.gaps(at).sum()))})
    counts = without_margins(work, checked_counts(dataset, work.active, work.rows))
    work.notices += row_code_notices(work, counts)
    counts = without_empty_lines(work, counts)
    totals = counts.sum(axis=0)
    profiles = counts / totals
    for position in analysis.columns(Role.WEIGHT):
        weights = work.numbers(position)
        if settings["weights_as"] == "sampling":  # brought to Kish's effective total
            weights = shares_of(weights)
            weights = weights * (weights @ totals) / (weights**2 @ totals)
        totals = totals * weights
    sample = sorted_by_nature(work, work.sample(totals / totals.sum()), counts, settings["supplementary_as"])
    titles = [dataset.columns[position].name for position in work.active]
    return ActiveTable(
        sample=sample,
        ids=dataset.ids_of(work.active),
        names=titles,
        titles=titles,
        columns=profiles,
        counts=effective_counts(sample.weights),  # in tests on rows, a large total makes a row heavy, not many
        fill_with_zero=True,
        notices=work.notices,
        as_profiles=True,
        chosen={"total": float(totals.sum()), "whole_counts": int(not (counts % 1).any())},
    )
