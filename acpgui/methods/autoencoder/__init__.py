"""A neural network that squeezes each row through a few numbers and rebuilds it. Those numbers are its axes."""

from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import COMMON_OPTIONS
from acpgui.base.messages import Message
from acpgui.methods.autoencoder.fitting import fit
from acpgui.methods.autoencoder.options import TRAINING_OPTIONS

AUTOENCODER = Method(
    key="autoencoder",
    variants=(
        Variant(Message("Autoencoder"), Message("A neural network that unfolds curves and surfaces, given many rows.")),
    ),
    options=(COMMON_OPTIONS[0], *TRAINING_OPTIONS, *COMMON_OPTIONS[1:]),
    fit=fit,
    fits_draws=True,
    family=Family.BEYOND,
    copies=2.5,
)
