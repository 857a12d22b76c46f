"""Centred log-ratios (Aitchison, 1986): each part's logarithm, less the mean of its row's."""

from dataclasses import replace

import numpy as np

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names
from acpgui.base.options import Settings
from acpgui.data.column import AS_READ
from acpgui.data.dataset import Dataset
from acpgui.data.steps.kind import NUMERIC_COLUMNS, StepKind, StepRun, active_measurements, column_names
from acpgui.data.vocabulary import Transform


def _apply(run: StepRun, settings: Settings) -> Dataset:
    """A row that lacks a part has no mean, and so loses all its parts."""
    columns = run.numeric_columns(settings["columns"])
    if run.problems:  # without one of the parts, every ratio would be another
        return run.dataset
    if len(columns) < 2:
        raise InputError(Message("Log-ratios need at least 2 columns."))
    if unfit := [column.name for column in columns.values() if (column.numbers <= 0).any()]:
        raise InputError(Message("Log-ratios need values above zero, unlike some in {columns}.", columns=names(unfit)))
    if altered := [column.name for column in columns.values() if column.recoding.transform is not Transform.NONE]:
        raise InputError(
            Message("Log-ratios take the parts as they are. Remove the transform of {columns}.", columns=names(altered))
        )
    ratios = np.log([column.numbers for column in columns.values()])
    ratios -= ratios.mean(axis=0)
    changed = {
        position: replace(column, values=values, recoding=AS_READ, value_labels={})
        for (position, column), values in zip(columns.items(), ratios, strict=True)
    }
    return run.dataset.with_columns(changed)


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    return Message("Centred log-ratios of {columns}.", columns=column_names(dataset, settings["columns"]))


STEP = StepKind(
    "clr",
    Message("Centred log-ratios"),
    (NUMERIC_COLUMNS,),
    _apply,
    _sentence,
    usual_columns=active_measurements,
    combines_columns=True,
)
