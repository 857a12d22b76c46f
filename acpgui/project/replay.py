"""A project's analyses, carried over to another file of the same kind."""

from dataclasses import replace
from pathlib import Path

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names, quoted
from acpgui.base.progress import Tick, no_tick
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.source import Reading
from acpgui.data.vocabulary import Role, RowRole
from acpgui.project.merging import counterparts, reloaded
from acpgui.project.project import Project, for_every_study


def read_like(project: Project, path: Path, sheet: str | None = None, tick: Tick = no_tick) -> Dataset:
    """With the choices that were made in reading the project's own source. Its sheet is used if this file has it."""
    from acpgui.reading.reader import preview, read_table

    asked = project.dataset.source.asked
    if sheet is None and asked.sheet in preview(path, Reading(), 0, 0, tick).sheets:
        sheet = asked.sheet
    dataset = read_table(path, replace(asked, sheet=sheet), tick)
    if asked.range is None:
        return dataset
    message = Message("Only the cells {range} were read, as in the saved analysis.", range=asked.range)
    return replace(dataset, notices=(Notice(message, warning=True), *dataset.notices))


def on_other_data(project: Project, fresh: Dataset) -> Project:
    """Unlike a reload, it holds the analysis to the same variables, and never takes a row for another by its rank."""
    matches, roles = counterparts(project.dataset, fresh), project.analysis.roles
    needed = [at for at, role in enumerate(roles) if role in (Role.ACTIVE, Role.WEIGHT)]
    if absent := [project.dataset.columns[at].name for at in needed if at not in matches]:
        raise InputError(
            Message(
                "{name} lacks columns that the analysis needs: {columns}.",
                name=quoted(fresh.source.name),
                columns=names(absent),
            )
        )
    return _carried_over(project, fresh)


@for_every_study
def _carried_over(project: Project, fresh: Dataset) -> Project:
    before, matches, notices = project.analysis, counterparts(project.dataset, fresh), list[Notice]()
    merged = reloaded(replace(project.alone(), typed_in=False), fresh, by_rank=False)
    if project.typed_in:
        notices.append(Notice(Message("The cells that were edited by hand were not carried over."), warning=True))
    for position, match in matches.items():
        if before.roles[position] is Role.ACTIVE and merged.analysis.roles[match] is not Role.ACTIVE:
            column = quoted(fresh.columns[match].name)
            notices.append(
                Notice(
                    Message("{column} is now of another type, and is no longer active.", column=column), warning=True
                )
            )
    new = [at for at in merged.analysis.columns(Role.ACTIVE) if at not in matches.values()]
    if new:
        message = Message(
            "New columns, left out of the analysis: {columns}.", columns=names(fresh.columns[at].name for at in new)
        )
        notices.append(Notice(message, Remedy(Message("Make active"), Reassign(tuple(new), Role.ACTIVE))))
    by_hand = before.row_roles != RowRole.ACTIVE
    for rule in before.filters:
        by_hand &= ~rule.members(project.dataset)
    if Role.LABEL not in before.roles and by_hand.any():
        message = Message("The rows have no names, so those that were excluded or supplementary cannot be found again.")
        notices.append(Notice(message, warning=True))
    dataset = replace(merged.dataset, notices=(*merged.dataset.notices, *notices))
    return replace(merged, dataset=dataset, analysis=merged.analysis.with_role(dataset, new, Role.IGNORED))
