"""The part each column most likely plays."""

import re
from collections.abc import Sequence

import numpy as np

from acpgui.base.messages import Message, names
from acpgui.data.column import Column
from acpgui.data.ids import ColumnId
from acpgui.data.notices import Notice, Reassign, Remedy
from acpgui.data.spectra import spectrum_columns
from acpgui.data.vocabulary import Kind, Role, natural_role
from acpgui.reading.bookkeeping import bookkeeping_columns, holds_addresses
from acpgui.reading.sums import summing_columns
from acpgui.reading.totals import is_named_total, total_columns
from acpgui.stats.arrays import Floats

_CODE = (
    r"(?:id|ids|ident|identifiant|identifier|uid|codes?|matricule|zip|zipcode|postcode|insee|siren|siret|phone|n[°º])"
)
# Whole numbers under these names are codes, even when they repeat.
_CODE_NAME = re.compile(
    rf"{_CODE}(?: .*)?|(?!.* (?:of|de) codes?$).* {_CODE}|num[ée]ro|timestamp|date(?: .*)?"
    r"|cod(?:geo|e?postal|dep|com|reg)|cp|d[ée]pt?|d[ée]partements?|fips|geo ?(?:code|id)|(?:fid|oid|gid)"
)
# Under these, they are identifiers only if no two are alike.
_SERIAL_NAME = re.compile(
    r"(?:no|nr|num|number|#|index|key|cl[ée]|ref|obs|observation|row|ligne|ind|individu|individual|sample|[ée]chantillon"
    r"|subject|sujet|patient|participant|respondent|r[ée]pondant|case|name|nom|x|unnamed: 0)s?"
    r"|num[ée]ro .*|(?:sample|subject|patient|serial|case|row|order) (?:no|nr|num|number)"
)
_GLUED_ID = re.compile(
    r"(?!.*(?:ac|lip|sol|hum|pa|qu|flu|o|cov|val|rap|hybr|gr|rig|viv|tim|pept|am)id$|mid$|bid$|aid$)[a-z]+id"
    r"|id(?!ea|le|ée|ent)[a-z]+|geoid"
)
_ENDS_IN_ID = re.compile(r"id$|^id ", re.IGNORECASE | re.MULTILINE)
_YEAR_NAME = re.compile(r"years?|ann[ée]es?|an")
_WORD_BREAK = re.compile(r"(?<=[a-zé])(?=[A-Z])|[\s_.\-]+")


def suggest_roles(columns: Sequence[Column], unnamed: Sequence[bool]) -> tuple[tuple[Role, ...], list[Notice]]:
    """Names label the rows; identifiers, dates and totals stay out; text with few levels is a category."""
    roles, identifiers = [Role.ACTIVE] * len(columns), list[int]()
    numeric, headed = Kind.NUMERIC, not all(unnamed[:2])
    for position, (column, blank) in enumerate(zip(columns, unnamed, strict=True)):
        if column.kind is not numeric:
            roles[position] = natural_role(column.kind) if len(column.levels) >= 2 else Role.IGNORED
        elif _is_identifier(column, position == 0, blank and headed):
            roles[position] = Role.IGNORED
            identifiers.append(position)
        elif blank and headed and column.missing > len(column.values) / 2:
            roles[position] = Role.IGNORED  # jottings beside the table
    worded = [position for position, column in enumerate(columns) if column.kind is not numeric]
    private = [position for position in worded if holds_addresses(columns[position])]
    records = sorted({*bookkeeping_columns(columns), *private})
    for position in records:
        roles[position] = Role.IGNORED
    # Of a survey tool's records, only the respondent's number may name a point.
    unfit = {
        at for at in records if at in private or not _ENDS_IN_ID.search(f"{columns[at].name}\n{columns[at].label}")
    }
    label = _label(columns, [at for at in worded if at not in unfit], [at for at in identifiers if at not in unfit])
    if label is not None:
        roles[label] = Role.LABEL
    totals = [position for position in total_columns(columns) if roles[position] is Role.ACTIVE]
    measured = [at for at, role in enumerate(roles) if role is Role.ACTIVE and at not in totals]
    totals = sorted([*totals, *(measured[rank] for rank in summing_columns([columns[at].numbers for at in measured]))])
    for position in totals:
        roles[position] = Role.IGNORED
    references = _beside_a_spectrum(columns, roles)
    for position in references:
        roles[position] = Role.SUPPLEMENTARY

    def listed(positions: list[int]) -> Message:
        return names(columns[position].name for position in positions)

    def ids(positions: list[int]) -> tuple[ColumnId, ...]:
        return tuple(columns[position].id for position in positions)

    notices = []
    if left_out := [position for position in records if position != label]:
        message = Message("Left out as a survey's own records, or as addresses: {columns}.", columns=listed(left_out))
        measures = ids([at for at in left_out if columns[at].kind is numeric and at not in identifiers])
        remedy = Remedy(Message("Make supplementary"), Reassign(measures, Role.SUPPLEMENTARY))
        notices.append(Notice(message, remedy if measures else None))
    if left_out := [position for position in identifiers if position != label and position not in records]:
        message = Message("Left out as identifiers or dates: {columns}.", columns=listed(left_out))
        notices.append(Notice(message, Remedy(Message("Make active"), Reassign(ids(left_out), Role.ACTIVE))))
    if totals:
        message = Message("Left out as a total or a mean of other columns: {columns}.", columns=listed(totals))
        remedy = Remedy(Message("Make supplementary"), Reassign(ids(totals), Role.SUPPLEMENTARY))
        notices.append(Notice(message, remedy))
    if references:
        message = Message("Supplementary, as measurements beside a spectrum: {columns}.", columns=listed(references))
        notices.append(Notice(message, Remedy(Message("Make active"), Reassign(ids(references), Role.ACTIVE))))
    searched = range(len(columns)) if len(columns) < 500 else ()
    if doubtful := [at for at in searched if roles[at] is Role.ACTIVE and is_named_total(columns[at].name)]:
        message = Message(
            "Named like a total, but kept because it is no plain sum or mean: {columns}.", columns=listed(doubtful)
        )
        remedy = Remedy(Message("Make supplementary"), Reassign(ids(doubtful), Role.SUPPLEMENTARY))
        notices.append(Notice(message, remedy, warning=True))
    if words := [
        at
        for at in worded
        if at not in records and roles[at] is Role.IGNORED and columns[at].kind in (Kind.TEXT, Kind.DATE)
    ]:
        notices.append(Notice(Message("Left out as text, dates or times: {columns}.", columns=listed(words))))
    return tuple(roles), notices


