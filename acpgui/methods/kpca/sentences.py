"""How a kernel PCA says what it computed."""

from acpgui.analysis.method import Convention
from acpgui.analysis.scaling import SIGNS, STANDARDISED
from acpgui.base.messages import Message

_FORMULAS = {
    "rbf": "exp(−γ ‖x − y‖²)",
    "laplacian": "exp(−γ Σ|x − y|)",
    "poly": "(γ x·y + coef0)^degree",
    "sigmoid": "tanh(γ x·y + coef0)",
    "cosine": "x·y / (‖x‖ ‖y‖)",
    "linear": "x·y",
}


def kernel_conventions(name: str) -> list[Convention]:
    return [
        (Message("Kernel formula"), _FORMULAS[name]),
        STANDARDISED,
        (
            Message("Eigenvalues"),
            Message("Those of the kernel centred on both sides, over n; percentages are of the positive ones' sum."),
        ),
        SIGNS,
        (Message("Reconstruction"), Message("Approximate pre-images, by kernel ridge regression on the axes.")),
    ]
