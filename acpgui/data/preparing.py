"""Runs a table's steps, and changes the list of them. Only the steps that follow a change are run again."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message, quoted
from acpgui.base.options import Refers, Settings, settle
from acpgui.base.progress import checkpoint
from acpgui.data.dataset import Dataset, Stage
from acpgui.data.ids import ColumnId
from acpgui.data.matching.columns import conformed, match_by_name
from acpgui.data.notices import not_found_again
from acpgui.data.step import Step
from acpgui.data.steps import STEP_KINDS, append, edit, find_step_kind
from acpgui.data.steps.kind import StepKind, StepRun
from acpgui.data.vocabulary import Kind, Role

# Edits in a row become one step, unless the next edit would then have to copy more cells than this.
_MOST_CELLS_COPIED_PER_EDIT = 2_000_000


def with_steps(dataset: Dataset, steps: Sequence[Step]) -> Dataset:
    """The same source under these steps. One that cannot run is passed over, with a notice."""
    unchanged = len(list(takewhile(lambda pair: pair[0] is pair[1], zip(dataset.steps, steps, strict=False))))
    if unchanged < len(dataset.history):
        dataset = dataset.history[unchanged].before
    for step in steps[unchanged:]:
        checkpoint(0)
        dataset = _after(dataset, step)
    return dataset


def _after(dataset: Dataset, step: Step) -> Dataset:
    kind, run, changed = STEP_KINDS[step.key], StepRun(dataset), dataset
    if step.enabled:
        try:
            if kind is append.STEP:
                _require_no_combining(dataset)
            changed = kind.apply(run, step.settings)
        except InputError as error:
            run.problems.append(error.message)
    stage = Stage(step, dataset, kind.sentence(dataset, step.settings), tuple(run.problems))
    if run.problems:
        message = Message(
            "Step {number} ({title}) cannot be done in full. {causes}",
            number=len(dataset.history) + 1,
            title=kind.title,
            causes=Joined(" ", run.problems),
        )
        changed = changed.with_notices([not_found_again(message)])
    return replace(changed, history=(*dataset.history, stage))


def _require_no_combining(dataset: Dataset) -> None:
    for step in dataset.steps:
        if step.enabled and (kind := STEP_KINDS[step.key]).combines_columns:
            raise InputError(
                Message("Add the rows before the step “{title}”, so that they go through it.", title=kind.title)
            )


def new_step(dataset: Dataset, key: str, settings: Settings) -> Step:
    """A step for that table, with checked settings."""
    kind = find_step_kind(key)
    checked = settle(kind.options, settings)
    if kind.usual_columns is not None and checked["columns"] is None:
        checked["columns"] = kind.usual_columns(dataset)
    for option in kind.options:
        value = checked[option.name]
        if option.default is None and (value is None or (option.several and not len(value))):
            raise InputError(Message("This step needs the option {name}.", name=quoted(option.name)))
    return Step(key, kind.complete(dataset, checked))


def with_step_at(dataset: Dataset, rank: int, step: Step, replacing: bool = False) -> Dataset:
    """Refuses a step that cannot be done in full."""
    steps = dataset.steps
    changed = with_steps(dataset, [*steps[:rank], step, *steps[rank + replacing :]])
    if problems := changed.history[rank].problems:
        raise InputError(Joined(" ", problems))
    return changed


def with_step(dataset: Dataset, key: str, settings: Settings) -> Dataset:
    """Adds a step at the end. The list stays short: a step that changes nothing, or that this one undoes, goes."""
    step, kind = new_step(dataset, key, settings), STEP_KINDS[key]
    if kind is edit.STEP:
        return _with_edits(dataset, step)
    if kind.overwrites and (others := _without_overwritten(dataset.steps, step)) != list(dataset.steps):
        if _changes_nothing(dataset, step):
            return dataset
        dataset = with_steps(dataset, others)
    changed = with_step_at(dataset, len(dataset.history), step)
    return dataset if changed.columns is dataset.columns else changed


def _changes_nothing(dataset: Dataset, step: Step) -> bool:
    run = StepRun(dataset)
    return STEP_KINDS[step.key].apply(run, step.settings) is dataset and not run.problems


def _columns_of(step: Step) -> set[ColumnId]:
    return set(STEP_KINDS[step.key].references(step.settings, Refers.COLUMN))


def _without_overwritten(steps: Sequence[Step], new: Step) -> list[Step]:
    """A column leaves the earlier steps of the same kind, back to the last other step that relies on it."""
    columns, kept = _columns_of(new), []
    for step in reversed(steps):
        own = _columns_of(step)
        if step.key != new.key:
            columns -= own
        if step.key != new.key or not step.enabled or own.isdisjoint(columns):
            kept.append(step)
        elif own - columns:
            others = tuple(each for each in step.settings["columns"] if each not in columns)
            kept.append(replace(step, settings={**step.settings, "columns": others}))
    return kept[::-1]


def _with_edits(dataset: Dataset, step: Step) -> Dataset:
    if not step.settings["values"]:
        return dataset
    last = dataset.history[-1] if dataset.history else None
    if last is not None and last.step.key == step.key and last.step.enabled and not last.problems:
        columns = _columns_of(last.step) | _columns_of(step)
        if columns == _columns_of(step) or len(columns) * len(dataset) <= _MOST_CELLS_COPIED_PER_EDIT:
            dataset = last.before
            step = replace(step, settings=edit.merged_cells(last.step.settings, step.settings))
    return with_step_at(dataset, len(dataset.history), step) if step.settings["values"] else dataset


def without_what_is_lost(dataset: Dataset) -> Dataset:
    """Each step keeps only what it can still do."""
    trimmed = dataset.as_read
    for stage in dataset.history:
        if not stage.problems:
            trimmed = with_steps(trimmed, [*trimmed.steps, stage.step])
        elif (step := _trimmed(trimmed, stage.step)) is not None:
            trimmed = with_steps(trimmed, [*trimmed.steps, step])
    return trimmed


def _trimmed(dataset: Dataset, step: Step) -> Step | None:
    kind = STEP_KINDS[step.key]
    try:
        settings = kind.trim(dataset, step.settings) if kind.trim else _on_what_is_there(dataset, kind, step.settings)
        trimmed = replace(step, settings=settings)
        with_step_at(dataset, len(dataset.history), trimmed)
    except InputError:
        return None
    return (
        None
        if any(option.several and option.refers_to and not len(settings[option.name]) for option in kind.options)
        else trimmed
    )


def _on_what_is_there(dataset: Dataset, kind: StepKind, settings: Settings) -> Settings:
    kept = dict(settings)
    for option in (option for option in kind.options if option.several):
        ids = settings[option.name]
        if option.refers_to is Refers.ROW:
            kept[option.name] = ids[dataset.locate_rows(ids) >= 0]
        elif option.refers_to is Refers.COLUMN:
            run = StepRun(dataset)
            found = run.numeric_columns(ids) if option.numeric_only else run.columns(ids)
            kept[option.name] = dataset.ids_of(found)
    return kept


def prepared_like(dataset: Dataset, new_rows: Dataset) -> Dataset:
    """New rows under the names, types and steps of a table. Only the columns that they share with it are left."""
    model = dataset.as_read
    matches = match_by_name(dataset, new_rows)
    columns = []
    for position, column_id in matches.items():
        known = model.column(column_id) if column_id in model.by_id else dataset.column(column_id)
        column = new_rows.columns[position]
        # A column of words must be refused by name, not filled in as if all its numbers were missing.
        is_words = known.kind is Kind.NUMERIC and column.kind is not Kind.NUMERIC
        columns.append(
            replace(column if is_words else conformed(column, dataset, column_id), id=column_id, name=known.name)
        )
    if not columns:
        raise InputError(Message("The new rows have none of the table's columns."))
    shared = Dataset.of(columns, new_rows.source, [Role.IGNORED] * len(columns))
    stages = [stage for stage in dataset.history if not STEP_KINDS[stage.step.key].concerns_rows]
    # A step that failed on the table itself must leave the new rows alone too.
    stages = [stage for stage in stages if not (stage.problems and STEP_KINDS[stage.step.key].combines_columns)]
    prepared = with_steps(shared, [stage.step for stage in stages])
    for stage in prepared.history:
        is_needed = not _columns_of(stage.step).isdisjoint(shared.by_id)
        if stage.problems and is_needed and STEP_KINDS[stage.step.key].combines_columns:
            raise InputError(Joined(" ", stage.problems))
    return prepared