def _beside_a_spectrum(columns: Sequence[Column], roles: Sequence[Role]) -> list[int]:
    """Reference measurements are what the spectrum is meant to explain."""
    active = [position for position, role in enumerate(roles) if role is Role.ACTIVE]
    points = spectrum_columns([columns[position].name for position in active])
    return np.delete(active, points).tolist() if points else []


def _is_identifier(column: Column, first: bool, unnamed: bool) -> bool:
    if not first and column.values.item(0) % 1 > 0:
        return False
    name = _WORD_BREAK.sub(" ", column.name).strip().lower()
    code, year, serial = _CODE_NAME.fullmatch(name), _YEAR_NAME.fullmatch(name), _SERIAL_NAME.fullmatch(name)
    serial = serial or (_GLUED_ID.fullmatch(name) if len(column.values) >= 8 else None)
    dated = 19_000_101 <= column.values.item(0) <= 21_001_231
    if not (code or year or serial or first or dated):
        return False
    values = column.values[:10_000]
    values = values[~np.isnan(values)]
    if not values.size or (values % 1 != 0).any():
        return False
    if code or (year and values.min() >= 1000 and values.max() <= 2200):
        return True
    if dated and all(((low <= part) & (part <= high)).all() for part, low, high in _date_parts(values)):
        return True
    if name in ("no", "x"):  # also nitric oxide, and an abscissa
        return bool(values[0] in (0, 1) and (np.diff(values) == 1).all() and (first or name == "no"))
    return bool((serial or (first and unnamed)) and len(np.unique(values)) == len(values))


def _date_parts(values: Floats) -> list[tuple[Floats, int, int]]:
    """The year, month and day of numbers such as 20240105, each with its bounds."""
    return [(values // 10_000, 1900, 2100), (values // 100 % 100, 1, 12), (values % 100, 1, 31)]


def _label(columns: Sequence[Column], worded: Sequence[int], identifiers: Sequence[int]) -> int | None:
    """The first column of names or, failing that, of identifiers or dates that tell the rows apart."""

    def tells_rows_apart(column: Column) -> bool:
        values = column.values[:10_000]
        return column.missing <= 0.3 * len(column.values) and len(np.unique(values)) > 0.7 * len(values)

    texts = [at for at in worded if columns[at].kind is Kind.TEXT]
    dates = [at for at in worded if columns[at].kind is Kind.DATE]
    # Sentences are comments, not names.
    short = [at for at in texts if np.mean([len(level) for level in columns[at].levels[:100]] or [0]) <= 60]
    short.sort(
        key=lambda at: all(level[:1].isdigit() and " " not in level for level in columns[at].levels[:100])
    )  # names before codes
    return next((at for at in [*short, *identifiers, *dates] if tells_rows_apart(columns[at])), None)
