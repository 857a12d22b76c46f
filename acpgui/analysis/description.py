"""The lines that say exactly what was computed."""

from collections.abc import Sequence

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.method import Method
from acpgui.base.messages import Joined, Message, Text, listing, number
from acpgui.base.options import Settings
from acpgui.base.text import plain_number
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Role
from acpgui.stats.arrays import Integers

_MOST_NAMES = 100


def describe(
    dataset: Dataset,
    analysis: Analysis,
    table: ActiveTable,
    method: Method,
    settings: Settings,
    conventions: Sequence[tuple[Message, Text]],
) -> list[tuple[Message, Text]]:
    sample = table.sample

    def counted(items: Sequence[Text], count: int) -> Text:
        return Message("{count:,}: {items}", count=count, items=listing(items, count, _MOST_NAMES)) if count else ""

    def columns(positions: Sequence[int]) -> Text:
        return counted([dataset.columns[position].title for position in positions[:_MOST_NAMES]], len(positions))

    def rows(positions: Integers) -> Text:
        return counted(list(analysis.row_names(dataset, positions[:_MOST_NAMES])), len(positions))

    declared = [dataset.as_read.columns[position] for position in dataset.as_read.recoded]  # as an SPSS file does
    codes = [f"{each.name} ({'; '.join(map(plain_number, each.recoding.missing_codes))})" for each in declared]
    heavy = [f"{dataset.columns[at].name} ({number(weight)})" for at, weight in sorted(analysis.column_weights.items())]
    steps = [
        (Message("Step {number}", number=rank), stage.sentence)
        for rank, stage in enumerate(dataset.history, 1)
        if stage.step.enabled
    ]
    weights = [dataset.columns[position].name for position in analysis.columns(Role.WEIGHT)]
    equal = sample.weights.size and sample.weights.min() == sample.weights.max()
    idle = ["thorough"] if dataset.gappy else ["thorough", "missing", "impute_axes"]
    idle += [] if sample.supplementary_variables or sample.supplementary_counts else ["supplementary_as"]
    idle += [] if settings.get("clusters") else ["clusters"]
    settings = {**settings, "weighted": bool(weights)}
    lines: list[tuple[Message, Text]] = [
        (Message("Method"), method.variant(settings).title),
        (Message("Data"), dataset.source.name),
        (Message("Read as"), dataset.source.describe() if dataset.source.origin else ""),
        (Message("Codes taken as missing"), counted(codes, len(codes))),
        *steps,
        *((Message("Filter"), sentence) for sentence in analysis.filters),
        (
            Message("Active rows"),
            Message("{count:,}", count=len(sample.active_rows)) if sample.active_rows.size else "",
        ),
        (Message("Supplementary rows"), rows(sample.supplementary_rows)),
        (Message("Rows left out"), rows(sample.rows_left_out(len(dataset)))),
        (Message("Active variables"), columns(sorted([*sample.active_columns, *sample.active_categories]))),
        (
            Message("Supplementary variables"),
            columns(sorted([*sample.supplementary_variables, *sample.supplementary_counts])),
        ),
        (Message("Supplementary categories"), columns(sample.supplementary_categories)),
        (Message("Row weights"), Joined(", ", weights) if weights else Message("Equal") if equal else ""),
        (Message("Variable weights"), counted(heavy, len(heavy))),
        *(
            (option.title, option.describe(settings[option.name]))
            for option in method.options
            if option.applies(settings) and option.name not in idle and settings[option.name] is not None
        ),
        (Message("Size in tests"), Message("{count:,}", count=round(table.size)) if weights else ""),
        (Message("Missing cells"), table.gaps_told or ""),
        *conventions,
    ]
    return [(title, text) for title, text in lines if text]
