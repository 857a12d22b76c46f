"""What is said of a regression."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.aids.basis import Basis
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.methods.stepwise.checks import predicts, verdict_notice
from acpgui.methods.stepwise.regression import Regression

REGRESSION_CONVENTIONS = ((Message("Model"), Message("Least squares with an intercept; two-sided Student tests.")),)


def regression_remarks(basis: Basis, found: Regression, values: dict[str, float]) -> Iterator[Message]:
    assert basis.table.target is not None
    if found.selection.chosen and not predicts(found.selection, values["cross_validated_r2"]):
        yield verdict_notice(basis.table, found.selection, values["cross_validated_r2"]).message
        yield Message(
            "Its R² is {r2:.3f} on the rows that chose it, and {honest:.3f} on others.",
            r2=values["r2"],
            honest=values["cross_validated_r2"],
        )
        return
    yield Plural(
        "{count} of {candidates:,} candidates was chosen. It explains {percent:.1f} % of the variance of {target}.",
        "{count} of {candidates:,} candidates were chosen. They explain {percent:.1f} % of the variance of {target}.",
        len(found.selection.chosen),
        candidates=basis.width,
        percent=100 * values["r2"],
        target=quoted(basis.table.target[0]),
    )
    if not np.isnan(values["cross_validated_r2"]):
        yield Message(
            "On new rows, expect an R² near {r2:.3f}: that of {folds} folds, each with its own selection.",
            r2=values["cross_validated_r2"],
            folds=len(found.folds),
        )
    strength = np.argsort(-np.abs(found.slopes * found.deviations[:-1]), kind="stable")
    rising, falling = (
        [basis.table.titles[found.selection.chosen[at]] for at in strength if sign * found.slopes[at] > 0]
        for sign in (1, -1)
    )
    if rising:
        yield Message("The others being fixed, it rises with {columns}.", columns=names(rising))
    if falling:
        yield Message("The others being fixed, it falls with {columns}.", columns=names(falling))
