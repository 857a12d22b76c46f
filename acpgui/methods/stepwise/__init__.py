"""Stepwise selection of the variables that predict a target. Its one axis is the fitted value."""

from dataclasses import replace

from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import IMPUTE_AXES, MISSING, SEED, THOROUGH, WEIGHTS_AS
from acpgui.base.messages import Message
from acpgui.base.options import Option, Refers
from acpgui.methods.stepwise.fitting import fit
from acpgui.methods.stepwise.target import prepare_with_target

_OPTIONS = (
    Option(
        "target",
        Message("Target"),
        Message("The variable to predict."),
        type=str,
        default=None,
        refers_to=Refers.COLUMN,
        numeric_only=True,
    ),
    Option(
        "direction",
        Message("Direction"),
        Message("Forward only adds variables, backward starts from them all and only removes, and mixed does both."),
        type=str,
        default="mixed",
        choices={"mixed": Message("Mixed"), "forward": Message("Forward"), "backward": Message("Backward")},
    ),
    Option(
        "enter",
        Message("Enter at p under"),
        Message("A variable enters if the p-value of its Student test is under this."),
        type=float,
        default=0.05,
        bounds=(0, 1),
        applies=lambda settings: settings["direction"] != "backward",
    ),
    Option(
        "remove",
        Message("Remove at p over"),
        Message("A variable leaves if the p-value of its Student test is over this."),
        type=float,
        default=0.10,
        bounds=(0, 1),
        applies=lambda settings: settings["direction"] != "forward",
    ),
    replace(
        MISSING,
        explanation=Message("Rows with a gap are dropped, since a filled cell would count as evidence in the tests."),
        default="drop",
        choices={key: title for key, title in MISSING.choices.items() if key != "estimate"},
    ),
    WEIGHTS_AS,
    IMPUTE_AXES,
    SEED,
    THOROUGH,
)

STEPWISE = Method(
    key="stepwise",
    variants=(Variant(Message("Stepwise regression"), Message("Picks the few variables that predict a target.")),),
    options=_OPTIONS,
    fit=fit,
    family=Family.PREDICTION,
    prepare=prepare_with_target,
)
