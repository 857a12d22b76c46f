"""What kernel PCA refuses, and what it warns of."""

from acpgui.base.errors import InputError
from acpgui.base.messages import Joined, Message
from acpgui.data.notices import Notice
from acpgui.stats.arrays import Floats
from acpgui.stats.kernel_axes import KernelAxes
from acpgui.stats.kernels import Kernel

TOLERATED_ERROR = 0.01  # in the kept eigenvalues, when they are approximate
MOST_ROWS_IF_INDEFINITE = 5_000  # its percentages need the whole spectrum, in time n³


def require_tractable(kernel: Kernel, rows: int, landmarks: int | None) -> None:
    if kernel.may_be_indefinite and (landmarks or rows > MOST_ROWS_IF_INDEFINITE):
        raise InputError(
            Message(
                "This kernel may be indefinite, so it cannot use landmarks and takes at most {limit:,} active rows. "
                "Choose another kernel, or filter the rows.",
                limit=MOST_ROWS_IF_INDEFINITE,
            )
        )


def approximation_notices(approximation: dict[str, float]) -> list[Notice]:
    if not approximation:
        return []
    error = approximation["landmark_error_percent"]
    message = Message(
        "The kernel was approximated through {count:,} landmark rows. "
        "The kept eigenvalues are off by about {error:.2g} %.",
        count=approximation["landmarks"],
        error=max(error, 0.01),
    )
    if error <= 100 * TOLERATED_ERROR:
        return [Notice(message)]
    return [
        Notice(Joined(" ", [message, Message("A smaller gamma or fewer axes would be more accurate.")]), warning=True)
    ]


def kernel_doubts(axes: KernelAxes, weights: Floats) -> list[Notice]:
    if axes.mapping.kernel.name in ("rbf", "laplacian") and axes.mapping.grand_mean < 1.02 * weights @ weights:
        message = Message("Gamma is so large that each row resembles only itself, and the axes mean nothing. Lower it.")
        return [Notice(message, warning=True)]
    if not axes.negative_inertia:
        return []
    message = Message(
        "This kernel is indefinite: its negative eigenvalues sum to {share:.3g} % of the positive ones. "
        "Only positive axes are kept, and the rows have no cos².",
        share=100 * axes.negative_inertia / axes.inertia,
    )
    return [Notice(message, warning=True)]
