"""Names what makes an axis without being a finding, and offers the remedy."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.places import Turn
from acpgui.analysis.result import AxisPassage, Findings, Result
from acpgui.base.messages import Joined, Message, Plural, names, quoted
from acpgui.data.notices import AddStep, MakeSupplementary, Notice, Reanalyse, Reassign, Remedy, ShowPlane
from acpgui.data.vocabulary import Role, Transform
from acpgui.stats.arrays import Floats

_ONE_COLUMN = 80  # percent of an axis
_FEWEST_COLUMNS = 4  # with fewer, an axis is bound to follow one
_ALIKE, _NEARLY_ALL = 0.5, 0.9  # a correlation, and the share of the variables that must reach it
_DOMINANT = 60  # percent of the inertia
_SKEW_MATTERS = 0.25  # the share of the variables, or of the first plane


def artefacts(basis: Basis, *, correlations: Floats | None = None, contributions: Floats | None = None) -> Aid:
    """Both arrays are (p, k), for the numeric variables; the contributions are in percent."""

    @cache
    def notices() -> list[Notice]:
        if basis.artefacts.first_axis_is_few_rows:  # nothing else can be told until it is dealt with
            return list(_few_rows(basis))
        return [
            *_few_rows(basis),
            *_closure(basis),
            *_lone_column(basis, contributions),
            *_skew(basis, contributions),
            *_arch(basis),
            *_size_effect(basis, correlations),
        ]

    def on_axis(_result: Result, axis: int) -> Iterator[Message]:
        few = basis.artefacts.few_rows
        if few is not None and few.axis == axis:
            yield Plural(
                "It is the work of one row, and says little about the others.",
                "It is the work of {count} rows, and says little about the others.",
                len(few.ranks),
            )
        elif 0 < axis < basis.artefacts.arch and not basis.axes.nature.factors:
            yield Message("It follows from the first axis: it sets the ends of that gradient against its middle.")

    return Aid(
        passages=[] if basis.axes.nature.factors else [AxisPassage(on_axis, Turn.CAUTION)],
        findings=lambda: Findings(notices=notices(), remarks=[notice.message for notice in notices()]),
    )


def _few_rows(basis: Basis) -> Iterator[Notice]:
    if (few := basis.artefacts.few_rows) is None:
        return
    count = len(few.ranks)
    fact = Plural(
        "{rows} alone makes {percent:.0f} % of axis {axis}.",
        "{rows} together make {percent:.0f} % of axis {axis}.",
        count,
        rows=names(basis.row_names(few.ranks), count, 5),
        percent=100 * few.share,
        axis=few.axis + 1,
    )
    if basis.artefacts.few_rows_are_a_tail and (skew := _skew_notice(basis)).remedy:
        yield replace(skew, message=Joined(" ", [fact, skew.message]))
        return
    sentences = [
        fact,
        Plural(
            "Check its values, or take it out of the axes.", "Check their values, or take them out of the axes.", count
        ),
    ]
    if basis.width:
        departures = [abs(line[few.ranks] - line.mean()).sum() / (line.std() or 1) for line in basis.table.columns]
        column = quoted(basis.table.titles[int(np.argmax(departures))])
        sentences.append(
            Plural("It stands out most in {column}.", "They stand out most in {column}.", count, column=column)
        )
    rows = tuple(basis.dataset.row_ids[basis.table.sample.active_rows[few.ranks]].tolist())
    yield Notice(Joined(" ", sentences), Remedy(Message("Make supplementary"), MakeSupplementary(rows)), warning=True)


def _lone_column(basis: Basis, contributions: Floats | None) -> Iterator[Notice]:
    if contributions is None or len(contributions) < _FEWEST_COLUMNS or contributions[:, 0].max() < _ONE_COLUMN:
        return
    rank = int(contributions[:, 0].argmax())
    fields = {"column": quoted(basis.table.titles[rank]), "percent": contributions[rank, 0]}
    if basis.settings.get("covariance"):
        message = Message("{column} alone makes {percent:.0f} % of axis 1, because its numbers vary most.", **fields)
        remedy = Remedy(Message("Normed PCA"), Reanalyse(basis.analysis.method, {"covariance": False}))
    else:
        message = Message("{column} alone makes {percent:.0f} % of axis 1.", **fields)
        remedy = Remedy(Message("Make supplementary"), Reassign((basis.table.ids[rank],), Role.SUPPLEMENTARY))
    yield Notice(message, remedy, warning=True)


def _closure(basis: Basis) -> Iterator[Notice]:
    table, closure = basis.table, basis.artefacts.closure
    if closure is None or not closure.total:
        return
    ranks = closure.ranks.tolist()
    ids, is_whole = tuple(table.ids[rank] for rank in ranks), len(ranks) == basis.width
    fact = Message("Every row adds up to about {total:.4g}.", total=closure.total)
    if not is_whole:
        parts = names(table.titles[rank] for rank in ranks)
        fact = Message("In every row, {columns} add up to about {total:.4g}.", columns=parts, total=closure.total)
    effect = Message("Parts of a whole are bound to vary against one another, which can make an axis by itself.")
    if any((basis.dataset.column(each).numbers <= 0).any() for each in ids):
        remedy = Remedy(Message("Use correspondence analysis"), Reanalyse("ca", active=None if is_whole else ids))
    else:
        remedy = Remedy(Message("Take log-ratios"), AddStep("clr", {"columns": ids}))
    is_transformed = not table.transformers.keys().isdisjoint(ranks)
    yield Notice(Joined(" ", [fact, effect]), None if is_transformed else remedy, warning=True)


def _skew(basis: Basis, contributions: Floats | None) -> Iterator[Notice]:
    found = basis.artefacts
    if not found.skewed or found.few_rows_are_a_tail or (found.closure and found.closure.total):
        return
    on_plane = 0 if contributions is None else contributions[found.skewed, :2].sum(axis=0).max() / 100
    if max(len(found.skewed) / basis.width, on_plane) >= _SKEW_MATTERS:
        yield _skew_notice(basis)


def _skew_notice(basis: Basis) -> Notice:
    ranks, table = basis.artefacts.skewed, basis.table
    lowest = min(np.nanmin(basis.dataset.columns[table.sample.active_columns[rank]].numbers) for rank in ranks)
    fact = Plural(
        "{columns} is strongly skewed, so a few large values steer the axes.",
        "{columns} are strongly skewed, so a few large values steer the axes.",
        len(ranks),
        columns=names((table.titles[rank] for rank in ranks), most=4),
    )
    function, title, cure = Transform.LOG, Message("Take logarithms"), Message("Logarithms would even that out.")
    if lowest <= 0:
        function, title = Transform.SQRT, Message("Take square roots, for the zeros")
        cure = Message("Square roots would lessen that.")
    step = AddStep("transform", {"columns": tuple(table.ids[rank] for rank in ranks), "function": function})
    return Notice(Joined(" ", [fact, cure]), Remedy(title, step) if lowest >= 0 else None, warning=True)


def _arch(basis: Basis) -> Iterator[Notice]:
    if not basis.artefacts.arch:
        return
    message = Message(
        "The map is an arch (Guttman's effect): axis 2 is a curve of axis 1, so both show one gradient. "
        "Read the order along the arch."
    )
    remedy = Remedy(Message("Keep one axis"), Reanalyse(basis.analysis.method, {"axes": 1}))
    if basis.axes.chance is not None and basis.advised > basis.artefacts.arch < basis.kept:
        remedy = _plane_remedy(1, basis.artefacts.arch + 1)
    yield Notice(message, remedy)


def _size_effect(basis: Basis, correlations: Floats | None) -> Iterator[Notice]:
    percents = basis.axes.percents
    if correlations is None or percents is None or len(correlations) < _FEWEST_COLUMNS:
        return
    first = correlations[:, 0]
    if first.min() <= 0 or np.mean(first >= _ALIKE) < _NEARLY_ALL or not basis.advised:
        return
    message = Message(
        "Axis 1 is a size effect: every variable rises with it, so it sets high values against low ones overall."
    )
    rest = Message("Differences of profile are on the next axes.")
    if basis.advised < 2:
        rest = Message(
            "Any differences of profile are within the {percent:.0f} % that it leaves.", percent=100 - percents[0]
        )
    remedy = _plane_remedy(2, 3) if basis.kept > 2 else None
    yield Notice(Joined(" ", [message, rest]), remedy, minor=bool(percents[0] < _DOMINANT or basis.advised < 2))


def _plane_remedy(across: int, up: int) -> Remedy:
    return Remedy(Message("Show axes {first} and {second}", first=across, second=up), ShowPlane((across, up)))
