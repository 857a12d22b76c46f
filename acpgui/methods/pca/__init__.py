"""Principal component analysis, normed or on covariances."""

from acpgui.analysis.matrix_input import SAMPLE_SIZE, rows_or_matrix
from acpgui.analysis.method import Method, Variant
from acpgui.analysis.options import COMMON_OPTIONS, OUTLIERS
from acpgui.analysis.rotations import KAISER
from acpgui.base.messages import Message
from acpgui.methods.pca.fitting import fit
from acpgui.methods.pca.options import COVARIANCE, DIVISOR, ROTATION_OF_COMPONENTS

PCA = Method(
    key="pca",
    variants=(
        Variant(
            Message("Normed PCA"),
            Message("Every variable counts equally, whatever its unit. The usual choice."),
            {"covariance": False},
        ),
        Variant(
            Message("Covariance PCA"),
            Message("For variables in one unit, when those that vary most should count most."),
            {"covariance": True},
        ),
    ),
    options=(SAMPLE_SIZE, *COMMON_OPTIONS, ROTATION_OF_COMPONENTS, KAISER, COVARIANCE, DIVISOR, OUTLIERS),
    fit=fit,
    prepare=rows_or_matrix,
)
