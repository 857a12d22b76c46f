"""What MCA and FAMD refuse, and what they warn of."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from acpgui.analysis.active_table import ActiveTable
from acpgui.analysis.analysis import Analysis
from acpgui.analysis.levels import Levels
from acpgui.base.errors import InputError
from acpgui.base.memory import require_memory
from acpgui.base.messages import Message, Plural, names, quoted
from acpgui.data.dataset import Dataset
from acpgui.data.notices import Notice, Reanalyse, Reassign, Remedy
from acpgui.data.rows import Rows
from acpgui.data.vocabulary import Kind, Role
from acpgui.stats.arrays import Floats

_RARE, _MOST_OF_AN_AXIS = 5.0, 50  # percent
_FREQUENCY = re.compile(r"n|nb|freq\w*|fréq\w*|counts?|effectifs?|nombre|weights?|poids", re.IGNORECASE)
_MOST_LEVELS = 3000
_MOST_INDICATOR_CELLS = 1_000_000_000


def require_room(categories: Sequence[Levels], rows: int) -> None:
    count = sum(len(levels.titles) for levels in categories)
    if count > _MOST_LEVELS or count * rows > _MOST_INDICATOR_CELLS:
        largest = max(categories, key=lambda levels: len(levels.titles))
        raise InputError(
            Message(
                "The active variables have {count:,} levels, which is too many; {column} alone has {own:,}. "
                "Merge the rare ones, or make it supplementary.",
                count=count,
                column=quoted(largest.name),
                own=len(largest.titles),
            )
        )
    require_memory(count * rows / 8 + 6 * count**2)


def level_notices(dataset: Dataset, analysis: Analysis, table: ActiveTable, *, merged: int) -> Iterator[Notice]:
    if gappy := [levels.name for levels in table.categories if "" in levels.known]:
        yield Notice(
            Message("Missing answers count as a level, (NA), in {columns}.", columns=names(gappy)), warning=True
        )
    if Kind.NUMERIC not in analysis.takes:
        yield from _numbers_among_answers(dataset, analysis, table)
    if merged:
        yield Notice(
            Plural(
                "Rare levels were merged, leaving {count} level fewer.",
                "Rare levels were merged, leaving {count} levels fewer.",
                merged,
            )
        )
    rare = [
        (label, len(levels.titles) > 2)
        for levels in table.categories
        for label, share in zip(levels.labels, levels.shares, strict=True)
        if 100 * share < _RARE * (1 - 1e-9)
    ]
    if rare:
        message = Message(
            "Rare levels, under {limit:.0f} % of the rows, can take over an axis: {levels}.",
            limit=_RARE,
            levels=names((label for label, _ in rare), most=5),
        )
        remedy = Remedy(Message("Merge them"), Reanalyse(analysis.method, {"merge_rare": _RARE}))
        yield Notice(message, remedy if any(can_merge for _, can_merge in rare) else None, warning=True)
    others = Rows(dataset, table.sample.supplementary_rows)
    if others.positions.size and (
        new := [levels.name for levels in table.categories if (levels.codes_of(others) < 0).any()]
    ):
        message = Message(
            "In {columns}, supplementary rows have a level that no active row has. It counts as the average answer.",
            columns=names(new),
        )
        yield Notice(message, warning=True)


def axes_of_odd_levels(table: ActiveTable, method: str, contributions: Floats) -> Iterator[Notice]:
    """Of the first two axes, one that missing answers or rare levels make."""
    if not table.categories:
        return
    blank = np.array(
        [code == levels.known.get("") for levels in table.categories for code in range(len(levels.titles))]
    )
    rare = np.concatenate([100 * levels.shares < _RARE * (1 - 1e-9) for levels in table.categories])
    for axis, percents in enumerate(contributions.T[:2], 1):
        if (percent := percents[blank].sum()) > _MOST_OF_AN_AXIS:
            message = Message(
                "Missing answers make {percent:.0f} % of axis {axis}: it tells who skipped questions.",
                percent=percent,
                axis=axis,
            )
            yield Notice(
                message, Remedy(Message("Drop those rows"), Reanalyse(method, {"missing": "drop"})), warning=True
            )
            return
        if (percent := percents[rare].sum()) > _MOST_OF_AN_AXIS and rare.mean() < 0.5:
            message = Message(
                "Rare levels make {percent:.0f} % of axis {axis}, so it describes only a few rows.",
                percent=percent,
                axis=axis,
            )
            yield Notice(message, Remedy(Message("Merge them"), Reanalyse(method, {"merge_rare": _RARE})), warning=True)
            return


def _numbers_among_answers(dataset: Dataset, analysis: Analysis, table: ActiveTable) -> Iterator[Notice]:
    def listed(positions: tuple[int, ...]) -> Message:
        return names(dataset.columns[position].name for position in positions)

    if coded := tuple(at for at in table.sample.active_categories if dataset.columns[at].kind is Kind.NUMERIC):
        yield Notice(Message("Each number counts as a level in {columns}.", columns=listed(coded)))
    idle = [position for position in table.sample.supplementary_variables if position in analysis.waiting]
    counts = tuple(position for position in idle if _FREQUENCY.fullmatch(dataset.columns[position].name))[:1]
    if counts and table.counts is None:
        message = Message(
            "{column} may say how many individuals each row stands for, but each counts once.", column=listed(counts)
        )
        yield Notice(
            message,
            Remedy(
                Message("Weight the rows by it"),
                Reanalyse(analysis.method, {"weights_as": "counts"}, weights=dataset.columns[counts[0]].id),
            ),
            warning=True,
        )
    if coded := tuple(
        position for position in idle if position not in counts and dataset.columns[position].holds_codes
    ):
        message = Message("These look like coded answers, but build no axis: {columns}.", columns=listed(coded))
        yield Notice(
            message, Remedy(Message("Make active"), Reassign(dataset.ids_of(coded), Role.ACTIVE)), warning=True
        )
