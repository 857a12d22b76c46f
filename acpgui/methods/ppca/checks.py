"""What probabilistic PCA refuses, and what it warns of."""

from acpgui.base.errors import InputError
from acpgui.base.messages import Message, Plural
from acpgui.data.notices import Notice

UNSETTLED_EM = Notice(
    Message("EM did not settle: the observed cells are too few for so many axes. Keep fewer."), warning=True
)


def check_noise(possible: int, wanted: int) -> list[Notice]:
    """`possible` is how many of the wanted axes leave some noise."""
    if not possible:
        raise InputError(Message("One axis already holds this whole table, which leaves no noise to model. Use PCA."))
    if possible >= wanted:
        return []
    message = Plural(
        "{count} axis is kept: with more, no noise would be left to model.",
        "{count} axes are kept: with more, no noise would be left to model.",
        possible,
    )
    return [Notice(message)]
