"""What is said of an autoencoder."""

from acpgui.analysis.method import Convention
from acpgui.analysis.scaling import SIGNS, STANDARDISED
from acpgui.base.messages import Message
from acpgui.stats.network import Design


def network_conventions(design: Design) -> list[Convention]:
    return [
        (Message("Variables"), Message("Centred, not standardised.")) if design.bernoulli else STANDARDISED,
        (Message("Network"), Message("A straight path, started from PCA, runs beside the hidden layers.")),
        (Message("Axes"), Message("The code, made uncorrelated and of variance 1. They are in no order.")),
        SIGNS,
    ]


def training_remarks(linear_error: float) -> list[Message]:
    return [
        Message("Its axes are not ordered variances, so they have no percentages."),
        Message("PCA with as many axes leaves a mean squared error of {error:.3g}.", error=linear_error),
    ]
