"""Doubts about a dataset as it now stands. Each goes away by itself once its cause is mended."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from acpgui.analysis.analysis import Analysis
from acpgui.base.messages import Message, Plural, listing, names, quoted
from acpgui.base.text import plain_number
from acpgui.data.column import Column
from acpgui.data.dataset import Dataset
from acpgui.data.matrices import matrix_columns
from acpgui.data.notices import DeclareCodes, Notice, Reanalyse, Reassign, Remedy, Retype, ZeroBlanks
from acpgui.data.vocabulary import Kind, Role
from acpgui.stats.arrays import Floats

_LEADING_COLUMNS = 100  # design codes stand near the left of a table
_MOST_COLUMNS_NAMED = 20
_CODES = (99, 999, 9999, 99999)
_SMALL_CODES = (*range(-9, 0), -66, -77, -88, -97, -98, -99, 8, 9, 77, 88, 97, 98, 99, 888, 997, 998, 999)
_DESIGN_WORDS = re.compile(
    r"(?:juge|judge|produit|product|s[ée]ance|session|bloc|block|groupe?|classe?|cluster|traitement|treatment|lot"
    r"|batch|site|station|centre|center|sexe?|gender|genre|type|cat[ée]gor(?:ie|y)|r[ée]p[ée]tition|replicate|rep"
    r"|r[ée]gion|sujet|subject|panell?iste?|assessor|vari[ée]t[ée]|variety|species|esp[èe]ce|target)s?",
    re.IGNORECASE,
)


def advice(dataset: Dataset, roles: Sequence[Role], as_measurements: bool = True) -> list[Notice]:
    if not as_measurements or matrix_columns(dataset):
        return [*_unread_cells(dataset), *_near_twin_levels(dataset)]
    wanted, worded = Role.ACTIVE, set(dataset.worded)
    active = [at for at, role in enumerate(roles) if role is wanted and at not in worded]
    return [
        *_unread_cells(dataset),
        *_blanks_for_zeros(dataset, active),
        *_missing_codes(dataset, active[:_LEADING_COLUMNS]),
        *_design_codes(dataset, active[:_LEADING_COLUMNS]),
        *_serial_number(dataset, roles),
        *_near_twin_levels(dataset),
    ]


def standing_notices(dataset: Dataset, analysis: Analysis) -> list[Notice]:
    """Those of the table and of the user's choices, less the doubts that the user has since settled."""

    def stands(notice: Notice) -> bool:
        change = notice.remedy.change if notice.remedy else None
        if not isinstance(change, Reassign | Retype):
            return True
        positions = [dataset.by_id[each] for each in change.columns if each in dataset.by_id]
        if isinstance(change, Retype):
            return any(dataset.columns[position].kind is not change.kind for position in positions)
        if notice.warning:  # it is about columns that were kept, and a plain notice about those left out
            return any(analysis.roles[position] is Role.ACTIVE for position in positions)
        return any(
            analysis.roles[position] is Role.IGNORED
            or analysis.roles[position] is dataset.suggested_roles[position] is Role.SUPPLEMENTARY
            for position in positions
        )

    return [*filter(stands, dataset.notices), *analysis.notices]


def better_method(dataset: Dataset, analysis: Analysis) -> Iterator[Notice]:
    """For a table whose columns the chosen method cannot use."""
    if matrix_columns(dataset):
        if analysis.method not in ("pca", "efa"):
            yield Notice(
                Message("It suits factor analysis (efa)."), Remedy(Message("Use factor analysis"), Reanalyse("efa"))
            )
        return
    kinds = [dataset.columns[position].kind for position in {*analysis.columns(Role.ACTIVE), *analysis.waiting}]
    numbers, categories = kinds.count(Kind.NUMERIC), kinds.count(Kind.CATEGORICAL)
    if sum(kind in analysis.takes for kind in kinds) >= 2 or len(kinds) < 2:
        return
    if categories >= 2:
        message = Message("Its categories suit multiple correspondence analysis (mca).")
        yield Notice(message, Remedy(Message("Analyse the categories"), Reanalyse("mca")))
    if numbers and categories:
        message = Message("Its numbers and categories together suit the analysis of mixed data (famd).")
        yield Notice(message, Remedy(Message("Analyse mixed data"), Reanalyse("famd")))
    if not categories:
        yield Notice(Message("Its numbers suit PCA (pca)."), Remedy(Message("Use PCA"), Reanalyse("pca")))


def _unread_cells(dataset: Dataset) -> Iterator[Notice]:
    faulty = [(at, dataset.columns[at]) for at in dataset.gappy if dataset.columns[at].unread]
    for position, column in faulty[:_MOST_COLUMNS_NAMED]:
        cells = (
            Message("{address} ({text})", address=dataset.address(row, position), text=quoted(text))
            for row, text in sorted(column.unread.items())
        )
        message = Plural(
            "In {column}, {count:,} cell is not a number and counts as missing: {cells}.",
            "In {column}, {count:,} cells are not numbers and count as missing: {cells}.",
            len(column.unread),
            column=quoted(column.name),
            cells=listing(cells, len(column.unread), 5),
        )
        yield Notice(message, warning=True)
    if others := [column.name for _, column in faulty[_MOST_COLUMNS_NAMED:]]:
        yield Notice(
            Message("Cells that are not numbers also stand in {columns}.", columns=names(others)), warning=True
        )


