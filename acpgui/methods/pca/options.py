"""The options of PCA."""

from dataclasses import replace

from acpgui.analysis.rotations import ROTATION
from acpgui.base.messages import Message
from acpgui.base.options import Option

COVARIANCE = Option(
    "covariance",
    Message("Keep the original units"),
    Message("Centre the variables without standardising them, so those that vary most weigh most."),
    type=bool,
    default=False,
)
ROTATION_OF_COMPONENTS = replace(ROTATION, advanced=True)
DIVISOR = Option(
    "divisor",
    Message("Variances divide by"),
    Message("n as in FactoMineR, or n − 1 as in prcomp and SPSS. Percentages, correlations and cos² are the same."),
    type=str,
    default="n",
    choices={"n": "n", "n-1": "n − 1"},
    advanced=True,
)
