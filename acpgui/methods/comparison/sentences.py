"""Whether a curved method is worth it."""

from collections.abc import Callable

import numpy as np

from acpgui.analysis.scaling import STANDARDISED
from acpgui.base.messages import Message
from acpgui.data.notices import Notice, Reanalyse, Remedy
from acpgui.methods.comparison.rivals import CURVED_RIVALS, RIVAL_TITLES, RIVALS, HeldOut

_WORTHWHILE = 0.1  # of PCA's error

COMPARISON_CONVENTIONS = (
    STANDARDISED,
    (Message("Methods"), Message("Each with its default settings. The maps are turned to resemble PCA's.")),
)


def verdict_notice(held_out: HeldOut, axes: int, is_curved: Callable[[], bool]) -> Notice:
    """A network can fold its few axes through any cloud, so a smaller error alone shows no curve."""
    means = held_out.means
    best = min(map(RIVALS.index, CURVED_RIVALS), key=lambda rank: np.nan_to_num(means[rank], nan=np.inf))
    gain, doubt = held_out.gain(best)
    is_better = gain > max(_WORTHWHILE * means[0], 2 * doubt, 1e-6)
    if is_better and is_curved():
        verdict = Message(
            "A non-linear method is worth it here: {method} has {percent:.0f} % less error than PCA on new rows.",
            method=RIVAL_TITLES[best],
            percent=100 * gain / means[0],
        )
        title, choice = RIVAL_TITLES[best], Reanalyse(RIVALS[best].key, {"axes": axes})
    elif is_better:
        verdict = Message(
            "A non-linear method is not worth it here. It rebuilds rows better than PCA only by folding its few axes: "
            "shuffled data lie as close together as these rows do."
        )
        title, choice = RIVAL_TITLES[0], Reanalyse(RIVALS[0].key)
    else:
        verdict = Message("A non-linear method is not worth it here: none rebuilds new rows clearly better than PCA.")
        title, choice = RIVAL_TITLES[0], Reanalyse(RIVALS[0].key)
    return Notice(verdict, Remedy(Message("Use: {method}", method=title), choice))
