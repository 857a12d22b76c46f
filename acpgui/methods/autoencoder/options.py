"""The options of the network and of its training."""

from acpgui.base.messages import Message
from acpgui.base.options import Option

TRAINING_OPTIONS = (
    Option(
        "hidden",
        Message("Hidden layers"),
        Message("The sizes of the encoder's hidden layers, such as 32 16. The decoder has the same in reverse."),
        type=int,
        default=(32, 16),
        bounds=(1, 4096),
        several=True,
    ),
    Option(
        "activation",
        Message("Activation"),
        Message("The curve that each hidden unit applies. A linear network can do no better than PCA."),
        type=str,
        default="tanh",
        choices={"tanh": "tanh", "relu": "ReLU", "sigmoid": Message("Sigmoid"), "linear": Message("Linear")},
    ),
    Option(
        "loss",
        Message("Loss"),
        Message(
            "What training reduces. Bernoulli is for values from 0 to 1, such as pixels, and does not standardise."
        ),
        type=str,
        default="mse",
        choices={"mse": Message("Squared error"), "bernoulli": Message("Bernoulli")},
        advanced=True,
    ),
    Option(
        "tied",
        Message("Tied weights"),
        Message("The decoder reuses the encoder's weights, which halves their number."),
        type=bool,
        default=False,
        advanced=True,
    ),
    Option(
        "validation",
        Message("Validation share"),
        Message("The share of rows kept out of training. It stops when they are no longer rebuilt any better."),
        type=float,
        default=0.15,
        bounds=(0, 0.9),
        advanced=True,
    ),
    Option(
        "epochs",
        Message("Most epochs"),
        Message("The most passes over the rows. By default, training takes at most 20,000 steps."),
        type=int,
        default=None,
        bounds=(1, 1_000_000),
        advanced=True,
    ),
)