def _blanks_for_zeros(dataset: Dataset, active: list[int]) -> Iterator[Notice]:
    columns = [dataset.columns[position] for position in active] if dataset.gappy else []
    gappy = (column for column in columns if column.missing and not column.recoding.blanks_are_zero)
    blanks = sum(column.missing - len(column.unread) for column in gappy)
    if blanks <= 0.2 * len(columns) * len(dataset) or any((column.values <= 0).any() for column in columns):
        return
    message = Message(
        "{share:.0f} % of the cells are blank and none is zero. Blanks were taken as missing: do they mean zero?",
        share=100 * blanks / (len(columns) * len(dataset)),
    )
    yield Notice(message, Remedy(Message("Blanks mean zero"), ZeroBlanks(dataset.ids_of(active))), warning=True)


def _missing_codes(dataset: Dataset, active: list[int]) -> Iterator[Notice]:
    """Values such as 99 or -999 that stand far from the rest of their column."""
    found = []
    for position in active:
        values = dataset.columns[position].numbers[:5000]
        extremes = {np.fmin.reduce(values), np.fmax.reduce(values)}
        for code in (extreme for extreme in extremes if abs(extreme) in _CODES):
            others = values[np.abs(values) < abs(code)]
            is_largest = not (np.abs(values) > abs(code)).any()
            if is_largest and others.size > 2 and np.abs(others - code).min() > 3 * np.ptp(others):
                found.append((position, float(code)))
        found += [(position, code) for code in _codes_beside_ratings(values) if (position, code) not in found]
    if found:
        cells = (
            Message("{value} in {column}", value=plain_number(code), column=quoted(dataset.columns[at].name))
            for at, code in found
        )
        message = Message(
            "These look like codes for a missing value, but are analysed as numbers: {codes}.",
            codes=listing(cells, len(found)),
        )
        codes = tuple((dataset.columns[at].id, code) for at, code in found)
        yield Notice(message, Remedy(Message("Treat as missing"), DeclareCodes(codes)), warning=True)


def _codes_beside_ratings(values: Floats) -> list[float]:
    """Such as −9, or 8 and 9, beside answers from 1 to 5."""
    if (values[:20] % 1 > 0).any():
        return []
    met = np.unique(values[~np.isnan(values)])
    is_code = np.isin(met, _SMALL_CODES)
    negative, rest = met[met < 0], met[met >= 0]
    if len(rest) < 2 or (met % 1).any():
        return []
    # Numbers that run on through zero, as −2 to 2 do, are a scale.
    stand_apart = negative.size and (rest[0] - negative[-1] > 1 or (negative.tolist() == [-1] and rest[-1] >= 7))
    codes = negative.tolist() if stand_apart and is_code[met < 0].all() and len(negative) <= len(rest) else []
    answers, high = np.split(rest, [np.argmax(np.diff(rest, append=np.inf) > 1) + 1])
    if not (high.size and 2 <= len(answers) <= 11 and high[0] > answers[-1] + 2 and np.isin(high, _SMALL_CODES).all()):
        return codes
    # Counts start at zero and thin out, and a stray 9 among them is one more count.
    is_scale = np.mean(values == answers[-1]) >= 0.03 and (answers[0] == 1 or high[0] > 9)
    return codes + (high.tolist() if is_scale else [])


def _design_codes(dataset: Dataset, active: list[int]) -> Iterator[Notice]:
    coded = tuple(position for position in active if _is_design_code(dataset.columns[position]))
    if coded:
        message = Plural(
            "{columns} looks like a code for groups, but is analysed as a measurement.",
            "{columns} look like codes for groups, but are analysed as measurements.",
            len(coded),
            columns=names(dataset.columns[position].name for position in coded),
        )
        yield Notice(
            message, Remedy(Message("Make categories"), Retype(dataset.ids_of(coded), Kind.CATEGORICAL)), warning=True
        )


def _is_design_code(column: Column) -> bool:
    """Few whole numbers, which are named as a design factor, come in long runs, or repeat in a balanced plan."""
    values = column.values[:20_000]
    if (values[:20] % 1 > 0).any() or not (values % 1 == 0).all():
        return False
    levels, counts = np.unique(values, return_counts=True)
    if not 2 <= len(levels) <= min(100, len(values) / 2):
        return False
    if _DESIGN_WORDS.fullmatch(column.name):
        return True
    if len(values) < 12 or levels[0] not in (0, 1) or levels[-1] - levels[0] >= len(levels):
        return False
    by_chance = len(values) * (1 - ((counts / len(values)) ** 2).sum())
    return bool(np.count_nonzero(np.diff(values)) < by_chance / 3 or (len(levels) > 2 and np.ptp(counts) == 0))


def _serial_number(dataset: Dataset, roles: Sequence[Role]) -> Iterator[Notice]:
    first = dataset.columns[0]
    if (
        roles[0] is not Role.ACTIVE
        or first.kind is not Kind.NUMERIC
        or len(dataset) < 6
        or (first.values[:20] % 1 != 0).any()
    ):
        return
    if (np.diff(first.values) > 0).all():
        message = Message(
            "{column} rises on every row, as an identifier does, but is analysed as a measurement.",
            column=quoted(first.name),
        )
        yield Notice(message, Remedy(Message("Use it as the label"), Reassign((first.id,), Role.LABEL)), warning=True)


def _near_twin_levels(dataset: Dataset) -> Iterator[Notice]:
    # Never merged unasked: "Aa" and "AA" are different genotypes.
    for column in (dataset.columns[position] for position in dataset.worded):
        if not 2 <= len(column.levels) <= 1000 or column.kind is not Kind.CATEGORICAL:
            continue
        spellings = defaultdict(list)
        for level in column.levels:
            spellings[unicodedata.normalize("NFKC", level).casefold().rstrip(".")].append(level)
        if twins := [level for group in spellings.values() if len(group) > 1 for level in group]:
            message = Message(
                "In {column}, {levels} are spelt almost alike and count as different categories.",
                column=quoted(column.name),
                levels=names(twins),
            )
            yield Notice(message, warning=True)
