"""What is said of an MCA or a FAMD."""

from collections.abc import Iterator

import numpy as np

from acpgui.base.messages import Message
from acpgui.stats.arrays import Floats

MCA_CODING = (
    Message("Variables"),
    Message("The complete disjunctive table. A category stands at its individuals' centre, over √eigenvalue."),
)
FAMD_CODING = (
    Message("Variables"),
    Message("Numbers are standardised, and each level's indicator is divided by the root of its share."),
)


def corrected_remarks(benzecri: Floats, greenacre: Floats) -> Iterator[Message]:
    if np.isfinite([benzecri, greenacre]).all():
        yield Message(
            "Raw percents understate an MCA. Corrected, the first two axes hold {benzecri:.1f} % (Benzécri) "
            "or {greenacre:.1f} % (Greenacre).",
            benzecri=benzecri[:2].sum(),
            greenacre=greenacre[:2].sum(),
        )
