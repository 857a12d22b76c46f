"""What the autoencoder refuses, and what it warns of."""

from collections.abc import Iterator, Sequence

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.method import Learned
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural, quoted
from acpgui.base.text import plain_number
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.stats.network import Design

_MOST_LAYERS = 8
_MOST_PARAMETERS = 20_000_000


def require_trainable(design: Design, hidden: Sequence[int]) -> None:
    if not 1 <= len(hidden) <= _MOST_LAYERS or design.parameters > _MOST_PARAMETERS:
        raise InputError(
            Message(
                "The option “hidden” takes 1 to {layers} layers, with at most {weights:,} weights in all.",
                layers=_MOST_LAYERS,
                weights=_MOST_PARAMETERS,
            )
        )


def require_shares(table: ActiveTable) -> None:
    for rank, title in enumerate(table.titles):
        values = table.observed(rank)
        for value in values[(values < 0) | (values > 1)][:1]:
            raise InputError(
                Message(
                    "The Bernoulli loss needs values from 0 to 1, but {column} holds {value}.",
                    column=quoted(title),
                    value=plain_number(value),
                )
            )


def training_notices(learned: Learned, *, seed: int, narrowed_to: int, bernoulli: bool) -> Iterator[Notice]:
    if learned["stopped"][0]:
        message = Message("Training was stopped by hand. The best weights found until then are kept.")
        # Another seed makes another model, so that Undo finds this one again.
        again = Reanalyse("autoencoder", {"seed": (seed + 1) % 2**31})
        yield Notice(message, Remedy(Message("Train again, to the end"), again))
    elif not learned["best"][0]:
        yield Notice(
            Message("Training did not improve on the starting network. The table may be too small for it.")
            if bernoulli
            else Message("Training found nothing better than PCA, so these axes are those of PCA.")
        )
    if narrowed_to:
        yield Notice(
            Plural(
                "{count} axis is kept: with as many axes as variables, the network would only copy the table.",
                "{count} axes are kept: with as many axes as variables, the network would only copy the table.",
                narrowed_to,
            )
        )
