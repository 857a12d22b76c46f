"""Declares which numbers mean "missing", and whether blanks mean zero."""

from acpgui.base.messages import Joined, Message
from acpgui.base.options import Option, Settings
from acpgui.base.text import plain_number
from acpgui.data.dataset import Dataset
from acpgui.data.steps.kind import NUMERIC_COLUMNS, StepKind, StepRun, column_names, with_recoding


def _apply(run: StepRun, settings: Settings) -> Dataset:
    columns = run.numeric_columns(settings["columns"])
    return with_recoding(
        run.dataset, columns, missing_codes=settings["codes"], blanks_are_zero=settings["blanks_are_zero"]
    )


def _sentence(dataset: Dataset, settings: Settings) -> Message:
    columns = column_names(dataset, settings["columns"])
    codes = "; ".join(map(plain_number, settings["codes"]))
    sentences = []
    if codes:
        sentences.append(Message("Taken as missing in {columns}: {codes}.", columns=columns, codes=codes))
    if settings["blanks_are_zero"]:
        sentences.append(Message("Blanks are taken as zero in {columns}.", columns=columns))
    return (
        Joined(" ", sentences) if sentences else Message("No number is taken as missing in {columns}.", columns=columns)
    )


STEP = StepKind(
    "missing",
    Message("Declare missing values"),
    (
        NUMERIC_COLUMNS,
        Option(
            "codes",
            Message("Codes that mean missing"),
            Message("The numbers that stand for a missing value, such as 99; -999."),
            float,
            (),
            several=True,
        ),
        Option(
            "blanks_are_zero",
            Message("Blank cells mean zero"),
            Message("A blank cell counts as zero, and not as a missing value."),
            bool,
            False,
        ),
    ),
    _apply,
    _sentence,
    overwrites=True,
)
