"""Reads the cells that are numbers in all but spelling, and says so with the other reading at hand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from acpgui.base.messages import Message, names, quoted
from acpgui.data.cells.bounds import read_bounds
from acpgui.data.cells.durations import read_durations
from acpgui.data.cells.ratings import read_ratings
from acpgui.data.cells.sorting import Cells
from acpgui.data.cells.spelling import is_no_answer
from acpgui.data.column import Column
from acpgui.data.notices import Notice, Remedy, Retype
from acpgui.data.source import Reading
from acpgui.data.vocabulary import Kind


def _below(rule: str, **fields: Message) -> Message:
    return {
        "half": Message("Values under a limit, such as {text}, were taken as half that limit in {columns}.", **fields),
        "limit": Message("Values under a limit, such as {text}, were taken as that limit in {columns}.", **fields),
        "zero": Message("Values under a limit, such as {text}, were taken as zero in {columns}.", **fields),
        "missing": Message("Values under a limit, such as {text}, were taken as missing in {columns}.", **fields),
    }[rule]


class Meanings:
    """It changes the cells, which it is given by their column's position and with its name."""

    def __init__(self, named: Mapping[int, tuple[str, Cells]], asked: Reading) -> None:
        self._asked = asked
        self._cells = {at: cells for at, (_, cells) in named.items() if cells.codes is not None}
        self._bounds = {at: read_bounds(cells, asked.below_limit) for at, cells in self._cells.items()}
        read_ratings(list(self._cells.values()))
        self._durations = [
            at
            for at, cells in self._cells.items()
            if read_durations(cells, None if asked.kinds.get(named[at][0]) is Kind.NUMERIC else named[at][0])
        ]

    def notices(self, columns: Mapping[int, Column]) -> list[Notice]:
        """For the columns that these cells became."""
        numeric = {at: columns[at] for at in self._cells if at in columns and columns[at].kind is Kind.NUMERIC}
        return [*self._of_ratings(numeric), *self._of_bounds(numeric), *self._of_spellings(numeric)]

    def _of_ratings(self, numeric: Mapping[int, Column]) -> list[Notice]:
        notices = []
        if rated := [column for at, column in numeric.items() if self._cells[at].labels is not None]:
            labels = sorted(max((column.value_labels for column in rated), key=len).items())
            listed = names(column.name for column in rated)
            message = Message("Read as ratings: {columns}.", columns=listed)
            if len(labels) > 1:
                message = Message(
                    "Read as ratings, from {low:g} for {lowest} to {high:g} for {highest}: {columns}.",
                    low=labels[0][0],
                    lowest=quoted(labels[0][1]),
                    high=labels[-1][0],
                    highest=quoted(labels[-1][1]),
                    columns=listed,
                )
            retype = Retype(tuple(column.id for column in rated), Kind.CATEGORICAL)
            notices.append(Notice(message, Remedy(Message("Make categories"), retype)))
        unanswered = {at: text for at in numeric if (text := _no_answer(self._cells[at]))}
        return notices + no_answer_notices(list(unanswered.values()), [numeric[at] for at in unanswered])

    def _of_bounds(self, numeric: Mapping[int, Column]) -> list[Notice]:
        def having(above: bool) -> dict[str, Message]:
            found = {at: text for at in numeric for text in self._bounds[at] if (text[0] in ">≥") == above}
            listed = names(numeric[at].name for at in found)
            return {"text": quoted(next(iter(found.values()))), "columns": listed} if found else {}

        notices, rule = [], self._asked.below_limit
        if fields := having(above=False):
            other, title = (
                ("half", Message("Take half the limit")) if rule == "zero" else ("zero", Message("Take zero"))
            )
            remedy = Remedy(title, replace(self._asked, below_limit=other))
            notices.append(Notice(_below(rule, **fields), remedy))
        if fields := having(above=True):
            message = Message("Values over a limit, such as {text}, were taken as that limit in {columns}.", **fields)
            notices.append(Notice(message))
        return notices

    def _of_spellings(self, numeric: Mapping[int, Column]) -> list[Notice]:
        notices = []
        if timed := [numeric[at].name for at in self._durations if at in numeric]:
            notices.append(Notice(Message("Read as durations, in seconds: {columns}.", columns=names(timed))))
        flagged = {at: text for at in numeric if (text := _flagged(self._cells[at]))}
        if flagged:
            message = Message(
                "Flags after the values, as in {text}, were dropped in {columns}.",
                text=quoted(next(iter(flagged.values()))),
                columns=names(numeric[at].name for at in flagged),
            )
            notices.append(Notice(message))
        return notices


def no_answer_notices(texts: Sequence[str], columns: Sequence[Column]) -> list[Notice]:
    if not texts:
        return []
    listed = names(column.name for column in columns)
    return [
        Notice(Message("Answers such as {text} count as missing in {columns}.", text=quoted(texts[0]), columns=listed))
    ]


def _no_answer(cells: Cells) -> str:
    gaps = (text for at, text in enumerate(cells.texts) if at not in cells.spellings and not cells.is_word[at])
    return next((text for text in gaps if len(text) > 3 and is_no_answer(text.strip("0123456789-–=:.() "))), "")


def _flagged(cells: Cells) -> str:
    return next((cells.texts[at] for at, spelt in cells.spellings.items() if spelt.flagged), "")
