"""Settles the decimal mark of numbers such as 1,234, which can be read two ways."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from acpgui.base.messages import Message, names, quoted
from acpgui.base.text import plain_number
from acpgui.data.cells.sorting import Cells
from acpgui.data.notices import Notice, Remedy
from acpgui.data.source import Reading

_OTHER = {".": ",", ",": "."}


def settle_decimals(
    columns: Sequence[tuple[str, Cells]], separator: str | None, asked: Reading
) -> tuple[str, list[Notice]]:
    """Reads each numeric column with the mark it proves; failing that, with the table's. Returns the table's mark."""
    votes = Counter(cells.mark for _, cells in columns if cells.mark)
    open_columns = [(name, cells) for name, cells in columns if not cells.marks and cells.undecided]
    mark = asked.decimal or (votes.most_common(1)[0][0] if votes else _likelier_mark(open_columns, separator))
    doubtful, strays, mixed = [], [], []
    for name, cells in columns:
        own = cells.mark or mark
        cells.read_with(own)
        grouped = [at for at in cells.undecided if _OTHER[own] in cells.texts[at]]
        if len(cells.marks) > 1:
            mixed.append(name)
        if not cells.marks and cells.undecided:
            if grouped or not (votes or separator == ","):
                doubtful.append((name, cells, (grouped or cells.undecided)[0]))
        elif grouped and not any(s.mark == own and _OTHER[own] in cells.texts[at] for at, s in cells.spellings.items()):
            strays.append((name, cells, grouped[0]))

    notices = []
    if doubtful and asked.decimal is None:
        _, cells, at = doubtful[0]
        other = Message("Read it as {value}", value=plain_number(cells.spellings[at].value(_OTHER[mark])))
        remedy = Remedy(other, replace(asked, decimal=_OTHER[mark]))
        notices.append(Notice(_two_ways(doubtful, mark), remedy, warning=not votes))
    if strays:
        notices.append(Notice(_two_ways(strays, strays[0][1].mark or mark), warning=True))
    if mixed:
        notices.append(
            Notice(Message("Both points and commas were read as decimal marks in {columns}.", columns=names(mixed)))
        )
    return mark, notices


def _two_ways(columns: Sequence[tuple[str, Cells, int]], mark: str) -> Message:
    _, cells, at = columns[0]
    return Message(
        "Numbers such as {text} can be read two ways, as thousands or as decimals. "
        "It was taken as {value}, in {columns}.",
        text=quoted(cells.texts[at]),
        value=plain_number(cells.spellings[at].value(mark)),
        columns=names(name for name, _, _ in columns),
    )


def _likelier_mark(columns: Sequence[tuple[str, Cells]], separator: str | None) -> str:
    """With no proof anywhere: the mark that brings such numbers closest in size to their neighbours."""
    if not columns or separator == ",":
        return "."
    distances = dict.fromkeys(".,", 0.0)
    for _, cells in columns[:50]:
        assert cells.codes is not None
        undecided = cells.undecided
        sure = np.abs(cells.numbers[~np.isin(cells.codes, undecided)])
        if (sure := sure[sure > 0]).size:
            for mark in distances:
                size = np.median([abs(cells.spellings[at].value(mark)) for at in undecided])
                distances[mark] += abs(np.log(size / np.median(sure)))
    if distances["."] != distances[","]:
        return min(distances, key=distances.__getitem__)
    cells = columns[0][1]
    return "," if "," in cells.texts[cells.undecided[0]] else "."
