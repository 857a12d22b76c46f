"""Common factor analysis: the correlations as the work of a few unobserved factors."""

from dataclasses import replace

from acpgui.analysis.matrix_input import SAMPLE_SIZE, rows_or_matrix
from acpgui.analysis.method import Method, Variant
from acpgui.analysis.options import AXES, CLUSTERS, IMPUTE_AXES, MISSING, SEED, THOROUGH, WEIGHTS_AS
from acpgui.analysis.rotations import KAISER, ROTATION
from acpgui.base.messages import Message
from acpgui.base.options import Option
from acpgui.methods.efa.fitting import fit

_OPTIONS = (
    replace(
        AXES,
        title=Message("Factors"),
        explanation=Message("How many factors to extract. By default, as many as are advised."),
        default=None,
    ),
    SAMPLE_SIZE,
    Option(
        "extraction",
        Message("Extraction"),
        Message("How the loadings are estimated. Maximum likelihood assumes normal variables."),
        type=str,
        default="minres",
        choices={
            "minres": Message("Minimum residual"),
            "ml": Message("Maximum likelihood"),
            "paf": Message("Principal axes"),
        },
    ),
    replace(ROTATION, default="oblimin"),
    Option(
        "correlation",
        Message("Correlation"),
        Message("Spearman's uses ranks. Polychoric correlations suit answers on a short scale, such as Likert items."),
        type=str,
        default="pearson",
        choices={"pearson": "Pearson", "spearman": "Spearman", "polychoric": Message("Polychoric")},
        applies=lambda settings: not settings.get("from_matrix"),
    ),
    replace(
        MISSING,
        explanation=Message(
            "Estimating takes the correlations from all the observed cells. "
            "With imputation, each uses the rows that have both values, and only the scores are imputed."
        ),
    ),
    WEIGHTS_AS,
    CLUSTERS,
    Option(
        "axes_by",
        Message("Count factors by"),
        Message(
            "Parallel analysis alone misses correlated factors, so by default more are added until the model fits."
        ),
        type=str,
        default="fit",
        choices={"fit": Message("Chance, then fit"), "parallel": Message("Parallel analysis")},
        applies=lambda settings: settings["axes"] is None,
        advanced=True,
    ),
    KAISER,
    Option(
        "scores",
        Message("Scores"),
        Message("Regression scores follow the factors most closely; Bartlett's are unbiased."),
        type=str,
        default="regression",
        choices={"regression": Message("Regression"), "bartlett": "Bartlett"},
        advanced=True,
    ),
    IMPUTE_AXES,
    SEED,
    THOROUGH,
)

EFA = Method(
    key="efa",
    variants=(
        Variant(
            Message("Factor analysis"), Message("Finds the traits behind a questionnaire's items, as SPSS and JASP do.")
        ),
    ),
    options=_OPTIONS,
    fit=fit,
    prepare=rows_or_matrix,
    copies=2,
)
