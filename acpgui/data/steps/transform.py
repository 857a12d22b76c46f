"""Has columns analysed through their logarithm, square root or rank.

The cells stay as they are. Ranks are those of the active rows, so each analysis applies the transform itself.
"""

from acpgui.base.messages import Message
from acpgui.base.options import Option, Settings
from acpgui.data.dataset import Dataset
from acpgui.data.steps.kind import NUMERIC_COLUMNS, StepKind, StepRun, column_names, with_recoding
from acpgui.data.vocabulary import TRANSFORM_TITLES, Transform


def _apply(run: StepRun, settings: Settings) -> Dataset:
    columns = run.numeric_columns(settings["columns"])
    return with_recoding(run.dataset, columns, transform=Transform(settings["function"]))


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    columns = column_names(dataset, settings["columns"])
    if settings["function"] == Transform.NONE:
        return Message("No longer transformed: {columns}.", columns=columns)
    return Message("{what}: {columns}.", what=TRANSFORM_TITLES[settings["function"]], columns=columns)


STEP = StepKind(
    "transform",
    Message("Transform"),
    (
        NUMERIC_COLUMNS,
        Option(
            "function",
            Message("Transform"),
            Message("What is analysed in place of the values."),
            str,
            None,
            TRANSFORM_TITLES,
        ),
    ),
    _apply,
    _sentence,
    overwrites=True,
)
