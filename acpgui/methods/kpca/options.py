"""The options of kernel PCA."""

from acpgui.base.messages import Message
from acpgui.base.options import Option, Slider

WIDTHS = Slider("default_gamma", (1 / 9, 1 / 3, 1, 3, 9, 27), "gamma_trials")
KERNEL = Option(
    "kernel",
    Message("Kernel"),
    Message("How the likeness of two rows is measured."),
    type=str,
    default="rbf",
    choices={
        "rbf": Message("Gaussian (RBF)"),
        "laplacian": Message("Laplacian"),
        "poly": Message("Polynomial"),
        "sigmoid": Message("Sigmoid"),
        "cosine": Message("Cosine"),
        "linear": Message("Linear"),
    },
)
GAMMA = Option(
    "gamma",
    Message("Gamma"),
    Message("The larger gamma is, the narrower the kernel and the more local the structure it shows."),
    type=float,
    default=None,
    bounds=(1e-12, 1e12),
    applies=lambda settings: settings["kernel"] not in ("cosine", "linear"),
    slider=WIDTHS,
)
GAMMA_FROM = Option(
    "gamma_from",
    Message("Gamma from"),
    Message("The distance between rows from which gamma is set. The median is too wide to part nested groups."),
    type=str,
    default="near",
    choices={"near": Message("Near rows"), "median": Message("Median")},
    applies=lambda settings: settings["kernel"] in ("rbf", "laplacian") and settings["gamma"] is None,
    advanced=True,
)
DEGREE = Option(
    "degree",
    Message("Degree"),
    Message("The power of the polynomial kernel."),
    type=int,
    default=3,
    bounds=(1, 20),
    applies=lambda settings: settings["kernel"] == "poly",
)
COEF0 = Option(
    "coef0",
    Message("Constant"),
    Message("The constant added to the scalar product inside the kernel."),
    type=float,
    default=1.0,
    bounds=(-1e6, 1e6),
    applies=lambda settings: settings["kernel"] in ("poly", "sigmoid"),
)
LANDMARKS = Option(
    "landmarks",
    Message("Landmarks"),
    Message("Approximate the kernel through this many rows. By default, only tables of over 12,000 rows are."),
    type=int,
    default=None,
    bounds=(20, 5000),
    advanced=True,
)
