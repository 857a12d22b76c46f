"""Kernel PCA on standardised columns: exact, or through landmarks on a large table."""

from acpgui.analysis.method import Family, Method, Variant
from acpgui.analysis.options import COMMON_OPTIONS, OUTLIERS
from acpgui.base.messages import Message
from acpgui.methods.kpca.fitting import fit
from acpgui.methods.kpca.options import COEF0, DEGREE, GAMMA, GAMMA_FROM, KERNEL, LANDMARKS

KPCA = Method(
    key="kpca",
    variants=(
        Variant(Message("Kernel PCA"), Message("Finds curved structure, such as one group enclosed in another.")),
    ),
    options=(KERNEL, GAMMA, DEGREE, COEF0, *COMMON_OPTIONS, GAMMA_FROM, OUTLIERS, LANDMARKS),
    fit=fit,
    fits_draws=True,
    family=Family.BEYOND,
    copies=1,
)
