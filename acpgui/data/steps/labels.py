"""Calls the columns by their long labels."""

from collections import Counter
from dataclasses import replace

from acpgui.base.messages import Message
from acpgui.base.options import Settings
from acpgui.data.dataset import Dataset
from acpgui.data.labels import without_shared_stems
from acpgui.data.steps.kind import StepKind, StepRun


def _apply(run: StepRun, _settings: Settings) -> Dataset:
    """The name becomes the label, so that the column still answers to it."""
    columns = run.dataset.columns
    brief = without_shared_stems([column.label or column.name for column in columns])
    # A name that is already the item alone gives way to the whole question.
    wanted = [
        column.label if column.label and column.name in column.label else each if column.label else column.name
        for column, each in zip(columns, brief, strict=True)
    ]
    uses = Counter(wanted)
    names = [
        each if uses[each] == 1 else f"{each} ({column.name})" for column, each in zip(columns, wanted, strict=True)
    ]
    if len(set(names)) < len(names):
        return run.dataset
    changed = {
        position: replace(column, name=name, label=column.name)
        for position, (column, name) in enumerate(zip(columns, names, strict=True))
        if name != column.name
    }
    return run.dataset.with_columns(changed)


def _sentence(_dataset: Dataset, _settings: Settings) -> Message:
    return Message("The columns are called by their long labels.")


STEP = StepKind("labels", Message("Long labels"), (), _apply, _sentence, has_form=False)
