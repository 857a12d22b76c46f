"""How a PCA says what it computed."""

from acpgui.analysis.method import Convention
from acpgui.analysis.scaling import LINEAR_SIGNS
from acpgui.base.messages import Message
from acpgui.base.options import Settings

ROTATED_SCORES = (Message("Scores"), Message("Of variance 1, on the rotated axes."))


def scaling_convention(settings: Settings) -> Convention:
    if settings["covariance"]:
        return Message("Variables"), Message("Centred, not standardised.")
    return Message("Variables"), Message("Centred and divided by their standard deviation.")


def pca_conventions(settings: Settings) -> list[Convention]:
    eigenvalues = Message("Eigenvalues"), Message("The variance of the rows' coordinates on each axis.")
    return [scaling_convention(settings), eigenvalues, LINEAR_SIGNS]
