"""The lines that say exactly what was computed."""

from collections.abc import Sequence

from acpgui.analysis.analysis import Analysis
from acpgui.analysis.method import Method
from acpgui.analysis.result import Sample
from acpgui.base.messages import Joined, Message, Text, listing, number, quoted
from acpgui.base.options import Settings
from acpgui.base.text import plain_number
from acpgui.data.dataset import Dataset
from acpgui.data.vocabulary import Role
from acpgui.stats.arrays import Integers

_MOST_NAMES = 100


def describe(
    dataset: Dataset,
    analysis: Analysis,
    sample: Sample,
    method: Method,
    settings: Settings,
    conventions: Sequence[tuple[Message, Text]],
) -> list[tuple[Message, Text]]:
    def counted(items: Sequence[Text], count: int) -> Text:
        return Message("{count:,}: {items}", count=count, items=listing(items, count, _MOST_NAMES)) if count else ""

    def columns(positions: Sequence[int]) -> Text:
        return counted([dataset.columns[position].title for position in positions[:_MOST_NAMES]], len(positions))

    def rows(positions: Integers) -> Text:
        return counted(list(analysis.row_names(dataset, positions[:_MOST_NAMES])), len(positions))

    recodings = [(position, dataset.columns[position].recoding) for position in dataset.recoded]
    codes = [
        f"{dataset.columns[position].name} ({'; '.join(map(plain_number, recoding.missing_codes))})"
        for position, recoding in recodings
        if recoding.missing_codes
    ]
    heavy = [f"{dataset.columns[at].name} ({number(each.weight)})" for at, each in recodings if each.weight != 1]
    edited = [
        Message(
            "{address} from {before} to {after}",
            address=dataset.address(row, at),
            before=quoted(text),
            after=quoted(dataset.columns[at].text(row)),
        )
        for (row, at), text in sorted(dataset.edited.items())[:_MOST_NAMES]
    ]
    weights = [dataset.columns[position].name for position in analysis.columns(Role.WEIGHT)]
    equal = sample.weights.size and sample.weights.min() == sample.weights.max()
    idle = ["thorough"] if dataset.gappy else ["thorough", "missing", "impute_axes"]
    idle += [] if settings.get("clusters") else ["clusters"]
    lines: list[tuple[Message, Text]] = [
        (Message("Method"), method.variant(settings).title),
        (Message("Data"), dataset.source.name),
        (Message("Read as"), dataset.source.describe() if dataset.source.origin else ""),
        (Message("Cells edited by hand"), counted(edited, len(dataset.edited))),
        (
            Message("Active rows"),
            Message("{count:,}", count=len(sample.active_rows)) if sample.active_rows.size else "",
        ),
        (Message("Supplementary rows"), rows(sample.supplementary_rows)),
        (Message("Rows left out"), rows(sample.rows_left_out(len(dataset)))),
        (Message("Active variables"), columns(sorted([*sample.active_columns, *sample.active_categories]))),
        (Message("Supplementary variables"), columns(sample.supplementary_variables)),
        (Message("Supplementary categories"), columns(sample.supplementary_categories)),
        (Message("Row weights"), Joined(", ", weights) if weights else Message("Equal") if equal else ""),
        (Message("Variable weights"), counted(heavy, len(heavy))),
        (Message("Codes taken as missing"), counted(codes, len(codes))),
        (Message("Blanks taken as zero"), columns([at for at, recoding in recodings if recoding.blanks_are_zero])),
        *(
            (option.title, option.describe(settings[option.name]))
            for option in method.options
            if option.applies(settings) and option.name not in idle and settings[option.name] is not None
        ),
        *conventions,
    ]
    return [(title, text) for title, text in lines if text]
