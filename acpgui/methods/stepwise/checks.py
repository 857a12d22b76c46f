"""What a stepwise selection refuses, and what it warns of."""

from collections.abc import Iterator

from acpgui.analysis.active_table import ActiveTable
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, names
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.regression import Rules, Selection


def require_enough_rows(table: ActiveTable, rules: Rules) -> None:
    fewest = len(table.titles) + 2  # one for each candidate, one for the intercept, and one left over
    if rules.direction == "backward" and table.size < fewest:
        raise InputError(
            Message(
                "Backward selection of {count:,} candidates needs at least {rows:,} rows. Choose another direction.",
                count=len(table.titles),
                rows=fewest,
            )
        )


def predicts(selection: Selection, cross_validated_r2: float) -> bool:
    """Whether the model beats the target's mean on new rows, where that can be told."""
    return bool(selection.chosen) and not cross_validated_r2 <= 0


def verdict_notice(table: ActiveTable, selection: Selection, cross_validated_r2: float) -> Notice:
    if not selection.chosen:
        return Notice(Message("No variable passes the test, so the model is only the target's mean."), warning=True)
    columns = names(table.titles[at] for at in selection.chosen)
    if not predicts(selection, cross_validated_r2):
        message = Message(
            "The model predicts new rows no better than the mean does, so its choice may be chance: {columns}.",
            columns=columns,
        )
        return Notice(message, warning=True)
    kept = tuple(table.ids[at] for at in sorted(selection.chosen))
    message = Message(
        "Chosen: {columns}. Their p-values and R² are optimistic, since the same rows chose them.", columns=columns
    )
    return Notice(
        message, Remedy(Message("PCA of these variables"), Reanalyse("pca", active=kept)) if len(kept) > 1 else None
    )


def selection_notices(table: ActiveTable, selection: Selection) -> Iterator[Notice]:
    if selection.collinear:
        message = Message(
            "Skipped, as exact combinations of variables already in the model: {columns}.",
            columns=names(table.titles[at] for at in sorted(selection.collinear)),
        )
        yield Notice(message, warning=True)
    if selection.cycled:
        message = Message("The selection came back to an earlier model and stopped. Set “remove” above “enter”.")
        yield Notice(message, warning=True)
    if selection.r2 > 1 - 1e-12:
        message = Message("The target is an exact combination of the chosen variables, so the tests mean nothing.")
        yield Notice(message, warning=True)
    if table.column_weights is not None:
        yield Notice(Message("This method takes no account of the variables' weights."), warning=True)
    if table.sample.filled:
        yield Notice(Message("The filled cells count as observed, which makes the tests too confident."), warning=True)
