"""The kinds of step, one file each. A new one is listed here and nowhere else."""

from acpgui.base.errors import not_found
from acpgui.base.messages import Message, quoted
from acpgui.data.steps import append, clr, edit, group, labels, missing, rename, retype, transform
from acpgui.data.steps.kind import StepKind

STEP_KINDS = {
    module.STEP.key: module.STEP for module in (edit, rename, labels, retype, missing, transform, clr, group, append)
}


def find_step_kind(key: str) -> StepKind:
    if key not in STEP_KINDS:
        raise not_found(Message("There is no step {name}.", name=quoted(key)), key, STEP_KINDS)
    return STEP_KINDS[key]
