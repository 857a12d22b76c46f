"""Gathers what a fit's aids declare into one result, and refuses declarations that do not agree."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

from acpgui.analysis.advice import standing_notices
from acpgui.analysis.aids.aid import Aid
from acpgui.analysis.aids.basis import Basis
from acpgui.analysis.aids.profiles import selection_profile
from acpgui.analysis.aids.wild_cells import wild_cells
from acpgui.analysis.description import describe
from acpgui.analysis.method import Fit, Method
from acpgui.analysis.places import PANELS
from acpgui.analysis.result import FigureKind, Findings, Result
from acpgui.analysis.table import DeclarationError, Table, TableKind
from acpgui.base.messages import Message, Plural, Text, listing
from acpgui.data.notices import Notice
from acpgui.data.rows import Rows
from acpgui.stats.arrays import Floats

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


def gather(method: Method, basis: Basis, fit: Fit) -> Result:
    dataset, analysis, table, axes = basis.dataset, basis.analysis, basis.table, basis.axes
    aids = [make(basis) for make in (wild_cells, *fit.aids)]
    outputs = _tables(aids)
    uses = _unique("use", (pair for aid in aids for pair in aid.uses.items()))
    for use, kind in uses.items():
        _require_table(kind, outputs, wanted_by=use.name)
    chosen = {**table.chosen, **fit.chosen}
    notices = [*standing_notices(dataset, analysis), *table.notices, *fit.notices]
    notices += [notice for aid in aids for notice in aid.notices]
    if "axes" not in chosen and basis.kept < (analysis.settings.get("axes") or 0):
        message = Plural("This table has only {count} axis.", "This table has only {count} axes.", basis.kept)
        notices.append(Notice(message))
    if basis.settings.get("axes", 0) is None:
        chosen["axes"] = basis.kept
    settings = {**basis.settings, "axes": basis.kept, **chosen}

    def project(rows: Rows) -> Floats:
        return axes.project(table.complete(rows))[0]

    def rebuild(rows: Rows) -> Floats:
        assert axes.rebuild is not None
        return axes.rebuild(project(rows))

    return Result(
        dataset=dataset,
        analysis=analysis,
        sample=table.sample,
        title=method.variant(settings).title,
        description=describe(dataset, analysis, table, method=method, settings=settings, conventions=fit.conventions),
        axis_names=basis.axis_names,
        shares=axes.percents,
        levels=basis.levels,
        signed=axes.nature.signed,
        has_factors=axes.nature.factors,
        outputs=outputs,
        uses=uses,
        figures=_figures(aids, outputs),
        passages=sorted((passage for aid in aids for passage in aid.passages), key=lambda passage: passage.turn),
        chosen=chosen,
        notices=notices,
        find=partial(_findings, aids, outputs),
        project=project,
        rebuild=rebuild if axes.rebuild else None,
        profile=partial(selection_profile, basis, next((aid.shares for aid in aids if aid.shares), None)),
        derived=_unique("column", ((column.id, column) for aid in aids for column in aid.derived)),
    )


def _unique(what: str, pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, _Value]:
    found: dict[_Key, _Value] = {}
    for key, value in pairs:
        if key in found:
            raise DeclarationError(f"The {what} {key} is declared twice.")
        found[key] = value
    return found


def _require_table(kind: TableKind, outputs: Mapping[str, Table], wanted_by: str) -> None:
    if kind.key not in outputs:
        raise DeclarationError(f"{wanted_by} needs the table {kind.key}, which no aid gives.")


def _tables(aids: Sequence[Aid]) -> dict[str, Table]:
    tables = [table for aid in aids for table in aid.leading] + [table for aid in aids for table in aid.tables]
    for table in tables:
        if not isinstance(table, Table):
            raise DeclarationError(f"An aid gave {table!r} as a table. Make it with TableKind.table.")
    return _unique("table", ((table.kind.key, table) for table in tables))


def _figures(aids: Sequence[Aid], outputs: Mapping[str, Table]) -> dict[str, FigureKind]:
    declared = [figure for aid in aids for figure in aid.figures]
    for figure in declared:
        _require_table(figure.table, outputs, wanted_by=figure.slot.key)
    figures = _unique("figure", ((each.slot.key, each) for each in declared if not each.replaces))
    replacements = _unique("figure", ((each.slot.key, each) for each in declared if each.replaces))
    if strays := replacements.keys() - figures.keys():
        raise DeclarationError(f"There is no figure {min(strays)} to replace.")
    if empty := [slot.key for slot in PANELS if slot.key not in figures]:
        raise DeclarationError(f"No figure is declared for the panel {empty[0]}.")
    return dict(sorted((figures | replacements).items(), key=lambda item: item[1].slot.menu))


def _findings(aids: Sequence[Aid], outputs: Mapping[str, Table]) -> Findings:
    found = [aid.findings() for aid in aids]
    return Findings(
        values=_unique("value", (pair for each in found for pair in each.values.items())),
        notices=[*(notice for each in found for notice in each.notices), *_withheld_notices(outputs)],
        remarks=[remark for each in found for remark in each.remarks],
    )


def _withheld_notices(outputs: Mapping[str, Table]) -> Iterator[Notice]:
    by_reason: dict[Text, list[Message]] = {}
    for table in outputs.values():
        if table.withheld:
            by_reason.setdefault(table.withheld, []).append(table.title)
    for reason, titles in by_reason.items():
        tables = listing((Message("“{name}”", name=title) for title in titles), len(titles), 12)
        message = Message("Left out of exports, because {reason}: {tables}.", reason=reason, tables=tables)
        yield Notice(message, minor=True)
