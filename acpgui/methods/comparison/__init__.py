"""PCA, kernel PCA, probabilistic PCA and the autoencoder on the same table. Its own axes are PCA's."""

from dataclasses import replace

from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import AXES, IMPUTE_AXES, MISSING, SEED, THOROUGH, WEIGHTS_AS
from acpgui.base.messages import Message
from acpgui.methods.comparison.fitting import fit

COMPARISON = Method(
    key="compare",
    variants=(
        Variant(Message("Compare methods"), Message("Four methods side by side, to see whether a curved one pays.")),
    ),
    options=(replace(AXES, default=2), MISSING, WEIGHTS_AS, IMPUTE_AXES, SEED, THOROUGH),
    fit=fit,
    fits_draws=True,
    family=Family.BEYOND,
)
