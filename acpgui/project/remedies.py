"""Carries out the remedy that a notice offers."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from acpgui.data.ids import ColumnId
from acpgui.data.notices import (
    AddStep,
    DeclareCodes,
    Forget,
    MakeSupplementary,
    Mending,
    Reanalyse,
    Reassign,
    Retype,
    ShowPlane,
    ZeroBlanks,
)
from acpgui.data.preparing import without_what_is_lost
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project.edits import set_method, set_role, set_row_role
from acpgui.project.project import Project
from acpgui.project.resolving import without_lost_choices
from acpgui.project.table_edits import add_step


def apply_remedy(project: Project, change: Mending) -> Project:
    match change:
        case Retype():
            return add_step(project, "type", {"columns": change.columns, "type": change.kind})
        case Reassign():
            return set_role(project, change.columns, change.role)
        case Reanalyse():
            return _reanalysed(project, change)
        case AddStep():
            return add_step(project, change.kind, change.settings)
        case MakeSupplementary():
            return set_row_role(project, np.array(change.rows), RowRole.SUPPLEMENTARY)
        case ShowPlane():
            return project.restyled(x_axis=change.axes[0], y_axis=change.axes[1])
        case ZeroBlanks():
            return _with_missing(project, dict.fromkeys(change.columns, ()), blanks_are_zero=True)
        case DeclareCodes():
            codes: dict[ColumnId, tuple[float, ...]] = {}
            for column, code in change.codes:
                codes[column] = (*codes.get(column, ()), code)
            return _with_missing(project, codes, blanks_are_zero=False)
        case Forget():
            has_failed_steps = any(stage.problems for stage in project.dataset.history)
            dataset = without_what_is_lost(project.dataset) if has_failed_steps else project.dataset
            return project.with_dataset(dataset).with_choices(without_lost_choices(project.choices, dataset))


def _reanalysed(project: Project, change: Reanalyse) -> Project:
    project = set_method(project, change.method, change.settings)
    if change.weights is not None:
        project = set_role(project, [change.weights], Role.WEIGHT)
    if change.active is None:
        return project
    others = set(project.dataset.ids_of(project.analysis.columns(Role.ACTIVE))).difference(change.active)
    return set_role(set_role(project, others, Role.SUPPLEMENTARY), change.active, Role.ACTIVE)


def _with_missing(project: Project, codes: Mapping[ColumnId, tuple[float, ...]], blanks_are_zero: bool) -> Project:
    """Adds to what is already declared, in one step for the columns that end up alike."""
    alike = defaultdict(list)
    for column, more in codes.items():
        recoding = project.dataset.column(column).recoding
        alike[(*recoding.missing_codes, *more), recoding.blanks_are_zero or blanks_are_zero].append(column)
    for (all_codes, zero), columns in alike.items():
        project = add_step(project, "missing", {"columns": columns, "codes": all_codes, "blanks_are_zero": zero})
    return project
