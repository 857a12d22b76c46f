"""Supplementary columns: counts are placed among the others, and measurements are correlated with the axes."""

from dataclasses import replace

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.supplementary import supplementary_variables
from acpgui.analysis.places import Shelf, Slot
from acpgui.analysis.points import SUPPLEMENTARY_CORRELATIONS
from acpgui.analysis.preparation import Preparation
from acpgui.analysis.result import FigureKind
from acpgui.analysis.sample import Sample
from acpgui.analysis.views.variables import supplementary_circle
from acpgui.base.messages import Message
from acpgui.base.options import Option
from acpgui.data.notices import Notice, Reanalyse, Remedy, Show
from acpgui.data.vocabulary import Transform
from acpgui.stats.arrays import Floats

SUPPLEMENTARY_AS = Option(
    "supplementary_as",
    Message("Supplementary columns"),
    Message("Counts are placed on the map by their profiles. Measurements are correlated with the axes."),
    type=str,
    default="auto",
    choices={"auto": Message("Automatic"), "counts": Message("Counts"), "measurements": Message("Measurements")},
    advanced=True,
)
_CIRCLE = FigureKind(
    slot=Slot(key="measurements", menu=Shelf.OWN, report=Shelf.OWN, workbook=True),
    title=Message("Supplementary measurements"),
    build=supplementary_circle,
    table=SUPPLEMENTARY_CORRELATIONS,
)


def sorted_by_nature(work: Preparation, sample: Sample, counts: Floats, choice: str) -> Sample:
    """`counts` are the active ones, which a supplementary column of counts must resemble."""
    are_whole = not (counts % 1).any()

    def is_measured(position: int) -> bool:
        values = np.nan_to_num(work.numbers(position))
        if (values < 0).any() or work.dataset.columns[position].recoding.transform is not Transform.NONE:
            return True
        if choice != "auto":
            return choice == "measurements"
        is_margin = np.allclose(values, counts.sum(axis=0))
        return bool((are_whole and (values % 1).any()) or (values.sum() > counts.sum() and not is_margin))

    measured = [position for position in sample.supplementary_variables if is_measured(position)]
    counted = [position for position in sample.supplementary_variables if position not in measured]
    if counted and choice == "auto":
        message = Message("Placed on the map as counts: {columns}.", columns=work.column_list(counted))
        remedy = Remedy(Message("They are measurements"), Reanalyse("ca", {"supplementary_as": "measurements"}))
        work.notices.append(Notice(message, remedy))
    if measured:
        message = Message(
            "Measurements have no place on the maps, and are correlated with the axes instead: {columns}.",
            columns=work.column_list(measured),
        )
        work.notices.append(Notice(message, Remedy(Message("Show their circle"), Show(_CIRCLE.slot.key))))
    return replace(sample, supplementary_variables=measured, supplementary_counts=counted)


def supplementary_measurements(basis: Basis) -> Aid:
    aid = supplementary_variables(basis, with_cos2=False)  # that table is the counts'
    return replace(aid, figures=[_CIRCLE]) if aid.tables else aid
