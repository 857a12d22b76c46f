"""The rules for the number of axes to keep."""

from enum import IntEnum

from acpgui.base.messages import Message


class Rule(IntEnum):
    """A rule for the number of axes, and its line in the table of rules."""

    KAISER = 0
    BROKEN_STICK = 1
    INERTIA = 2
    ELBOW = 3
    PARALLEL = 4


RULE_TITLES = {
    Rule.KAISER: Message("Kaiser"),
    Rule.BROKEN_STICK: Message("Broken stick"),
    Rule.INERTIA: Message("80 % of inertia"),
    Rule.ELBOW: Message("Elbow"),
    Rule.PARALLEL: Message("Parallel analysis"),
}
