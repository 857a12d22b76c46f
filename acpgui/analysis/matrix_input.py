"""A correlation matrix in place of the rows that gave it."""

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.gaps import complete_table
from acpgui.analysis.sample import Sample
from acpgui.base.errors import InputError
from acpgui.base.messages import Message
from acpgui.base.options import Option, Settings
from acpgui.base.progress import Tick
from acpgui.data.dataset import Dataset
from acpgui.data.matrices import matrix_columns, stated_correlations
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import Role

SAMPLE_SIZE = Option(
    "sample_size",
    Message("Sample size"),
    Message("How many individuals a correlation matrix was computed on."),
    type=int,
    default=None,
    bounds=(3, 10**9),
    unset=Message("Unknown"),
    applies=lambda settings: bool(settings.get("from_matrix")),
)


def rows_or_matrix(dataset: Dataset, analysis: Analysis, settings: Settings, tick: Tick) -> ActiveTable:
    size = settings["sample_size"]
    if not (positions := matrix_columns(dataset)):
        if size is not None:
            raise InputError(
                Message(
                    "The option sample_size is for a correlation matrix: a square table with 1 along its diagonal. "
                    "This table is not one."
                )
            )
        return complete_table(dataset, analysis, settings, tick)
    size = size or dataset.sample_size
    active = [position for position in positions if analysis.roles[position] is Role.ACTIVE]
    if len(active) < 2:
        raise InputError(Message("At least 2 variables of the correlation matrix must be active."))
    names, nobody = [dataset.columns[position].name for position in active], np.arange(0)
    notice = Notice(Message("The table is read as a correlation matrix, so there is no map of individuals."))
    if size is None:
        notice = Notice(
            Message(
                "The table is read as a correlation matrix. Give its sample size for the tests and parallel analysis."
            ),
            warning=True,
        )
    return ActiveTable(
        sample=Sample(
            active_rows=nobody,
            supplementary_rows=nobody,
            active_columns=active,
            supplementary_variables=[],
            supplementary_categories=[],
            weights=np.zeros(0),
        ),
        ids=dataset.ids_of(active),
        names=names,
        titles=names,
        columns=np.zeros((len(active), 0)),
        notices=[notice],
        evidence=(stated_correlations(dataset, active), np.nan if size is None else size),
        chosen={"from_matrix": 1} | ({"sample_size": size} if size else {}),
    )
