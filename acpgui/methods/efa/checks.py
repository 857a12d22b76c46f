"""What factor analysis refuses, and what it warns of."""

from collections.abc import Iterator

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.aids.adequacy import redundancy
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, names
from acpgui.data.notices import Notice
from acpgui.data.vocabulary import MOST_VARIABLES
from acpgui.stats.arrays import Mask
from acpgui.stats.factors import LEAST_UNIQUENESS, Extraction, most_factors


def require_width(width: int) -> None:
    if not 3 <= width <= MOST_VARIABLES:
        raise InputError(
            Message(
                "Factor analysis takes 3 to {limit:,} active variables, and has {count:,}.",
                limit=MOST_VARIABLES,
                count=width,
            )
        )


def smoothing_notice() -> Notice:
    message = Message("These correlations contradict one another (the matrix is not positive), and were smoothed.")
    return Notice(message, warning=True)


def check_redundancy(table: ActiveTable, extraction: str) -> Iterator[Notice]:
    if (cause := redundancy(table.titles, *table.correlations())) is None:
        return
    if extraction == "ml":
        raise InputError(
            Message(
                "Maximum likelihood cannot be used, because {reason}. Remove a variable, or choose minimum residual.",
                reason=cause,
            )
        )
    yield Notice(
        Message("The factors are unreliable and their fit cannot be tested, because {reason}.", reason=cause),
        warning=True,
    )


def check_count(count: int, width: int, extraction: str) -> Iterator[Notice]:
    if count <= most_factors(width):
        return
    message = Plural(
        "{asked} factors are too many: the correlations of {width} variables determine at most {count} factor.",
        "{asked} factors are too many: the correlations of {width} variables determine at most {count} factors.",
        most_factors(width),
        asked=count,
        width=width,
    )
    if extraction == "ml" or count >= width:
        raise InputError(message)
    yield Notice(message, warning=True)


def extraction_doubts(table: ActiveTable, found: Extraction, kept: int) -> Iterator[Notice]:
    def listed(which: Mask) -> Message:
        return names(table.titles[at] for at in np.flatnonzero(which).tolist())

    if (improper := (found.loadings**2).sum(axis=1) > 1 - LEAST_UNIQUENESS - 1e-4).any():
        message = Message(
            "The factors leave no variance of its own to {columns} (a Heywood case), so the solution is improper. "
            "Look for near twins among the variables, or try another number of factors.",
            columns=listed(improper),
        )
        yield Notice(message, warning=True)
    if (moving := found.unsettled > 1e-4).any():
        message = Message(
            "The extraction did not converge: the communalities of {columns} were still changing. Try fewer factors.",
            columns=listed(moving),
        )
        yield Notice(message, warning=True)
    if kept < found.loadings.shape[1]:
        message = Plural(
            "Too many factors were asked for: only {count} carries any variance.",
            "Too many factors were asked for: only {count} carry any variance.",
            kept,
        )
        yield Notice(message, warning=True)
    if table.column_weights is not None:
        yield Notice(Message("This method takes no account of the variables' weights."), warning=True)
