"""One thing done to a table, as a project records it."""

from dataclasses import dataclass

from acpgui.base.options import Settings


@dataclass(frozen=True, eq=False)
class Step:
    key: str  # of its kind, in `steps.STEP_KINDS`
    settings: Settings  # a value for each of its kind's options, with columns and rows by id
    enabled: bool = True
